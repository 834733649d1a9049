//! Giving the level's imports another export of their file, or another file.

use super::watcher::path_of;
use super::{Document, Selection, Target};
use parapet_runtime::FileError;
use parapet_runtime::level::{Model, Object, ObjectId};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

impl Document {
    pub fn imports(&self) -> impl Iterator<Item = (ObjectId, &Path, &Arc<Model>)> {
        self.level
            .objects
            .iter()
            .filter_map(|(id, object)| Some((*id, path_of(object)?, object.model())))
    }

    /// A warning for each changed node or material that a file no longer has.
    pub fn lost_changes(&self, path: &Path) -> Vec<FileError> {
        let mut warnings = Vec::new();
        for object in self.level.objects.values() {
            if path_of(object) == Some(path) {
                warnings.extend(object.lost_nodes());
                let parts = object.lost_parts().into_iter();
                warnings.extend(parts.map(|cause| FileError::new(path.display(), cause)));
            }
        }
        warnings
    }

    /// Gives every use of a file its new export, in the history too. That is no edit: the level's own file is the same.
    pub fn reload(&mut self, path: &Path, model: &Arc<Model>) {
        let mut old: HashMap<ObjectId, Arc<Model>> = HashMap::new();
        let mut relink = |(id, object): (&ObjectId, &mut Object)| {
            if path_of(object) == Some(path) {
                old.entry(*id).or_insert_with(|| object.model().clone());
                object.relink(path, model.clone());
            }
        };
        self.level.objects.iter_mut().for_each(&mut relink);
        for step in self.history.steps_mut() {
            step.objects
                .iter_mut()
                .filter_map(|(id, object)| Some((id, object.as_mut()?)))
                .for_each(&mut relink);
        }
        let mut counterparts: HashMap<ObjectId, Vec<Option<usize>>> = HashMap::new();
        let mut follow = |selection: &mut Selection| {
            let now = |target: Target| match target.node.zip(old.get(&target.object)) {
                Some((node, old)) => {
                    let nodes = counterparts
                        .entry(target.object)
                        .or_insert_with(|| old.counterparts(model));
                    Some(Target {
                        node: Some((*nodes.get(node)?)?),
                        ..target
                    })
                }
                None => Some(target),
            };
            *selection = std::mem::take(selection)
                .into_iter()
                .filter_map(now)
                .collect();
        };
        follow(&mut self.selection);
        self.history
            .steps_mut()
            .for_each(|step| follow(&mut step.selection));
        if !old.is_empty() {
            self.changed(old.into_keys().collect());
            self.frame = self.frame_of(&self.selection);
        }
    }

    /// Makes every use of one file use another.
    pub fn relink(&mut self, from: &Path, to: &Path, model: &Arc<Model>) {
        let ids: Vec<ObjectId> = self
            .imports()
            .filter(|(_, path, _)| *path == from)
            .map(|(id, ..)| id)
            .collect();
        self.apply("relinking", |edit| {
            ids.iter().for_each(|id| {
                edit.object(*id)
                    .into_iter()
                    .for_each(|object| object.relink(to, model.clone()))
            });
            *edit.selection = ids.into_iter().map(Target::from).collect();
        });
    }
}
