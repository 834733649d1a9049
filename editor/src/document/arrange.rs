//! Deleting, hiding and locking.

use parapet_runtime::level::Object;

use super::own_cuts::cuts_going_with;
use super::target::{Target, movable};
use super::{Document, Edit};

impl Edit<'_> {
    pub fn set_hidden(&mut self, target: Target, hidden: bool) {
        let Some(object) = self.object(target.object) else {
            return;
        };
        match target.node {
            Some(node) => object.overrides.entry(node).or_default().hidden = hidden,
            None => object.hidden = hidden,
        }
    }
}

impl Document {
    /// Removes the selected objects, with their own cuts. An import's nodes belong to its file, so they are only hidden.
    pub fn delete(&mut self) {
        self.apply("deleting", |edit| {
            let targets = movable(edit.selection, edit.level());
            for cut in cuts_going_with(edit.level(), &targets) {
                edit.put(cut, None);
            }
            for target in targets {
                if target.node.is_some() {
                    edit.set_hidden(target, true);
                } else {
                    edit.put(target.object, None);
                }
            }
            edit.selection.clear();
        });
    }

    /// Hides the selection, and deselects it.
    pub fn hide(&mut self) {
        self.apply("hiding", |edit| {
            for target in std::mem::take(edit.selection) {
                edit.set_hidden(target, true);
            }
        });
    }

    /// How many objects and nodes are marked as hidden.
    pub fn hidden_count(&self) -> usize {
        self.level.objects.values().map(count_hidden).sum()
    }

    pub fn show_all(&mut self) {
        self.apply("showing all", |edit| {
            edit.each_matching(|object| count_hidden(object) > 0, show_with_nodes);
        });
    }

    /// Locks the selected objects, and deselects them.
    pub fn lock(&mut self) {
        self.apply("locking", |edit| {
            edit.each_object(|object| object.locked = true);
            edit.selection.clear();
        });
    }

    pub fn unlock_all(&mut self) {
        self.apply("unlocking all", |edit| {
            edit.each_matching(|object| object.locked, |object| object.locked = false);
        });
    }
}

/// Counts the object itself and each of its nodes that is marked as hidden.
fn count_hidden(object: &Object) -> usize {
    let hidden_nodes = object.overrides.values().filter(|node| node.hidden);
    usize::from(object.hidden) + hidden_nodes.count()
}

fn show_with_nodes(object: &mut Object) {
    object.hidden = false;
    for node in object.overrides.values_mut() {
        node.hidden = false;
    }
}
