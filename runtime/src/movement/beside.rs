//! Keeping track of the wall beside the body, which cover and wall-running share.

use glam::Vec3;

use super::Tick;
use crate::math::sin_cos;
use crate::world::Hit;

/// A ray that is tried again goes this many slits aside, which takes it out of one whose middle it met.
pub(super) const OUT_OF_SLIT: f32 = 0.55;

/// Casts a ray at a wall, and asks a rule about what it meets.
///
/// A ray may slip into a slit that the rules ignore, so on failure it is tried again a little aside.
pub(super) fn ask<T>(
    tick: &mut Tick,
    from: Vec3,
    toward: Vec3,
    reach: f32,
    rule: impl Fn(&Hit) -> Option<T>,
) -> Option<(Hit, T)> {
    let aside = (Vec3::Y.cross(toward) + Vec3::Y) * tick.profile.wall.slit * OUT_OF_SLIT;
    let mut refused: Option<Hit> = None;
    for offset in [Vec3::ZERO, aside, -aside] {
        // Another try on the very same face would only blur the tint's edge.
        let is_new = |hit: &Hit| {
            refused.is_none_or(|first| {
                hit.distance < first.distance - 0.01 || hit.normal.dot(first.normal) < 0.99
            })
        };
        if let Some(hit) = tick.ray(from + offset, toward, reach).filter(is_new) {
            match rule(&hit) {
                Some(answer) => return Some((hit, answer)),
                None => refused = refused.or(Some(hit)),
            }
        }
    }
    None
}

/// Turns the direction out of a wall toward a new one, no faster than a body that rolls round a corner.
///
/// Without the limit, a ray along each face's normal would find the other face, and the two would alternate.
pub(super) fn roll(out: Vec3, toward: Vec3, travelled: f32, depth: f32) -> Vec3 {
    let (sin, cos) = sin_cos((travelled / depth).to_degrees().min(45.0));
    if out.dot(toward) >= cos {
        return toward;
    }
    let side = Vec3::Y.cross(out);
    (out * cos + side * sin * side.dot(toward).signum()).normalize()
}
