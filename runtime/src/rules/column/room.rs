//! Room for the body on vertical lines beside a wall: floors, headroom, and what is in the way.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::boxes::{self, Row};
use super::{Site, Span};
use crate::math::TOLERANCE;
use crate::rules::WALL_GAP;
use crate::world::Bounds;

/// A body whose weight is on something over this many step heights above the floor is perched on that.
pub(super) const PERCHED: f32 = 0.6;

/// A stretch of a vertical line in which a ball of the body's radius is free.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    /// Where the line is.
    pub place: Vec2,
    /// From the ball's lowest underside to its highest top.
    pub room: Span,
    /// The upward part of the normal on which the ball rests, or 0 if it rests on nothing.
    pub rest_normal_y: f32,
}

pub(super) type Gaps = SmallVec<[Gap; 4]>;

impl Site<'_> {
    /// At least the boxes that come within `reach` of a vertical line, which is at most the body's radius.
    fn rows_near(&self, place: Vec2, reach: f32) -> &[Row] {
        // The wall's own triangles are most of all, and are behind this depth.
        let front = WALL_GAP / 2.0;
        let (bins, back) = if place.y - reach >= front {
            (&self.front_bins, front)
        } else {
            (&self.all_bins, f32::MIN)
        };
        bins.at(place.x, |places| {
            let places = places.grown(self.criteria.body.radius);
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
        let radius = self.criteria.body.radius - TOLERANCE;
        let mut gaps = Gaps::new();
        gaps.push(Gap {
            place,
            room: within,
            rest_normal_y: 0.0,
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
                let (floor, ceiling) = (block.high - radius, block.low + radius);
                if rooms
                    .iter()
                    .any(|gap| gap.room.low < floor && gap.room.high > ceiling)
                {
                    let rest_normal_y = (block.high - block.rests_on) / radius;
                    narrow(
                        &mut gaps,
                        Obstacle {
                            floor,
                            ceiling,
                            rest_normal_y,
                        },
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
        let (body, feet) = (&self.criteria.body, gap.room.low);
        // On a steeper contact the body may slide off, and on stairs a shift along the wall finds a better one.
        if !self.criteria.is_floor(gap.rest_normal_y) {
            return None;
        }
        let off_axis = body.radius
            * (1.0 - gap.rest_normal_y * gap.rest_normal_y)
                .max(0.0)
                .sqrt();
        if off_axis <= self.criteria.wall.slit / 2.0 {
            // A groove or a crack under the axis doesn't matter, since the body rests beside it.
            return Some(feet - body.radius * (gap.rest_normal_y.recip() - 1.0));
        }
        let (floor, _) = self.surface_under(gap.place, feet + TOLERANCE)?;
        // Any higher, it is perched on something such as a rail, and what lies below is not what it stands on.
        (feet - floor <= PERCHED * body.step_height).then_some(floor)
    }

    /// Whether a gap is open air at this height, and not the inside of a solid.
    pub(super) fn is_open(&self, gap: &Gap, height: f32) -> bool {
        self.world
            .solid_at(
                self.plane
                    .to_world(Vec3::new(gap.place.x, height, gap.place.y)),
            )
            .is_none()
    }
}

/// What one triangle takes out of a vertical line.
struct Obstacle {
    /// A ball's underside may come down to this, and its top up to `ceiling`.
    floor: f32,
    ceiling: f32,
    rest_normal_y: f32,
}

/// Cuts an obstacle out of the gaps, and drops what is left too low for a body of this height.
fn narrow(gaps: &mut Gaps, obstacle: Obstacle, height: f32) {
    let is_high_enough = |part: &Gap| part.room.length() >= height - TOLERANCE;
    for index in (0..gaps.len()).rev() {
        let gap = gaps[index];
        if gap.room.low >= obstacle.floor || gap.room.high <= obstacle.ceiling {
            continue;
        }
        let above = Gap {
            room: Span::new(obstacle.floor, gap.room.high),
            rest_normal_y: obstacle.rest_normal_y,
            ..gap
        };
        let below = Gap {
            room: Span::new(gap.room.low, obstacle.ceiling),
            ..gap
        };
        match (is_high_enough(&above), is_high_enough(&below)) {
            (true, true) => {
                gaps[index] = below;
                gaps.insert(index, above);
            }
            (true, false) => gaps[index] = above,
            (false, true) => gaps[index] = below,
            (false, false) => {
                gaps.remove(index);
            }
        }
    }
}
