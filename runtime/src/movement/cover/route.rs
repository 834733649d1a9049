//! Travelling to a stance: into cover, round a corner, or across a gap.

use glam::Vec3;

use super::{Cover, hold};
use crate::math::flat;
use crate::movement::{Event, Tick};
use crate::rules::CoverClass;

/// A leg of travel that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.25;

/// A way on from an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Offer {
    /// Round an outside corner.
    Corner,
    /// Across a short gap, facing the wall.
    Spin,
    /// Across a long gap, facing the way.
    Sprint,
}

/// A way to a stance.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Route {
    /// What kind of move it is, or `None` for the slide into cover.
    pub offer: Option<Offer>,
    /// Where the feet end up.
    pub goal: Vec3,
    /// The direction out of the wall there.
    pub(super) out: Vec3,
    /// The places on the way, of which `passed` are behind.
    pub(super) via: [Vec3; 3],
    pub(super) passed: usize,
}

impl Route {
    pub(super) fn straight(offer: Option<Offer>, goal: Vec3, out: Vec3) -> Self {
        Self {
            offer,
            goal,
            out,
            via: [goal; 3],
            passed: 3,
        }
    }

    /// Walks `length` metres on. Returns whether it has arrived, or `None` if it is blocked or has lost the floor.
    pub(super) fn walk(&mut self, tick: &mut Tick, mut length: f32) -> Option<bool> {
        loop {
            let (start, next) = (tick.state.position, self.via.get(self.passed).copied());
            let (direction, distance) =
                flat(next.unwrap_or(self.goal) - start).normalize_and_length();
            let part = length.min(distance);
            let grounded = tick.walk_by(direction * part);
            if !grounded
                || (part > 0.01 && (tick.state.position - start).dot(direction) < BLOCKED * part)
            {
                return None;
            }
            if distance > length || next.is_none() {
                return Some(distance <= length);
            }
            (self.passed, length) = (self.passed + 1, length - part);
        }
    }
}

/// Moves along a route at its set speed. Returns whether the character is still in cover.
pub(super) fn travel(tick: &mut Tick, cover: &mut Cover, mut route: Route) -> bool {
    let (settings, start) = (&tick.profile.cover, tick.state.position);
    let speed = match route.offer {
        None => settings.enter_speed,
        Some(Offer::Corner) => settings.corner_speed,
        Some(Offer::Spin) => settings.spin_speed,
        Some(Offer::Sprint) => tick.profile.walk.sprint_speed,
    };
    tick.state.crouched |= cover.class == CoverClass::Half;
    let outcome = route.walk(tick, speed * tick.seconds);
    let way = (tick.state.position - start).normalize_or_zero();
    tick.face(match route.offer {
        Some(Offer::Sprint) => way,
        Some(Offer::Corner) => Vec3::Y.cross(way) * cover.side.sign(),
        _ => -route.out,
    });
    cover.lean = 0.0;
    cover.travel = (outcome == Some(false)).then_some(route);
    if outcome == Some(false) {
        return true;
    }
    cover.out = route.out;
    let settled = tick.state.is_grounded() && hold::sense(tick, cover, f32::INFINITY);
    if let Some(offer) = route.offer.filter(|_| settled) {
        tick.emit(Event::CoverMoveFinished(offer));
    }
    settled
}
