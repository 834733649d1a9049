//! Half the walls of a furnished level face another, or lie within a solid. A few rays tell, before any is measured.

use glam::Vec3;

use crate::rules::walls::WallShape;
use crate::rules::{Criteria, FACE_DEPTH, FLUSH};
use crate::world::World;

/// Something hides a wall if it is within this many body radii of it. The body needs two.
const TOO_NEAR: f32 = 1.7;

/// A wall that would take more points than this is quicker to measure.
const MOST_POINTS: f32 = 500.0;
/// The rays from each point, in the wall's frame. One alone would slip between the slats of a rack.
const WAYS: [Vec3; 3] = [
    Vec3::Z,
    Vec3::new(0.15, -0.2, 1.0),
    Vec3::new(-0.15, 0.1, 1.0),
];

/// Whether the body has no room before a wall, at points that are at most a radius apart all over it.
pub(super) fn is_hidden(world: &World, criteria: &Criteria, shape: &WallShape) -> bool {
    let plane = &shape.plane;
    let radius = criteria.body.radius;
    if shape.along.length() * shape.heights.length() > MOST_POINTS * radius * radius {
        return false;
    }
    // Past the wall's own trim.
    let start = FACE_DEPTH + FLUSH;
    let length = TOO_NEAR * radius - start;
    let [along, heights] =
        [shape.along, shape.heights].map(|span| span.grown(-FLUSH.min(span.length() / 2.0)));
    let ways = WAYS.map(|way| plane.turn_to_world(way.normalize()));
    // From the top, which is the most likely to be clear.
    heights.evenly(radius).rev().all(|height| {
        along.evenly(radius).all(|place| {
            let from = plane.to_world(plane.in_front(place, height, start));
            ways.iter()
                .any(|way| world.ray(from, *way, length).is_some())
                || world.solid_at(from).is_some()
        })
    })
}
