//! The definitions that a level names.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::Definitions;
use crate::file::table::Entry;
use crate::file::{FileError, name_from, resolved};
use crate::level::files::Disk;
use crate::level::{Files, Level};

static NO_DEFINITIONS: LazyLock<Arc<Definitions>> = LazyLock::new(Arc::default);

/// A definitions file as a level names it. Two are equal if they name the same one.
#[derive(Debug, Clone)]
pub struct NamedGame {
    /// It is absolute.
    path: PathBuf,
    /// As they were when the file was last read without fault.
    definitions: Arc<Definitions>,
    error: Option<FileError>,
}

impl PartialEq for NamedGame {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Level {
    /// The definitions file that it names, if any.
    #[doc(hidden)]
    pub fn game(&self) -> Option<&NamedGame> {
        self.game.as_ref()
    }

    /// Has it name another definitions file, or none. Returns the one that it named before.
    #[doc(hidden)]
    pub fn name_game(&mut self, game: Option<NamedGame>) -> Option<NamedGame> {
        std::mem::replace(&mut self.game, game)
    }

    /// The classes of its game. There are none if it names no file, or one that can't be read.
    #[doc(hidden)]
    pub fn definitions(&self) -> &Arc<Definitions> {
        self.game().map_or(&*NO_DEFINITIONS, NamedGame::definitions)
    }
}

impl NamedGame {
    /// Reads a file. One that can't be read keeps its name, for when it can.
    pub fn open(path: &Path) -> Self {
        Self::open_from(&Disk, path)
    }

    /// The same file as it is now. If that has a fault, the classes stay as they were.
    #[must_use]
    pub fn reopened(&self) -> Self {
        let mut game = Self::open(&self.path);
        if game.error.is_some() {
            game.definitions = self.definitions.clone();
        }
        game
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its classes.
    pub fn definitions(&self) -> &Arc<Definitions> {
        &self.definitions
    }

    /// Why its file can't be read, if it can't.
    pub fn error(&self) -> Option<&FileError> {
        self.error.as_ref()
    }

    /// How a file field names `file`, unless that is not Unicode.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        name_from(self.path.parent()?, &resolved(file))
    }

    /// Reads the `game` of a level file in `folder`.
    pub(in crate::level) fn read(
        files: &dyn Files,
        folder: &Path,
        entry: Entry,
    ) -> Result<Self, FileError> {
        let typed = entry.text()?.replace('\\', "/");
        if typed.trim().is_empty() {
            return Err(entry.error("`game` must name a file"));
        }
        Ok(Self::open_from(files, &files.locate(folder, &typed)))
    }

    fn open_from(files: &dyn Files, path: &Path) -> Self {
        let text = files.read_text(path);
        let read = text.and_then(|text| Definitions::from_toml(path, &text));
        Self {
            path: resolved(path),
            error: read.as_ref().err().cloned(),
            definitions: Arc::new(read.unwrap_or_default()),
        }
    }
}
