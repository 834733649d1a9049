//! The raycasts that several parts of the survey need.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Hit, World};

/// A ray that leaves a surface starts this many metres off it, so that it doesn't hit it again.
pub(crate) const CLEAR_OF_SURFACE: f32 = 0.01;

/// The foremost surface of the wall at `point`, which faces along the unit direction `out`.
///
/// Trim and recesses within the profile's set-back count as the same wall, so the ray covers that
/// distance on both sides of the point.
pub(crate) fn wall_at(rules: Rules, point: Vec3, out: Vec3) -> Option<Hit> {
    let set_back = rules.profile.wall.set_back;
    let origin = point + out * set_back;
    rules.world.ray(origin, -out, 2.0 * set_back)
}

/// Whether an eye sees `target`, no farther than `range` metres. Invisible blockers hide nothing.
pub(crate) fn is_in_sight(world: &World, eye: Vec3, target: Vec3, range: f32) -> bool {
    let (direction, distance) = (target - eye).normalize_and_length();
    if distance > range {
        return false;
    }
    let mut from = eye;
    loop {
        let origin = from + direction * CLEAR_OF_SURFACE;
        let remaining = distance - (from - eye).dot(direction);
        let Some(hit) = world.ray(origin, direction, remaining) else {
            return true;
        };
        let is_invisible_blocker = hit.tags.has(Tag::CollisionOnly) && hit.tags.has(Tag::NoCover);
        if !is_invisible_blocker {
            return false;
        }
        from = hit.point;
    }
}
