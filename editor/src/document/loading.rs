//! Opening a level on another thread. Until it has succeeded, what was open stays open.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use bevy::prelude::{ResMut, Resource};
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::{Document, LevelFile};
use crate::pictures::Pictures;

/// A level that is ready to show.
pub(crate) struct Opened {
    pub name: String,
    file: Option<LevelFile>,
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
}

impl Opened {
    /// Reads a file, or the sample if there is none.
    pub fn read(
        path: Option<&Path>,
        scale: f32,
        profile: &Profile,
        report: impl Fn(Progress),
    ) -> Result<Self, FileError> {
        let name =
            path.map_or("Sample".into(), |path| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        report(Progress { stage: format!("Reading {name}"), share: 0.1 });
        let (level, mut warnings) = match path {
            Some(path) => Level::open(path, scale).map(|loaded| (loaded.level, loaded.warnings))?,
            None => {
                let mut sample = Level::sample()?;
                sample.scale(scale);
                (sample, Vec::new())
            }
        };
        report(Progress { stage: "Preparing collision".into(), share: 0.4 });
        let world = World::new(&level, profile);
        let decoded = |share: f32| report(Progress { stage: "Decoding textures".into(), share: 0.6 + 0.4 * share });
        let pictures =
            Pictures::decode(&level, decoded, |image, cause| warnings.push(FileError::new(&name, cause).at(image)));
        Ok(Self { name, file: path.and_then(LevelFile::at), level, world, pictures, warnings })
    }
}

impl Loading {
    /// Starts on a file, or on the sample. A load that is under way is abandoned.
    pub fn start(&mut self, path: Option<PathBuf>, scale: f32, profile: Arc<Profile>) {
        let progress = Arc::new(Mutex::new(Progress::default()));
        let shared = progress.clone();
        let report = move |now| {
            if let Ok(mut shared) = shared.lock() {
                *shared = now;
            }
        };
        match std::thread::Builder::new().spawn(move || Opened::read(path.as_deref(), scale, &profile, report)) {
            Ok(thread) => self.job = Some((thread, progress)),
            Err(error) => self.error = Some(format!("can't start loading: {error}")),
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref().and_then(|(_, progress)| Some(progress.lock().ok()?.clone()))
    }
}

pub(super) fn finish(mut loading: ResMut<Loading>, mut document: ResMut<Document>, mut pictures: ResMut<Pictures>) {
    match loading.job.take_if(|(thread, _)| thread.is_finished()).map(|(thread, _)| thread.join()) {
        Some(Ok(Ok(opened))) => {
            document.open(opened.name, opened.level, opened.world);
            document.file = opened.file;
            (*pictures, loading.warnings, loading.error) = (opened.pictures, opened.warnings, None);
        }
        Some(Ok(Err(error))) => loading.error = Some(error.to_string()),
        Some(Err(_)) => loading.error = Some("the importer failed on this file; please report it".into()),
        None => {}
    }
}
