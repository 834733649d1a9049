//! Writing a level for a game or a viewer.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use bevy::color::{Alpha, Color, ColorToComponents};
use bevy::prelude::Resource;
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_survey::{Class, Survey, Watch};

use super::Tints;
use crate::document::Document;
use crate::palette::{SWATCHES, Swatch};

/// What to write, and where.
pub(crate) struct Export {
    path: PathBuf,
    is_json: bool,
    tints: bool,
    only_reached: bool,
}

/// The export that is under way.
#[derive(Resource, Default)]
pub(crate) struct Exporting(Option<JoinHandle<Result<PathBuf, FileError>>>);

impl Export {
    /// The name's ending chooses the format. No file that the level is made from is written over.
    pub fn new(
        path: &Path,
        level: &Level,
        tints: bool,
        only_reached: bool,
    ) -> Result<Self, FileError> {
        let refuse = |cause: &str| Err(FileError::new(path.display(), cause));
        let [is_glb, is_json] = ["glb", "json"].map(|ending| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(ending))
        });
        if !is_glb && !is_json {
            refuse(
                "its name must end in .glb, for the level, or .json, for its cover, runs and ledges",
            )
        } else if is_json && tints {
            refuse("the tints as meshes go only into a .glb")
        } else {
            check_not_a_source(path, level, None).map(|()| Self {
                path: path.into(),
                is_json,
                tints,
                only_reached,
            })
        }
    }

    /// `survey` is called only if it is needed.
    pub fn write(
        &self,
        mut level: Level,
        survey: impl FnOnce() -> Survey,
    ) -> Result<(), FileError> {
        let bytes = if self.is_json {
            narrowed(survey(), &level, self.only_reached)
                .to_json()
                .into_bytes()
        } else {
            let tints = self
                .tints
                .then(|| narrowed(survey(), &level, self.only_reached).to_object(look));
            tints.into_iter().for_each(|tints| _ = level.add(tints));
            level.to_glb(&self.path)?
        };
        crate::disk::replace(&self.path, |draft| draft.write_all(&bytes))
    }
}

/// Refuses to write over a file that a level is made from. `own` is the level's file.
pub(crate) fn check_not_a_source(
    path: &Path,
    level: &Level,
    own: Option<&Path>,
) -> Result<(), FileError> {
    let imports = level.objects.values().flat_map(|object| {
        let file = object.as_import().map(|import| &import.path);
        object
            .model()
            .files
            .iter()
            .chain(file)
            .map(PathBuf::as_path)
    });
    let mut sources = std::collections::BTreeSet::from_iter(imports.chain(own)).into_iter();
    match path
        .canonicalize()
        .is_ok_and(|real| sources.any(|source| source.canonicalize().is_ok_and(|it| it == real)))
    {
        true => Err(FileError::new(
            path.display(),
            "the level is made from this file; give another name",
        )),
        false => Ok(()),
    }
}

/// A survey without the tints that are not reached, if that is wanted and the level has a floor to start on.
pub(crate) fn narrowed(survey: Survey, level: &Level, only_reached: bool) -> Survey {
    only_reached
        .then(|| survey.reach(level, &Watch::default()))
        .flatten()
        .map(|reach| survey.only_reached(&reach))
        .unwrap_or(survey)
}

/// A run's tint lies over cover's, so it lets more through.
fn look(class: Class) -> (String, [f32; 4]) {
    let swatch = &SWATCHES[Swatch::index_of(class).unwrap_or_default()];
    let ([red, green, blue], opacity) = (
        swatch.color(false),
        if class == Class::WallRun { 0.4 } else { 0.7 },
    );
    (
        swatch.name.into(),
        Color::srgb_u8(red, green, blue)
            .with_alpha(opacity)
            .to_linear()
            .to_f32_array(),
    )
}

impl Exporting {
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// Writes the level as it is now, on another thread.
    pub fn start(
        &mut self,
        export: Export,
        document: &Document,
        tints: &Tints,
    ) -> std::io::Result<()> {
        let (level, world, profile) = (
            document.level().clone(),
            document.world().clone(),
            document.profile().clone(),
        );
        let current = tints
            .progress(document)
            .is_none()
            .then(|| tints.survey.clone());
        let work = move || {
            export
                .write(level, || {
                    current.unwrap_or_else(|| Survey::new(&world, &profile))
                })
                .map(|()| export.path)
        };
        std::thread::Builder::new()
            .spawn(work)
            .map(|thread| self.0 = Some(thread))
    }

    /// How it went, once it is over.
    pub fn finished(&mut self) -> Option<Result<PathBuf, FileError>> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
