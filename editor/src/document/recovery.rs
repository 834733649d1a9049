//! Autosave. Unsaved work is written to a folder of its own after each edit, and offered again after a crash.
//!
//! An editor holds a lock in its folder, which the system frees however the editor ends. So a folder that can be
//! locked has been abandoned.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::{Local, ResMut, Resource};
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use serde::{Deserialize, Serialize};

use super::{Document, LevelFile};
use crate::disk::{data_folder, write_whole};
use crate::job::Job;

/// An ordinary level file, so it can be opened by hand too.
const LEVEL: &str = "unsaved.level.toml";
/// It is there only if the profile has unsaved changes.
const PROFILE: &str = "unsaved-profile.toml";
const ORIGIN: &str = "origin.json";
/// A drag or a name that is not finished is kept once it has paused for this long.
const PAUSE: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_secs(20);
/// The level's own file is looked for this often.
const FILE_CHECK: Duration = Duration::from_secs(1);

/// What the unsaved level was called, and the file that it came from.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Origin {
    pub name: String,
    pub file: Option<LevelFile>,
    /// Whether only the profile had unsaved changes.
    #[serde(default)]
    pub is_level_saved: bool,
}

/// Tells one state of a document from another.
#[derive(Clone, PartialEq)]
struct Version {
    generation: u64,
    state: u64,
    is_level_saved: bool,
    unsaved_profile: Option<Arc<Profile>>,
}

impl Version {
    /// Returns `None` if all is saved.
    fn unsaved_in(document: &Document) -> Option<Self> {
        let version = Self {
            generation: document.generation,
            state: document.state,
            is_level_saved: !document.has_unsaved_changes(),
            unsaved_profile: document
                .has_unsaved_profile()
                .then(|| document.profile.clone()),
        };
        (!version.is_level_saved || version.unsaved_profile.is_some()).then_some(version)
    }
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
    /// What was last written.
    kept: Option<Version>,
    /// What the document has now, and since when.
    seen: Option<(Version, Instant)>,
    writer: Option<Job<Result<(), FileError>>>,
}

impl Slot {
    fn lock(folder: PathBuf) -> std::io::Result<Self> {
        // Windows can't lock a file that is open only for appending.
        let mut options = File::options();
        options.create(true).write(true).truncate(false);
        let lock = options.open(folder.join("lock"))?;
        // Where a file system has no locks, offering a live editor's work is better than keeping none.
        if let Err(error @ std::fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(error.into());
        }
        let json = std::fs::read(folder.join(ORIGIN)).unwrap_or_default();
        let origin = serde_json::from_slice(&json).unwrap_or_else(|_| Origin {
            name: "Untitled".into(),
            ..Origin::default()
        });
        Ok(Self {
            folder,
            lock,
            origin,
        })
    }

    /// The profile, if that had unsaved changes.
    pub(super) fn profile(&self) -> Result<Option<Profile>, FileError> {
        let path = self.folder.join(PROFILE);
        path.exists().then(|| Profile::load(&path)).transpose()
    }

    /// The level's own file, if that has all of the level and is still there.
    pub(super) fn saved_level(&self) -> Option<&Path> {
        let path = &self.origin.file.as_ref()?.path;
        (self.origin.is_level_saved && path.exists()).then_some(path)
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
        let unsaved = Version::unsaved_in(document);
        self.writer.is_some() || (unsaved.is_some() && unsaved != self.kept)
    }

    /// Forgets this editor's unsaved work, because it has been saved or given up.
    fn clear(&mut self) {
        // A write that is under way would bring the folder back.
        self.writer.take().map(Job::wait);
        if let Some(slot) = self.own.take() {
            slot.discard();
        }
        self.kept = None;
        self.error = None;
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
        match Job::take_finished(&mut self.writer) {
            Some(Ok(written)) => self.error = written.err(),
            Some(Err(failure)) => self.error = Some(FileError::new(&document.name, failure)),
            None if self.writer.is_some() => return,
            None => {}
        }
        let Some(version) = Version::unsaved_in(document) else {
            return self.clear();
        };
        self.seen.take_if(|(seen, _)| *seen != version);
        let (_, since) = self
            .seen
            .get_or_insert_with(|| (version.clone(), Instant::now()));
        let is_at_rest = !document.is_previewing() || since.elapsed() > PAUSE;
        let is_new = self.kept.as_ref() != Some(&version);
        let should_retry = self.error.is_some() && since.elapsed() > RETRY;
        if (is_new && is_at_rest) || should_retry {
            if let Err(error) = self.start_writing(document, &version) {
                self.error = Some(error);
            }
            self.kept = Some(version);
            self.seen = None;
        }
    }

    fn start_writing(&mut self, document: &Document, version: &Version) -> Result<(), FileError> {
        let Some(root) = &self.root else {
            return Ok(());
        };
        let slot = self.own.take().map_or_else(|| new_slot(root), Ok);
        let slot = slot.map_err(|error| {
            FileError::new(root.display(), format_args!("can't be written: {error}"))
        })?;
        let folder = self.own.insert(slot).folder.clone();
        let level = document.level.clone();
        let profile = version.unsaved_profile.clone();
        let origin = Origin {
            name: document.name.clone(),
            file: document.file.clone(),
            is_level_saved: version.is_level_saved,
        };
        self.writer = Some(Job::start("Autosaving", move |_| {
            write(&folder, &level, profile.as_deref(), &origin)
        }));
        Ok(())
    }
}

fn write(
    folder: &Path,
    level: &Level,
    profile: Option<&Profile>,
    origin: &Origin,
) -> Result<(), FileError> {
    let level_path = folder.join(LEVEL);
    write_whole(&level_path, &level.to_toml(&level_path)?)?;
    match profile {
        Some(profile) => write_whole(&folder.join(PROFILE), &profile.to_toml())?,
        None => _ = std::fs::remove_file(folder.join(PROFILE)),
    }
    let json =
        serde_json::to_string(origin).map_err(|error| FileError::new(&origin.name, error))?;
    write_whole(&folder.join(ORIGIN), &json)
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

pub(super) fn keep_current(
    mut document: ResMut<Document>,
    mut recovery: ResMut<Recovery>,
    mut last_look: Local<Option<Instant>>,
) {
    if last_look.is_none_or(|then| then.elapsed() > FILE_CHECK) {
        *last_look = Some(Instant::now());
        document.look_for_file();
    }
    recovery.follow(&document);
}
