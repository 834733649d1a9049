//! The tints as strips, for whatever needs whole walls rather than pieces of triangles.

use glam::Vec3;

use super::Class;

/// Ends this near each other, in metres, meet.
pub(crate) const MEET: f32 = 0.15;
/// Pieces face the same way if the cosine between them is above this.
pub(crate) const SAME_WAY: f32 = 0.95;

/// A flat stretch of wall with one class, in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Strip {
    pub class: Class,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// The left and the right end, for someone who faces it, each with its bottom and its top.
    ///
    /// The bottom of cover is on the floor, and the top of a ledge is its lip.
    pub ends: [[Vec3; 2]; 2],
}

impl Strip {
    pub fn length(&self) -> f32 {
        (self.ends[1][0] - self.ends[0][0]).with_y(0.0).length()
    }

    /// The bottom and the top, at a share of the way from left to right.
    pub fn at(&self, share: f32) -> [Vec3; 2] {
        [0, 1].map(|edge| self.ends[0][edge].lerp(self.ends[1][edge], share))
    }

    /// The share of the way from left to right that is nearest to a point, seen from above.
    pub fn share_of(&self, point: Vec3) -> f32 {
        let way = (self.ends[1][0] - self.ends[0][0]).with_y(0.0);
        ((point - self.ends[0][0]).dot(way) / way.length_squared().max(f32::MIN_POSITIVE))
            .clamp(0.0, 1.0)
    }
}
