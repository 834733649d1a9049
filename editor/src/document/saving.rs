//! Saving the level, and knowing whether it needs that.

use std::path::{Path, PathBuf};

use parapet_runtime::level::Level;
use parapet_runtime::{FileError, read_text};
use serde::{Deserialize, Serialize};

use super::Document;
use crate::disk::write_atomically;

const LEVEL_EXTENSION: &str = "level.toml";

/// A `content_id` that no level has. As the saved one, it means that the file matches no undo step.
const NEVER_SAVED: u64 = u64::MAX;

/// The level file that a document belongs to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct LevelFile {
    /// It is absolute.
    pub path: PathBuf,
    /// What was in it when it was last read or written.
    text: String,
}

impl LevelFile {
    /// Returns `None` if it can't be read, or is a glTF, which the editor never saves to.
    pub fn read(path: &Path) -> Option<Self> {
        if !Level::is_level_file(path) {
            return None;
        }
        Some(Self {
            text: read_text(path).ok()?,
            path: std::path::absolute(path).ok()?,
        })
    }
}

/// Where a level is saved if the user names `path`. It is never a model's own file.
pub(crate) fn level_path(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("toml") => path.into(),
        Some("glb" | "gltf" | "map" | "level") => path.with_extension(LEVEL_EXTENSION),
        _ => path.with_added_extension(LEVEL_EXTENSION),
    }
}

/// What a level that is in this file is called.
pub(super) fn name_of_file(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

impl Document {
    pub fn has_unsaved_changes(&self) -> bool {
        self.content_id != self.saved_content_id || self.is_file_gone
    }

    /// Makes the level count as unsaved until it is saved, whatever is undone.
    pub(super) fn mark_unsaved(&mut self) {
        self.saved_content_id = NEVER_SAVED;
    }

    /// Whether the level's file was missing when it was last looked for.
    pub fn is_file_gone(&self) -> bool {
        self.is_file_gone
    }

    /// Checks that the level's file is still there. Without it the editor has the only copy, which
    /// counts as unsaved.
    pub fn look_for_file(&mut self) {
        self.is_file_gone = self.path().is_some_and(|path| !path.exists());
    }

    /// The level's own file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Whether something else has changed the level's file since it was opened or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        let Some(file) = &self.file else {
            return false;
        };
        let is_same = read_text(&file.path).is_ok_and(|text| text == file.text);
        file.path.exists() && !is_same
    }

    /// Writes the level and the prefabs that have been edited, and makes `path` its own file. The
    /// comments and the order of the file that it came from are kept.
    pub fn save_as(&mut self, path: &Path) -> Result<(), FileError> {
        self.commit();
        self.level
            .check_triangle_count(&path.display().to_string())?;
        let text = match &self.file {
            Some(file) => self.level.to_toml_over(&file.text, path)?,
            None => self.level.to_toml(path)?,
        };
        self.save_prefabs()?;
        write_atomically(path, &text)?;

        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.name = name_of_file(&path);
        self.file = Some(LevelFile { path, text });
        self.is_file_gone = false;
        self.saved_content_id = self.content_id;
        Ok(())
    }
}
