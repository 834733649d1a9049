//! A wall seen from the front: whatever lies within some depth of its plane, flattened onto it.

use glam::Vec3;

use super::{Polygon, Span, Spans, WallPlane};
use crate::math::TOLERANCE;
use crate::world::Triangle;

pub(super) struct Elevation {
    shapes: Vec<Shape>,
    /// Openings narrower than this are ignored, in metres.
    slit: f32,
}

struct Shape {
    along: Span,
    outline: Polygon,
}

impl Elevation {
    /// Flattens the parts of some triangles, in the frame of `plane`, that are within `depth` of it.
    pub fn new<'a>(triangles: impl Iterator<Item = &'a Triangle>, plane: &WallPlane, depth: f32, slit: f32) -> Self {
        let band = Span::around(0.0, depth + TOLERANCE);
        let near = triangles.filter(|triangle| Span::over(triangle.corners.map(|at| plane.depth_of(at))).touches(band));
        let shapes = near.map(|triangle| {
            let mut outline = Polygon::new(&triangle.corners);
            outline.clip_to(band, |corner| plane.depth_of(corner));
            Shape { along: outline.span(|corner| corner.x), outline }
        });
        Self { shapes: shapes.collect(), slit: slit - TOLERANCE }
    }

    /// The heights at which there is wall at one place along it.
    ///
    /// A place is in a slit if each window of a slit's width around it holds some wall. Three windows stand for all.
    pub fn heights_at(&self, along: f32) -> Spans {
        let reach = Span::around(along, self.slit);
        let windows = [Span::new(reach.low, along), Span::around(along, self.slit / 2.0), Span::new(along, reach.high)];
        let mut seen: [Spans; 3] = Default::default();
        for shape in self.shapes.iter().filter(|shape| shape.along.touches(reach)) {
            for (seen, window) in seen.iter_mut().zip(windows).filter(|(_, window)| shape.along.touches(*window)) {
                seen.add(shape.outline.span_within(window, |corner| corner.x, |corner| corner.y), self.slit);
            }
        }
        seen[0].within(&seen[1]).within(&seen[2])
    }

    /// The places along the wall that have some wall within `heights`, which rise by `slope` from `along`.
    pub fn places_at(&self, heights: Span, along: f32, slope: f32) -> Spans {
        let height = |corner: Vec3| corner.y - slope * (corner.x - along);
        Spans::closing(
            self.slit,
            self.shapes.iter().map(|shape| shape.outline.span_within(heights, height, |corner| corner.x)),
        )
    }

    /// Every corner of every shape.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.shapes.iter().flat_map(|shape| shape.outline.0.iter().copied())
    }
}
