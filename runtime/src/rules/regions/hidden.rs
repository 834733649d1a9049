//! Half the walls of a furnished level face another, or lie within a solid. A few rays tell, before
//! any is measured.

use glam::Vec3;

use crate::rules::walls::WallShape;
use crate::rules::{Criteria, FACE_DEPTH, FLUSH, Span};
use crate::world::World;

/// Something hides a wall if it is within this many body radii of it. The body needs two.
const TOO_NEAR: f32 = 1.7;
/// A wall that would take more points than this is quicker to measure.
const MAX_POINTS: f32 = 500.0;
/// The rays from each point, in the wall's frame. One alone would slip between the slats of a rack.
const DIRECTIONS: [Vec3; 3] = [
    Vec3::Z,
    Vec3::new(0.15, -0.2, 1.0),
    Vec3::new(-0.15, 0.1, 1.0),
];

/// Whether the body has no room in front of a wall, at points that are at most a radius apart all
/// over it.
pub(super) fn is_hidden(world: &World, criteria: &Criteria, shape: &WallShape) -> bool {
    let plane = &shape.plane;
    let radius = criteria.body.radius;
    if shape.along.length() * shape.heights.length() > MAX_POINTS * radius * radius {
        return false;
    }
    // Past the wall's own trim.
    let start = FACE_DEPTH + FLUSH;
    let length = TOO_NEAR * radius - start;
    let along = just_within(shape.along);
    let directions = DIRECTIONS.map(|direction| plane.rotate_to_world(direction.normalize()));
    // From the top, which is the most likely to be clear.
    for height in just_within(shape.heights).evenly(radius).rev() {
        for place in along.evenly(radius) {
            let from = plane.to_world(plane.in_front(place, height, start));
            let is_blocked = directions
                .iter()
                .any(|direction| world.ray(from, *direction, length).is_some());
            if !is_blocked && world.solid_at(from).is_none() {
                return false;
            }
        }
    }
    true
}

/// A span without its very ends, where a ray would graze the floor or the next wall.
fn just_within(span: Span) -> Span {
    span.grown(-FLUSH.min(span.length() / 2.0))
}
