//! The part of the world that the answers about a wall depend on.

use glam::Vec3;

use super::{Criteria, Span, WallPlane};
use crate::math::TOLERANCE;
use crate::world::Bounds;

/// A change counts from this many metres outside, which is more than rounding moves it.
const SLACK: f32 = 10.0 * TOLERANCE;

/// Geometry that changes outside this leaves the answers as they are.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    plane: WallPlane,
    /// In the plane's frame.
    pub(super) region: Bounds,
}

impl Reach {
    /// All that can change the classes of the part `along` × `heights` of a wall.
    pub(super) fn new(criteria: &Criteria, plane: WallPlane, along: Span, heights: Span) -> Self {
        let along = along.grown(criteria.cover_reach());
        let heights = heights.grown(criteria.vertical_reach());
        let leaning = plane.depths_over(heights);
        let depths = criteria.depth_reach();
        let region = Bounds {
            min: Vec3::new(along.low, heights.low, leaning.low + depths.low),
            max: Vec3::new(along.high, heights.high, leaning.high + depths.high),
        };
        Self { plane, region }
    }

    /// Extends it down to a height in the plane's frame.
    pub fn go_down_to(&mut self, height: f32) {
        self.region.min.y = self.region.min.y.min(height);
    }

    /// Whether a box in the world may touch it.
    pub fn touches(&self, change: Bounds) -> bool {
        let center = self.plane.to_frame(change.center() - self.plane.origin);
        let half = change.size() / 2.0 + SLACK;
        let half_in_frame = Vec3::new(
            self.plane.along().abs().dot(half),
            half.y,
            self.plane.out.abs().dot(half),
        );
        self.region.touches(Bounds {
            min: center - half_in_frame,
            max: center + half_in_frame,
        })
    }
}
