//! Keeping track of the wall beside the capsule, which cover and wall-running share.

use glam::Vec3;

use crate::math::sin_cos;
use crate::movement::Tick;
use crate::world::Hit;

/// A ray that is cast again starts this many slit widths aside. That is just over a half, so it
/// clears a slit whose middle it met.
pub(super) const OUT_OF_SLIT: f32 = 0.55;
/// A second ray has met another face if it is shorter by this many metres.
const NEARER_FACE: f32 = 0.01;
/// It also has if the cosine between the normals is below this, which is 8°.
const SAME_FACE_COSINE: f32 = 0.99;
/// The most that the direction out of a wall turns in one tick, in degrees.
const MAX_TURN: f32 = 45.0;

/// A point on a wall, with what a rule says about it.
#[derive(Clone, Copy)]
pub(super) struct WallHit<T> {
    pub hit: Hit,
    pub spot: T,
}

/// Casts a ray at a wall, and asks a rule about what it meets.
///
/// A ray may slip into a slit that the rules ignore, so on failure it is cast again a little aside.
pub(super) fn cast<T>(
    tick: &mut Tick,
    from: Vec3,
    toward: Vec3,
    reach: f32,
    rule: impl Fn(&Hit) -> Option<T>,
) -> Option<WallHit<T>> {
    // Diagonal, since a slit may be upright or level.
    let aside = (Vec3::Y.cross(toward) + Vec3::Y) * tick.profile.wall.slit * OUT_OF_SLIT;
    let mut first_refused: Option<Hit> = None;
    for offset in [Vec3::ZERO, aside, -aside] {
        let Some(hit) = tick.ray(from + offset, toward, reach) else {
            continue;
        };
        // Asking again about the very same face would only blur the tint's edge.
        if first_refused.is_some_and(|first| !is_another_face(&hit, &first)) {
            continue;
        }
        if let Some(spot) = rule(&hit) {
            return Some(WallHit { hit, spot });
        }
        first_refused.get_or_insert(hit);
    }
    None
}

fn is_another_face(hit: &Hit, first: &Hit) -> bool {
    hit.distance < first.distance - NEARER_FACE || hit.normal.dot(first.normal) < SAME_FACE_COSINE
}

/// Turns the direction `out` of a wall toward a new one, no faster than a capsule of this `radius`
/// that has rolled `travelled` metres round a corner.
///
/// Without the limit, a ray along each face's normal would find the other face, and the two would
/// alternate.
pub(super) fn turn_toward(out: Vec3, target: Vec3, travelled: f32, radius: f32) -> Vec3 {
    let degrees = (travelled / radius).to_degrees().min(MAX_TURN);
    let (sin, cos) = sin_cos(degrees);
    if out.dot(target) >= cos {
        return target;
    }
    let side = Vec3::Y.cross(out);
    (out * cos + side * sin * side.dot(target).signum()).normalize()
}
