//! A wall seen from the front: whatever lies within some depth of its plane, projected onto it.
//!
//! It is read by vertical cuts, *columns*, and by horizontal strips of a slit's height, *courses*.

use std::cell::RefCell;

use glam::{Vec2, Vec3Swizzles};
use wide::{CmpLe, f32x4};

use super::{Span, Spans, WallPlane};
use crate::math::TOLERANCE;
use crate::rules::polygon::span_within;
use crate::world::Triangle;

/// Shapes are sorted into ranks by height, which begin at these many slits. The tallest come first,
/// since those make most of the rest irrelevant.
const RANKS: [f32; 3] = [8.0, 2.0, 0.5];
/// A column is beside another within this many slits.
const BESIDE: f32 = 6.5;
/// Courses whose bottoms are within this many metres are the same. It is under the half tolerance
/// by which cover lifts a course off a rail.
const SAME_COURSE: f32 = TOLERANCE / 4.0;

pub struct Elevation {
    shapes: Vec<Shape>,
    /// The corners of all shapes, as places along the wall and heights.
    corners: Vec<Vec2>,
    /// Openings narrower than this are ignored, in metres.
    slit: f32,
    /// The columns that have been cut, from left to right. Each rule reads the same ones.
    columns: RefCell<Vec<Cut>>,
    /// The level courses that have been cut. One floor usually serves a whole wall.
    courses: RefCell<Vec<Cut>>,
}

/// A convex polygon.
#[derive(Clone, Copy)]
struct Shape {
    along: Span,
    heights: Span,
    first_corner: u32,
    corner_count: u32,
}

/// A column or a course that has been worked out.
struct Cut {
    /// A column's place along the wall, or the height of a course's bottom.
    at: f32,
    /// Where it has wall.
    wall: Spans,
}

/// The lowest and the highest that a shape is in each of four windows.
struct WindowHeights {
    lows: [f32; 4],
    highs: [f32; 4],
}

impl Elevation {
    /// Projects the parts of some triangles that are within these depths in front of `plane`. They
    /// are in its frame.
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
            let projected = [a.xy(), b.xy(), c.xy()];
            if slab.encloses(own) {
                corners.extend(projected);
            } else {
                push_clipped(&mut corners, projected, depths, slab);
            }
            let shape = Shape {
                along: Span::over(corners[first..].iter().map(|corner| corner.x)),
                heights: Span::over(corners[first..].iter().map(|corner| corner.y)),
                first_corner: first as u32,
                corner_count: (corners.len() - first) as u32,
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
        &self.corners[shape.first_corner as usize..][..shape.corner_count as usize]
    }

    /// The heights at which there is wall at one place along it.
    pub fn heights_at(&self, along: f32) -> Spans {
        let mut columns = self.columns.borrow_mut();
        let index = match columns.binary_search_by(|cut| cut.at.total_cmp(&along)) {
            Ok(index) => index,
            Err(index) => {
                let wall = self.cut_column(along);
                columns.insert(index, Cut { at: along, wall });
                index
            }
        };
        columns[index].wall.clone()
    }

    /// A column a little to the left of a place, and one to the right.
    pub(super) fn columns_around(&self, along: f32) -> [Spans; 2] {
        [-1.0, 1.0].map(|side| {
            let nearest = along + side * self.slit;
            let farthest = along + side * BESIDE * self.slit;
            let beside = Span::over([nearest, farthest]);
            // One that has been cut already costs nothing.
            let place = self.known_column_in(beside).unwrap_or(beside.middle());
            self.heights_at(place)
        })
    }

    fn known_column_in(&self, places: Span) -> Option<f32> {
        let columns = self.columns.borrow();
        let cut = columns.iter().find(|cut| places.contains(cut.at))?;
        Some(cut.at)
    }

