//! A wall seen from the front: whatever lies within some depth of its plane, flattened onto it.

use std::cell::RefCell;

use glam::{Vec2, Vec3Swizzles};
use wide::{CmpLe, f32x4};

use super::{Span, Spans, WallPlane};
use crate::math::TOLERANCE;
use crate::rules::polygon::span_within;
use crate::world::Triangle;

/// Shapes are sorted into classes of height, which begin at these many slits. The tallest come
/// first, since those make most of the rest irrelevant.
const RANKS: [f32; 3] = [8.0, 2.0, 0.5];
/// A column is beside another within this many slits.
const BESIDE: f32 = 6.5;

pub(super) struct Elevation {
    shapes: Vec<Shape>,
    /// The corners of all shapes, as places along the wall and heights.
    corners: Vec<Vec2>,
    /// Openings narrower than this are ignored, in metres.
    slit: f32,
    /// Upright cuts that have been made, in order. Each rule reads the same columns.
    columns: RefCell<Vec<(f32, Spans)>>,
    /// Level cuts that have been made, by their bottom. One floor usually serves a whole wall.
    courses: RefCell<Vec<(f32, Spans)>>,
}

/// A convex polygon.
#[derive(Clone, Copy)]
struct Shape {
    along: Span,
    heights: Span,
    first_corner: u32,
    corners: u32,
}

