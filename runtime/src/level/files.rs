//! Finding and naming a level's files, on the disk or among a game's assets.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::file::{FileError, MAX_TEXT_BYTES, decode_text, read_bytes, resolved};

/// Where files come from.
pub(crate) trait Files {
    /// A whole file of at most `limit` bytes. The error is a cause, without the file's name.
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, String>;

    /// The file that a relative path names, if there is one.
    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf>;

    /// The same or, if there is none, where it would be.
    fn locate(&self, folder: &Path, relative: &str) -> PathBuf {
        let found = self.find(folder, relative);
        found.unwrap_or_else(|| folder.join(relative))
    }

    /// A whole text file.
    fn read_text(&self, path: &Path) -> Result<String, FileError> {
        let bytes = self.read(path, MAX_TEXT_BYTES);
        let text = bytes.and_then(|bytes| decode_text(&bytes));
        text.map_err(|cause| FileError::new(path.display(), cause))
    }
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, String> {
        read_bytes(path, limit)
    }

    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for name in Path::new(relative) {
            path = find_in(&path, name)?;
        }
        path.is_file().then_some(path)
    }
}

/// The disk, with other texts in place of some files. Their paths are [`resolved`].
pub(super) struct Overlaid<'a>(pub &'a BTreeMap<PathBuf, String>);

impl Files for Overlaid<'_> {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, String> {
        match self.0.get(&resolved(path)) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => Disk.read(path, limit),
        }
    }

    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        Disk.find(folder, relative)
    }
}

/// Finds one entry of a folder. Its name may have been written on a system that ignores letter
/// case, or that stores accents apart from their letters.
fn find_in(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = normalized(name);
    // The empty path stands for the working folder, but can't be listed.
    let entries = std::fs::read_dir(Path::new(".").join(folder)).ok()?;
    let names = entries.flatten().map(|entry| entry.file_name());
    // A folder lists its entries in no fixed order, so of several the least is taken.
    let found = names.filter(|name| normalized(name) == wanted).min()?;
    Some(folder.join(found))
}

fn normalized(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().nfc().collect()
}