    /// The heights at which a place has wall, or is only in a slit.
    ///
    /// That is where each window of a slit's width that holds the place has some wall. Three
    /// windows stand for all:
    ///
    /// ```text
    ///              the place
    ///   |<-- left -->|<-- right -->|
    ///          |<-- middle -->|
    /// ```
    fn cut_column(&self, along: f32) -> Spans {
        let reach = Span::around(along, self.slit);
        // A lane for each window. The fourth is spare.
        let starts = f32x4::new([reach.low, along - self.slit / 2.0, along, along]);
        let ends = starts + self.slit;
        let mut windows: [Spans; 3] = Default::default();
        // The longest span that all three are known to hold. A shape within it adds nothing.
        let mut best_in_all = Span::EMPTY;
        for shape in &self.shapes {
            // `|` makes the two tests one branch, in the innermost loop of a survey.
            if !shape.along.touches(reach) | best_in_all.encloses(shape.heights) {
                continue;
            }
            let found = self.heights_in_windows(shape, starts, ends);
            let mut in_all = Span::ALL;
            for (lane, window) in windows.iter_mut().enumerate() {
                let heights = Span::new(found.lows[lane], found.highs[lane]);
                let known = window.iter().find(|known| known.touches(shape.heights));
                let known = known.unwrap_or(Span::EMPTY);
                if !known.encloses(heights) {
                    window.add(heights, self.slit);
                }
                let in_this = if known.touches(heights) {
                    known.union(heights)
                } else {
                    heights
                };
                in_all = in_all.within(in_this);
            }
            if in_all.length() > best_in_all.length() {
                best_in_all = in_all;
            }
        }
        let [left, middle, right] = &windows;
        left.within(middle).within(right)
    }

    /// A convex shape's extremes in a window are on its edges, so this clips each edge to each.
    #[inline(always)]
    fn heights_in_windows(&self, shape: &Shape, starts: f32x4, ends: f32x4) -> WindowHeights {
        let corners = self.corners_of(shape);
        let mut lows = f32x4::splat(f32::INFINITY);
        let mut highs = f32x4::splat(f32::NEG_INFINITY);
        let mut from = corners.last().copied().unwrap_or_default();
        for &to in corners {
            let first = starts.fast_max(f32x4::splat(from.x.min(to.x)));
            let last = ends.fast_min(f32x4::splat(from.x.max(to.x)));
            // A vertical edge has one place, and both its heights there.
            let mut at_first = f32x4::splat(from.y);
            let mut at_last = f32x4::splat(to.y);
            if from.x != to.x {
                let slope = (to.y - from.y) / (to.x - from.x);
                at_first = (first - from.x) * slope + from.y;
                at_last = (last - from.x) * slope + from.y;
            }
            let is_within = first.cmp_le(last);
            lows = is_within.blend(lows.fast_min(at_first.fast_min(at_last)), lows);
            highs = is_within.blend(highs.fast_max(at_first.fast_max(at_last)), highs);
            from = to;
        }
        WindowHeights {
            lows: lows.to_array(),
            highs: highs.to_array(),
        }
    }

    /// The places along the wall that have some wall in the level course from `bottom` up.
    pub fn level_course(&self, bottom: f32) -> Spans {
        let mut courses = self.courses.borrow_mut();
        let is_same = |cut: &&Cut| (cut.at - bottom).abs() < SAME_COURSE;
        if let Some(known) = courses.iter().rfind(is_same) {
            return known.wall.clone();
        }
        let places = self.course(Span::ALL, Vec2::new(0.0, bottom), 0.0);
        courses.push(Cut {
            at: bottom,
            wall: places.clone(),
        });
        places
    }

    /// Like [`Elevation::level_course`], for a course whose bottom goes through a point with a
    /// slope. Only the places `within` are right.
    pub fn course(&self, within: Span, through: Vec2, slope: f32) -> Spans {
        let course = Span::new(through.y, through.y + self.slit - TOLERANCE);
        let is_level = slope == 0.0;
        // A level course may be endless, and zero times infinity is not a number.
        let rise = if is_level {
            0.0
        } else {
            slope.abs() * within.length()
        };
        let heights = course.grown(rise);
        let mut places = Spans::default();
        for shape in &self.shapes {
            let is_near = shape.heights.touches(heights) & shape.along.touches(within);
            if !is_near || places.covers(shape.along) {
                continue;
            }
            let crossed = if is_level && course.encloses(shape.heights) {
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
        // In the order in which the edge crosses them.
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
