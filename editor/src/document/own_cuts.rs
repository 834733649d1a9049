//! The cuts that go with a block: those that cut it and nothing else.
//!
//! A room's doors and windows move, turn, copy and go with it, and stay in its walls when it changes
//! shape. Nothing records whose they are. That is read from the faces that they have made.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{Affine3A, Quat, Vec3, Vec3Swizzles};
use parapet_runtime::level::{Level, Object, ObjectId, Side, limits};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::world::Bounds;

use super::Edit;
use super::cuts::{REVEAL_MARGIN, is_cut};
use super::faces::block_triangles;
use super::room_plan::{RoomPlan, RoomSide, at_height};
use super::rounding::round_off;
use super::target::Target;
use super::transform::transform_object;

/// A cut whose own axis is within this cosine of a wall's normal, about 8°, goes through that wall.
const THROUGH_COSINE: f32 = 0.99;

/// A cut that has made faces in the blocks that are moved, copied or deleted.
struct Candidate {
    /// One of those blocks.
    host: ObjectId,
    /// From the world to the cut's own space.
    from_world: Affine3A,
    /// The cut's box in its own space, with room for rounding.
    bounds: Bounds,
    /// Points of the world that it takes out: its corners, and one on each face that it has made.
    samples: Vec<Vec3>,
}

impl Candidate {
    /// Returns `None` unless the object is a cut that is free to go along.
    fn new(cut: &Object, host: ObjectId) -> Option<Self> {
        if !is_cut(cut) || cut.hidden || cut.locked {
            return None;
        }
        let to_world = cut.placement.transform();
        let margin = REVEAL_MARGIN / cut.placement.scale.abs();
        let bounds = Bounds::around(cut.shape_bounds()?);
        // Just inside, so that they miss what is only flush with the cut.
        let corners = bounds.grown(-margin).corners();
        Some(Self {
            host,
            from_world: to_world.inverse(),
            bounds: bounds.grown(margin),
            samples: corners.map(|it| to_world.transform_point3(it)).into(),
        })
    }

    fn holds(&self, point: Vec3) -> bool {
        self.bounds
            .contains(self.from_world.transform_point3(point))
    }

    /// A wall between two rooms is in the model of only one, so the other's model doesn't tell.
    fn reaches_walls_of(&self, room: &RoomPlan) -> bool {
        self.samples.iter().any(|point| room.is_in_walls(*point))
    }
}

/// The middle of each triangle that cuts have made in a block, in the world.
fn reveals_of(object: &Object) -> Vec<Vec3> {
    let triangles = block_triangles(object, |side| side == Side::Reveal);
    triangles
        .iter()
        .map(|[a, b, c]| (a + b + c) / 3.0)
        .collect()
}

/// The unlocked cuts that cut some of these blocks, and are not among them.
fn candidates(level: &Level, hosts: &BTreeMap<ObjectId, &Object>) -> BTreeMap<ObjectId, Candidate> {
    let mut candidates = BTreeMap::new();
    for (&host, object) in hosts {
        if object.cutters().next().is_none() {
            continue;
        }
        let reveals = reveals_of(object);
        for id in object.cutters().filter(|id| !hosts.contains_key(id)) {
            let cut = level.objects.get(&id);
            let Some(candidate) = cut.and_then(|cut| Candidate::new(cut, host)) else {
                continue;
            };
            let mut made = reveals.clone();
            made.retain(|point| candidate.holds(*point));
            if !made.is_empty() {
                let candidate = candidates.entry(id).or_insert(candidate);
                candidate.samples.extend(made);
            }
        }
    }
    candidates
}

/// The unlocked cuts that cut some of these blocks and no others, each with a block that it cuts.
fn own_cuts(level: &Level, hosts: &BTreeMap<ObjectId, &Object>) -> Vec<(ObjectId, ObjectId)> {
    let mut cuts = candidates(level, hosts);
    for (id, other) in &level.objects {
        if cuts.is_empty() {
            break;
        }
        let near: Vec<ObjectId> = other.cutters().filter(|it| cuts.contains_key(it)).collect();
        if near.is_empty() || hosts.contains_key(id) {
            continue;
        }
        let reveals = reveals_of(other);
        let room = RoomPlan::of(other);
        for id in near {
            let cut = &cuts[&id];
            if reveals.iter().any(|point| cut.holds(*point))
                || room.as_ref().is_some_and(|room| cut.reaches_walls_of(room))
            {
                cuts.remove(&id);
            }
        }
    }
    // The cut of a window prefab goes with its copy, and not with the wall.
    let file_of = |id: &ObjectId| {
        level
            .path_to(*id)
            .split_last()
            .map(|(_, copy)| copy.to_vec())
    };
    cuts.retain(|id, cut| file_of(id) == file_of(&cut.host));
    cuts.into_iter().map(|(id, cut)| (id, cut.host)).collect()
}

