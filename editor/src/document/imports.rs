//! Giving the level's imports another export of their file, or another file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parapet_runtime::FileError;
use parapet_runtime::level::{DeepChange, Model, Object, ObjectId};

use super::Document;
use super::prefab_files::with_known_prefabs;
use super::target::{Selection, Target};

/// Moves the uses of one file to its new export, and the selected nodes with them.
struct Reload<'a> {
    path: &'a Path,
    model: &'a Arc<Model>,
    /// The model that each relinked object had before.
    old_models: HashMap<ObjectId, Arc<Model>>,
    /// For each object, the new index of each of its old nodes. It is filled only when needed.
    new_indices: HashMap<ObjectId, Vec<Option<usize>>>,
}

impl Reload<'_> {
    fn note_old_model(&mut self, id: ObjectId, object: &Object) {
        if import_path(object) == Some(self.path) {
            let old_model = self.old_models.entry(id);
            old_model.or_insert_with(|| object.model().clone());
        }
    }

    /// Renumbers the nodes in a selection, and drops those that the new export lacks.
    fn renumber(&mut self, selection: &mut Selection) {
        let targets = std::mem::take(selection).into_iter();
        *selection = targets.filter_map(|it| self.renumbered(it)).collect();
    }

    fn renumbered(&mut self, target: Target) -> Option<Target> {
        let Some(old_index) = target.node else {
            return Some(target);
        };
        let Some(old_model) = self.old_models.get(&target.object) else {
            return Some(target);
        };
        let entry = self.new_indices.entry(target.object);
        let new_indices = entry.or_insert_with(|| old_model.counterparts(self.model));
        let new_index = new_indices.get(old_index).copied().flatten()?;
        Some(Target {
            object: target.object,
            node: Some(new_index),
        })
    }
}

impl Document {
    /// Each object that is an import, with its file and its model.
    pub fn imports(&self) -> impl Iterator<Item = (ObjectId, &Path, &Arc<Model>)> {
        let objects = self.level.objects.iter();
        objects.filter_map(|(id, object)| Some((*id, import_path(object)?, object.model())))
    }

    /// A warning for each node or material that the designer changed and a file no longer has.
    pub fn lost_changes(&self, path: &Path) -> Vec<FileError> {
        let mut warnings = Vec::new();
        for object in self.level.objects.values() {
            if import_path(object) != Some(path) {
                continue;
            }
            warnings.extend(object.lost_nodes());
            for cause in object.lost_parts() {
                warnings.push(FileError::new(path.display(), cause));
            }
        }
        warnings
    }

    /// Gives every use of a file its new export, in the history too. This is no undo step, since
    /// nothing in the level's own file changes.
    pub fn reload(&mut self, path: &Path, model: &Arc<Model>) {
        let mut reload = Reload {
            path,
            model,
            old_models: HashMap::new(),
            new_indices: HashMap::new(),
        };
        let mut within_prefabs = new_version(path, model);
        let mut changed = Vec::new();
        for (id, object) in &mut self.level.objects {
            reload.note_old_model(*id, object);
            if within_prefabs.apply(object) {
                changed.push(*id);
            }
        }
        for step in self.history.steps_mut() {
            for (id, object) in &mut step.objects {
                if let Some(object) = object {
                    reload.note_old_model(*id, object);
                    within_prefabs.apply(object);
                }
            }
        }
        if reload.old_models.is_empty() {
            return;
        }

        reload.renumber(&mut self.selection);
        for step in self.history.steps_mut() {
            reload.renumber(&mut step.selection);
        }
        self.expand(&changed);
        self.deselect_what_is_gone();
        self.begin_revision(changed);
        self.frame = self.frame_of(&self.selection);
    }

    /// Makes every use of one file use another, and selects those objects.
    pub fn relink(&mut self, from: &Path, to: &Path, model: &Arc<Model>) {
        let uses = self.imports().filter(|(_, path, _)| *path == from);
        let selection: Selection = uses.map(|(id, ..)| Target::from(id)).collect();
        let model = with_known_prefabs(&self.level, model);
        self.apply("relinking", |edit| {
            *edit.selection = selection;
            edit.each_object(|object| object.relink(to, model.clone()));
        });
    }

    /// The imports that are selected whole, and are not locked.
    pub fn swappable(&self) -> impl Iterator<Item = ObjectId> {
        let whole = self.selection.iter().filter(|target| target.node.is_none());
        whole.filter_map(|target| {
            let object = target.object_in(&self.level)?;
            (object.as_import().is_some() && !object.locked).then_some(target.object)
        })
    }

    /// Gives some imports another model. Other uses of their files stay as they are.
    pub fn swap_models(&mut self, ids: &[ObjectId], path: &Path, model: &Arc<Model>) {
        let model = with_known_prefabs(&self.level, model);
        self.apply("swapping the model", |edit| {
            for id in ids {
                if let Some(object) = edit.object(*id) {
                    object.swap_model(path, model.clone());
                }
            }
            // The selection may have changed while the file was read, and the old nodes are gone.
            edit.selection
                .retain(|target| target.node.is_none() || !ids.contains(&target.object));
        });
    }
}

/// Gives each use of a file this model, within prefabs too.
pub(super) fn new_version(
    path: &Path,
    model: &Arc<Model>,
) -> DeepChange<impl FnMut(&mut Object) -> bool> {
    DeepChange::new(move |object: &mut Object| {
        let is_use = import_path(object) == Some(path);
        if is_use {
            object.relink(path, model.clone());
        }
        is_use
    })
}

/// An object's file, if it is an import.
pub(super) fn import_path(object: &Object) -> Option<&Path> {
    object.as_import().map(|import| import.path.as_path())
}
