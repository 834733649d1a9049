//! The glTF files that a level uses: reading them on another thread, and again whenever they change on disk.
//!
//! Files are polled. That sees a save by renaming, a folder that comes back and a network drive alike, and a file is
//! read only once it has stopped changing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bevy::prelude::Resource;
use parapet_runtime::FileError;
use parapet_runtime::level::{Level, Model, Object};
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::Document;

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
    arrivals: Mutex<Receiver<Arrival>>,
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
        let ((orders, ordered), (arrived, arrivals)) = (channel(), channel());
        std::thread::spawn(move || {
            work(&ordered, |arrival| {
                _ = arrived.send(arrival).map(|()| wake())
            })
        });
        Self {
            orders,
            arrivals: Mutex::new(arrivals),
            awaited: 0,
        }
    }

    /// Reads a file, and watches it from then on.
    pub fn ask(&mut self, path: &Path) {
        self.awaited += usize::from(self.orders.send(Order::Read(absolute(path))).is_ok());
    }

    /// Watches the imports of a level that was read at this time, and no others.
    pub fn watch(&self, document: &Document, read_at: SystemTime) {
        let _ = self.orders.send(Order::Forget).and(
            self.orders
                .send(Order::Watch(files_of(&document.level), read_at)),
        );
    }

    /// Watches the imports of another level that has just been read, as well.
    pub fn watch_too(&self, level: &Level) {
        let _ = self
            .orders
            .send(Order::Watch(files_of(level), SystemTime::now()));
    }

    pub fn take(&mut self) -> Option<Arrival> {
        let arrival = self.arrivals.get_mut().ok()?.try_recv().ok()?;
        self.awaited -= usize::from(arrival.asked);
        Some(arrival)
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
}

fn work(orders: &Receiver<Order>, deliver: impl Fn(Arrival)) {
    let mut watched: HashMap<PathBuf, Watched> = HashMap::new();
    loop {
        let (due, asked) =
            match orders.recv_timeout(POLL) {
                Err(RecvTimeoutError::Disconnected) => return,
                Ok(Order::Read(path)) => (vec![path], true),
                Ok(Order::Watch(files, read_at)) => {
                    watched.extend(files.into_iter().map(|(path, others)| {
                        (path.clone(), Watched::new(&path, &others, read_at))
                    }));
                    continue;
                }
                Ok(Order::Forget) => {
                    watched.clear();
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => {
                    let is_due = |(path, file): (&PathBuf, &mut Watched)| {
                        let before = std::mem::replace(&mut file.seen, stamp(&file.files));
                        (before == file.seen && file.seen != file.read).then(|| path.clone())
                    };
                    (watched.iter_mut().filter_map(is_due).collect(), false)
                }
            };
        for path in due {
            let (read_at, mut warnings) = (SystemTime::now(), Vec::new());
            let outcome = Model::import(&path, &mut warnings)
                .map(Arc::new)
                .map(|model| {
                    let warn = |image: &str, cause| {
                        warnings.push(FileError::new(path.display(), cause).at(image))
                    };
                    let pictures = Pictures::decode([&model], |_| {}, warn);
                    (model, pictures)
                });
            match (&outcome, watched.get_mut(&path)) {
                (Ok((model, _)), _) => {
                    _ = watched.insert(path.clone(), Watched::new(&path, &model.files, read_at))
                }
                (Err(_), Some(file)) => file.read = file.seen.clone(),
                (Err(_), None) => {}
            }
            deliver(Arrival {
                path,
                asked,
                outcome,
                warnings,
            });
        }
    }
}
