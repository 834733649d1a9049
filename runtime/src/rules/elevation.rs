//! A wall seen from the front: whatever lies within some depth of its plane, flattened onto it.

use std::cell::RefCell;

use glam::{Vec2, Vec3Swizzles};

use super::bins::Bins;
use super::polygon::span_within;
use super::{Polygon, Span, Spans, WallPlane};
use crate::math::TOLERANCE;
use crate::world::Triangle;

/// Shapes are taken in this many classes of height, the tallest first, since those make most of the rest irrelevant.
const RANKS: usize = 4;

pub(super) struct Elevation {
    shapes: Vec<Shape>,
    /// The corners of all shapes, as places along the wall and heights.
    corners: Vec<Vec2>,
    bins: Bins<Shape>,
    /// Openings narrower than this are ignored, in metres.
    slit: f32,
    /// Upright cuts that have been made, in order. Each rule reads the same columns.
    columns: RefCell<Vec<(f32, Spans)>>,
    /// Level cuts that have been made. One floor usually serves a whole wall.
    cuts: RefCell<Vec<(Span, Spans)>>,
}

/// A convex polygon.
#[derive(Clone, Copy)]
struct Shape {
    along: Span,
    heights: Span,
    /// Its range of the corners.
    corners: (u32, u32),
}

impl Elevation {
    /// Flattens the parts of some triangles, in the frame of `plane`, that are within these depths before it.
    pub fn new<'a>(
        triangles: impl Iterator<Item = &'a Triangle>,
        plane: &WallPlane,
        along: Span,
        depths: Span,
        slit: f32,
    ) -> Self {
        let band = depths.grown(TOLERANCE);
        let (mut ranks, mut corners) = (<[Vec<Shape>; RANKS]>::default(), Vec::with_capacity(256));
        for Triangle {
            corners: whole @ [a, b, c],
            ..
        } in triangles
        {
            let (depths, first) = (
                Span::over([plane.depth_of(*a), plane.depth_of(*b), plane.depth_of(*c)]),
                corners.len(),
            );
            if !depths.touches(band) {
                continue;
            }
            if band.low <= depths.low && depths.high <= band.high {
                corners.extend([a.xy(), b.xy(), c.xy()]);
            } else {
                let mut part = Polygon::new(whole);
                part.clip_to(band, |corner| plane.depth_of(corner));
                corners.extend(part.0.iter().map(|corner| corner.xy()));
            }
            let (along, heights) = (
                Span::over(corners[first..].iter().map(|it| it.x)),
                Span::over(corners[first..].iter().map(|it| it.y)),
            );
            let rank = [8.0, 2.0, 0.5]
                .into_iter()
                .filter(|slits| heights.length() < slits * slit)
                .count();
            ranks[rank].push(Shape {
                along,
                heights,
                corners: (first as u32, corners.len() as u32),
            });
        }
        let (bins, columns, cuts) = (
            Bins::new(along, 2.0 * slit),
            RefCell::default(),
            RefCell::default(),
        );
        Self {
            shapes: ranks.concat(),
            corners,
            bins,
            slit: slit - TOLERANCE,
            columns,
            cuts,
        }
    }

    fn corners_of(&self, shape: &Shape) -> &[Vec2] {
        &self.corners[shape.corners.0 as usize..shape.corners.1 as usize]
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

    /// A place is in a slit if each window of a slit's width around it holds some wall. Three windows stand for all.
    fn cut_upright(&self, along: f32) -> Spans {
        let near = self.bins.at(along, |places| {
            self.shapes
                .iter()
                .filter(|it| it.along.touches(places.grown(self.slit)))
                .copied()
                .collect()
        });
        let (reach, half) = (Span::around(along, self.slit), self.slit / 2.0);
        let windows = [
            Span::new(reach.low, along),
            Span::around(along, half),
            Span::new(along, reach.high),
        ];
        // What all three are known to hold rules out most shapes at a glance.
        let (mut seen, mut common) = (<[Spans; 3]>::default(), Span::EMPTY);
        for shape in near {
            if !shape.along.touches(reach) | common.encloses(shape.heights) {
                continue;
            }
            let mut shared = Span::ALL;
            for (window, seen) in windows.iter().zip(&mut seen) {
                if shape.along.touches(*window) && !seen.covers(shape.heights) {
                    let whole =
                        shape.heights.length() < 10.0 * TOLERANCE || window.encloses(shape.along);
                    seen.add(
                        if whole {
                            shape.heights
                        } else {
                            span_within(self.corners_of(shape), *window, |it| it.x, |it| it.y)
                        },
                        self.slit,
                    );
                }
                shared = shared.within(seen.holding(shape.heights.middle()).unwrap_or(Span::EMPTY));
            }
            common = if shared.length() > common.length() {
                shared
            } else {
                common
            };
        }
        seen[0].within(&seen[1]).within(&seen[2])
    }

    /// The places along the wall that have some wall within `heights`, which rise by `slope` from `along`.
    ///
    /// On a slope, only the places within `reach` of `along` are right.
    pub fn places_at(&self, heights: Span, along: f32, slope: f32, reach: f32) -> Spans {
        let cut =
            |places: Span, rise: f32| {
                let (height, mut found) = (
                    |corner: Vec2| corner.y - slope * (corner.x - along),
                    Spans::default(),
                );
                for shape in self.shapes.iter().filter(|it| {
                    it.heights.touches(heights.grown(rise)) && it.along.touches(places)
                }) {
                    if !found.covers(shape.along) {
                        found.add(
                            span_within(self.corners_of(shape), heights, height, |corner| corner.x),
                            self.slit,
                        );
                    }
                }
                found
            };
        if slope != 0.0 {
            return cut(
                Span::around(along, reach + self.slit),
                slope.abs() * (reach + self.slit),
            );
        }
        let mut cuts = self.cuts.borrow_mut();
        let known = cuts
            .iter()
            .rfind(|(known, _)| (known.low - heights.low).abs() < TOLERANCE / 4.0);
        known.map(|(_, places)| places.clone()).unwrap_or_else(|| {
            let places = cut(Span::ALL, 0.0);
            cuts.push((heights, places.clone()));
            places
        })
    }

    /// Every corner of every shape.
    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }
}
