//! The editor's cutaway view, in which the exteriors of rooms are not drawn.
//!
//! The faces of a room's inside point inward, so those of its ceiling and its near walls face away
//! from an eye that is outside, and are not drawn either. What is left is a doll's house.

use glam::Vec3;

use super::faces::Face;
use super::instance::Instance;
use super::raycast::is_drawn_toward;
use super::{Hit, MAX_ERROR, World};
use crate::level::NodeId;

/// A point is on a surface if it is within this many metres of it.
const ON_SURFACE: f32 = MAX_ERROR;

impl World {
    /// Like [`World::pick_among`], but through the exteriors of rooms.
    #[doc(hidden)]
    pub fn pick_in_cutaway(
        &self,
        origin: Vec3,
        direction: Vec3,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<Hit> {
        self.first_hit(origin, direction, f32::MAX, |instance, face, local| {
            !is_room_exterior(instance, face)
                && is_drawn_toward(instance, face, local)
                && counts(instance.node)
        })
    }

    /// Whether the cutaway leaves nothing drawn at a point of a surface with this unit normal.
    ///
    /// One room's exterior is often flush with another's inside, which stays.
    #[doc(hidden)]
    pub fn is_cut_away(&self, point: Vec3, normal: Vec3) -> bool {
        self.has_face_at(point, normal, true) && !self.is_drawn_in_cutaway(point, normal)
    }

    /// Whether the cutaway draws a surface at a point, which faces along a unit normal.
    #[doc(hidden)]
    pub fn is_drawn_in_cutaway(&self, point: Vec3, normal: Vec3) -> bool {
        self.has_face_at(point, normal, false)
    }

    fn has_face_at(&self, point: Vec3, normal: Vec3, is_exterior: bool) -> bool {
        let origin = point + normal * ON_SURFACE;
        let counts = |instance: &Instance, face: &Face, local| {
            is_room_exterior(instance, face) == is_exterior
                && is_drawn_toward(instance, face, local)
        };
        let hit = self.first_hit(origin, -normal, 2.0 * ON_SURFACE, counts);
        hit.is_some()
    }
}

fn is_room_exterior(instance: &Instance, face: &Face) -> bool {
    instance.shape.mesh.primitives[face.primitive as usize].is_room_exterior()
}
