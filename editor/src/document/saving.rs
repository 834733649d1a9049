//! Saving the level, and knowing whether it needs that.

use std::path::{Path, PathBuf};

use parapet_runtime::{FileError, read_text};

use super::Document;
use crate::settings::write_whole;

/// The level file that a document belongs to.
pub(crate) struct LevelFile {
    path: PathBuf,
    /// What was in it when it was last read or written.
    text: String,
}

impl LevelFile {
    /// A glTF is no level file: it is only ever read.
    pub fn at(path: &Path) -> Option<Self> {
        let is_level = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        Some(Self { text: is_level.then(|| read_text(path).ok()).flatten()?, path: path.into() })
    }
}

/// Where a level goes if the user names `path`. It is never a model's own file.
pub(crate) fn level_path(path: &Path) -> PathBuf {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "toml" => path.into(),
        Some(extension) if ["glb", "gltf", "level"].iter().any(|known| extension == *known) => {
            path.with_extension("level.toml")
        }
        _ => path.with_added_extension("level.toml"),
    }
}

impl Document {
    pub fn has_unsaved_changes(&self) -> bool {
        self.state != self.saved_state
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Saves to the level's own file, unless something else has changed that since.
    pub fn save(&mut self) -> Result<(), FileError> {
        let file = self.file.as_ref().ok_or_else(|| FileError::new(&self.name, "it has no file yet; use Save as"))?;
        if file.path.exists() && read_text(&file.path)? != file.text {
            let cause =
                "it has been changed by something else since it was opened; use Save as to replace it or to keep both";
            return Err(FileError::new(file.path.display(), cause));
        }
        self.save_as(&file.path.clone())
    }

    pub fn save_as(&mut self, path: &Path) -> Result<(), FileError> {
        let text = self.level.to_toml(path)?;
        write_whole(path, &text)?;
        self.end_gesture();
        self.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (self.file, self.saved_state) = (Some(LevelFile { path: path.into(), text }), self.state);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;

    use super::*;
    use crate::document::{Opened, Target};

    #[test]
    fn unsaved_changes_are_known_and_a_failed_or_outdated_save_loses_nothing() {
        let (folder, mut document) = (tempfile::tempdir().unwrap(), Document::default());
        let sample = Opened::read(None, 1.0, document.profile(), |_| {}).unwrap();
        document.open(sample.name, sample.level, sample.world);
        let target = Target { object: *document.level().objects.keys().next().unwrap(), node: None };
        let path = level_path(&folder.path().join("yard.glb"));
        document.translate(target, Vec3::X);
        assert!(document.has_unsaved_changes());
        document.save_as(&path).unwrap();
        assert!(!document.has_unsaved_changes() && document.name == "yard.level.toml");
        document.undo();
        assert!(document.has_unsaved_changes());
        assert!(document.save_as(&path.join("inside a file.toml")).unwrap_err().cause.starts_with("can't be written"));
        std::fs::write(&path, "version = 2").unwrap();
        assert!(
            document.save().unwrap_err().cause.contains("changed by something else") && document.has_unsaved_changes()
        );
        assert_eq!(
            (read_text(&path).unwrap().as_str(), std::fs::read_dir(&folder).unwrap().count()),
            ("version = 2", 1)
        );
        document.redo();
        assert!(!document.has_unsaved_changes());
    }
}
