//! Saving the level, and knowing whether it needs that.

use std::path::{Path, PathBuf};

use parapet_runtime::level::Level;
use parapet_runtime::{FileError, read_text};

use super::Document;
use crate::disk::write_whole;

/// The level file that a document belongs to.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct LevelFile {
    pub(super) path: PathBuf,
    /// What was in it when it was last read or written.
    text: String,
}

impl LevelFile {
    /// A glTF is no level file: it is only ever read.
    pub fn at(path: &Path) -> Option<Self> {
        let text = Level::is_level_file(path)
            .then(|| read_text(path).ok())
            .flatten()?;
        Some(Self {
            text,
            path: std::path::absolute(path).ok()?,
        })
    }
}

/// Where a level goes if the user names `path`. It is never a model's own file.
pub(crate) fn level_path(path: &Path) -> PathBuf {
    match path
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
    {
        Some(extension) if extension == "toml" => path.into(),
        Some(extension)
            if ["glb", "gltf", "level"]
                .iter()
                .any(|known| extension == *known) =>
        {
            path.with_extension("level.toml")
        }
        _ => path.with_added_extension("level.toml"),
    }
}

impl Document {
    pub fn has_unsaved_changes(&self) -> bool {
        self.state != self.saved_state || self.is_file_gone
    }

    pub fn is_file_gone(&self) -> bool {
        self.is_file_gone
    }

    /// Looks whether the level's file is still there. Without it the editor has the only copy, which counts as unsaved.
    pub fn look_for_file(&mut self) {
        self.is_file_gone = self.path().is_some_and(|path| !path.exists());
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Whether something else has changed the level's file since it was opened or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        self.file.as_ref().is_some_and(|file| {
            file.path.exists() && read_text(&file.path).as_ref() != Ok(&file.text)
        })
    }

    pub fn save_as(&mut self, path: &Path) -> Result<(), FileError> {
        self.commit();
        self.level.check_size(&path.display().to_string())?;
        let text = self.level.to_toml(path)?;
        write_whole(path, &text)?;
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        self.file = Some(LevelFile { path, text });
        self.is_file_gone = false;
        self.saved_state = self.state;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::{Affine3A, Vec3};

    use super::*;
    use crate::document::{Opened, Opening};

    #[test]
    fn unsaved_changes_are_known_and_a_failed_or_outdated_save_loses_nothing() {
        let (folder, mut document) = (tempfile::tempdir().unwrap(), Document::default());
        let sample = Opened::read(
            Opening::BuiltIn(&crate::levels::SAMPLE),
            1.0,
            document.profile(),
            |_| {},
        )
        .unwrap();
        document.open(sample.name, sample.level, sample.world);
        document.select(
            document
                .level()
                .objects
                .keys()
                .next()
                .map(|id| (*id).into()),
        );
        let path = level_path(&folder.path().join("yard.glb"));
        document.transform("moving", Affine3A::from_translation(Vec3::X));
        assert!(document.has_unsaved_changes());
        document.save_as(&path).unwrap();
        assert!(!document.has_unsaved_changes() && document.name == "yard.level.toml");
        document.undo();
        assert!(document.has_unsaved_changes());
        assert!(
            document
                .save_as(&path.join("inside a file.toml"))
                .unwrap_err()
                .cause
                .starts_with("can't be written")
        );
        assert!(document.has_unsaved_changes() && !document.has_changed_on_disk());
        std::fs::write(&path, "version = 2").unwrap();
        assert!(document.has_changed_on_disk());
        assert_eq!(
            (
                read_text(&path).unwrap().as_str(),
                std::fs::read_dir(&folder).unwrap().count()
            ),
            ("version = 2", 1)
        );
        document.redo();
        assert!(!document.has_unsaved_changes());
    }
}
