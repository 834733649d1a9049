//! Reading the files that a level imports, prefabs and theirs too, each only once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Prefab, too_deep};
use crate::file::{FileError, resolved};
use crate::level::{Files, Level, Model, limits, text};

/// One reading of a level with all that it imports.
pub(in crate::level) struct Reading<'a> {
    pub files: &'a dyn Files,
    /// About files that can't be read whole.
    pub warnings: Vec<FileError>,
    /// An empty model stands for a file that can't be read.
    models: HashMap<PathBuf, Arc<Model>>,
    /// The level files that are being read, outermost first.
    open: Vec<PathBuf>,
    /// Set by a cycle or a limit. A file that merely can't be read refuses nothing.
    is_refused: bool,
}

impl<'a> Reading<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            warnings: Vec::new(),
            models: HashMap::new(),
            open: Vec::new(),
            is_refused: false,
        }
    }

    /// The same, for the imports of the level file at `path`.
    pub fn of_level(files: &'a dyn Files, path: &Path) -> Self {
        Self {
            open: vec![resolved(path)],
            ..Self::new(files)
        }
    }

    /// Whether the error that was last returned refuses the whole level.
    pub fn is_refused(&self) -> bool {
        self.is_refused
    }

    /// The model of a file. One that can't be read is an error the first time, and empty after that.
    pub fn model(&mut self, path: &Path) -> Result<Arc<Model>, FileError> {
        let key = resolved(path);
        if let Some(model) = self.models.get(&key) {
            return Ok(model.clone());
        }
        let model = self.read(path).map(Arc::new);
        self.models.insert(key, model.clone().unwrap_or_default());
        model
    }

    /// Reads a file anew.
    pub fn read(&mut self, path: &Path) -> Result<Model, FileError> {
        if !Level::is_level_file(path) {
            return Model::import_from(self.files, path, &mut self.warnings);
        }
        let key = resolved(path);
        if let Some(cause) = self.bar_to_opening(&key) {
            return Err(self.refuse(FileError::new(path.display(), cause)));
        }
        self.open.push(key);
        let prefab = self.read_prefab(path);
        self.open.pop();
        prefab.map(Model::of_prefab)
    }

    fn bar_to_opening(&self, path: &Path) -> Option<String> {
        if let Some(first) = self.open.iter().position(|open| open == path) {
            let cycle = self.open[first..].iter().chain([&self.open[first]]);
            let names = cycle.map(|path| path.file_name().unwrap_or_default().to_string_lossy());
            let names = Vec::from_iter(names).join(" → ");
            return Some(format!(
                "it contains itself, in a cycle of prefabs: {names}"
            ));
        }
        (self.open.len() > limits::PREFAB_DEPTH).then(too_deep)
    }

    fn read_prefab(&mut self, path: &Path) -> Result<Prefab, FileError> {
        let name = path.display().to_string();
        let text = self.files.read_text(path)?;
        let level = text::read_own_objects(self, &name, &text)?;
        if let Err(error) = level.check_prefab_limits(&name) {
            return Err(self.refuse(error));
        }
        Ok(Prefab::new(level, text.into()))
    }

    fn refuse(&mut self, error: FileError) -> FileError {
        self.is_refused = true;
        error
    }
}
