//! Getting the capsule out of what it was put into, or of what has moved into it.
//!
//! It is first pushed out along contact normals. That fails if it is pinched between surfaces, or
//! is within a solid and so touches none. Then the nearest place with room is searched for.

use glam::Vec3;

use super::collide::MAX_SLIDES;
use super::{Event, Tick};
use crate::math::bisect;
use crate::world::Capsule;

/// How often the capsule is pushed along a normal before that is given up.
const MAX_PUSHES: usize = 2 * MAX_SLIDES;
/// The search for room starts this many metres away.
const NEAREST_SEARCH: f32 = 0.02;
/// It ends this many metres away.
const FARTHEST_SEARCH: f32 = 6.0;
/// Each round of it looks this many times as far as the last.
const SEARCH_GROWTH: f32 = 1.25;
/// The distance to the room that is found is narrowed down to this share of itself.
const SEARCH_PRECISION: f32 = 1e-3;

impl Tick<'_> {
    /// Frees the capsule from any overlap. Its velocity is left alone.
    pub(super) fn depenetrate(&mut self) {
        let body = &self.profile.body;
        let start = self.state.position;
        let is_new = !self.state.placed;
        self.state.placed = true;
        let crouching = Capsule {
            height: body.crouch_height,
            ..self.capsule()
        };
        // Put down where only a crouch fits, it crouches there rather than being pushed out.
        if is_new && self.overlap(self.capsule()).is_some() && self.overlap(crouching).is_none() {
            self.state.crouched = true;
        }

        let mut is_free = false;
        // A deep overlap may be resolved to the inner side of a surface.
        let mut may_be_buried = is_new;
        let mut is_pressed_by_mover = false;
        for _ in 0..MAX_PUSHES {
            let Some(contact) = self.overlap(self.capsule()) else {
                is_free = true;
                break;
            };
            may_be_buried |= -contact.gap > body.radius / 2.0;
            is_pressed_by_mover |= contact.carrier.is_some() && !is_new;
            self.touch(&contact);
            self.state.position -= contact.normal * contact.gap;
        }
        if is_free && !(may_be_buried && self.is_buried(self.capsule())) {
            return;
        }

        self.state.position = start;
        // A capsule that is being crushed may only slip aside a little, and so through nothing.
        let farthest = if is_pressed_by_mover {
            body.radius
        } else {
            FARTHEST_SEARCH
        };
        if let Some(feet) = self.nearest_room(crouching, farthest) {
            self.state.position = feet;
            self.state.crouched = true;
            self.set_crouched(false);
        } else if is_pressed_by_mover {
            self.emit(Event::Crushed);
        }
    }

    fn is_buried(&self, capsule: Capsule) -> bool {
        self.world.solid_at(capsule.center()).is_some()
            || self.world.is_in_mover(capsule.center(), self.clock)
    }

    fn fits(&mut self, capsule: Capsule) -> bool {
        self.overlap(capsule).is_none() && !self.is_buried(capsule)
    }

    /// The feet of the nearest place, within `farthest` metres, at which the capsule fits.
    fn nearest_room(&mut self, capsule: Capsule, farthest: f32) -> Option<Vec3> {
        // Straight through the nearest faces is the shortest way out, so those come first.
        let mut surfaces = self.contacts(capsule, farthest / 3.0);
        surfaces.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let faces = surfaces.iter().filter(|contact| contact.on_face);
        let through_faces = faces
            .take(MAX_SLIDES)
            .flat_map(|face| [face.normal, -face.normal]);
        let directions = through_faces.chain(grid_directions());

        let mut distance = NEAREST_SEARCH;
        while distance < farthest {
            for direction in directions.clone() {
                let offset = direction.normalize_or_zero() * distance;
                if self.fits(capsule.moved(offset)) {
                    // The round before found nothing, so the room begins between the two.
                    let share = bisect(1.0, SEARCH_GROWTH.recip(), SEARCH_PRECISION, |share| {
                        self.fits(capsule.moved(offset * share))
                    });
                    return Some(capsule.feet + offset * share);
                }
            }
            distance *= SEARCH_GROWTH;
        }
        None
    }
}

/// The offsets from a cell to each of the 27 in the cube around it, the upper ones first.
fn grid_directions() -> impl Iterator<Item = Vec3> + Clone {
    const SIDEWAYS: [f32; 3] = [0.0, 1.0, -1.0];
    [1.0, 0.0, -1.0].into_iter().flat_map(|y| {
        SIDEWAYS
            .into_iter()
            .flat_map(move |x| SIDEWAYS.map(|z| Vec3::new(x, y, z)))
    })
}
