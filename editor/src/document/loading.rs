//! Opening a level on another thread. Until it has succeeded, what was open stays open.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::SystemTime;

use bevy::prelude::{Res, ResMut, Resource};
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::plugin::meshes::pictures::Pictures;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::recovery::Slot;
use super::{Document, Imports, LevelFile, Recovery};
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
    job: Option<(JoinHandle<Result<Opened, FileError>>, Arc<Mutex<Progress>>)>,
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
        let read_at = SystemTime::now();
        let (name, file) = match &opening {
            Opening::BuiltIn(level) => (level.title.into(), None),
            Opening::New => ("Untitled".into(), None),
            // Before the level itself, so that a change in between counts as someone else's.
            Opening::File(path) => (
                path.file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                LevelFile::at(path),
            ),
            Opening::Recovered(slot) => (slot.origin.name.clone(), slot.origin.file.clone()),
        };
        report(Progress {
            stage: format!("Reading {name}"),
            share: 0.1,
        });
        let open =
            |path: &Path| Level::open(path, scale).map(|loaded| (loaded.level, loaded.warnings));
        let (level, mut warnings) = match &opening {
            Opening::BuiltIn(level) => (level.level(profile, scale)?, Vec::new()),
            Opening::New => Default::default(),
            Opening::File(path) => open(path)?,
            Opening::Recovered(slot) => open(&slot.level())?,
        };
        report(Progress {
            stage: "Preparing collision".into(),
            share: 0.4,
        });
        let world = World::new(&level, profile);
        let decoded = |share: f32| {
            report(Progress {
                stage: "Decoding textures".into(),
                share: 0.6 + 0.4 * share,
            })
        };
        let pictures = Pictures::decode(
            level.objects.values().map(|object| object.model()),
            decoded,
            |image, cause| warnings.push(FileError::new(&name, cause).at(image)),
        );
        Ok(Self {
            name,
            file,
            opening,
            read_at,
            scale,
            level,
            world,
            pictures,
            warnings,
        })
    }
}

impl Loading {
    /// A load that is under way is abandoned.
    pub fn start(&mut self, opening: Opening, scale: f32, profile: Arc<Profile>) {
        let progress = Arc::new(Mutex::new(Progress::default()));
        let shared = progress.clone();
        let report = move |now| {
            if let Ok(mut shared) = shared.lock() {
                *shared = now;
            }
        };
        match std::thread::Builder::new()
            .spawn(move || Opened::read(opening, scale, &profile, report))
        {
            Ok(thread) => self.job = Some((thread, progress)),
            Err(error) => self.error = Some(format!("can't start loading: {error}")),
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        self.job
            .as_ref()
            .and_then(|(_, progress)| Some(progress.lock().ok()?.clone()))
    }
}

pub(super) fn finish(
    (mut loading, mut document, mut pictures): (
        ResMut<Loading>,
        ResMut<Document>,
        ResMut<Pictures>,
    ),
    (mut recovery, imports): (ResMut<Recovery>, Res<Imports>),
) {
    match loading
        .job
        .take_if(|(thread, _)| thread.is_finished())
        .map(|(thread, _)| thread.join())
    {
        Some(Ok(Ok(opened))) => {
            document.open(opened.name, opened.level, opened.world);
            (document.file, loading.source) = (opened.file, None);
            // A level file that has been scaled is no longer what is on disk.
            document.saved_state = if opened.scale != 1.0 && document.file.is_some() {
                u64::MAX
            } else {
                0
            };
            imports.watch(&document, opened.read_at);
            match opened.opening {
                Opening::File(path) => {
                    loading.source = Some(std::path::absolute(&path).unwrap_or(path))
                }
                Opening::Recovered(slot) => {
                    document.saved_state = u64::MAX;
                    recovery.adopt(slot);
                }
                Opening::BuiltIn(_) | Opening::New => {}
            }
            (*pictures, loading.warnings, loading.error) = (opened.pictures, opened.warnings, None);
        }
        Some(Ok(Err(error))) => loading.error = Some(error.to_string()),
        Some(Err(_)) => {
            loading.error = Some("the importer failed on this file; please report it".into())
        }
        None => {}
    }
}
