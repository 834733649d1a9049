//! Edits that each make one step of the history: tagging, duplicating, deleting, and dropping to the floor.

use bevy::math::Vec3;
use parapet_runtime::level::{Level, Object, Tag};

use super::{Document, Target};

/// A drop looks down from a grid of this many points a side under the target.
const FEELERS: u32 = 5;
/// Those points are this far within the target's box, in metres, so that a neighbour's flush side is not a floor.
const INSET: f32 = 0.01;

impl Document {
    /// Makes a change as a step of its own.
    fn edit_once(&mut self, change: impl FnOnce(&mut Level) -> Option<()>) {
        self.end_gesture();
        self.edit(change);
        self.end_gesture();
    }

    fn indices_of(&self, target: Target) -> Vec<usize> {
        self.nodes_of(target).iter().map(|placed| placed.id.node).collect()
    }

    /// Switches a tag for a target and everything in it.
    pub fn set_tag(&mut self, target: Target, tag: Tag, on: bool) {
        let nodes = self.indices_of(target);
        self.edit_once(|level| {
            level.objects.get_mut(&target.object).map(|object| set_tag_within(object, target, &nodes, tag, on))
        });
    }

    /// Whether a target is a whole object that a level can have two of.
    pub fn can_duplicate(&self, target: Target) -> bool {
        target.node.is_none() && self.nodes_of(target).iter().any(|placed| placed.node.mesh.is_some())
    }

    /// Puts a copy of an object right beside it, and selects that.
    pub fn duplicate(&mut self, target: Target) {
        let (beside, possible) = (Vec3::X * self.bounds_of(target).size().x, self.can_duplicate(target));
        let mut copy = None;
        self.end_gesture();
        self.edit(|level| {
            let object = level.objects.get(&target.object).filter(|_| possible)?.clone();
            copy = Some(Target { object: level.add(object), node: None });
            Some(())
        });
        if let Some(copy) = copy {
            self.translate(copy, beside);
            self.selection = Some(copy);
        }
        self.end_gesture();
    }

    /// Removes a whole object. The nodes of an import belong to its file, and stay.
    pub fn delete(&mut self, target: Target) {
        self.edit_once(|level| target.node.is_none().then(|| level.objects.remove(&target.object)).flatten().map(drop));
        self.selection = self.selection.filter(|selected| self.level.objects.contains_key(&selected.object));
    }

    /// Rests the bottom of a target's box on the highest thing under its middle height. Returns whether there is any.
    pub fn drop_to_floor(&mut self, target: Target) -> bool {
        let bounds = self.bounds_of(target);
        let inner = bounds.grown(-(bounds.size() / 2.0).min(Vec3::splat(INSET)));
        let share = |index: u32| index as f32 / (FEELERS - 1) as f32;
        let places = (0..FEELERS * FEELERS)
            .map(|index| inner.min + inner.size() * Vec3::new(share(index % FEELERS), 0.5, share(index / FEELERS)));
        // The same level without the target, whose own underside would hide a floor that it stands on.
        let mut others = self.level.clone();
        others
            .objects
            .entry(target.object)
            .and_modify(|object| set_tag_within(object, target, &self.indices_of(target), Tag::NoCollision, true));
        let world = self.world.updated(&others, &self.profile);
        let floor_under =
            |place: Vec3| world.ray(place + Vec3::Y * INSET, Vec3::NEG_Y, f32::MAX).map(|hit| hit.point.y);
        let Some(floor) = places.filter_map(floor_under).reduce(f32::max) else {
            return false;
        };
        self.end_gesture();
        // A box is a hair larger than what it holds, which must not make a resting target move.
        self.translate(target, Vec3::Y * ((floor - bounds.min.y) * 1e3).round() / 1e3);
        self.end_gesture();
        true
    }
}

/// `nodes` are the target's own and all below it, in order.
fn set_tag_within(object: &mut Object, target: Target, nodes: &[usize], tag: Tag, on: bool) {
    let below = object.overrides.iter_mut().filter(|(node, _)| nodes.binary_search(node).is_ok());
    below.for_each(|(_, change)| change.tags.unset(tag));
    match target.node {
        Some(node) => object.overrides.entry(node).or_default().tags.set(tag, on),
        None => object.tags.set(tag, on),
    }
}
