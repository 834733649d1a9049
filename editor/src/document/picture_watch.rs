//! The part of the import worker that reads the pictures of materials and sketches.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::SystemTime;

use parapet_runtime::FileError;
use parapet_runtime::level::Paint;
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::import_worker::Wake;
use super::watched_files::WatchedFiles;
use crate::job::catch_failure;

/// What the user has asked for a picture for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PictureUse {
    /// To be painted with.
    Hold,
    /// The same, and to paint the selection with at once.
    PaintSelection,
    /// To be traced.
    Sketch,
}

/// A picture as it has just been read.
pub(crate) struct ReadPicture {
    pub path: PathBuf,
    /// With none, it has changed on disk.
    pub wanted_for: Option<PictureUse>,
    /// The paint, and its decoded texture.
    pub outcome: Result<(Paint, Pictures), FileError>,
}

pub(super) struct PictureWatch {
    watched: HashMap<PathBuf, WatchedFiles>,
    arrivals: Sender<ReadPicture>,
    wake: Wake,
}

impl PictureWatch {
    pub fn new(arrivals: Sender<ReadPicture>, wake: Wake) -> Self {
        Self {
            watched: HashMap::new(),
            arrivals,
            wake,
        }
    }

    pub fn watch(&mut self, path: PathBuf, read_at: SystemTime) {
        let file = WatchedFiles::new(&path, &[], read_at);
        self.watched.insert(path, file);
    }

    pub fn forget_all(&mut self) {
        self.watched.clear();
    }

    pub fn read_changed(&mut self) {
        let mut changed = Vec::new();
        for (path, file) in &mut self.watched {
            if file.poll() {
                file.mark_read();
                changed.push(path.clone());
            }
        }
        for path in changed {
            self.read(path, None);
        }
    }

    /// Reads a picture, and sends it to the editor.
    pub fn read(&mut self, path: PathBuf, wanted_for: Option<PictureUse>) {
        let read_at = SystemTime::now();
        // A panic over one file must not end the watch on the others.
        let outcome = catch_failure("Reading a picture", || read_and_decode(&path))
            .unwrap_or_else(|failure| Err(FileError::new(path.display(), failure)));
        if outcome.is_ok() {
            self.watch(path.clone(), read_at);
        }
        let picture = ReadPicture {
            path,
            wanted_for,
            outcome,
        };
        if self.arrivals.send(picture).is_ok() {
            (self.wake)();
        }
    }
}

fn read_and_decode(path: &Path) -> Result<(Paint, Pictures), FileError> {
    let paint = Paint::open(path)?;
    let mut fault = None;
    let pictures = Pictures::decode_materials(
        [&**paint.material()],
        |_progress| {},
        |_image, cause| fault = Some(cause),
    );
    match fault {
        Some(cause) => Err(FileError::new(path.display(), cause)),
        None => Ok((paint, pictures)),
    }
}
