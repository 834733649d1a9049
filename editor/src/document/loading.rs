//! Opening a level on another thread. Until it has succeeded, what was open stays open.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use bevy::prelude::{Res, ResMut, Resource};
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::plugin::meshes::pictures::Pictures;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::recovery::Slot;
use super::{Document, Imports, LevelFile, NEVER_SAVED, Recovery};
use crate::job::Job;
use crate::levels::{self, BuiltIn};

/// A level to open.
#[derive(Debug)]
pub(crate) enum Opening {
    BuiltIn(&'static BuiltIn),
    New,
    File(PathBuf),
    /// Work that another editor left unsaved.
    Recovered(Slot),
}

/// A level that is ready to show.
pub(crate) struct Opened {
    pub name: String,
    file: Option<LevelFile>,
    opening: Opening,
    read_at: SystemTime,
    scale: f32,
    /// Changes to the profile that were recovered with it.
    profile: Option<Profile>,
    pub level: Level,
    pub world: World,
    pub pictures: Pictures,
    pub warnings: Vec<FileError>,
}

/// How far loading has come.
#[derive(Debug, Clone, Default)]
pub(crate) struct Progress {
    pub stage: String,
    /// From 0 to 1.
    pub share: f32,
}

#[derive(Resource, Default)]
pub(crate) struct Loading {
    job: Option<Job<Result<Opened, FileError>>>,
    progress: Arc<Mutex<Progress>>,
    /// Why the last file did not open, until the user has read it.
    pub error: Option<String>,
    /// What was wrong with the open level, but did not stop it from opening.
    pub warnings: Vec<FileError>,
    /// What the open level was opened from, if that was a file.
    pub source: Option<PathBuf>,
}

impl Opening {
    /// What a word on the command line names.
    pub fn named(word: &Path) -> Self {
        levels::named(word).map_or_else(|| Self::File(word.into()), Self::BuiltIn)
    }

    fn name(&self) -> String {
        match self {
            Self::BuiltIn(level) => level.title.into(),
            Self::New => "Untitled".into(),
            Self::File(path) => path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            Self::Recovered(slot) => slot.name().into(),
        }
    }

    /// The file that the level is saved to.
    fn level_file(&self) -> Option<LevelFile> {
        match self {
            Self::BuiltIn(_) | Self::New => None,
            Self::File(path) => LevelFile::at(path),
            Self::Recovered(slot) => slot
                .saved_level()
                .map_or_else(|| slot.origin.file.clone(), LevelFile::at),
        }
    }

    /// The level, with its warnings.
    fn read(&self, profile: &Profile, scale: f32) -> Result<(Level, Vec<FileError>), FileError> {
        let path = match self {
            Self::BuiltIn(level) => return Ok((level.level(profile, scale)?, Vec::new())),
            Self::New => return Ok((Level::default(), Vec::new())),
            Self::File(path) => path.clone(),
            Self::Recovered(slot) => slot
                .saved_level()
                .map_or_else(|| slot.level(), Path::to_owned),
        };
        let loaded = Level::open(path, scale)?;
        Ok((loaded.level, loaded.warnings))
    }
}

impl Opened {
    pub fn is_built_in(&self) -> bool {
        matches!(self.opening, Opening::BuiltIn(_))
    }

    pub fn read(
        opening: Opening,
        scale: f32,
        profile: &Profile,
        report: impl Fn(Progress),
    ) -> Result<Self, FileError> {
        let begin = |stage: &str, share: f32| {
            report(Progress {
                stage: stage.into(),
                share,
            })
        };
        let name = opening.name();
        // Before the level itself, so that a change in between counts as someone else's.
        let read_at = SystemTime::now();
        let file = opening.level_file();

        begin(&format!("Reading {name}"), 0.1);
        let (level, mut warnings) = opening.read(profile, scale)?;
        let recovered_profile = match &opening {
            Opening::Recovered(slot) => slot.profile()?,
            _ => None,
        };

        begin("Preparing collision", 0.4);
        let world = World::new(&level, profile);

        let pictures = Pictures::decode(
            level.objects.values().map(|object| object.model()),
            |share| begin("Decoding textures", 0.6 + 0.4 * share),
            |image, cause| warnings.push(FileError::new(&name, cause).at(image)),
        );
        Ok(Self {
            name,
            file,
            opening,
            read_at,
            scale,
            profile: recovered_profile,
            level,
            world,
            pictures,
            warnings,
        })
    }

    /// Whether the level differs from what its file holds.
    fn is_unsaved(&self) -> bool {
        match &self.opening {
            Opening::Recovered(slot) => !slot.origin.is_level_saved,
            _ => self.scale != 1.0 && self.file.is_some(),
        }
    }
}

impl Loading {
    /// A load that is under way is abandoned.
    pub fn start(&mut self, opening: Opening, scale: f32, profile: Arc<Profile>) {
        self.progress = Arc::default();
        let shared = self.progress.clone();
        let report = move |progress: Progress| {
            if let Ok(mut shared) = shared.lock() {
                *shared = progress;
            }
        };
        self.job = Some(Job::start_parallel("Opening the level", move |_| {
            Opened::read(opening, scale, &profile, report)
        }));
    }

    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref()?;
        Some(self.progress.lock().ok()?.clone())
    }

    /// The level, once it has been read. If it can't be, this keeps the reason.
    fn take_opened(&mut self) -> Option<Opened> {
        let outcome = match Job::take_finished(&mut self.job)? {
            Ok(read) => read.map_err(|error| error.to_string()),
            Err(failure) => Err(failure.to_string()),
        };
        self.error = outcome.as_ref().err().cloned();
        outcome.ok()
    }
}

pub(super) fn finish(
    mut loading: ResMut<Loading>,
    mut document: ResMut<Document>,
    mut pictures: ResMut<Pictures>,
    mut recovery: ResMut<Recovery>,
    imports: Res<Imports>,
) {
    let Some(opened) = loading.take_opened() else {
        return;
    };
    let is_unsaved = opened.is_unsaved();
    document.open(opened.name, opened.level, opened.world);
    document.file = opened.file;
    if is_unsaved {
        document.saved_state = NEVER_SAVED;
    }
    if let Some(profile) = opened.profile {
        document.apply("the profile", |edit| edit.set_profile(profile));
    }
    imports.watch(&document, opened.read_at);
    *pictures = opened.pictures;
    loading.warnings = opened.warnings;
    loading.source = None;
    match opened.opening {
        Opening::File(path) => loading.source = Some(std::path::absolute(&path).unwrap_or(path)),
        Opening::Recovered(slot) => recovery.adopt(slot),
        Opening::BuiltIn(_) | Opening::New => {}
    }
}
