//! Keeping edits within what a level file may hold, so that whatever is saved opens again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::math::Vec3;
use parapet_runtime::level::{Object, ObjectId, limits};

use super::Document;
use super::edit::Step;

impl Document {
    /// A message for the user, if a step that has just been made breaks a limit.
    pub(super) fn limit_broken_by(&self, step: &Step) -> Option<String> {
        let touched = step
            .objects
            .keys()
            .filter_map(|id| self.level.objects.get(id));
        if touched.clone().any(|object| object.as_import().is_some())
            && let Some(message) = self.too_many_members().or_else(|| self.cycle_in(touched))
        {
            return Some(message);
        }
        // Counting the whole level's triangles is slow, so it is done only if the step added some.
        if self.adds_triangles(step)
            && let Some(message) = self.too_large()
        {
            return Some(message);
        }
        if let Some(fault) = &self.overlap_fault {
            return Some(fault.clone());
        }
        if step.objects.is_empty() {
            return None;
        }
        // The step's revision has its objects, and the members and blocks that follow from them.
        let changed = self.changes.back()?;
        changed.iter().find_map(|id| self.beyond_limits(*id))
    }

    /// A message for the user, if prefabs are nested too deep or bring too many objects.
    pub(super) fn too_many_members(&self) -> Option<String> {
        let error = self.level.check_prefab_limits(&self.name).err()?;
        Some(format!("That is too much: {}.", error.cause))
    }

    /// A message for the user, if an object's scale, position or depth in groups is out of range.
    pub fn beyond_limits(&self, id: ObjectId) -> Option<String> {
        let object = self.level.objects.get(&id)?;
        if let Some(fault) = object.shape_fault() {
            return Some(format!("{fault}."));
        }
        if !are_scales_in_range(object) {
            let least = limits::SCALE.start();
            let most = limits::SCALE.end();
            return Some(format!("A scale must be from {least} to {most}."));
        }
        if object.group_path().count() > limits::GROUP_DEPTH {
            let most = limits::GROUP_DEPTH;
            return Some(format!("Groups can't be nested more than {most} deep."));
        }
        if !self.is_near_origin(id, object) || !are_nodes_in_range(object) {
            let kilometres = limits::PLACE.end() / 1000.0;
            return Some(format!(
                "Nothing can be more than {kilometres} km from the origin."
            ));
        }
        None
    }

    /// A message for the user, if the level has too many triangles. It looks at every object.
    pub fn too_large(&self) -> Option<String> {
        if self.level.check_triangle_count(&self.name).is_ok() {
            return self.too_many_members();
        }
        let millions = limits::TRIANGLES / 1_000_000;
        Some(format!(
            "A level can't show more than {millions} million triangles."
        ))
    }

    fn adds_triangles(&self, step: &Step) -> bool {
        let old_objects = step.objects.values().flatten();
        let ids = step.objects.keys();
        let new_objects = ids.filter_map(|id| self.level.objects.get(id));
        let before: usize = old_objects.map(Object::triangle_count).sum();
        let after: usize = new_objects.map(Object::triangle_count).sum();
        after > before || self.has_new_prefab(step)
    }

    /// A copy has no triangles of its own, but a new version of its prefab may have more.
    fn has_new_prefab(&self, step: &Step) -> bool {
        step.objects.iter().any(|(id, old)| {
            let Some(new) = self.level.objects.get(id) else {
                return false;
            };
            let old_model = old.as_ref().map(Object::model);
            let is_as_it_was = old_model.is_some_and(|old| Arc::ptr_eq(old, new.model()));
            new.prefab().is_some() && !is_as_it_was
        })
    }

    /// Whether an object's origin, geometry and travel are in range. So must the spawn points be,
    /// since an import's may lie outside its geometry.
    fn is_near_origin(&self, id: ObjectId, object: &Object) -> bool {
        let is_near = |point: Vec3| is_within(point, &limits::PLACE);
        let bounds = self.bounds_of(id.into());
        let shuttle = object.motion.shuttle();
        is_near(object.placement.at)
            && object.placement.turn.is_finite()
            && is_near(bounds.min)
            && is_near(bounds.max)
            && shuttle.is_none_or(|shuttle| is_near(shuttle.by))
            && self.starts.iter().all(|start| is_near(start.position))
    }
}

fn are_scales_in_range(object: &Object) -> bool {
    let is_in_range = |scale: Vec3| is_within(scale.abs(), &limits::SCALE);
    let mut node_scales = object.overrides.values().filter_map(|node| node.scale);
    is_in_range(object.placement.scale) && node_scales.all(is_in_range)
}

/// Whether the position and the rotation of each node that the designer has moved are in range.
fn are_nodes_in_range(object: &Object) -> bool {
    object.overrides.values().all(|node| {
        let is_near = node.at.is_none_or(|at| is_within(at, &limits::LOCAL_PLACE));
        is_near && node.turn.is_none_or(Vec3::is_finite)
    })
}

fn is_within(vector: Vec3, range: &RangeInclusive<f32>) -> bool {
    vector.to_array().iter().all(|part| range.contains(part))
}
