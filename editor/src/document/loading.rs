//! Opening a level in the background. Until that has succeeded, what was open stays open.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bevy::prelude::{Res, ResMut, Resource};
use parapet_runtime::FileError;
use parapet_runtime::level::NamedProfile;
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::Document;
use super::opening::{Opened, Opening, Progress};
use super::profiles::{DEFAULT_PROFILE, ProfileChoice};
use super::recovery::Recovery;
use super::watcher::ImportWatcher;
use crate::job::Job;

/// The level that is being opened, and how opening the last one went.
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

impl Loading {
    /// Starts opening a level. One that is already being opened is abandoned.
    pub fn start(&mut self, opening: Opening, scale: f32, profile: ProfileChoice) {
        // A new one, since an abandoned job goes on reporting to its own.
        self.progress = Arc::default();
        let shared = self.progress.clone();
        self.job = Some(Job::start_parallel("Opening the level", move |_| {
            Opened::read(opening, scale, &profile, |progress| {
                if let Ok(mut shared) = shared.lock() {
                    *shared = progress;
                }
            })
        }));
    }

    /// How far opening has come, while a level is being opened.
    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref()?;
        let progress = self.progress.lock().ok()?;
        Some(progress.clone())
    }

    /// The level, once it has been read. If it can't be, `error` says why.
    fn take_opened(&mut self) -> Option<Opened> {
        match Job::take_finished(&mut self.job)? {
            Ok(Ok(opened)) => {
                self.error = None;
                return Some(opened);
            }
            Ok(Err(bad_file)) => self.error = Some(bad_file.to_string()),
            Err(failure) => self.error = Some(failure.to_string()),
        }
        None
    }
}

/// The system that puts a level into the document once it has been read.
pub(super) fn finish(
    mut loading: ResMut<Loading>,
    mut document: ResMut<Document>,
    mut pictures: ResMut<Pictures>,
    mut recovery: ResMut<Recovery>,
    imports: Res<ImportWatcher>,
) {
    let Some(mut opened) = loading.take_opened() else {
        return;
    };
    if opened.opening.is_made_for_profile() {
        opened.level.name_profile(document.profile_to_name());
    }
    if opened.keeps_profile {
        document.open(opened.name, opened.level, opened.world);
    } else {
        let own = opened.level.named_profile();
        let own = own.filter(|_| opened.profile_error.is_none());
        let source = own.map_or(Path::new(DEFAULT_PROFILE), NamedProfile::name_or_path);
        let source = source.to_owned();
        document.open_with(opened.name, opened.level, opened.world, opened.profile);
        document.name_profile(&source);
    }
    if let Some(mut error) = opened.profile_error {
        error.cause += ". The default profile stands in for it.";
        opened.warnings.push(error);
    } else if document.has_unsaved_profile()
        && let Some(own) = document.overruled_profile_name()
    {
        let cause =
            format!("its profile, {own}, is not used, since the open one has unsaved changes");
        opened.warnings.push(FileError::new(&document.name, cause));
    }
    document.file = opened.file;
    if opened.is_unsaved {
        document.mark_unsaved();
    }
    if let Some(profile) = opened.recovered_profile {
        document.apply("the profile", |edit| edit.set_profile(profile));
    }
    imports.watch(&document, opened.read_at);
    *pictures = opened.pictures;
    loading.warnings = opened.warnings;
    loading.source = None;
    match opened.opening {
        Opening::File(path) => loading.source = Some(std::path::absolute(&path).unwrap_or(path)),
        Opening::Recovered(slot) => {
            let prefabs = slot.origin.prefabs.iter();
            document.prefab_texts = prefabs
                .map(|it| (it.path.clone(), it.saved.clone()))
                .collect();
            recovery.adopt(slot);
        }
        Opening::BuiltIn(_) | Opening::New => {}
    }
}
