//! Reading and changing the selection. Each change is an undo step.

use parapet_runtime::level::{NodeId, Object};

use super::Document;
use super::target::{Selection, Target};

impl Document {
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The selected target, if there is exactly one.
    pub fn selected(&self) -> Option<Target> {
        if self.selection.len() != 1 {
            return None;
        }
        self.selection.first().copied()
    }

    /// The selected object, if it alone is selected and is a room.
    pub fn selected_room(&self) -> Option<&Object> {
        let target = self.selected()?;
        target.room(&self.level)?;
        target.object_in(&self.level)
    }

    /// Replaces the selection.
    pub fn select(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.apply("selecting", |edit| {
            *edit.selection = targets.into_iter().collect();
        });
    }

    pub(super) fn deselect_what_is_gone(&mut self) {
        let objects = &self.level.objects;
        self.selection
            .retain(|target| objects.contains_key(&target.object));
    }

    /// Adds targets to the selection or, if they are all in it, takes them out.
    pub fn toggle(&mut self, targets: Selection) {
        let toggled = if self.selection.is_superset(&targets) {
            &self.selection - &targets
        } else {
            &self.selection | &targets
        };
        self.select(toggled);
    }

    /// Whether a node is selected, or inside something that is.
    pub fn is_selected(&self, node: NodeId) -> bool {
        let mut lineage = Target::from(node).lineage(&self.level);
        lineage.any(|target| self.selection.contains(&target))
    }

    /// Whether anything is selected that is neither locked nor part of a copy.
    pub fn can_change(&self) -> bool {
        let mut targets = self.selection.iter();
        targets.any(|target| {
            let object = target.object_in(&self.level);
            object.is_some_and(|object| !object.locked && self.scope.owns(object))
        })
    }
}
