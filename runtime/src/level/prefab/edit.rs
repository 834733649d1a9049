//! Editing a prefab through one of its copies.

use super::Prefab;
use crate::level::{Level, Motion, Object, ObjectId};

impl Level {
    /// Puts an object under the id that a file would give it.
    #[doc(hidden)]
    pub fn insert_numbered(&mut self, number: u32, mut object: Object) {
        object.leave_copy();
        self.objects.insert(ObjectId(number), object);
    }
}

impl Object {
    /// This copy's prefab, with changes that were made to the copy's own members. Each is an id in
    /// the prefab, with the member as it was and as it is to be. `None` is one that doesn't exist.
    #[doc(hidden)]
    pub fn prefab_with<'a>(
        &self,
        changes: impl IntoIterator<Item = (u32, Option<&'a Object>, Option<Object>)>,
    ) -> Option<Prefab> {
        let prefab = self.prefab()?;
        let mut level = prefab.level().clone();
        for (id, before, after) in changes {
            let id = ObjectId(id);
            level.retire_id(id);
            let original = level.objects.remove(&id);
            let Some(mut object) = after else {
                continue;
            };
            let shown = object.clone();
            self.take_in(&mut object);
            if let (Some(original), Some(before)) = (original, before) {
                keep_untouched(&mut object, original, before, &shown);
            }
            level.objects.insert(id, object);
        }
        Some(prefab.with_level(level, true))
    }

    /// The opposite of [`Object::bring_out`].
    fn take_in(&self, member: &mut Object) {
        member.leave_copy();
        member.placement = self.placement.within(member.placement);
        let inward = self.placement.transform().inverse();
        member.carry_target(inward);
        if let Motion::Shuttle(shuttle) = &mut member.motion {
            shuttle.by = inward.transform_vector3(shuttle.by);
        }
    }
}

/// Gives `object` the prefab's own values wherever the member is as it was. So neither rounding nor
/// one copy's overrides find their way into the prefab.
fn keep_untouched(object: &mut Object, original: Object, before: &Object, after: &Object) {
    object.set_group_path(original.group_path());
    object.locked = original.locked;
    if before.placement.at == after.placement.at {
        object.placement.at = original.placement.at;
    }
    if before.placement.turn == after.placement.turn
        && before.placement.scale == after.placement.scale
    {
        object.placement.turn = original.placement.turn;
        object.placement.scale = original.placement.scale;
    }
    if before.target() == after.target()
        && let Some(to) = original.target()
    {
        object.set_target(to);
    }
    if before.motion == after.motion {
        object.motion = original.motion;
    }
    if before.surface == after.surface {
        object.surface = original.surface;
    }
    if before.dismissed == after.dismissed {
        object.dismissed = original.dismissed;
    }
    object.fields = original.fields;
    for name in before.fields.keys().chain(after.fields.keys()) {
        if before.field(name) != after.field(name) {
            object.set_field(name, after.field(name).cloned());
        }
    }
}
