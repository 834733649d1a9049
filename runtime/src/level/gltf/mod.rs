//! The one glTF importer. It checks every index and length, so no file can make it panic.
//!
//! Cameras, lights, animations and morph targets are not read. Points and lines are skipped, and
//! a skinned mesh stands in its bind pose.

mod accessor;
mod container;
mod conventions;
mod material;
mod mesh;
mod scene;
#[cfg(test)]
mod tests;

use std::path::Path;

use gltf::json::{Index, Root};

use super::Model;
use crate::file::FileError;

/// The most triangles that a file may show, counting each instance.
const MAX_TRIANGLES: usize = 50_000_000;

/// A parsed file with its buffers in memory.
struct Source<'a> {
    path: &'a Path,
    root: Root,
    buffers: Vec<Vec<u8>>,
}

pub(super) fn import(path: &Path, warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    scene::read(&container::open(path)?, warnings)
}

impl Source<'_> {
    /// An error in the `kind` of thing at `index`, which may have a name.
    fn error(&self, kind: &str, index: usize, name: Option<&str>, cause: impl std::fmt::Display) -> FileError {
        let name = name.map(|name| format!(" {name:?}")).unwrap_or_default();
        FileError::new(self.path.display(), cause).at(format_args!("{kind} {index}{name}"))
    }
}

/// Follows an index into one of the file's lists.
fn item<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, String> {
    list.get(index.value()).ok_or_else(|| format!("it refers to {kind} {index}, but the file has only {}", list.len()))
}
