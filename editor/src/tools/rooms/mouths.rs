//! Where a corridor opens into a room.
//!
//! A corridor's end is square. If it arrives at an angle and stopped at the wall's inner face, a
//! wedge of wall would be left. So it goes on until both its corners are inside.
//!
//! ```text
//!      room      . '\
//!    =========.'=====\=====     the end reaches past the wall
//!           .'    . '
//!         .'   . '
//! ```

use bevy::prelude::*;
use parapet_runtime::math::TOLERANCE;

use super::joins::{Guide, Join, Neighbours};
use crate::document::RoomPlan;

/// An end goes on for at most this many widths, which is enough to arrive at 15° to the wall.
const LONGEST_OVERSHOOT: f32 = 2.0;
/// An end that arrives at an angle goes this many metres farther, so that rounding leaves no sliver.
const SLACK: f32 = 0.01;
/// A wall attracts a corridor's end from at least this share of the corridor's width.
const REACH_IN_WIDTHS: f32 = 0.25;

/// How far along its direction the end of a corridor is from a room's inside, in metres.
struct Arrival {
    /// For its middle.
    middle: f32,
    /// For the whole of it.
    whole: f32,
}

/// The inner face of the wall that a point is on or near, on either side. A corridor that comes
/// `from` that same face has no use for it.
pub(super) fn mouth_at(
    neighbours: &Neighbours,
    point: Vec2,
    width: f32,
    from: Option<Vec2>,
) -> Option<Guide> {
    let reach = neighbours.reach.max(width * REACH_IN_WIDTHS);
    let mut nearest = None;
    let mut least_distance = f32::MAX;
    for room in &neighbours.beside {
        for &side in &room.sides {
            let middle = side.moved_out(room.walls / 2.0);
            let distance = middle.distance_to(point);
            let is_left = from.is_some_and(|from| side.offset_of(from).abs() < TOLERANCE);
            if distance < least_distance && distance <= reach + room.walls / 2.0 && !is_left {
                least_distance = distance;
                nearest = Some(Guide::new(side, Join::OneSpace, room.floor));
            }
        }
    }
    nearest
}

/// Lengthens each end of a path that is in a room's wall, until all of it is in the room.
pub(super) fn extend_ends(path: &mut [Vec2], width: f32, rooms: &[RoomPlan]) {
    move_ends(path, |end, direction| {
        let arrivals = rooms.iter().filter_map(|room| {
            let arrival = Arrival::at(room, end, direction, width)?;
            let is_at_wall = room.is_within(end, TOLERANCE);
            is_at_wall.then_some(arrival.whole)
        });
        arrivals.reduce(f32::min).unwrap_or(0.0).max(0.0)
    });
}

/// Takes such ends back to the wall's inner face, so that they can be extended at a new angle.
pub(super) fn retract_ends(path: &mut [Vec2], width: f32, rooms: &[RoomPlan]) {
    move_ends(path, |end, direction| {
        let mut arrivals = rooms
            .iter()
            .filter_map(|room| Arrival::at(room, end, direction, width));
        let extended = arrivals.find(|arrival| arrival.whole.abs() < SLACK);
        extended.map_or(0.0, |arrival| arrival.middle)
    });
}

/// `distance` is given each end with the unit direction in which the path leaves there.
fn move_ends(path: &mut [Vec2], distance: impl Fn(Vec2, Vec2) -> f32) {
    let Some(last) = path.len().checked_sub(1).filter(|last| *last > 0) else {
        return;
    };
    for (end, before) in [(0, 1), (last, last - 1)] {
        if let Some(direction) = (path[end] - path[before]).try_normalize() {
            path[end] += direction * distance(path[end], direction);
        }
    }
}

impl Arrival {
    fn at(room: &RoomPlan, end: Vec2, direction: Vec2, width: f32) -> Option<Self> {
        let farthest = LONGEST_OVERSHOOT * width + room.walls;
        let middle = entry(room, end, direction, farthest)?;
        let mut whole = middle;
        for across in [direction.perp(), -direction.perp()] {
            let corner = end + direction * middle + across * width / 2.0;
            // A corner that passes the room by is closed off by the corridor's own walls.
            if let Some(further) = entry(room, corner, direction, farthest)
                && further > TOLERANCE
            {
                whole = whole.max(middle + further + SLACK);
            }
        }
        Some(Self { middle, whole })
    }
}

/// The nearest place, ahead or behind, where a line goes into a room.
fn entry(room: &RoomPlan, origin: Vec2, direction: Vec2, farthest: f32) -> Option<f32> {
    let facing = room
        .sides
        .iter()
        .filter(|side| side.outward.dot(direction) < 0.0);
    facing
        .filter_map(|side| {
            let distance = side.distance_along(origin, direction)?;
            let is_met = side.is_within(origin + direction * distance, TOLERANCE);
            (is_met && distance.abs() <= farthest).then_some(distance)
        })
        .min_by(|a, b| a.abs().total_cmp(&b.abs()))
}
