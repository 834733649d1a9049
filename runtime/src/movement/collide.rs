//! Move and slide: sweeping the capsule, and sliding it along what it hits.

use glam::Vec3;
use smallvec::SmallVec;

use super::tick::{Impact, SweepHit, Tick};
use crate::world::{Capsule, Contact};

/// How many surfaces one move may slide along.
pub(super) const MAX_SLIDES: usize = 5;
/// Motion shorter than this, in metres, is not made.
pub(super) const SHORTEST_MOTION: f32 = 1e-5;
/// Rounding leaves up to this share of a projected vector still pointing into its plane.
const PROJECTION_ERROR: f32 = 1e-6;

/// How a slide ended.
pub(super) struct SlideEnd {
    pub first_contact: Option<Contact>,
    /// The share of the motion that was left when it was stopped short, and otherwise 0.
    pub remaining: f32,
}

/// The part of `vector` that pushes into none of the planes, which are given by their normals. It
/// is never longer than `vector`.
///
/// That is the vector itself, or else its projection onto one plane, or else its projection onto
/// the crease between two. In a corner of three, nothing is left.
fn clipped(vector: Vec3, planes: &[Vec3]) -> Vec3 {
    if is_free(vector, vector, planes) {
        return vector;
    }
    for plane in planes.iter().filter(|plane| vector.dot(**plane) < 0.0) {
        let on_plane = vector.reject_from_normalized(*plane);
        if is_free(on_plane, vector, planes) {
            return on_plane;
        }
    }
    creases(planes)
        .map(|crease| vector.project_onto_normalized(crease))
        .filter(|along_crease| is_free(*along_crease, vector, planes))
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or_default()
}

/// Whether a projection of `original` pushes into none of the planes.
fn is_free(projection: Vec3, original: Vec3, planes: &[Vec3]) -> bool {
    planes
        .iter()
        .all(|plane| projection.dot(*plane) >= -PROJECTION_ERROR * original.length())
}

/// The direction of the line in which each two planes meet.
fn creases(planes: &[Vec3]) -> impl Iterator<Item = Vec3> {
    planes.iter().enumerate().flat_map(|(index, a)| {
        let earlier = planes[..index].iter();
        earlier.filter_map(|b| a.cross(*b).try_normalize())
    })
}

impl Tick<'_> {
    /// Moves the body by `motion`, sliding along what it hits. The velocity loses what pushes into
    /// those surfaces.
    ///
    /// Returns the normal of the first one.
    pub fn slide(&mut self, motion: Vec3) -> Option<Vec3> {
        let end = self.slide_until(motion, |_, _| false);
        end.first_contact.map(|contact| contact.normal)
    }

    /// Slides, but stops short at a contact for which `stops` returns true.
    pub(super) fn slide_until(
        &mut self,
        motion: Vec3,
        mut stops: impl FnMut(&mut Self, &Contact) -> bool,
    ) -> SlideEnd {
        let velocity = self.state.velocity;
        let mut planes = SmallVec::<[Vec3; MAX_SLIDES]>::new();
        let mut first_contact = None;
        let mut remaining = 1.0;
        for _ in 0..MAX_SLIDES {
            let motion = clipped(motion, &planes) * remaining;
            if motion.length() < SHORTEST_MOTION {
                break;
            }
            let Some(SweepHit { fraction, contact }) = self.advance(motion) else {
                break;
            };
            remaining *= 1.0 - fraction;
            first_contact.get_or_insert(contact);
            if stops(self, &contact) {
                return SlideEnd {
                    first_contact,
                    remaining,
                };
            }
            self.impact.get_or_insert(Impact {
                normal: contact.normal,
                velocity,
            });
            planes.push(contact.normal);
            self.state.velocity = clipped(velocity, &planes);
        }
        SlideEnd {
            first_contact,
            remaining: 0.0,
        }
    }

    /// Moves the capsule in a straight line until it touches something.
    pub(super) fn advance(&mut self, motion: Vec3) -> Option<SweepHit> {
        let hit = self.sweep(self.capsule(), motion);
        self.state.position += motion * hit.map_or(1.0, |hit| hit.fraction);
        if let Some(hit) = &hit {
            self.touch(&hit.contact);
        }
        hit
    }

    /// Crouches, or stands up if there is room.
    pub fn set_crouched(&mut self, crouched: bool) {
        if crouched {
            self.state.crouched = true;
        } else if self.state.crouched {
            let standing = Capsule {
                height: self.profile.body.height,
                ..self.capsule()
            };
            self.state.crouched = self.overlap(standing).is_some();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn vector() -> impl Strategy<Value = Vec3> {
        [-1.0f32..1.0, -1.0f32..1.0, -1.0f32..1.0].prop_map(Vec3::from)
    }

    fn normal() -> impl Strategy<Value = Vec3> {
        vector().prop_map(|vector| vector.normalize_or(Vec3::Y))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn clipping_adds_no_speed_and_pushes_into_nothing(
            vector in vector(),
            planes in prop::collection::vec(normal(), 1..5),
        ) {
            let left = clipped(vector, &planes);
            prop_assert!(left.length() <= vector.length() + 1e-6);
            prop_assert!(planes.iter().all(|plane| left.dot(*plane) > -1e-5));
        }
    }
}
