//! Moving the capsule along the ground: slopes, steps, and staying on them.

use glam::Vec3;

use super::collide::{MAX_SLIDES, SHORTEST_MOTION};
use super::state::Ground;
use super::tick::{Impact, SweepHit};
use super::{Mode, Tick};
use crate::math::{TOLERANCE, flat, tan};
use crate::rules::FACE_DEPTH;
use crate::world::Contact;

/// Ground this near the capsule, in metres, holds it.
const TOUCHING: f32 = 0.01;
/// Two facets are part of a smooth curve if the cosine between them is above this, which is 25°.
const SMOOTH_COSINE: f32 = 0.906;
/// A contact whose normal's Y is below this is with an overhang, and not with a step's riser.
const OVERHANG_NORMAL_Y: f32 = -0.3;
/// The edge of a step holds the capsule up only if the contact normal's Y is above this. Below it
/// the capsule is beside the step, and not on it.
const SUPPORT_NORMAL_Y: f32 = 0.02;

/// Ground that the capsule touches.
#[derive(Clone, Copy)]
struct Support {
    ground: Ground,
    contact: Contact,
}

/// A horizontal vector, raised or lowered onto a slope.
pub(super) fn on_slope(vector: Vec3, normal: Vec3) -> Vec3 {
    vector.with_y(-flat(vector).dot(normal) / normal.y)
}

/// Whether a contact is with a facet that goes smoothly on from a slope.
fn is_smooth(facet: &Contact, slope: Vec3) -> bool {
    facet.on_face && facet.normal.dot(slope) > SMOOTH_COSINE
}

/// Sorts contacts nearest first, and a face before the edges that bound it.
fn support_order(contact: &Contact) -> f32 {
    if contact.on_face {
        contact.gap - TOLERANCE
    } else {
        contact.gap
    }
}

