//! The glTF files that a level uses: reading them on another thread, and again whenever they change on disk.
//!
//! Files are polled. That sees a save by renaming, a folder that comes back and a network drive alike, and a file is
//! read only once it has stopped changing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};

use bevy::platform::cell::SyncCell;
use bevy::prelude::Resource;
use parapet_runtime::FileError;
use parapet_runtime::level::{Level, Model, Object};
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::Document;
use crate::job::{Job, JobError, catch_failure};

const POLL: Duration = Duration::from_millis(250);

/// Rouses a sleeping editor.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// A file as it has just been read.
pub(crate) struct Arrival {
    pub path: PathBuf,
    /// Whether the user asked for it. Otherwise it has changed on disk.
    pub asked: bool,
    pub outcome: Result<(Arc<Model>, Pictures), FileError>,
    pub warnings: Vec<FileError>,
}

enum Order {
    Read(PathBuf),
    Forget,
    /// Watch these files and what they refer to. They were read at this time.
    Watch(HashMap<PathBuf, Vec<PathBuf>>, SystemTime),
}

#[derive(Resource)]
pub(crate) struct Imports {
    orders: Sender<Order>,
    arrivals: SyncCell<Receiver<Arrival>>,
    job: Option<Job<()>>,
    /// How many files have been asked for and have not come.
    pub awaited: usize,
}

/// When each of a model's files was written and how long it is, if it is there.
type Stamp = Vec<Option<(SystemTime, u64)>>;

struct Watched {
    files: Vec<PathBuf>,
    /// As of the last reading, and of the last look.
    read: Stamp,
    seen: Stamp,
}

impl Imports {
    pub fn new(wake: Wake) -> Self {
        let (orders, ordered) = channel();
        let (arrived, arrivals) = channel();
        let deliver = move |arrival: Arrival| {
            if arrived.send(arrival).is_ok() {
                wake();
            }
        };
        Self {
            orders,
            arrivals: SyncCell::new(arrivals),
            job: Some(Job::start_parallel("Watching the imports", move |_| {
                work(&ordered, deliver)
            })),
            awaited: 0,
        }
    }

    /// Reads a file, and watches it from then on.
    pub fn ask(&mut self, path: &Path) {
        self.awaited += usize::from(self.orders.send(Order::Read(absolute(path))).is_ok());
    }

    /// Watches the imports of a level that was read at this time, and no others.
    pub fn watch(&self, document: &Document, read_at: SystemTime) {
        self.order(Order::Forget);
        self.order(Order::Watch(files_of(&document.level), read_at));
    }

    /// Watches the imports of another level that has just been read, as well.
    pub fn watch_too(&self, level: &Level) {
        self.order(Order::Watch(files_of(level), SystemTime::now()));
    }

    fn order(&self, order: Order) {
        // If the worker has ended, `failure` says why.
        let _ = self.orders.send(order);
    }

    pub fn take(&mut self) -> Option<Arrival> {
        let arrival = self.arrivals.get().try_recv().ok()?;
        self.awaited = self.awaited.saturating_sub(arrival.asked.into());
        Some(arrival)
    }

    /// Why no more files will come, if that has just happened.
    pub fn failure(&mut self) -> Option<JobError> {
        let failure = Job::take_finished(&mut self.job)?.err()?;
        self.awaited = 0;
        Some(failure)
    }
}

fn files_of(level: &Level) -> HashMap<PathBuf, Vec<PathBuf>> {
    let imports: HashMap<&Path, &Model> = level
        .objects
        .values()
        .filter_map(|it| Some((path_of(it)?, &**it.model())))
        .collect();
    // What a file that could not be read refers to is unknown, so any change to its folder may mend it.
    let others = |path: &Path, model: &Model| match model.nodes.is_empty() {
        true => path.parent().map(Path::to_owned).into_iter().collect(),
        false => model.files.clone(),
    };
    imports
        .into_iter()
        .map(|(path, model)| (path.to_owned(), others(path, model)))
        .collect()
}

/// A path as an import has it.
fn absolute(path: &Path) -> PathBuf {
    path_of(&Object::import(path, Arc::default()))
        .unwrap_or(path)
        .to_owned()
}

pub(super) fn path_of(object: &Object) -> Option<&Path> {
    object.as_import().map(|import| import.path.as_path())
}

fn stamp(files: &[PathBuf]) -> Stamp {
    files
        .iter()
        .map(|file| {
            file.metadata()
                .ok()
                .and_then(|it| Some((it.modified().ok()?, it.len())))
        })
        .collect()
}

impl Watched {
    fn new(path: &Path, others: &[PathBuf], read_at: SystemTime) -> Self {
        let files = [&[path.to_owned()], others].concat();
        let seen = stamp(&files);
        // What was written while it was being read may have been missed.
        let is_late = |&(written, _): &_| (read_at..SystemTime::now()).contains(&written);
        Self {
            read: if seen.iter().flatten().any(is_late) {
                Stamp::new()
            } else {
                seen.clone()
            },
            files,
            seen,
        }
    }

    /// Looks at the files, and returns whether they have changed and then come to rest.
    fn look(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamp(&self.files));
        before == self.seen && self.seen != self.read
    }
}

fn work(orders: &Receiver<Order>, deliver: impl Fn(Arrival)) {
    let mut watched: HashMap<PathBuf, Watched> = HashMap::new();
    loop {
        match orders.recv_timeout(POLL) {
            Ok(Order::Read(path)) => deliver(read(path, true, &mut watched)),
            Ok(Order::Watch(files, read_at)) => {
                for (path, others) in files {
                    let file = Watched::new(&path, &others, read_at);
                    watched.insert(path, file);
                }
            }
            Ok(Order::Forget) => watched.clear(),
            Err(RecvTimeoutError::Timeout) => {
                let files = watched.iter_mut();
                let due = files.filter_map(|(path, file)| file.look().then(|| path.clone()));
                for path in Vec::from_iter(due) {
                    deliver(read(path, false, &mut watched));
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn read(path: PathBuf, asked: bool, watched: &mut HashMap<PathBuf, Watched>) -> Arrival {
    let read_at = SystemTime::now();
    let mut warnings = Vec::new();
    // One file that the importer fails on must not end the watch on the others.
    let outcome = catch_failure("Importing", || import(&path, &mut warnings))
        .unwrap_or_else(|failure| Err(FileError::new(path.display(), failure)));
    if let Ok((model, _)) = &outcome {
        watched.insert(path.clone(), Watched::new(&path, &model.files, read_at));
    } else if let Some(file) = watched.get_mut(&path) {
        file.read = file.seen.clone();
    }
    Arrival {
        path,
        asked,
        outcome,
        warnings,
    }
}

fn import(path: &Path, warnings: &mut Vec<FileError>) -> Result<(Arc<Model>, Pictures), FileError> {
    let model = Arc::new(Model::import(path, warnings)?);
    let pictures = Pictures::decode(
        [&model],
        |_| {},
        |image, cause| warnings.push(FileError::new(path.display(), cause).at(image)),
    );
    Ok((model, pictures))
}
