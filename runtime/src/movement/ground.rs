//! Moving the body along the ground: slopes, steps, and staying on them.

use glam::Vec3;

use super::bounce::Impact;
use super::collide::{MAX_SLIDES, STILL};
use super::state::Ground;
use super::{Mode, Tick};
use crate::math::{TOLERANCE, flat, tan};
use crate::rules::FACE_DEPTH;
use crate::world::Contact;

/// Ground this near the body, in metres, holds it.
const TOUCHING: f32 = 0.01;
/// Two facets are part of a smooth curve if the cosine between them is above this, which is 25°.
const SMOOTH: f32 = 0.906;

/// A horizontal vector, raised or lowered onto a slope.
pub(super) fn on_slope(vector: Vec3, normal: Vec3) -> Vec3 {
    vector.with_y(-flat(vector).dot(normal) / normal.y)
}

/// Whether a contact is with a facet that goes smoothly on from a slope.
fn is_smooth(facet: &Contact, slope: Vec3) -> bool {
    facet.on_face && facet.normal.dot(slope) > SMOOTH
}

impl Tick<'_> {
    /// Moves by a horizontal `motion` over the ground, and returns whether the body is still on it.
    pub(super) fn walk_by(&mut self, motion: Vec3) -> bool {
        let mut slope = self.state.ground.map_or(Vec3::Y, |ground| ground.normal);
        let (mut left, mut wall) = (motion, None::<Vec3>);
        for _ in 0..MAX_SLIDES {
            if left.length() < STILL {
                break;
            }
            let velocity = self.state.velocity;
            let Some((share, contact)) = self.advance(on_slope(left, slope)) else {
                break;
            };
            left *= 1.0 - share;
            if self.profile.body.is_floor(contact.normal.y) {
                slope = contact.normal;
                continue;
            }
            if self.coasts_onto(&contact, slope) {
                self.state.velocity = on_slope(velocity, slope);
                self.leave_ground();
                self.slide(on_slope(left, slope));
                return false;
            }
            if self.step_up(&contact, left) {
                break;
            }
            self.impact.get_or_insert(Impact {
                normal: flat(contact.normal).normalize_or_zero(),
                velocity,
            });
            // Along the line where the ground meets the obstacle, so that a steep slope is never climbed.
            let way = flat(slope.cross(contact.normal)).normalize_or_zero();
            let cornered = wall.is_some_and(|wall| way.dot(wall) * way.dot(left) < -STILL * STILL);
            let way = if cornered { Vec3::ZERO } else { way };
            (left, self.state.velocity) = (way * way.dot(left), way * way.dot(velocity));
            wall = Some(contact.normal);
        }
        let body = &self.profile.body;
        self.find_ground(body.step_height.max(motion.length() * tan(body.max_slope)) + TOUCHING)
    }

    /// Whether the ground curves smoothly into what is too steep to walk, and the body has the momentum to run on up that.
    fn coasts_onto(&self, steep: &Contact, slope: Vec3) -> bool {
        let has_momentum = match self.state.mode {
            Mode::Slide => true,
            Mode::Walk => flat(self.state.velocity).length() > self.profile.walk.speed + TOLERANCE,
            _ => false,
        };
        has_momentum && is_smooth(steep, slope)
    }

    /// Lifts the body over the step that it has touched, and moves it on.
    fn step_up(&mut self, contact: &Contact, motion: Vec3) -> bool {
        if !self.is_step(contact) {
            return false;
        }
        let (mark, start) = (self.mark(), self.state);
        // Swept but not touched, since the body comes down again by what it didn't need.
        let most = self.profile.body.step_height + TOUCHING;
        let lift = most
            * self
                .sweep(self.body(), Vec3::Y * most)
                .map_or(1.0, |(share, _)| share);
        self.state.position.y += lift;
        self.slide(motion);
        let went_on = (self.state.position - start.position).dot(-flat(contact.normal)) > STILL;
        let stands = went_on && self.find_ground(lift + self.profile.body.step_height);
        if !stands {
            self.back_to(&mark);
        }
        stands
    }

    /// Whether a steep contact is part of something that the body walks up: low, with room on top.
    fn is_step(&mut self, contact: &Contact) -> bool {
        let (body, feet) = (&self.profile.body, self.state.position);
        let Some(inward) = flat(-contact.normal).try_normalize().filter(|_| {
            contact.normal.y > -0.3 && contact.point.y < feet.y + body.step_height + body.radius
        }) else {
            return false;
        };
        let down = Vec3::NEG_Y * (body.step_height + 2.0 * TOLERANCE);
        let treads = [
            contact.point - inward * FACE_DEPTH,
            feet.with_y(contact.point.y),
        ];
        let Some(floor) = treads.into_iter().find_map(|from| {
            self.feel(from, down)
                .filter(|hit| body.is_floor(hit.normal.y))
        }) else {
            return false;
        };
        let over = contact.point.with_y(floor.point.y - down.y);
        [FACE_DEPTH, body.radius].into_iter().any(|depth| {
            let is_top =
                |hit: Contact| body.is_floor(hit.normal.y) || hit.point.y < contact.point.y;
            self.feel(over - inward * FACE_DEPTH, inward * (FACE_DEPTH + depth))
                .is_none()
                && self.feel(over + inward * depth, down).is_none_or(is_top)
        })
    }

    /// The ground that a contact gives, if the body can stand on it.
    pub(super) fn footing(&mut self, contact: &Contact) -> Option<Ground> {
        let walkable = self.profile.body.is_floor(contact.normal.y);
        let normal = if walkable && contact.on_face {
            contact.normal
        } else {
            Vec3::Y
        };
        (walkable || (contact.normal.y > 0.02 && self.is_step(contact))).then_some(Ground {
            normal,
            carrier: contact.carrier,
        })
    }

    /// Looks for ground up to `reach` below, and puts the body on it.
    pub(super) fn find_ground(&mut self, reach: f32) -> bool {
        let start = self.state.position;
        let mut found = self.touched_ground();
        if found.is_none_or(|(_, contact)| contact.gap > TOLERANCE) {
            let down = Vec3::NEG_Y * reach.max(2.0 * TOUCHING);
            if let Some((share, _)) = self.sweep(self.body(), down) {
                self.state.position += down * share;
                found = self.touched_ground();
            }
        }
        match found {
            Some((ground, contact)) => {
                self.touch(&contact);
                self.state.ground = Some(ground);
                self.state.velocity = on_slope(self.state.velocity, ground.normal);
            }
            None => {
                self.state.position = start;
                self.leave_ground();
            }
        }
        found.is_some()
    }

    fn touched_ground(&mut self) -> Option<(Ground, Contact)> {
        let mut contacts = self.contacts(self.body(), TOUCHING);
        // The nearest first, and a face before the edges that bound it.
        let rank = |contact: &Contact| contact.gap - if contact.on_face { TOLERANCE } else { 0.0 };
        contacts.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let is_floor = |contact: &&Contact| self.profile.body.is_floor(contact.normal.y);
        let mut walkable = contacts.iter().find(is_floor).copied();
        if let Some(floor) = &mut walkable {
            // The seam where a curve gets too steep is no step's edge, and keeps its slope.
            let mut steep = contacts.iter().filter(|contact| !is_floor(contact));
            floor.on_face |= steep.any(|facet| is_smooth(facet, floor.normal));
        }
        walkable
            .iter()
            .chain(&contacts)
            .find_map(|contact| Some((self.footing(contact)?, *contact)))
    }

    /// Lets go of the ground, taking along the speed of a platform.
    pub(super) fn leave_ground(&mut self) {
        self.state.velocity += self.carried() / self.seconds;
        self.state.ground = None;
    }

    /// How far the ground itself moves in this tick.
    fn carried(&self) -> Vec3 {
        let carrier = self.state.ground.and_then(|ground| ground.carrier);
        carrier.map_or(Vec3::ZERO, |carrier| {
            self.world
                .carried_by(carrier, self.state.position, self.clock, self.seconds)
        })
    }

    /// Moves the body with the platform that it stands on.
    pub(super) fn ride(&mut self) {
        let (carried, velocity) = (self.carried(), self.state.velocity);
        if carried != Vec3::ZERO {
            self.slide(carried);
            self.state.velocity = velocity;
        }
    }

    /// Ends the mode in whichever of the two plain ones fits.
    pub(super) fn walk_or_fall(&mut self) {
        let grounded = (self.state.ground.is_some() || self.state.velocity.y <= 0.0)
            && self.find_ground(TOUCHING);
        self.switch(if grounded { Mode::Walk } else { Mode::Fall });
    }
}
