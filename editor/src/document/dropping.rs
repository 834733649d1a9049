//! Dropping the selection to the floor.
//!
//! A grid of rays goes down from half-way up each target's box, so a target that has sunk a little
//! into the floor is lifted out of it.
//!
//! ```text
//!    +---------------+
//!    | v  v  v  v  v |     rays start here
//!    +-|--|--|--|--|-+ -+-
//!      |  |  |  |  |    |  drop
//!      |  |  | +-----+ -+-
//!    __|__|__|_|_____|__
//! ```

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{NodeId, ObjectId};

use super::Document;
use super::room_plan::{RoomPlan, at_height};
use super::rounding::round_to_millimetre;
use super::target::{Target, movable};

/// The grid under each target has this many rays a side.
const RAYS_PER_SIDE: u32 = 5;
/// The rays keep this many metres inside the box, so that they miss a neighbour that is flush with
/// its side.
const INSET: f32 = 0.01;
/// They start this many metres above the box's centre, so that a flat target finds the floor that
/// it lies on.
const LIFT: f32 = 0.01;

impl Document {
    /// Rests the selection, as one piece, on the highest surface under it. Returns whether there is
    /// any such surface.
    pub fn drop_to_floor(&mut self) -> bool {
        let targets = movable(&self.selection, &self.level);
        let rises = targets.iter().filter_map(|it| self.rise_to_floor(*it));
        let Some(rise) = rises.reduce(f32::max) else {
            return false;
        };
        // A box is slightly larger than its geometry, which must not move what already rests.
        let offset = Vec3::Y * round_to_millimetre(rise);
        self.transform("dropping", Affine3A::from_translation(offset));
        true
    }

    /// How many metres a target must rise to rest on the highest surface under it. It is negative
    /// for a target in the air.
    fn rise_to_floor(&self, target: Target) -> Option<f32> {
        if let Some(room) = target.object_in(&self.level).and_then(RoomPlan::of) {
            return self.rise_of_room(&room);
        }
        let bounds = self.bounds_of(target);
        let inset = (bounds.size() / 2.0).min(Vec3::splat(INSET));
        let inner = bounds.grown(-inset);
        let origins = grid_shares().map(|shares| inner.min + inner.size() * shares);
        let floors = origins.filter_map(|origin| self.floor_below(origin + Vec3::Y * LIFT));
        let highest = floors.reduce(f32::max)?;
        Some(highest - bounds.min.y)
    }

    /// A room's floor comes level with what is under it, so its slab is shared with a roof there.
    /// Rays from half-way up would find its own furniture.
    fn rise_of_room(&self, room: &RoomPlan) -> Option<f32> {
        let half_way = room.floor.midpoint(room.ceiling);
        let is_unselected = |id: ObjectId| !self.selection.contains(&id.into());
        let is_ground = |node: NodeId| {
            !self.is_selected(node) && Target::from(node).room(&self.level).is_none()
        };
        let mut heights = Vec::new();
        for point in room.sample_points() {
            let origin = at_height(point, room.floor + LIFT);
            let ground = self.world.pick_among(origin, Vec3::NEG_Y, is_ground);
            heights.extend(ground.map(|hit| hit.point.y));
            for other in RoomPlan::near(&self.level, point, 0.0, is_unselected) {
                if other.roof <= half_way && other.is_within(point, 0.0) {
                    heights.push(other.roof);
                }
            }
        }
        Some(heights.into_iter().reduce(f32::max)? - room.floor)
    }

    /// The height of the first unselected surface below a point.
    fn floor_below(&self, point: Vec3) -> Option<f32> {
        let is_unselected = |node| !self.is_selected(node);
        let hit = self.world.ray_among(point, Vec3::NEG_Y, is_unselected)?;
        Some(hit.point.y)
    }
}

/// The points of a level grid half-way up a box, as shares of the box's size.
fn grid_shares() -> impl Iterator<Item = Vec3> {
    let share = |index: u32| index as f32 / (RAYS_PER_SIDE - 1) as f32;
    (0..RAYS_PER_SIDE * RAYS_PER_SIDE).map(move |index| {
        let column = index % RAYS_PER_SIDE;
        let row = index / RAYS_PER_SIDE;
        Vec3::new(share(column), 0.5, share(row))
    })
}
