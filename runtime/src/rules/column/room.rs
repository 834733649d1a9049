//! Room for the body on vertical lines beside a wall: floors, headroom, and what is in the way.

use glam::{Vec2, Vec3};

use super::boxes::{self, Row};
use super::gaps::{Gap, Gaps, Obstacle};
use super::{Site, Span};
use crate::math::TOLERANCE;
use crate::rules::WALL_GAP;
use crate::world::Triangle;

/// A body whose feet are over this many step heights above the floor is perched on something else.
pub(super) const PERCHED: f32 = 0.6;
/// The wall's own triangles, which are most of a site's, are all behind this depth in metres.
const IN_FRONT: f32 = WALL_GAP / 2.0;

/// Where a vertical line crosses a surface. They are ordered by height, and then by normal.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Surface {
    pub height: f32,
    /// The upward part of its unit normal, on its upper side.
    pub normal_y: f32,
}

impl Site<'_> {
    /// At least the boxes that come within `reach` of a vertical line. That is at most the body's
    /// radius.
    fn rows_near(&self, place: Vec2, reach: f32) -> &[Row] {
        if place.y - reach >= IN_FRONT {
            self.front_bins
                .at(place.x, |places| self.pack_rows(places, IN_FRONT))
        } else {
            self.all_bins
                .at(place.x, |places| self.pack_rows(places, f32::MIN))
        }
    }

    /// The boxes that reach forward to a depth, and that a body at some places may touch.
    fn pack_rows(&self, places: Span, min_depth: f32) -> Vec<Row> {
        let places = places.grown(self.criteria.body.radius);
        let near = (0..)
            .zip(&self.triangles)
            .filter(|(_, boxed)| (boxed.bounds.max.z >= min_depth) & boxed.along().touches(places));
        boxes::rows(near.map(|(index, boxed)| (index, boxed.bounds)))
    }

    /// The highest surface on a vertical line, up to `ceiling`.
    pub fn surface_under(&self, place: Vec2, ceiling: f32) -> Option<Surface> {
        let mut highest = Surface {
            height: f32::MIN,
            normal_y: 0.0,
        };
        for row in self.rows_near(place, TOLERANCE) {
            let heights = Span::new(highest.height, ceiling).grown(TOLERANCE);
            for index in row.near(place, TOLERANCE, heights) {
                let triangle = &self.triangles[index].triangle;
                let Some(height) = triangle.height_at(place) else {
                    continue;
                };
                let found = Surface {
                    height,
                    normal_y: triangle.normal.y.abs(),
                };
                if height <= ceiling && found > highest {
                    highest = found;
                }
            }
        }
        (highest.height > f32::MIN).then_some(highest)
    }

    /// Where on a vertical line, within some heights, a body of this height fits.
    ///
    /// A gap that goes on beyond `within` is cut off there.
    pub fn gaps(&self, place: Vec2, body_height: f32, within: Span) -> Gaps {
        let radius = self.criteria.body.radius - TOLERANCE;
        let mut gaps = Gaps::new();
        gaps.push(Gap {
            place,
            room: within,
            rest_normal_y: 0.0,
        });
        // A slice spares the inner loop a `SmallVec`'s test of where its items are.
        let mut open: &[Gap] = &gaps;
        for row in self.rows_near(place, radius) {
            for index in row.narrowing(place, radius, open) {
                let triangle = &self.triangles[index].triangle;
                let all_room = Span::new(open[open.len() - 1].room.low, open[0].room.high);
                let Some(obstacle) = obstacle_of(triangle, place, radius, all_room) else {
                    continue;
                };
                if open.iter().any(|gap| obstacle.is_in(gap)) {
                    obstacle.cut_from(&mut gaps, body_height);
                    open = &gaps;
                    if open.is_empty() {
                        return gaps;
                    }
                }
            }
        }
        gaps
    }

    /// Whether a body of this height fits on a vertical line, somewhere within some heights.
    pub fn fits(&self, place: Vec2, body_height: f32, within: Span) -> bool {
        !self.gaps(place, body_height, within).is_empty()
    }

    /// The height of the floor under the axis of a body at the bottom of a gap, if it can stand
    /// there.
    pub fn floor_of(&self, gap: &Gap) -> Option<f32> {
        let body = &self.criteria.body;
        let feet = gap.room.low;
        let normal_y = gap.rest_normal_y;
        // On a steeper contact the body may slide off. On stairs a shift along the wall finds a
        // better one.
        if !self.criteria.is_floor(normal_y) {
            return None;
        }
        let contact_from_axis = body.radius * (1.0 - normal_y * normal_y).max(0.0).sqrt();
        if contact_from_axis <= self.criteria.wall.slit / 2.0 {
            // A groove or a crack under the axis doesn't matter, since the body rests beside it.
            // The floor is where the plane of that contact crosses the axis.
            return Some(feet - body.radius * (normal_y.recip() - 1.0));
        }
        let floor = self.surface_under(gap.place, feet + TOLERANCE)?.height;
        // Any higher, it is perched on something such as a rail, and doesn't stand on that floor.
        (feet - floor <= PERCHED * body.step_height).then_some(floor)
    }

    /// Whether a gap is open air at this height, and not the inside of a solid.
    pub fn is_open(&self, gap: &Gap, height: f32) -> bool {
        let point = Vec3::new(gap.place.x, height, gap.place.y);
        self.world.solid_at(self.plane.to_world(point)).is_none()
    }
}

/// What a triangle takes out of a vertical line, unless a ball that stays in `room` is sure to miss
/// it.
#[inline(always)]
fn obstacle_of(triangle: &Triangle, place: Vec2, radius: f32, room: Span) -> Option<Obstacle> {
    // Testing the triangle's plane is far cheaper than testing the triangle.
    let centers = room.grown(-radius);
    let middle = Vec3::new(place.x, centers.middle(), place.y);
    let to_plane = triangle.normal.dot(middle - triangle.corners[0]).abs();
    if to_plane >= radius + (triangle.normal.y * centers.length()).abs() / 2.0 {
        return None;
    }
    let blocked = triangle.blocks_ball(place, radius)?;
    Some(Obstacle {
        floor: blocked.high - radius,
        ceiling: blocked.low + radius,
        rest_normal_y: (blocked.high - blocked.rests_on) / radius,
    })
}
