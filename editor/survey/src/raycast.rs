//! The raycasts that several parts of the survey need.

use glam::Vec3;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;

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
