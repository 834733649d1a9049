//! A wall seen from the front: whatever lies within some depth of its plane, flattened onto it.

use std::cell::RefCell;

use glam::Vec3;

use super::bins::Bins;
use super::{Polygon, Span, Spans, WallPlane};
use crate::math::TOLERANCE;
use crate::world::Triangle;

pub(super) struct Elevation {
    shapes: Vec<Shape>,
    /// Indices of shapes, the tallest first, since those make most of the rest irrelevant.
    bins: Bins<u32>,
    /// Openings narrower than this are ignored, in metres.
    slit: f32,
    /// Level cuts that have been made. One floor usually serves a whole wall.
    cuts: RefCell<Vec<(Span, Spans)>>,
}

struct Shape {
    along: Span,
    heights: Span,
    outline: Polygon,
}

impl Elevation {
    /// Flattens the parts of some triangles, in the frame of `plane`, that are within `depth` of it.
    pub fn new<'a>(
        triangles: impl Iterator<Item = &'a Triangle>,
        plane: &WallPlane,
        along: Span,
        depth: f32,
        slit: f32,
    ) -> Self {
        let band = Span::around(0.0, depth + TOLERANCE);
        let near = triangles.filter(|triangle| Span::over(triangle.corners.map(|at| plane.depth_of(at))).touches(band));
        let shapes = near.map(|triangle| {
            let mut outline = Polygon::new(&triangle.corners);
            outline.clip_to(band, |corner| plane.depth_of(corner));
            Shape { along: outline.span(|corner| corner.x), heights: outline.span(|corner| corner.y), outline }
        });
        Self { shapes: shapes.collect(), bins: Bins::new(along), slit: slit - TOLERANCE, cuts: RefCell::default() }
    }

    /// The heights at which there is wall at one place along it.
    ///
    /// A place is in a slit if each window of a slit's width around it holds some wall. Three windows stand for all.
    pub fn heights_at(&self, along: f32) -> Spans {
        let near = self.bins.at(along, |places| {
            let mut near: Vec<u32> = (0..)
                .zip(&self.shapes)
                .filter(|(_, it)| it.along.touches(places.grown(self.slit)))
                .map(|(index, _)| index)
                .collect();
            near.sort_by(|a, b| {
                self.shapes[*b as usize].heights.length().total_cmp(&self.shapes[*a as usize].heights.length())
            });
            near
        });
        let reach = Span::around(along, self.slit);
        let windows = [Span::new(reach.low, along), Span::around(along, self.slit / 2.0), Span::new(along, reach.high)];
        let [left, middle, right] = windows.map(|window| {
            let mut seen = Spans::default();
            for shape in near.iter().map(|index| &self.shapes[*index as usize]) {
                if shape.along.touches(window) && !seen.covers(shape.heights) {
                    let whole = shape.heights.length() < TOLERANCE
                        || (window.low <= shape.along.low && shape.along.high <= window.high);
                    let cut = || shape.outline.span_within(window, |corner| corner.x, |corner| corner.y);
                    seen.add(if whole { shape.heights } else { cut() }, self.slit);
                }
            }
            seen
        });
        left.within(&middle).within(&right)
    }

    /// The places along the wall that have some wall within `heights`, which rise by `slope` from `along`.
    ///
    /// On a slope, only the places within `reach` of `along` are right.
    pub fn places_at(&self, heights: Span, along: f32, slope: f32, reach: f32) -> Spans {
        let cut = |places: Span, rise: f32| {
            let (height, mut found) = (|corner: Vec3| corner.y - slope * (corner.x - along), Spans::default());
            for shape in
                self.shapes.iter().filter(|it| it.heights.touches(heights.grown(rise)) && it.along.touches(places))
            {
                if !found.covers(shape.along) {
                    found.add(shape.outline.span_within(heights, height, |corner| corner.x), self.slit);
                }
            }
            found
        };
        if slope != 0.0 {
            return cut(Span::around(along, reach + self.slit), slope.abs() * (reach + self.slit));
        }
        let mut cuts = self.cuts.borrow_mut();
        let known = cuts.iter().rfind(|(known, _)| (known.low - heights.low).abs() < TOLERANCE / 4.0);
        known.map(|(_, places)| places.clone()).unwrap_or_else(|| {
            let places = cut(Span::ALL, 0.0);
            cuts.push((heights, places.clone()));
            places
        })
    }

    /// Every corner of every shape.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.shapes.iter().flat_map(|shape| shape.outline.0.iter().copied())
    }
}