impl Elevation {
    /// Flattens the parts of some triangles, in the frame of `plane`, that are within these depths before it.
    pub fn new<'a>(
        triangles: impl Iterator<Item = &'a Triangle>,
        plane: &WallPlane,
        depths: Span,
        slit: f32,
    ) -> Self {
        let slab = depths.grown(TOLERANCE);
        let mut ranked: [Vec<Shape>; RANKS.len() + 1] =
            std::array::from_fn(|_| Vec::with_capacity(64));
        let mut corners: Vec<Vec2> = Vec::with_capacity(512);
        for triangle in triangles {
            let [a, b, c] = triangle.corners;
            let depths = [plane.depth_of(a), plane.depth_of(b), plane.depth_of(c)];
            let own = Span::over(depths);
            if !own.touches(slab) {
                continue;
            }
            let first = corners.len();
            let flattened = [a.xy(), b.xy(), c.xy()];
            if slab.encloses(own) {
                corners.extend(flattened);
            } else {
                push_clipped(&mut corners, flattened, depths, slab);
            }
            let shape = Shape {
                along: Span::over(corners[first..].iter().map(|corner| corner.x)),
                heights: Span::over(corners[first..].iter().map(|corner| corner.y)),
                first_corner: first as u32,
                corners: (corners.len() - first) as u32,
            };
            let rank = RANKS
                .into_iter()
                .filter(|slits| shape.heights.length() < slits * slit)
                .count();
            ranked[rank].push(shape);
        }
        Self {
            shapes: ranked.concat(),
            corners,
            slit: slit - TOLERANCE,
            columns: RefCell::default(),
            courses: RefCell::default(),
        }
    }

    fn corners_of(&self, shape: &Shape) -> &[Vec2] {
        &self.corners[shape.first_corner as usize..][..shape.corners as usize]
    }

    /// The heights at which there is wall at one place along it.
    pub fn heights_at(&self, along: f32) -> Spans {
        let mut columns = self.columns.borrow_mut();
        let index = columns
            .binary_search_by(|(known, _)| known.total_cmp(&along))
            .unwrap_or_else(|index| {
                columns.insert(index, (along, self.cut_upright(along)));
                index
            });
        columns[index].1.clone()
    }

    /// A column a little to each side of a place. They are among the columns already cut, if any is near.
    pub fn columns_around(&self, along: f32) -> [Spans; 2] {
        [-1.0, 1.0].map(|side| {
            let near = Span::over([along + side * self.slit, along + side * BESIDE * self.slit]);
            let known = self
                .columns
                .borrow()
                .iter()
                .map(|(place, _)| *place)
                .find(|place| near.contains(*place));
            self.heights_at(known.unwrap_or(near.middle()))
        })
    }

    /// A place is in a slit if each window of a slit's width around it holds some wall. Three windows stand for all.
    ///
    /// ```text
    ///   |<-- left -->|<-- right -->|
    ///          |<-- middle -->|
    /// ```
    fn cut_upright(&self, along: f32) -> Spans {
        let reach = Span::around(along, self.slit);
        // A lane for each window. The fourth is spare.
        let starts = f32x4::new([reach.low, along - self.slit / 2.0, along, along]);
        let ends = starts + self.slit;
        let mut seen: [Spans; 3] = Default::default();
        // What all three are known to hold rules out most shapes at a glance.
        let mut common = Span::EMPTY;
        for shape in &self.shapes {
            if !shape.along.touches(reach) | common.encloses(shape.heights) {
                continue;
            }
            let (lows, highs) = self.heights_in_windows(shape, starts, ends);
            let mut shared = Span::ALL;
            for (window, seen) in seen.iter_mut().enumerate() {
                let heights = Span::new(lows[window], highs[window]);
                let holding = seen
                    .iter()
                    .find(|known| known.touches(shape.heights))
                    .unwrap_or(Span::EMPTY);
                if !holding.encloses(heights) {
                    seen.add(heights, self.slit);
                }
                shared = shared.within(if holding.touches(heights) {
                    holding.union(heights)
                } else {
                    heights
                });
            }
            if shared.length() > common.length() {
                common = shared;
            }
        }
        seen[0].within(&seen[1]).within(&seen[2])
    }

    /// The lowest and the highest that a shape is in each of four windows. Both are on its edges.
    #[inline(always)]
    fn heights_in_windows(
        &self,
        shape: &Shape,
        starts: f32x4,
        ends: f32x4,
    ) -> ([f32; 4], [f32; 4]) {
        let corners = self.corners_of(shape);
        let mut lows = f32x4::splat(f32::INFINITY);
        let mut highs = f32x4::splat(f32::NEG_INFINITY);
        let mut from = corners.last().copied().unwrap_or_default();
        for &to in corners {
            let first = starts.fast_max(f32x4::splat(from.x.min(to.x)));
            let last = ends.fast_min(f32x4::splat(from.x.max(to.x)));
            // An upright edge has one place, and both its heights there.
            let (at_first, at_last) = if from.x == to.x {
                (f32x4::splat(from.y), f32x4::splat(to.y))
            } else {
                let slope = (to.y - from.y) / (to.x - from.x);
                (
                    (first - from.x) * slope + from.y,
                    (last - from.x) * slope + from.y,
                )
            };
            let is_within = first.cmp_le(last);
            lows = is_within.blend(lows.fast_min(at_first.fast_min(at_last)), lows);
            highs = is_within.blend(highs.fast_max(at_first.fast_max(at_last)), highs);
            from = to;
        }
        (lows.to_array(), highs.to_array())
    }

    /// The places along the wall that have some wall in a course of a slit's height, from `bottom` up.
    pub fn level_course(&self, bottom: f32) -> Spans {
        let mut courses = self.courses.borrow_mut();
        if let Some((_, places)) = courses
            .iter()
            .rfind(|(known, _)| (known - bottom).abs() < TOLERANCE / 4.0)
        {
            return places.clone();
        }
        let places = self.course(Span::ALL, Vec2::new(0.0, bottom), 0.0);
        courses.push((bottom, places.clone()));
        places
    }

    /// The same for a course whose bottom goes through a point with a slope. Only the places `within` are right.
    pub fn course(&self, within: Span, through: Vec2, slope: f32) -> Spans {
        let course = Span::new(through.y, through.y + self.slit - TOLERANCE);
        let rise = if slope == 0.0 {
            0.0
        } else {
            slope.abs() * within.length()
        };
        let heights = course.grown(rise);
        let mut places = Spans::default();
        for shape in &self.shapes {
            if !(shape.heights.touches(heights) & shape.along.touches(within))
                || places.covers(shape.along)
            {
                continue;
            }
            let crossed = if slope == 0.0 && course.encloses(shape.heights) {
                shape.along
            } else {
                let height = |corner: Vec2| corner.y - slope * (corner.x - through.x);
                span_within(self.corners_of(shape), course, height, |corner| corner.x)
            };
            places.add(crossed, self.slit);
        }
        places
    }

    /// Every corner of every shape.
    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }
}

/// Appends, in order, the corners of the part of a triangle whose depth is in `slab`.
fn push_clipped(clipped: &mut Vec<Vec2>, corners: [Vec2; 3], depths: [f32; 3], slab: Span) {
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        if slab.contains(depths[from]) {
            clipped.push(corners[from]);
        }
        let sides = if depths[from] < depths[to] {
            [slab.low, slab.high]
        } else {
            [slab.high, slab.low]
        };
        for side in sides {
            if (depths[from] < side) != (depths[to] < side) {
                // From the nearer end, which keeps the precision on a huge triangle.
                let is_nearer = (depths[from] - side).abs() < (depths[to] - side).abs();
                let (near, far) = if is_nearer { (from, to) } else { (to, from) };
                let share = (side - depths[near]) / (depths[far] - depths[near]);
                clipped.push(corners[near] + (corners[far] - corners[near]) * share);
            }
        }
    }
}
