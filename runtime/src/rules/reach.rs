//! The part of the world that some answers about a wall were made from.

use glam::Vec3;

use super::WallPlane;
use crate::math::TOLERANCE;
use crate::world::Bounds;

/// Geometry that changes outside this leaves the answers as they are.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    pub(super) plane: WallPlane,
    /// In the plane's frame.
    pub(super) around: Bounds,
    /// In the world: where the wall was followed beyond that.
    pub(super) beyond: Bounds,
}

impl Reach {
    /// Takes in all that is under it, down to a height in the plane's frame.
    pub fn go_down_to(&mut self, height: f32) {
        self.around.min.y = self.around.min.y.min(height);
    }

    /// Whether a box in the world may touch it.
    pub fn touches(&self, change: Bounds) -> bool {
        let (center, half) = (
            self.plane.to_frame(change.center() - self.plane.origin),
            change.size() / 2.0 + 10.0 * TOLERANCE,
        );
        let half = Vec3::new(
            self.plane.along().abs().dot(half),
            half.y,
            self.plane.out.abs().dot(half),
        );
        self.around.touches(Bounds {
            min: center - half,
            max: center + half,
        }) || self.beyond.touches(change)
    }
}
