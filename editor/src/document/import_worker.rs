//! The background job that reads glTF files and pictures, when asked and whenever they change.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use parapet_runtime::FileError;
use parapet_runtime::level::Model;
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::picture_watch::{PictureUse, PictureWatch, ReadPicture};
use super::watched_files::WatchedFiles;
use crate::job::catch_failure;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Wakes the editor's event loop, which sleeps when idle.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// For each glTF file, the other paths whose change should have it read again.
pub(super) type Dependencies = HashMap<PathBuf, Vec<PathBuf>>;

/// What the editor asks of the worker.
pub(super) enum Request {
    /// Read this file, and watch it from then on.
    Read(PathBuf),
    /// The same for the picture of a material or a sketch.
    ReadPicture(PathBuf, PictureUse),
    /// Watch files that have been read elsewhere.
    Watch {
        files: Dependencies,
        pictures: BTreeSet<PathBuf>,
        read_at: SystemTime,
    },
    /// Set this flag whenever a definitions file changes, and forget any other such file.
    WatchDefinitions(Option<PathBuf>, Arc<AtomicBool>),
    /// Stop watching every file.
    ForgetAll,
}

/// A file as it has just been read.
pub(crate) struct ImportedFile {
    pub path: PathBuf,
    /// Whether the user asked for it. Otherwise it has changed on disk.
    pub asked: bool,
    /// The model, and its decoded textures.
    pub outcome: Result<(Arc<Model>, Pictures), FileError>,
    pub warnings: Vec<FileError>,
}

pub(super) struct ImportWorker {
    watched: HashMap<PathBuf, WatchedFiles>,
    pictures: PictureWatch,
    definitions: Option<(WatchedFiles, Arc<AtomicBool>)>,
    arrivals: Sender<ImportedFile>,
    wake: Wake,
}

impl ImportWorker {
    pub fn new(arrivals: Sender<ImportedFile>, pictures: Sender<ReadPicture>, wake: Wake) -> Self {
        Self {
            watched: HashMap::new(),
            pictures: PictureWatch::new(pictures, wake.clone()),
            definitions: None,
            arrivals,
            wake,
        }
    }

    /// Serves requests, and polls between them, until their sender is dropped.
    pub fn run(mut self, requests: &Receiver<Request>) {
        loop {
            match requests.recv_timeout(POLL_INTERVAL) {
                Ok(Request::Read(path)) => self.read(path, true),
                Ok(Request::ReadPicture(path, wanted_for)) => {
                    self.pictures.read(path, Some(wanted_for));
                }
                Ok(Request::Watch {
                    files,
                    pictures,
                    read_at,
                }) => {
                    for path in pictures {
                        self.pictures.watch(path, read_at);
                    }
                    for (path, dependencies) in &files {
                        self.watch(path, dependencies, read_at);
                    }
                }
                Ok(Request::WatchDefinitions(path, flag)) => {
                    let now = SystemTime::now();
                    self.definitions = path.map(|path| (WatchedFiles::new(&path, &[], now), flag));
                }
                Ok(Request::ForgetAll) => {
                    self.watched.clear();
                    self.pictures.forget_all();
                }
                Err(RecvTimeoutError::Timeout) => self.read_changed(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn watch(&mut self, path: &Path, dependencies: &[PathBuf], read_at: SystemTime) {
        let files = WatchedFiles::new(path, dependencies, read_at);
        self.watched.insert(path.to_owned(), files);
    }

    fn read_changed(&mut self) {
        let mut changed = Vec::new();
        for (path, files) in &mut self.watched {
            if files.poll() {
                changed.push(path.clone());
            }
        }
        for path in changed {
            self.read(path, false);
        }
        self.pictures.read_changed();
        if let Some((files, has_changed)) = &mut self.definitions
            && files.poll()
        {
            files.mark_read();
            has_changed.store(true, Ordering::Relaxed);
            (self.wake)();
        }
    }

    /// Reads a file, and sends it to the editor.
    fn read(&mut self, path: PathBuf, asked: bool) {
        let read_at = SystemTime::now();
        let mut warnings = Vec::new();
        // A panic over one file must not end the watch on the others.
        let outcome = match catch_failure("Importing", || import(&path, &mut warnings)) {
            Ok(outcome) => outcome,
            Err(failure) => Err(FileError::new(path.display(), failure)),
        };
        if let Ok((model, _)) = &outcome {
            self.watch(&path, &model.files, read_at);
        } else if let Some(files) = self.watched.get_mut(&path) {
            files.mark_read();
        } else {
            // It may yet be put there.
            self.watch(&path, &[], SystemTime::now());
        }
        let imported = ImportedFile {
            path,
            asked,
            outcome,
            warnings,
        };
        if self.arrivals.send(imported).is_ok() {
            (self.wake)();
        }
    }
}

fn import(path: &Path, warnings: &mut Vec<FileError>) -> Result<(Arc<Model>, Pictures), FileError> {
    let model = Arc::new(Model::import(path, warnings)?);
    let objects = model
        .prefab()
        .into_iter()
        .flat_map(|it| it.level().objects.values());
    let pictures = Pictures::decode(
        objects.map(|object| object.model()).chain([&model]),
        |_progress| {},
        |image, cause| warnings.push(FileError::new(path.display(), cause).at(image)),
    );
    Ok((model, pictures))
}
