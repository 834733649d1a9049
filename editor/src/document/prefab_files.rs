//! Keeping the level's prefabs and their files in step. An edited prefab is saved with the level.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parapet_runtime::level::{DeepChange, Level, Model, Object};
use parapet_runtime::{FileError, read_text};
use serde::{Deserialize, Serialize};

use super::Document;
use super::imports::import_path;
use crate::disk::write_atomically;

/// What the files of prefabs held when the editor last wrote them. The others hold what their
/// prefabs were read from.
pub(super) type PrefabTexts = HashMap<PathBuf, Arc<str>>;

/// A prefab that differs from its file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct UnsavedPrefab {
    pub path: PathBuf,
    /// What its file held when that was last read or written.
    pub saved: Arc<str>,
    /// What its file should hold.
    pub text: Arc<str>,
}

/// The model of each prefab that a level uses, nested ones too, by its file.
pub(super) fn prefabs_in(level: &Level) -> BTreeMap<&Path, &Arc<Model>> {
    let copies = level.objects.values().filter(|it| it.prefab().is_some());
    copies
        .filter_map(|copy| Some((import_path(copy)?, copy.model())))
        .collect()
}

pub(super) fn unsaved_prefabs(
    prefabs: BTreeMap<&Path, &Arc<Model>>,
    written: &PrefabTexts,
) -> Result<Vec<UnsavedPrefab>, FileError> {
    let mut unsaved = Vec::new();
    for (path, model) in prefabs {
        let Some(prefab) = model.prefab() else {
            continue;
        };
        let saved = written.get(path).unwrap_or(prefab.text_as_read()).clone();
        let text = prefab.text(path)?;
        if text != saved {
            let path = path.to_owned();
            unsaved.push(UnsavedPrefab { path, saved, text });
        }
    }
    Ok(unsaved)
}

/// Gives copies the versions of their prefabs that a level has already, which may be newer.
pub(super) fn use_known_prefabs(
    level: &Level,
) -> DeepChange<impl FnMut(&mut Object) -> bool + use<>> {
    let prefabs = prefabs_in(level).into_iter();
    let known: HashMap<PathBuf, Arc<Model>> = prefabs
        .map(|(path, model)| (path.to_owned(), model.clone()))
        .collect();
    DeepChange::new(move |object: &mut Object| {
        let found = import_path(object).and_then(|path| known.get_key_value(path));
        if let Some((path, model)) = found {
            object.relink(path, model.clone());
        }
        found.is_some()
    })
}

/// The same for the prefabs within a model.
pub(super) fn with_known_prefabs(level: &Level, model: &Arc<Model>) -> Arc<Model> {
    let changed = use_known_prefabs(level).changed_model(model);
    changed.unwrap_or_else(|| model.clone())
}

/// What to do with a prefab whose file has just been read.
pub(crate) enum PrefabNews {
    /// The editor knows that text already.
    Nothing,
    /// Both the file and the editor's version have changed.
    Conflict,
    /// Copies should get this model.
    Changed(Arc<Model>),
}

impl Document {
    /// The level's prefabs, and those whose last copies have been deleted or unpacked. Edits of
    /// those are still to be saved.
    pub fn known_prefabs(&self) -> BTreeMap<&Path, &Arc<Model>> {
        let mut known = prefabs_in(&self.level);
        for copy in self.history.replaced_objects() {
            if let (Some(prefab), Some(path)) = (copy.prefab(), import_path(copy))
                && !known.contains_key(path)
            {
                known.insert(path, copy.model());
                for (nested, model) in prefabs_in(prefab.level()) {
                    known.entry(nested).or_insert(model);
                }
            }
        }
        known
    }

    /// The first prefab that would be saved over someone else's changes.
    pub fn prefab_changed_on_disk(&self) -> Option<PathBuf> {
        let unsaved = unsaved_prefabs(self.known_prefabs(), &self.prefab_texts).ok()?;
        let mut changed = unsaved.into_iter().filter(|prefab| {
            let is_same = *read_text(&prefab.path).unwrap_or_default() == *prefab.saved;
            prefab.path.exists() && !is_same
        });
        changed.next().map(|prefab| prefab.path)
    }

    pub(super) fn save_prefabs(&mut self) -> Result<(), FileError> {
        for prefab in unsaved_prefabs(self.known_prefabs(), &self.prefab_texts)? {
            write_atomically(&prefab.path, &prefab.text)?;
            self.prefab_texts.insert(prefab.path, prefab.text);
        }
        Ok(())
    }

    /// Judges a prefab that has just been read from `path`, and notes what its file holds.
    pub fn hear_of_prefab(&mut self, path: &Path, model: &Arc<Model>) -> PrefabNews {
        let Some(read) = model.prefab() else {
            return PrefabNews::Nothing;
        };
        if let Some(own) = self.known_prefabs().get(path).and_then(|it| it.prefab()) {
            let saved = self.prefab_texts.get(path).unwrap_or(own.text_as_read());
            if saved == read.text_as_read() {
                return PrefabNews::Nothing;
            }
            if own.text(path).as_ref() != Ok(saved) {
                return PrefabNews::Conflict;
            }
        }
        self.prefab_texts.remove(path);
        PrefabNews::Changed(with_known_prefabs(&self.level, model))
    }

    /// Lets the next save replace what someone else has written to a prefab's file.
    pub fn overrule_prefab_file(&mut self, path: &Path) {
        let theirs = read_text(path).unwrap_or_default();
        self.prefab_texts.insert(path.into(), theirs.into());
    }

    /// Gives up the edits of a prefab for what its file holds now.
    pub fn take_prefab_file(&mut self, path: &Path) -> Result<(), FileError> {
        let model = Arc::new(Model::import(path, &mut Vec::new())?);
        self.prefab_texts.remove(path);
        self.reload(path, &with_known_prefabs(&self.level, &model));
        Ok(())
    }

    /// A message for the user, if any of these copies is within its own prefab or holds the level.
    pub(super) fn cycle_in<'a>(&self, objects: impl Iterator<Item = &'a Object>) -> Option<String> {
        let mut seen = HashSet::new();
        let own_file = self.path().map(super::as_imported);
        for copy in objects.filter(|it| seen.insert(Arc::as_ptr(it.model()))) {
            let Some(prefab) = copy.prefab() else {
                continue;
            };
            let nested = prefab.level().objects.values();
            for outer in nested.chain([copy]) {
                let (Some(path), Some(inner)) = (import_path(outer), outer.prefab()) else {
                    continue;
                };
                if Some(path) == own_file.as_deref() || prefabs_in(inner.level()).contains_key(path)
                {
                    let name = super::saving::name_of_file(path);
                    return Some(format!("{name} can't be placed within itself."));
                }
            }
        }
        None
    }
}
