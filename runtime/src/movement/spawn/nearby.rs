//! Finding a place to stand near a point.

use glam::Vec3;

use super::compass;
use super::enclosure::is_sealed;
use crate::level::Tag;
use crate::math::facing;
use crate::profile::Profile;
use crate::world::World;

/// A floor is looked for in rings round the point that are this many body radii apart.
const RING_SPACING: f32 = 0.5;
const PLACES_IN_A_RING: usize = 16;
/// It is looked for up to this many metres to the side, and down.
const SEARCH_REACH: f32 = 12.0;
/// A character that is put beside a wall is this many body radii from it.
const OFF_WALL: f32 = 1.5;

/// Where to stand for a point that was picked on a surface with this normal: on it, or on the floor
/// below it.
pub fn start_near(point: Vec3, normal: Vec3, profile: &Profile, world: &World) -> Option<Vec3> {
    let body = &profile.body;
    let is_on_floor = body.is_floor(normal.y);
    let from = if is_on_floor {
        point + Vec3::Y * body.step_height
    } else {
        point + normal * OFF_WALL * body.radius
    };
    let floor = world.ray(from, Vec3::NEG_Y, f32::MAX)?.point;
    if is_on_floor || has_room_on(floor, profile, world) {
        return Some(floor);
    }
    // It is in a corner, or over clutter at the wall's foot.
    Some(nearest_floor(floor, profile, world).unwrap_or(floor))
}

/// The nearest safe floor with room for the capsule. One that is level with the point or below it
/// comes first.
pub fn nearest_floor(point: Vec3, profile: &Profile, world: &World) -> Option<Vec3> {
    let body = &profile.body;
    let spacing = RING_SPACING * body.radius;
    let rings = (SEARCH_REACH / spacing) as usize;
    for lift in [body.step_height, body.height] {
        for ring in 0..=rings {
            for yaw in compass(PLACES_IN_A_RING) {
                let offset = facing(yaw) * (ring as f32 * spacing);
                if let Some(feet) =
                    safe_floor_under(point + offset + Vec3::Y * lift, profile, world)
                    && has_room_on(feet, profile, world)
                    && is_clear_of_edges(feet, profile, world)
                    && !is_sealed(feet, profile, world)
                {
                    return Some(feet);
                }
            }
        }
    }
    None
}

fn has_room_on(floor: Vec3, profile: &Profile, world: &World) -> bool {
    let body = &profile.body;
    world.has_room(floor + Vec3::Y * body.step_height / 2.0, body, true)
}

fn safe_floor_under(from: Vec3, profile: &Profile, world: &World) -> Option<Vec3> {
    let hit = world.ray(from, Vec3::NEG_Y, SEARCH_REACH)?;
    let is_safe = !hit.tags.has(Tag::Hazard) && !world.is_in_hazard(hit.point, &profile.body);
    (is_safe && profile.body.is_floor(hit.normal.y)).then_some(hit.point)
}

/// Whether there is floor on all four sides of the capsule.
fn is_clear_of_edges(feet: Vec3, profile: &Profile, world: &World) -> bool {
    let body = &profile.body;
    let lifted = feet + Vec3::Y * body.step_height;
    compass(4).all(|yaw| {
        let beside = safe_floor_under(lifted + facing(yaw) * body.radius, profile, world);
        beside.is_some_and(|beside| feet.y - beside.y <= body.step_height)
    })
}
