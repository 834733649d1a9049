//! Writing a level for a game or a viewer.

use std::io::Write;
use std::path::{Path, PathBuf};

use bevy::color::{Color, ColorToComponents};
use bevy::prelude::Resource;
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::movement::Stepper;
use parapet_survey::tactics::Baker;
use parapet_survey::{ProgressMonitor, Survey};

use super::{MEND_IMPORT, Tints};
use crate::disk::check_not_a_source;
use crate::document::Document;
use crate::job::Job;

/// What to write, and where.
pub(crate) struct Export {
    path: PathBuf,
    format: Format,
    tints: bool,
    /// If only the tints that are reached are wanted: the modes to reach them by.
    reached_by: Option<Stepper>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Glb,
    Json,
    Tactics,
}

/// The export that is under way.
#[derive(Resource, Default)]
pub(crate) struct Exporting(Option<Job<Result<PathBuf, FileError>>>);

impl Export {
    /// The name's ending chooses the format. It refuses a level with holes in it, and a file that
    /// the level is made from.
    pub fn new(
        path: &Path,
        level: &Level,
        tints: bool,
        reached_by: Option<Stepper>,
    ) -> Result<Self, FileError> {
        let refuse = |cause: &str| Err(FileError::new(path.display(), cause));
        let ending = path.extension().unwrap_or_default();
        let format = match ending.to_ascii_lowercase().to_str() {
            Some("glb") => Format::Glb,
            Some("json") => Format::Json,
            Some("tactics") => Format::Tactics,
            _ => {
                return refuse(
                    "its name must end in .glb, for the level, or .json, for its cover, runs and \
                     ledges, or .tactics, for a game's bots",
                );
            }
        };
        if format != Format::Glb && tints {
            return refuse("the tints as meshes go only into a .glb");
        }
        check_not_a_source(path, level, [])?;
        let mut is_whole = level.check_imports_present("", MEND_IMPORT);
        if format == Format::Glb {
            is_whole = is_whole.and_then(|()| level.check_paints_present(""));
        }
        if let Err(error) = is_whole {
            return refuse(&format!(
                "the level was not exported, since {}",
                error.cause
            ));
        }
        Ok(Self {
            path: path.into(),
            format,
            tints,
            reached_by,
        })
    }

    /// `survey` is called only if it is needed. Leaps are baked with `stepper`.
    pub fn write(
        &self,
        mut level: Level,
        stepper: Stepper,
        monitor: &ProgressMonitor,
        survey: impl FnOnce() -> Survey,
    ) -> Result<(), FileError> {
        let bytes = if self.format == Format::Glb {
            if self.tints {
                let survey = narrowed(survey(), &level, self.reached_by.as_ref());
                level.add(survey.to_object(to_linear));
            }
            level.to_glb(&self.path)?
        } else {
            let survey = survey();
            let field = Baker::with_stepper(stepper).bake(&level, &survey, &[], monitor);
            let field =
                field.ok_or_else(|| FileError::new(self.path.display(), "it was stopped"))?;
            if self.format == Format::Tactics {
                field.tactics().to_bytes()
            } else {
                let survey = narrowed(survey, &level, self.reached_by.as_ref());
                survey.to_json(&level, field.tactics()).into_bytes()
            }
        };
        crate::disk::replace(&self.path, |draft| draft.write_all(&bytes))
    }
}

/// Given the modes to search with, leaves out the tints that they don't reach. A level with no
/// floor to start on keeps them all.
pub(crate) fn narrowed(survey: Survey, level: &Level, reached_by: Option<&Stepper>) -> Survey {
    let Some(stepper) = reached_by else {
        return survey;
    };
    match survey.reach_with(level, stepper, &ProgressMonitor::default()) {
        Some(reach) => survey.only_reached(&reach),
        None => survey,
    }
}

fn to_linear([red, green, blue]: [u8; 3]) -> [f32; 3] {
    let color = Color::srgb_u8(red, green, blue);
    color.to_linear().to_f32_array_no_alpha()
}

impl Exporting {
    pub fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    /// Writes the level as it is now, on another thread.
    pub fn start(&mut self, export: Export, document: &Document, tints: &Tints) {
        let level = document.level().clone();
        let world = document.world().clone();
        let profile = document.profile().clone();
        let current = tints.current(document).cloned();
        let stepper = document.stepper().clone();
        self.0 = Some(Job::start_parallel("Exporting", move |monitor| {
            export.write(level, stepper, monitor, || {
                current.unwrap_or_else(|| Survey::new(&world, &profile))
            })?;
            Ok(export.path)
        }));
    }

    /// The file that was written, or a message that says why it wasn't, once the export is over.
    pub fn finished(&mut self) -> Option<Result<PathBuf, String>> {
        Some(match Job::take_finished(&mut self.0)? {
            Ok(written) => written.map_err(|error| error.to_string()),
            Err(failure) => Err(failure.to_string()),
        })
    }
}
