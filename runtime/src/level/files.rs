//! Where a level's files come from: the disk, or a game's assets.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::file::read_bytes;

pub(crate) trait Files {
    /// A whole file of at most `limit` bytes. The error is a cause, without the file's name.
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, String>;

    /// The file that a relative path names, if there is one.
    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf>;
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, String> {
        read_bytes(path, limit)
    }

    /// The name may have been written on a system that ignores letter case, or that keeps accents apart from letters.
    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        let found = Path::new(relative)
            .iter()
            .try_fold(folder.to_owned(), |path, name| {
                let exact = path.join(name);
                if exact.exists() {
                    return Some(exact);
                }
                let wanted = folded(name);
                let names = std::fs::read_dir(Path::new(".").join(&path))
                    .ok()?
                    .flatten()
                    .map(|entry| entry.file_name());
                names
                    .filter(|name| folded(name) == wanted)
                    .min()
                    .map(|name| path.join(name))
            });
        found.filter(|path| path.is_file())
    }
}

fn folded(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().nfc().collect()
}
