//! The editor's handle on the job that reads and watches the level's glTF files and pictures.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::SystemTime;

use bevy::platform::cell::SyncCell;
use bevy::prelude::Resource;
use parapet_runtime::level::{Level, Model, Object};

use super::Document;
use super::import_worker::{Dependencies, ImportWorker, ImportedFile, Request, Wake};
use super::imports::import_path;
use super::paints::picture_files;
use super::picture_watch::{PictureUse, ReadPicture};
use crate::job::{Job, JobError};

/// Reads glTF files in the background, and again whenever they change on disk.
#[derive(Resource)]
pub(crate) struct ImportWatcher {
    requests: Sender<Request>,
    arrivals: SyncCell<Receiver<ImportedFile>>,
    pictures: SyncCell<Receiver<ReadPicture>>,
    job: Option<Job<()>>,
    have_definitions_changed: Arc<AtomicBool>,
    /// How many files have been asked for and have not come.
    pub awaited: usize,
    /// Counts the pictures that have been read again because their files changed.
    pub pictures_read: u64,
}

impl ImportWatcher {
    /// Starts the job. It calls `wake` after each file that it has read.
    pub fn new(wake: Wake) -> Self {
        let (request_sender, request_receiver) = channel();
        let (arrival_sender, arrival_receiver) = channel();
        let (picture_sender, picture_receiver) = channel();
        let worker = ImportWorker::new(arrival_sender, picture_sender, wake);
        let job = Job::start_parallel("Watching the imports", move |_| {
            worker.run(&request_receiver);
        });
        Self {
            requests: request_sender,
            arrivals: SyncCell::new(arrival_receiver),
            pictures: SyncCell::new(picture_receiver),
            job: Some(job),
            have_definitions_changed: Arc::default(),
            awaited: 0,
            pictures_read: 0,
        }
    }

    /// Reads a file, and watches it from then on.
    pub fn ask(&mut self, path: &Path) {
        let request = Request::Read(as_imported(path));
        if self.requests.send(request).is_ok() {
            self.awaited += 1;
        }
    }

    /// The same for a picture.
    pub fn ask_for_picture(&mut self, path: &Path, wanted_for: PictureUse) {
        let request = Request::ReadPicture(as_imported(path), wanted_for);
        if self.requests.send(request).is_ok() {
            self.awaited += 1;
        }
    }

    /// Watches the imports of a level that was read at this time, and no others.
    pub fn watch(&self, document: &Document, read_at: SystemTime) {
        self.send(Request::ForgetAll);
        self.send(Request::Watch {
            files: dependencies_in(&document.level),
            pictures: picture_files(&document.level),
            read_at,
        });
    }

    /// Watches the imports of another level that has just been read, as well.
    pub fn watch_too(&self, level: &Level) {
        self.send(Request::Watch {
            files: dependencies_in(level),
            pictures: picture_files(level),
            read_at: SystemTime::now(),
        });
    }

    /// Watches a game's definitions file, in place of any other.
    pub fn watch_definitions(&self, path: Option<&Path>) {
        let flag = self.have_definitions_changed.clone();
        self.send(Request::WatchDefinitions(path.map(PathBuf::from), flag));
    }

    /// Whether that has changed since this was last asked.
    pub fn have_definitions_changed(&self) -> bool {
        self.have_definitions_changed.swap(false, Ordering::Relaxed)
    }

    /// The next file that has been read, if there is one.
    pub fn take(&mut self) -> Option<ImportedFile> {
        let imported = self.arrivals.get().try_recv().ok()?;
        if imported.asked {
            self.awaited = self.awaited.saturating_sub(1);
        }
        Some(imported)
    }

    /// The next picture that has been read, if there is one.
    pub fn take_picture(&mut self) -> Option<ReadPicture> {
        let picture = self.pictures.get().try_recv().ok()?;
        match picture.wanted_for {
            Some(_) => self.awaited = self.awaited.saturating_sub(1),
            None => self.pictures_read += 1,
        }
        Some(picture)
    }

    /// Why no more files will come, if the job has just failed.
    pub fn failure(&mut self) -> Option<JobError> {
        let failure = Job::take_finished(&mut self.job)?.err()?;
        self.awaited = 0;
        Some(failure)
    }

    fn send(&self, request: Request) {
        // If the worker has ended, `failure` says why.
        let _ = self.requests.send(request);
    }
}

fn dependencies_in(level: &Level) -> Dependencies {
    let mut files = Dependencies::new();
    // Of several uses of one file, the newest decides.
    for object in level.objects.values().rev() {
        if let Some(path) = import_path(object)
            && !files.contains_key(path)
        {
            files.insert(path.to_owned(), dependencies_of(path, object.model()));
        }
    }
    files
}

fn dependencies_of(path: &Path, model: &Model) -> Vec<PathBuf> {
    let was_read = !model.is_empty();
    if was_read {
        return model.files.clone();
    }
    // What an unreadable file refers to is unknown, so any change to its folder may mend it.
    Vec::from_iter(path.parent().map(Path::to_owned))
}

/// A path in the resolved form that an import keeps, so that the two compare equal.
pub(crate) fn as_imported(path: &Path) -> PathBuf {
    let object = Object::import(path, Arc::default());
    import_path(&object).unwrap_or(path).to_owned()
}
