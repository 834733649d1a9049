//! Moving the body freely: swept, slid along what it hits, and never left inside anything.

use glam::Vec3;
use smallvec::SmallVec;

use super::bounce::Impact;
use super::{Event, Tick};
use crate::math::bisect;
use crate::world::{Capsule, Contact};

/// How many surfaces one move may slide along.
pub(super) const MAX_SLIDES: usize = 5;
/// Motion shorter than this, in metres, is not made.
pub(super) const STILL: f32 = 1e-5;
/// A body that is stuck looks for room at distances that grow by this factor, from and up to these many metres.
const ESCAPE: (f32, f32, f32) = (1.25, 0.02, 6.0);

/// The part of `vector` that pushes into none of the planes. It is never longer than `vector`.
fn clipped(vector: Vec3, planes: &[Vec3]) -> Vec3 {
    let is_free = |candidate: &Vec3| {
        planes
            .iter()
            .all(|plane| candidate.dot(*plane) >= -1e-6 * vector.length())
    };
    let on_planes = planes
        .iter()
        .filter(|plane| vector.dot(**plane) < 0.0)
        .map(|plane| vector.reject_from_normalized(*plane));
    let creases = planes.iter().enumerate().flat_map(|(index, a)| {
        planes[..index]
            .iter()
            .filter_map(|b| a.cross(*b).try_normalize())
    });
    let along_creases = || {
        creases
            .map(|crease| vector.project_onto_normalized(crease))
            .filter(is_free)
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    };
    std::iter::once(vector)
        .chain(on_planes)
        .find(is_free)
        .or_else(along_creases)
        .unwrap_or_default()
}

impl Tick<'_> {
    /// Moves the body by `motion`, sliding along what it hits. The velocity loses what pushes into those surfaces.
    ///
    /// Returns the normal of the first one.
    pub fn slide(&mut self, motion: Vec3) -> Option<Vec3> {
        self.slide_until(motion, |_, _| false)
            .0
            .map(|contact| contact.normal)
    }

    /// Slides, but stops short at a contact that `stops` accepts. Returns the first contact, and the share then left.
    pub(super) fn slide_until(
        &mut self,
        motion: Vec3,
        mut stops: impl FnMut(&mut Self, &Contact) -> bool,
    ) -> (Option<Contact>, f32) {
        let (mut planes, mut first, mut left) = (SmallVec::<[Vec3; MAX_SLIDES]>::new(), None, 1.0);
        let velocity = self.state.velocity;
        for _ in 0..MAX_SLIDES {
            let motion = clipped(motion, &planes) * left;
            if motion.length() < STILL {
                break;
            }
            let Some((share, contact)) = self.advance(motion) else {
                break;
            };
            left *= 1.0 - share;
            first = first.or(Some(contact));
            if stops(self, &contact) {
                return (first, left);
            }
            self.impact.get_or_insert(Impact {
                normal: contact.normal,
                velocity,
            });
            planes.push(contact.normal);
            self.state.velocity = clipped(velocity, &planes);
        }
        (first, 0.0)
    }

    /// Moves the body in a straight line until it touches something.
    pub(super) fn advance(&mut self, motion: Vec3) -> Option<(f32, Contact)> {
        let hit = self.sweep(self.body(), motion);
        self.state.position += motion * hit.map_or(1.0, |(share, _)| share);
        hit.inspect(|(_, contact)| self.touch(contact))
    }

    /// Crouches, or stands up if there is room.
    pub fn set_crouched(&mut self, crouched: bool) {
        let standing = Capsule {
            height: self.profile.body.height,
            ..self.body()
        };
        self.state.crouched = crouched || (self.state.crouched && self.overlap(standing).is_some());
    }

    /// Frees a body that starts in something, or that something has moved into. Its velocity is left alone.
    pub(super) fn come_free(&mut self) {
        let (start, new) = (
            self.state.position,
            !std::mem::replace(&mut self.state.placed, true),
        );
        let body = &self.profile.body;
        let low = Capsule {
            height: body.crouch_height,
            ..self.body()
        };
        // Put down where only a crouch fits, it crouches there rather than being pushed out.
        self.state.crouched |=
            new && self.overlap(self.body()).is_some() && self.overlap(low).is_none();
        let (mut free, mut deep, mut pressed) = (false, new, false);
        for _ in 0..2 * MAX_SLIDES {
            let Some(contact) = self.overlap(self.body()) else {
                free = true;
                break;
            };
            deep |= -contact.gap > self.profile.body.radius / 2.0;
            pressed |= contact.carrier.is_some() && !new;
            self.touch(&contact);
            self.state.position -= contact.normal * contact.gap;
        }
        if free && !(deep && self.is_buried(self.body())) {
            return;
        }
        // Pushing has failed: the body is pinched between surfaces, or within a solid.
        self.state.position = start;
        match self.nearest_room(low, pressed) {
            Some(feet) => {
                (self.state.position, self.state.crouched) = (feet, true);
                self.set_crouched(false);
            }
            None if pressed => self.emit(Event::Crushed),
            None => {}
        }
    }

    fn is_buried(&self, capsule: Capsule) -> bool {
        self.world.solid_at(capsule.center()).is_some()
            || self.world.is_in_mover(capsule.center(), self.clock)
    }

    /// A body that is `pressed` by something that moves may only slip aside a little, and through nothing.
    fn nearest_room(&mut self, capsule: Capsule, pressed: bool) -> Option<Vec3> {
        let (growth, nearest, farthest) = ESCAPE;
        let farthest = if pressed { capsule.radius } else { farthest };
        // Straight through the nearest surfaces is the shortest way, and the compass is for when those fail.
        let mut surfaces = self.contacts(capsule, farthest / 3.0);
        surfaces.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let through = surfaces
            .iter()
            .filter(|contact| contact.on_face)
            .take(MAX_SLIDES)
            .flat_map(|contact| [contact.normal, -contact.normal]);
        let steps = [0.0, 1.0, -1.0];
        let compass = [1.0, 0.0, -1.0].into_iter().flat_map(|y| {
            steps
                .into_iter()
                .flat_map(move |x| steps.map(|z| Vec3::new(x, y, z)))
        });
        let directions = through.chain(compass);
        let distances = std::iter::successors(Some(nearest), |distance| Some(distance * growth))
            .take_while(|distance| *distance < farthest);
        let mut offsets = distances.flat_map(|distance| {
            directions
                .clone()
                .map(move |direction| direction.normalize_or_zero() * distance)
        });
        let mut fits = |offset: Vec3| {
            self.overlap(capsule.moved(offset)).is_none() && !self.is_buried(capsule.moved(offset))
        };
        let offset = offsets.find(|offset| fits(*offset))?;
        Some(
            capsule.feet + offset * bisect(1.0, growth.recip(), 1e-3, |share| fits(offset * share)),
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn vector() -> impl Strategy<Value = Vec3> {
        [-1.0f32..1.0, -1.0f32..1.0, -1.0f32..1.0].prop_map(Vec3::from)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn clipping_adds_no_speed_and_pushes_into_nothing(vector in vector(), planes in prop::collection::vec(vector(), 1..5)) {
            let planes: Vec<Vec3> = planes.into_iter().map(|plane| plane.normalize_or(Vec3::Y)).collect();
            let left = clipped(vector, &planes);
            prop_assert!(left.length() <= vector.length() + 1e-6);
            prop_assert!(planes.iter().all(|plane| left.dot(*plane) > -1e-5));
        }
    }
}
