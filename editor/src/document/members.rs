//! Turning an edit's changes to members into changes to what they follow from.
//!
//! Tools change whatever is selected, and know nothing of prefabs. Afterwards each member is put
//! back as it was. Its change becomes an override in its copy or, while its prefab is being edited,
//! a new version of that for all copies. So an undo step holds only the level's own objects.

use parapet_runtime::level::{MemberOverride, Object, Surface};

use super::Edit;
use super::imports::{import_path, new_version};

const PART_OF_A_COPY: &str = "Of what is in a copy, only fields and tags can be changed. Edit the prefab, or unpack the copy.";
const OUTSIDE_THE_PREFAB: &str = "That is not in the prefab which is being edited.";
const NO_GROUPS: &str = "To group or lock things in a prefab, open its file as a level.";

/// A change that has been taken back. `None` is an object that doesn't exist.
pub(super) struct Withdrawn {
    pub path: Vec<u32>,
    pub before: Option<Object>,
    pub after: Option<Object>,
}

impl Edit<'_> {
    /// Returns a message for the user if none of the edit could be kept.
    pub(super) fn settle_members(&mut self) -> Option<&'static str> {
        let scope = self.scope().clone();
        let mut refusal = None;
        for change in self.withdraw(|object| !scope.owns(object)) {
            if let Err(why) = self.override_with(&change) {
                refusal = Some(why);
            }
        }
        if !scope.is_level() {
            let mut changes = self.withdraw(|_| true);
            changes.retain_mut(|change| {
                let is_kept = change.without_groups_and_locks();
                refusal = refusal.or((!is_kept).then_some(NO_GROUPS));
                is_kept
            });
            self.edit_prefab(&changes);
        }
        refusal.filter(|_| self.replaced().is_empty())
    }

    /// The object of the file being edited that a path leads to or through, to change. It comes with
    /// the ids that lead on from it.
    pub(super) fn holder_along(&mut self, path: &[u32]) -> Option<(&mut Object, Vec<u32>)> {
        let (holder, inner) = self.scope().split(self.level(), path)?;
        Some((self.object(holder)?, inner))
    }

    /// Keeps a change to the tags of a member, or to its dismissed problems, in its copy.
    fn override_with(&mut self, change: &Withdrawn) -> Result<(), &'static str> {
        if self.scope().link_along(&change.path).is_none() {
            return Err(OUTSIDE_THE_PREFAB);
        }
        let (Some(before), Some(after)) = (&change.before, &change.after) else {
            return Err(PART_OF_A_COPY);
        };
        let mut allowed = before.clone();
        allowed.surface = after.surface;
        allowed.dismissed.clone_from(&after.dismissed);
        if allowed != *after {
            return Err(PART_OF_A_COPY);
        }
        let (copy, inner) = self.holder_along(&change.path).ok_or(PART_OF_A_COPY)?;
        if before.surface != after.surface {
            let original = copy.original_at(&inner).map(|it| it.surface);
            let original = original.unwrap_or_default();
            let mut overridden = copy.member_override(&inner);
            overridden.surface = original.change_to(after.surface);
            copy.set_member_override(inner, overridden);
        }
        let dismissed = after.dismissed.difference(&before.dismissed);
        copy.dismissed.extend(dismissed.cloned());
        let restored = &before.dismissed - &after.dismissed;
        copy.dismissed.retain(|key| !restored.contains(key));
        Ok(())
    }

    /// Gives every copy of the open prefab a version with these changes.
    fn edit_prefab(&mut self, changes: &[Withdrawn]) {
        let copy = self.scope().copy(self.level());
        let Some(copy) = copy.filter(|_| !changes.is_empty()) else {
            return;
        };
        let copy = &self.level().objects[&copy];
        let numbered = changes.iter().map(|change| {
            let number = change.path.last().copied().unwrap_or_default();
            (number, change.before.as_ref(), change.after.clone())
        });
        let (Some(prefab), Some(path)) = (copy.prefab_with(numbered), import_path(copy)) else {
            return;
        };
        let path = path.to_owned();
        let model = prefab.into_model();
        let mut replace = new_version(&path, &model);
        let objects = self.level().own_objects();
        let copies = objects.filter(|(_, object)| object.prefab().is_some());
        let copies = Vec::from_iter(copies.map(|(id, object)| (id, object.clone())));
        for (id, mut object) in copies {
            if replace.apply(&mut object) {
                self.put(id, Some(object));
            }
        }
        for change in changes {
            self.uncover(change);
        }
    }

    /// Drops the open copy's overrides of what has just been changed, since they would hide that.
    fn uncover(&mut self, change: &Withdrawn) {
        let (outermost, inner) = change.path.split_at(1);
        let copy = self.level().object_at(outermost);
        let (Some(before), Some(copy)) = (&change.before, copy.and_then(|id| self.object(id)))
        else {
            return;
        };
        let mut overridden = copy.member_override(inner);
        if let Some(after) = &change.after {
            let fields = &mut overridden.fields;
            fields.retain(|name, _| before.field(name) == after.field(name));
            if before.surface != after.surface {
                overridden.surface = Surface::default();
            }
        } else {
            overridden = MemberOverride::default();
        }
        copy.set_member_override(inner.to_vec(), overridden);
    }
}

impl Withdrawn {
    /// Members have neither. Returns whether any change is left.
    fn without_groups_and_locks(&mut self) -> bool {
        if let (Some(before), Some(after)) = (&self.before, &mut self.after) {
            after.group = None;
            after.locked = before.locked;
        }
        self.before != self.after
    }
}
