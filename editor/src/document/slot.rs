//! The folder that holds one editor's autosave.
//!
//! An editor holds a lock in its folder, which the system frees however the editor ends. So a
//! folder that can be locked has been abandoned.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use serde::{Deserialize, Serialize};

use super::prefab_files::{PrefabTexts, UnsavedPrefab, prefabs_in, unsaved_prefabs};
use super::saving::LevelFile;
use crate::disk::write_atomically;

/// An ordinary level file, so it can be opened by hand too.
const LEVEL_FILE: &str = "unsaved.level.toml";
/// It is there only if the profile has unsaved changes.
const PROFILE_FILE: &str = "unsaved-profile.toml";
const ORIGIN_FILE: &str = "origin.json";
const LOCK_FILE: &str = "lock";

/// What a level is called when nothing else names it.
pub(super) const UNTITLED: &str = "Untitled";

/// What the unsaved level was called, and the file that it came from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Origin {
    pub name: String,
    pub file: Option<LevelFile>,
    /// Whether only the profile had unsaved changes.
    #[serde(default)]
    pub is_level_saved: bool,
    #[serde(default)]
    pub prefabs: Vec<UnsavedPrefab>,
}

/// A copy of all that an autosave holds, for another thread to write.
pub(super) struct Snapshot {
    pub level: Level,
    pub unsaved_profile: Option<Arc<Profile>>,
    pub prefab_texts: PrefabTexts,
    /// Its prefabs are filled in as it is written.
    pub origin: Origin,
}

/// An autosave folder that this editor has locked.
#[derive(Debug)]
pub(crate) struct Slot {
    pub(super) folder: PathBuf,
    lock: File,
    /// As it was when the folder was locked.
    pub(super) origin: Origin,
}

impl Origin {
    /// A missing or damaged file is no reason to lose the level, so that gives an untitled one.
    fn read(folder: &Path) -> Self {
        let json = fs::read(folder.join(ORIGIN_FILE)).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_else(|_| Self {
            name: UNTITLED.into(),
            file: None,
            is_level_saved: false,
            prefabs: Vec::new(),
        })
    }
}

impl Snapshot {
    pub fn write(&self, folder: &Path) -> Result<(), FileError> {
        let level_path = folder.join(LEVEL_FILE);
        write_atomically(&level_path, &self.level.to_toml(&level_path)?)?;

        let profile_path = folder.join(PROFILE_FILE);
        if let Some(profile) = &self.unsaved_profile {
            write_atomically(&profile_path, &profile.moved_to(&profile_path).to_toml())?;
        } else {
            // Usually there is none to remove.
            let _ = fs::remove_file(profile_path);
        }

        let origin = Origin {
            prefabs: unsaved_prefabs(prefabs_in(&self.level), &self.prefab_texts)?,
            ..self.origin.clone()
        };
        let json = serde_json::to_string(&origin)
            .map_err(|error| FileError::new(&self.origin.name, error))?;
        write_atomically(&folder.join(ORIGIN_FILE), &json)
    }
}

impl Slot {
    /// Makes a new folder in `root`. Its name begins with the time, so that folders sort by age.
    pub(super) fn create(root: &Path) -> io::Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let folder = root.join(format!("{}-{}", now.as_micros(), std::process::id()));
        fs::create_dir_all(&folder)?;
        Self::lock(folder)
    }

    /// Locks each folder in `root` that holds a level and that no running editor has, oldest first.
    pub(super) fn lock_abandoned(root: &Path) -> Vec<Self> {
        let Ok(entries) = root.read_dir() else {
            return Vec::new();
        };
        let mut folders: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        folders.retain(|folder| folder.join(LEVEL_FILE).exists());
        folders.sort();
        let attempts = folders.into_iter().map(Self::lock);
        attempts.filter_map(Result::ok).collect()
    }

    fn lock(folder: PathBuf) -> io::Result<Self> {
        // Windows can't lock a file that is open only for appending.
        let mut options = File::options();
        options.create(true).write(true).truncate(false);
        let lock = options.open(folder.join(LOCK_FILE))?;
        // Other errors are ignored. Where a file system has no locks, offering a running editor's
        // work is better than keeping none.
        if let Err(error @ TryLockError::WouldBlock) = lock.try_lock() {
            return Err(error.into());
        }
        Ok(Self {
            origin: Origin::read(&folder),
            folder,
            lock,
        })
    }

    /// What the level was called.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// The autosaved level's file.
    pub(super) fn autosaved_level(&self) -> PathBuf {
        self.folder.join(LEVEL_FILE)
    }

    /// The level's own file, if that has all of the level and is still there.
    pub(super) fn saved_level(&self) -> Option<&Path> {
        let path = &self.origin.file.as_ref()?.path;
        (self.origin.is_level_saved && path.exists()).then_some(path)
    }

    /// The profile, if that had unsaved changes.
    pub(super) fn profile(&self) -> Result<Option<Profile>, FileError> {
        let path = self.folder.join(PROFILE_FILE);
        if !path.exists() {
            return Ok(None);
        }
        Profile::load(&path).map(Some)
    }

    /// How many seconds ago it was written, or 0 if that is unknown.
    pub fn age(&self) -> u64 {
        let metadata = self.autosaved_level().metadata();
        let Ok(modified) = metadata.and_then(|metadata| metadata.modified()) else {
            return 0;
        };
        modified.elapsed().unwrap_or_default().as_secs()
    }

    /// Deletes the folder, as far as it can be.
    pub fn discard(self) {
        // The level goes first, so that no other editor finds it once the lock is free.
        let _ = fs::remove_file(self.autosaved_level());
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}
