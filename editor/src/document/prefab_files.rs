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
    level: &Level,
    written: &PrefabTexts,
) -> Result<Vec<UnsavedPrefab>, FileError> {
    let mut unsaved = Vec::new();
    for (path, model) in prefabs_in(level) {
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

/// What to do with a prefab whose file has just been read.
pub(crate) enum PrefabNews {
    /// The editor wrote that itself, or the level doesn't use it.
    Nothing,
    /// Both the file and the editor's version have changed.
    Conflict,
    /// Copies should get this model.
    Changed(Arc<Model>),
}

impl Document {
    /// The first prefab that would be saved over someone else's changes.
    pub(super) fn prefab_changed_on_disk(&self) -> Option<PathBuf> {
        let unsaved = unsaved_prefabs(&self.level, &self.prefab_texts).ok()?;
        let mut changed = unsaved.into_iter().filter(|prefab| {
            let is_same = read_text(&prefab.path).is_ok_and(|text| *text == *prefab.saved);
            prefab.path.exists() && !is_same
        });
        changed.next().map(|prefab| prefab.path)
    }

    pub(super) fn save_prefabs(&mut self) -> Result<(), FileError> {
        for prefab in unsaved_prefabs(&self.level, &self.prefab_texts)? {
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
        if let Some(own) = prefabs_in(&self.level).get(path).and_then(|it| it.prefab()) {
            let saved = self.prefab_texts.get(path).unwrap_or(own.text_as_read());
            if saved == read.text_as_read() {
                return PrefabNews::Nothing;
            }
            if own.text(path).as_ref() != Ok(saved) {
                return PrefabNews::Conflict;
            }
        }
        self.prefab_texts.remove(path);
        if !self.imports().any(|(_, used, _)| used == path) {
            return PrefabNews::Nothing;
        }
        let with_known = use_known_prefabs(&self.level).changed_model(model);
        PrefabNews::Changed(with_known.unwrap_or_else(|| model.clone()))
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