/// The cuts that go with some targets, and are not among them.
pub(super) fn cuts_going_with<'a>(
    level: &Level,
    targets: impl IntoIterator<Item = &'a Target>,
) -> Vec<ObjectId> {
    let hosts = targets
        .into_iter()
        .filter_map(|target| Some((target.object, target.object_in(level)?)));
    let cuts = own_cuts(level, &hosts.collect());
    cuts.into_iter().map(|(cut, _)| cut).collect()
}

fn has_same_shape(a: &Object, b: &Object) -> bool {
    let shape = |object: &Object| {
        let block = object.as_block()?;
        Some((block.shape, block.size, block.room().map(|it| it.walls)))
    };
    shape(a) == shape(b) && a.points() == b.points() && a.placement.scale == b.placement.scale
}

impl Edit<'_> {
    /// Brings along the cuts of the blocks that this edit has moved or reshaped. A cut that the edit
    /// has touched itself is left alone.
    pub(super) fn bring_own_cuts(&mut self) {
        let mut old_hosts = BTreeMap::new();
        let mut touched = BTreeSet::new();
        for (id, old) in self.replaced() {
            touched.insert(*id);
            if let Some(old) = old
                && let Some(new) = self.level().objects.get(id)
                && (old.placement != new.placement || !has_same_shape(old, new))
            {
                old_hosts.insert(*id, old);
            }
        }
        let mut brought = Vec::new();
        for (id, host) in own_cuts(self.level(), &old_hosts) {
            if !touched.contains(&id) {
                let objects = &self.level().objects;
                let mut cut = objects[&id].clone();
                follow(&mut cut, old_hosts[&host], &objects[&host]);
                brought.push((id, cut));
            }
        }
        for (id, cut) in brought {
            self.put(id, Some(cut));
        }
    }
}

fn follow(cut: &mut Object, old_host: &Object, new_host: &Object) {
    let old = old_host.placement;
    let new = new_host.placement;
    if !has_same_shape(old_host, new_host) {
        if let (Some(old), Some(new)) = (RoomPlan::of(old_host), RoomPlan::of(new_host)) {
            stay_in_wall(cut, &old, &new);
        }
    } else if old.turn == new.turn {
        transform_object(cut, Affine3A::from_translation(new.at - old.at));
    } else {
        transform_object(cut, new.transform() * old.transform().inverse());
    }
}

/// Keeps an opening in its wall of a room that has changed shape, as near as can be to where it was.
fn stay_in_wall(cut: &mut Object, old: &RoomPlan, new: &RoomPlan) -> Option<()> {
    let size = cut.as_block()?.size;
    let at = cut.placement.at.xz();
    let index = nearest_side(&old.sides, cut)?;
    let old_side = old.sides[index];
    let outward = at_height(old_side.outward, 0.0);
    let to_world = cut.placement.transform();
    let through = [2, 0].into_iter().find(|axis| {
        let direction = to_world.transform_vector3(Vec3::AXES[*axis]);
        direction.normalize_or_zero().dot(outward).abs() > THROUGH_COSINE
    })?;
    // With points added or removed, the sides no longer pair up.
    let is_paired =
        old.sides.len() == new.sides.len() && new.sides[index].outward.dot(old_side.outward) > 0.0;
    let new_side = if is_paired {
        new.sides[index]
    } else {
        new.sides[nearest_side(&new.sides, cut)?]
    };

    let scale = cut.placement.scale.abs();
    let half_width = (size * scale)[2 - through] / 2.0;
    // In a curved wall an opening is wider than a side, and keeps its place on that.
    let travel = if old_side.length() + TOLERANCE < 2.0 * half_width {
        old_side.travel_to(at) * new_side.length() / old_side.length()
    } else {
        let margin = half_width.min(new_side.length() / 2.0);
        new_side
            .travel_to(at)
            .clamp(margin, new_side.length() - margin)
    };
    let thickening = new.walls - old.walls;
    let offset = old_side.offset_of(at) + thickening / 2.0;
    let in_plan = new_side.from + new_side.direction() * travel + new_side.outward * offset;
    let place = at_height(in_plan, cut.placement.at.y + new.floor - old.floor);

    let turn = Quat::from_rotation_y(new_side.outward.angle_to(old_side.outward));
    transform_object(cut, Affine3A::from_quat(turn));
    cut.placement.at = round_off(place);
    let mut block = *cut.as_block()?;
    block.size[through] += thickening / cut.placement.scale[through].abs();
    block.size = round_off(block.size).max(Vec3::splat(*limits::SIZE.start()));
    cut.set_block(block);
    Some(())
}

/// The index of the side that is nearest to a cut.
fn nearest_side(sides: &[RoomSide], cut: &Object) -> Option<usize> {
    let at = cut.placement.at.xz();
    let distances = sides.iter().map(|side| side.distance_to(at));
    let (index, _) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(index)
}
