//! The one glTF importer. It checks every index and length, so no file can make it panic.
//!
//! Cameras, lights and animations are not read. Points and lines are skipped, and skinned or
//! morphed meshes stand in their rest pose.

mod accessor;
mod compression;
mod container;
mod extensions;
mod extras;
mod hints;
mod hulls;
mod material;
mod mesh;
mod notes;
mod pose;
mod scene;
#[cfg(test)]
mod tests;
mod texture;
mod uri;
mod walk;
mod write;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use gltf::json::{Index, Root};
pub use hints::REVIEW_NAME;

use super::{Files, Model};
use crate::file::FileError;

/// The `generator` of the files that we export.
const GENERATOR: &str = "Parapet";

/// A parsed file with its buffers in memory.
struct Source<'a> {
    location: uri::Location<'a>,
    root: Root,
    buffers: Vec<Vec<u8>>,
    /// Where those were, before any decompression.
    buffer_files: Vec<PathBuf>,
}

pub(super) fn import(
    files: &dyn Files,
    path: &Path,
    warnings: &mut Vec<FileError>,
) -> Result<Model, FileError> {
    let source = container::open(uri::Location { path, files })?;
    scene::read(&source, warnings)
}

impl Source<'_> {
    /// An error in the `kind` of thing at `index`, which may have a name.
    fn error(
        &self,
        kind: &str,
        index: usize,
        name: Option<&str>,
        cause: impl Display,
    ) -> FileError {
        let name = name.map(|name| format!(" {name:?}")).unwrap_or_default();
        self.file_error(cause)
            .at(format_args!("{kind} {index}{name}"))
    }

    /// An error in the file as a whole.
    fn file_error(&self, cause: impl Display) -> FileError {
        FileError::new(self.location.path.display(), cause)
    }

    fn node_error(&self, index: usize, cause: impl Display) -> FileError {
        self.error("node", index, self.root.nodes[index].name.as_deref(), cause)
    }

    fn mesh_error(&self, index: usize, cause: impl Display) -> FileError {
        self.error(
            "mesh",
            index,
            self.root.meshes[index].name.as_deref(),
            cause,
        )
    }

    /// Whether Parapet exported it.
    fn is_ours(&self) -> bool {
        self.root.asset.generator.as_deref() == Some(GENERATOR)
    }
}

/// Follows an index into one of the file's lists.
fn item<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, String> {
    list.get(index.value()).ok_or_else(|| {
        format!(
            "it refers to {kind} {index}, but the file has only {}",
            list.len()
        )
    })
}