impl Tick<'_> {
    /// Moves by a horizontal `motion` over the ground. Returns whether the capsule is still on it.
    pub(super) fn walk_by(&mut self, motion: Vec3) -> bool {
        let mut slope = self.state.ground_normal();
        let mut remaining = motion;
        let mut last_wall: Option<Vec3> = None;
        for _ in 0..MAX_SLIDES {
            if remaining.length() < SHORTEST_MOTION {
                break;
            }
            let velocity = self.state.velocity;
            let Some(SweepHit { fraction, contact }) = self.advance(on_slope(remaining, slope))
            else {
                break;
            };
            remaining *= 1.0 - fraction;
            if self.is_floor(contact.normal) {
                slope = contact.normal;
                continue;
            }
            if self.coasts_onto(&contact, slope) {
                self.state.velocity = on_slope(velocity, slope);
                self.leave_ground();
                self.slide(on_slope(remaining, slope));
                return false;
            }
            if self.step_up(&contact, remaining) {
                break;
            }
            self.impact.get_or_insert(Impact {
                normal: flat(contact.normal).normalize_or_zero(),
                velocity,
            });
            // Go along the line where the ground meets the obstacle, so that a steep slope is
            // never climbed. If that leads back into the last wall, this is a corner.
            let along = flat(slope.cross(contact.normal)).normalize_or_zero();
            let is_cornered = last_wall.is_some_and(|wall| {
                along.dot(wall) * along.dot(remaining) < -SHORTEST_MOTION * SHORTEST_MOTION
            });
            let along = if is_cornered { Vec3::ZERO } else { along };
            remaining = along * along.dot(remaining);
            self.state.velocity = along * along.dot(velocity);
            last_wall = Some(contact.normal);
        }
        // Snap down by a step, or by what the steepest floor drops over this motion.
        let body = &self.profile.body;
        let drop = body.step_height.max(motion.length() * tan(body.max_slope));
        self.snap_to_ground(drop + TOUCHING)
    }

    /// Whether the ground curves smoothly into what is too steep to walk, as in a half-pipe, and
    /// the character has the momentum to run on up that.
    fn coasts_onto(&self, steep: &Contact, slope: Vec3) -> bool {
        let has_momentum = match self.state.mode {
            Mode::Slide => true,
            Mode::Walk => flat(self.state.velocity).length() > self.profile.walk.speed + TOLERANCE,
            _ => false,
        };
        has_momentum && is_smooth(steep, slope)
    }

    /// Lifts the capsule over the step that it has touched, moves it on, and puts it down.
    fn step_up(&mut self, contact: &Contact, motion: Vec3) -> bool {
        if !self.is_step(contact) {
            return false;
        }
        let start = self.savepoint();
        let step_height = self.profile.body.step_height;
        // A ceiling limits the lift, but doesn't count as touched, since the capsule comes down
        // again by what it didn't need.
        let full_lift = step_height + TOUCHING;
        let ceiling = self.sweep(self.capsule(), Vec3::Y * full_lift);
        let lift = full_lift * ceiling.map_or(1.0, |hit| hit.fraction);
        self.state.position.y += lift;
        self.slide(motion);
        let progress = (self.state.position - start.state.position).dot(-flat(contact.normal));
        let stands = progress > SHORTEST_MOTION && self.snap_to_ground(lift + step_height);
        if !stands {
            self.restore(&start);
        }
        stands
    }

    /// Whether a steep contact is part of something that can be walked up: low, with room on top.
    ///
    /// ```text
    ///        2 ------->
    ///        |       3 |     1  finds the floor in front of the riser.
    ///        |   .-----v--   2  is level, a step above that floor, and must be clear.
    ///      1 |   | contact   3  must not come down on something too steep to stand on.
    ///    ----v---'
    /// ```
    fn is_step(&mut self, contact: &Contact) -> bool {
        let body = &self.profile.body;
        let feet = self.state.position;
        let is_low = contact.point.y < feet.y + body.step_height + body.radius;
        if !(is_low && contact.normal.y > OVERHANG_NORMAL_Y) {
            return false;
        }
        let Some(inward) = flat(-contact.normal).try_normalize() else {
            return false;
        };
        let down = Vec3::NEG_Y * (body.step_height + 2.0 * TOLERANCE);
        let in_front = contact.point - inward * FACE_DEPTH;
        let on_axis = feet.with_y(contact.point.y);
        let floor = self
            .floor_along(in_front, down)
            .or_else(|| self.floor_along(on_axis, down));
        let Some(floor) = floor else {
            return false;
        };

        let over = contact.point.with_y(floor.point.y - down.y);
        for depth in [FACE_DEPTH, body.radius] {
            let level_path = inward * (FACE_DEPTH + depth);
            if self
                .short_ray(over - inward * FACE_DEPTH, level_path)
                .is_some()
            {
                continue;
            }
            let top = self.short_ray(over + inward * depth, down);
            if top.is_none_or(|top| self.is_floor(top.normal) || top.point.y < contact.point.y) {
                return true;
            }
        }
        false
    }

    fn floor_along(&mut self, from: Vec3, path: Vec3) -> Option<Contact> {
        let hit = self.short_ray(from, path)?;
        self.is_floor(hit.normal).then_some(hit)
    }

    /// The ground that a contact gives, if the capsule can stand on it.
    pub(super) fn ground_at(&mut self, contact: &Contact) -> Option<Ground> {
        let is_floor = self.is_floor(contact.normal);
        let holds = is_floor || (contact.normal.y > SUPPORT_NORMAL_Y && self.is_step(contact));
        let normal = if is_floor && contact.on_face {
            contact.normal
        } else {
            Vec3::Y
        };
        holds.then_some(Ground {
            normal,
            carrier: contact.carrier,
        })
    }

    /// Looks for ground up to `reach` metres below, and puts the capsule on it. Returns whether
    /// there is any.
    pub(super) fn snap_to_ground(&mut self, reach: f32) -> bool {
        let start = self.state.position;
        let mut support = self.support();
        if support.is_none_or(|support| support.contact.gap > TOLERANCE) {
            let down = Vec3::NEG_Y * reach.max(2.0 * TOUCHING);
            if let Some(hit) = self.sweep(self.capsule(), down) {
                self.state.position += down * hit.fraction;
                support = self.support();
            }
        }
        let Some(Support { ground, contact }) = support else {
            self.state.position = start;
            self.leave_ground();
            return false;
        };
        self.touch(&contact);
        self.state.ground = Some(ground);
        self.state.velocity = on_slope(self.state.velocity, ground.normal);
        true
    }

    /// What the capsule stands on where it is: a floor if it touches one, or else a step's edge.
    fn support(&mut self) -> Option<Support> {
        let mut contacts = self.contacts(self.capsule(), TOUCHING);
        contacts.sort_by(|a, b| support_order(a).total_cmp(&support_order(b)));
        let mut floor = contacts.iter().find(|it| self.is_floor(it.normal)).copied();
        if let Some(floor) = &mut floor {
            // The seam where a curve gets too steep is no step's edge, and keeps its slope.
            let mut steep = contacts.iter().filter(|it| !self.is_floor(it.normal));
            floor.on_face |= steep.any(|facet| is_smooth(facet, floor.normal));
        }
        for &contact in floor.iter().chain(&contacts) {
            if let Some(ground) = self.ground_at(&contact) {
                return Some(Support { ground, contact });
            }
        }
        None
    }

    /// Lets go of the ground, taking along the speed of a platform.
    pub(super) fn leave_ground(&mut self) {
        self.state.velocity += self.ground_motion() / self.seconds;
        self.state.ground = None;
    }

    /// How far the ground itself moves in this tick.
    fn ground_motion(&self) -> Vec3 {
        self.motion_of_ground_at(self.state.position)
    }

    /// How far a point of the ground that the capsule stands on moves in this tick.
    pub(super) fn motion_of_ground_at(&self, point: Vec3) -> Vec3 {
        let Some(carrier) = self.state.ground.and_then(|ground| ground.carrier) else {
            return Vec3::ZERO;
        };
        self.world
            .carried_by(carrier, point, self.clock, self.seconds)
    }

    /// Moves the capsule with the platform that it stands on.
    pub(super) fn ride_platform(&mut self) {
        let motion = self.ground_motion();
        if motion != Vec3::ZERO {
            let velocity = self.state.velocity;
            self.slide(motion);
            self.state.velocity = velocity;
        }
    }

    /// Ends the mode: in a walk if there is ground under the capsule, and otherwise in a fall.
    pub(super) fn walk_or_fall(&mut self) {
        let may_stand = self.state.is_grounded() || self.state.velocity.y <= 0.0;
        if may_stand && self.snap_to_ground(TOUCHING) {
            self.switch(Mode::Walk);
        } else {
            self.switch(Mode::Fall);
        }
    }
}
