//! Room for the body on vertical lines beside a wall: floors, headroom, and what is in the way.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::boxes::{self, Row};
use super::site::{FACE_DEPTH, WALL_GAP};
use super::{Site, Span};
use crate::math::TOLERANCE;
use crate::world::{Bounds, Triangle};

/// A face whose normal rises less than this is the riser of a step.
const RISER: f32 = 0.1;
/// A body whose weight is on something over this many step heights above the floor is perched on that.
const PERCHED: f32 = 0.6;

/// A stretch of a vertical line in which a ball of the body's radius is free.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    /// Where the line is.
    pub place: Vec2,
    /// From the ball's lowest underside to its highest top.
    pub room: Span,
    /// The upward part of the normal on which the ball rests, or 0 if it rests on nothing.
    pub rest_normal_y: f32,
    /// The same for the face that it rests on or on the edge of.
    face_normal_y: f32,
}

pub(super) type Gaps = SmallVec<[Gap; 4]>;

impl Site<'_> {
    /// Whether something other than a floor stands before the wall here. Room for the body may then come and go quickly.
    pub fn is_cluttered(&self, along: f32) -> bool {
        let body = &self.rules.profile.body;
        let stands_before = |triangle: &Triangle| {
            !body.is_floor(triangle.normal.y.abs())
                && triangle
                    .corners
                    .iter()
                    .any(|corner| self.plane.depth_of(*corner) > FACE_DEPTH)
        };
        let mut places = self.axis_depths(body.height).flat_map(|(depth, _)| {
            [-1.0, 1.0].map(|side| Vec2::new(along + side * body.radius, depth))
        });
        places.any(|place| {
            let mut near = self
                .rows_near(place, body.radius)
                .iter()
                .flat_map(|row| row.near(place, body.radius, Span::ALL));
            near.any(|index| stands_before(&self.triangles[index].1))
        })
    }

    /// At least the boxes that come within `reach` of a vertical line, which is at most the body's radius.
    fn rows_near(&self, place: Vec2, reach: f32) -> &[Row] {
        // The wall's own triangles are most of all, and are behind this depth.
        let front = WALL_GAP / 2.0;
        let (bins, back) = if place.y - reach >= front {
            (&self.bins[0], front)
        } else {
            (&self.bins[1], f32::MIN)
        };
        bins.at(place.x, |places| {
            let places = places.grown(self.rules.profile.body.radius);
            let reaches = |bounds: &Bounds| {
                (bounds.max.z >= back)
                    & (bounds.min.x <= places.high)
                    & (bounds.max.x >= places.low)
            };
            boxes::rows(
                (0..)
                    .zip(&self.triangles)
                    .filter(|(_, (bounds, _))| reaches(bounds))
                    .map(|(index, (bounds, _))| (index, *bounds)),
            )
        })
    }

    /// The highest surface on a vertical line up to `ceiling`: its height, and how upward it faces.
    pub(super) fn surface_under(&self, place: Vec2, ceiling: f32) -> Option<(f32, f32)> {
        let mut best = (f32::MIN, 0.0);
        for row in self.rows_near(place, TOLERANCE) {
            for index in row.near(
                place,
                TOLERANCE,
                Span::new(best.0, ceiling).grown(TOLERANCE),
            ) {
                let triangle = &self.triangles[index].1;
                if let Some(found) = triangle
                    .height_at(place)
                    .map(|height| (height, triangle.normal.y.abs()))
                {
                    best = if found.0 <= ceiling && found > best {
                        found
                    } else {
                        best
                    };
                }
            }
        }
        (best.0 > f32::MIN).then_some(best)
    }

    /// Where between some heights on a vertical line a body of this height fits, from the top down.
    ///
    /// A gap that goes on beyond `within` is cut off there.
    pub(super) fn gaps(&self, place: Vec2, height: f32, within: Span) -> Gaps {
        self.gaps_for(self.rules.profile.body.radius, place, height, within)
    }

    /// The same for a body of a smaller radius.
    pub(super) fn gaps_for(&self, radius: f32, place: Vec2, height: f32, within: Span) -> Gaps {
        let (radius, mut gaps) = (radius - TOLERANCE, Gaps::new());
        gaps.push(Gap {
            place,
            room: within,
            rest_normal_y: 0.0,
            face_normal_y: 0.0,
        });
        let mut rooms: &[Gap] = &gaps;
        for row in self.rows_near(place, radius) {
            for index in row.narrowing(place, radius, rooms) {
                let triangle = &self.triangles[index].1;
                let centers =
                    Span::new(rooms[rooms.len() - 1].room.low, rooms[0].room.high).grown(-radius);
                let apart = triangle
                    .normal
                    .dot(Vec3::new(place.x, centers.middle(), place.y) - triangle.corners[0])
                    .abs();
                if apart >= radius + (triangle.normal.y * centers.length()).abs() / 2.0 {
                    continue;
                }
                let Some(block) = triangle.blocks_ball(place, radius) else {
                    continue;
                };
                // A ball's underside may come down to the floor of a block, and its top up to the ceiling.
                let (floor, ceiling) = (block.high - radius, block.low + radius);
                if rooms
                    .iter()
                    .any(|gap| gap.room.low < floor && gap.room.high > ceiling)
                {
                    narrow(
                        &mut gaps,
                        [floor, ceiling],
                        [
                            (block.high - block.rests_on) / radius,
                            triangle.normal.y.abs(),
                        ],
                        height,
                    );
                    rooms = &gaps;
                    if rooms.is_empty() {
                        return gaps;
                    }
                }
            }
        }
        gaps
    }

    /// The height of the floor under the axis of a body at the bottom of a gap, if it can stand there.
    pub(super) fn floor_of(&self, gap: &Gap) -> Option<f32> {
        let (body, feet) = (&self.rules.profile.body, gap.room.low);
        // The edge of a step holds the body up, but it slides off anything between a wall and a floor.
        let is_held = body.is_floor(gap.rest_normal_y)
            || body.is_floor(gap.face_normal_y)
            || gap.face_normal_y < RISER;
        if gap.rest_normal_y <= 0.0 || !is_held {
            return None;
        }
        let off_axis = body.radius
            * (1.0 - gap.rest_normal_y * gap.rest_normal_y)
                .max(0.0)
                .sqrt();
        if off_axis <= self.rules.profile.wall.slit / 2.0 {
            // A groove or a crack under the axis doesn't matter, since the body rests beside it.
            return Some(feet - body.radius * (gap.rest_normal_y.recip() - 1.0));
        }
        let (floor, normal_y) = self.surface_under(gap.place, feet + TOLERANCE)?;
        if body.is_floor(gap.rest_normal_y) && feet - floor > PERCHED * body.step_height {
            // It is perched on something, such as a rail, and what lies below is not what it stands on.
            return None;
        }
        (feet - floor <= body.step_height && body.is_floor(normal_y.max(gap.rest_normal_y)))
            .then_some(floor)
    }

    /// Whether a gap is open air at this height, and not the inside of a solid.
    pub(super) fn is_open(&self, gap: &Gap, height: f32) -> bool {
        self.rules
            .world
            .solid_at(
                self.plane
                    .to_world(Vec3::new(gap.place.x, height, gap.place.y)),
            )
            .is_none()
    }
}

/// Cuts an obstacle out of the gaps, and drops what is left too low for a body of this height.
fn narrow(
    gaps: &mut Gaps,
    [floor, ceiling]: [f32; 2],
    [rest_normal_y, face_normal_y]: [f32; 2],
    height: f32,
) {
    for index in (0..gaps.len()).rev() {
        let gap = gaps[index];
        if gap.room.low < floor && gap.room.high > ceiling {
            let above = Gap {
                room: Span::new(floor, gap.room.high),
                rest_normal_y,
                face_normal_y,
                ..gap
            };
            let below = Gap {
                room: Span::new(gap.room.low, ceiling),
                ..gap
            };
            match [above, below].map(|part| part.room.length() >= height - TOLERANCE) {
                [true, true] => {
                    gaps[index] = below;
                    gaps.insert(index, above);
                }
                [true, false] => gaps[index] = above,
                [false, true] => gaps[index] = below,
                [false, false] => _ = gaps.remove(index),
            }
        }
    }
}
