//! Telling when the files of one model have changed on disk.
//!
//! Files are polled. That works alike for a save by renaming, a folder that comes back and a
//! network drive.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What tells one version of a file from another.
#[derive(Clone, PartialEq)]
struct Stamp {
    modified: SystemTime,
    bytes: u64,
}

/// One for each file, with `None` for a file that is missing.
type Stamps = Vec<Option<Stamp>>;

/// A glTF file and the buffers and images that it refers to.
pub(super) struct WatchedFiles {
    paths: Vec<PathBuf>,
    /// The versions that the model was read from, if those are known.
    when_read: Option<Stamps>,
    /// The versions at the last poll.
    when_polled: Stamps,
}

impl WatchedFiles {
    /// Watches a model that began to be read at `read_at`.
    pub fn new(gltf: &Path, dependencies: &[PathBuf], read_at: SystemTime) -> Self {
        let mut paths = vec![gltf.to_owned()];
        paths.extend_from_slice(dependencies);
        let stamps = stamps_of(&paths);
        // A write since reading began may have been missed, so the model is then read again.
        let since_read = read_at..SystemTime::now();
        let mut existing = stamps.iter().flatten();
        let is_outdated = existing.any(|stamp| since_read.contains(&stamp.modified));
        Self {
            paths,
            when_read: (!is_outdated).then(|| stamps.clone()),
            when_polled: stamps,
        }
    }

    /// Returns whether the model should be read again. That waits until two polls in a row agree,
    /// so that an exporter has finished writing.
    pub fn poll(&mut self) -> bool {
        let stamps = stamps_of(&self.paths);
        let is_settled = stamps == self.when_polled;
        let has_changed = self.when_read.as_ref() != Some(&stamps);
        self.when_polled = stamps;
        is_settled && has_changed
    }

    /// Notes that the versions of the last poll have been tried, so they are not tried again.
    pub fn mark_read(&mut self) {
        self.when_read = Some(self.when_polled.clone());
    }
}

fn stamps_of(paths: &[PathBuf]) -> Stamps {
    paths.iter().map(|path| stamp_of(path)).collect()
}

fn stamp_of(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some(Stamp {
        modified: metadata.modified().ok()?,
        bytes: metadata.len(),
    })
}
