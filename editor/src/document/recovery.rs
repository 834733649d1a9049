//! Autosave. Unsaved work is written to a folder of its own after each edit, and offered again after a crash.
//!
//! An editor holds a lock in its folder, which the system frees however the editor ends. So a folder that can be
//! locked has been abandoned.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::{Res, ResMut, Resource};
use parapet_runtime::FileError;
use serde::{Deserialize, Serialize};

use super::{Document, LevelFile};
use crate::disk::{data_folder, write_whole};

/// An ordinary level file, so it can be opened by hand too.
const LEVEL: &str = "unsaved.level.toml";
const ORIGIN: &str = "origin.json";
/// A drag or a name that is not finished is kept once it has paused for this long.
const PAUSE: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_secs(20);

/// What the unsaved level was called, and the file that it came from.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Origin {
    pub name: String,
    pub file: Option<LevelFile>,
}

/// A folder that this editor has locked.
#[derive(Debug)]
pub(crate) struct Slot {
    folder: PathBuf,
    lock: File,
    pub(super) origin: Origin,
}

#[derive(Resource, Default)]
pub(crate) struct Recovery {
    /// Where the folders are. Without one, nothing is kept.
    root: Option<PathBuf>,
    /// What other editors left unsaved, oldest first.
    pub found: Vec<Slot>,
    /// Why the last autosave failed, if it did.
    pub error: Option<FileError>,
    own: Option<Slot>,
    /// The document's generation and state that were last written.
    kept: Option<(u64, u64)>,
    /// The same as they are now, and since when.
    seen: Option<((u64, u64), Instant)>,
    writer: Option<JoinHandle<Result<(), FileError>>>,
}

impl Slot {
    fn lock(folder: PathBuf) -> std::io::Result<Self> {
        let lock = File::options()
            .create(true)
            .append(true)
            .open(folder.join("lock"))?;
        // Where a file system has no locks, offering a live editor's work is better than keeping none.
        if let Err(error @ std::fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(error.into());
        }
        let origin = std::fs::read(folder.join(ORIGIN))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        Ok(Self {
            folder,
            lock,
            origin: origin.unwrap_or_else(|| Origin {
                name: "Untitled".into(),
                file: None,
            }),
        })
    }

    pub fn name(&self) -> &str {
        &self.origin.name
    }

    pub(super) fn level(&self) -> PathBuf {
        self.folder.join(LEVEL)
    }

    /// How many seconds ago it was written.
    pub fn age(&self) -> u64 {
        self.level()
            .metadata()
            .ok()
            .and_then(|it| it.modified().ok()?.elapsed().ok())
            .unwrap_or_default()
            .as_secs()
    }

    pub fn discard(self) {
        // The level goes first, so that no other editor finds it once the lock is free.
        let _ = std::fs::remove_file(self.level());
        drop(self.lock);
        let _ = std::fs::remove_dir_all(self.folder);
    }
}

impl Recovery {
    pub fn usual_root() -> Option<PathBuf> {
        data_folder("recovery")
    }

    pub fn new(root: Option<PathBuf>) -> Self {
        let entries = root
            .iter()
            .filter_map(|root| root.read_dir().ok())
            .flatten()
            .flatten();
        let mut folders: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|it| it.join(LEVEL).exists())
            .collect();
        folders.sort();
        Self {
            root,
            found: folders
                .into_iter()
                .filter_map(|folder| Slot::lock(folder).ok())
                .collect(),
            ..Self::default()
        }
    }

    /// Whether there is unsaved work that is not on disk yet.
    pub fn is_behind(&self, document: &Document) -> bool {
        self.writer.is_some()
            || (document.has_unsaved_changes()
                && self.kept != Some((document.generation, document.state)))
    }

    /// Forgets this editor's unsaved work, because it has been saved or given up.
    fn clear(&mut self) {
        self.writer.take().map(JoinHandle::join);
        self.own.take().into_iter().for_each(Slot::discard);
        (self.kept, self.error) = (None, None);
    }

    /// The same for good, as the editor ends.
    pub fn close(&mut self) {
        self.clear();
        self.root = None;
    }

    /// Goes on in the folder that the open level was recovered from.
    pub(super) fn adopt(&mut self, slot: Slot) {
        self.clear();
        self.own = Some(slot);
    }

    pub(super) fn follow(&mut self, document: &Document) {
        if let Some(Ok(written)) = self
            .writer
            .take_if(|writer| writer.is_finished())
            .map(JoinHandle::join)
        {
            self.error = written.err();
        }
        if self.writer.is_some() {
            return;
        }
        if !document.has_unsaved_changes() {
            return self.clear();
        }
        let now = (document.generation, document.state);
        let (_, since) = *self.seen.insert(
            self.seen
                .filter(|(seen, _)| *seen == now)
                .unwrap_or((now, Instant::now())),
        );
        let is_new =
            self.kept != Some(now) && (!document.is_previewing() || since.elapsed() > PAUSE);
        if is_new || (self.error.is_some() && since.elapsed() > RETRY) {
            (self.kept, self.seen) = (Some(now), None);
            self.error = self.write(document).err().or(self.error.take());
        }
    }

    fn write(&mut self, document: &Document) -> Result<(), FileError> {
        let Some(root) = &self.root else {
            return Ok(());
        };
        let failed =
            |error| FileError::new(root.display(), format_args!("can't be written: {error}"));
        let slot = self
            .own
            .take()
            .map_or_else(|| new_slot(root), Ok)
            .map_err(failed)?;
        let (folder, level) = (self.own.insert(slot).folder.clone(), document.level.clone());
        let origin = Origin {
            name: document.name.clone(),
            file: document.file.clone(),
        };
        let write = move || {
            write_whole(&folder.join(LEVEL), &level.to_toml(&folder.join(LEVEL))?)?;
            let json = serde_json::to_string(&origin)
                .map_err(|error| FileError::new(&origin.name, error))?;
            write_whole(&folder.join(ORIGIN), &json)
        };
        self.writer = Some(std::thread::Builder::new().spawn(write).map_err(failed)?);
        Ok(())
    }
}

fn new_slot(root: &Path) -> std::io::Result<Slot> {
    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros();
    let folder = root.join(format!("{now}-{}", std::process::id()));
    std::fs::create_dir_all(&folder)?;
    Slot::lock(folder)
}

pub(super) fn keep_current(document: Res<Document>, mut recovery: ResMut<Recovery>) {
    recovery.follow(&document);
}
