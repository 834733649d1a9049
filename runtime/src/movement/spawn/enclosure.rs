//! Telling places that have room for the capsule, but that no player is meant to be in.

use glam::Vec3;

use super::compass;
use crate::math::facing;
use crate::profile::Profile;
use crate::world::World;

/// Whether a place is shut in is told by this many level rays.
const RAYS: usize = 16;

/// Whether a place is within something that is only modelled from outside, such as a building with
/// no bottom face.
///
/// That is no closed solid, so the capsule has room there. But there is no way out, and most walls
/// are seen from behind.
pub(super) fn is_sealed(feet: Vec3, profile: &Profile, world: &World) -> bool {
    let chest = feet + Vec3::Y * profile.cover.probe_height;
    let mut back_faces = 0;
    for yaw in compass(RAYS) {
        let Some(hit) = world.ray(chest, facing(yaw), f32::MAX) else {
            return false;
        };
        back_faces += usize::from(hit.is_from_behind());
    }
    back_faces > RAYS / 2
}

/// Whether a place is under a floor or a roof that is only modelled from above.
pub(super) fn is_under_a_floor(feet: Vec3, profile: &Profile, world: &World) -> bool {
    let chest = feet + Vec3::Y * profile.cover.probe_height;
    let overhead = world.ray(chest, Vec3::Y, f32::MAX);
    overhead.is_some_and(|hit| hit.is_from_behind() && !hit.is_front)
}
