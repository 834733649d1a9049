//! The tints as strips, for whatever needs whole walls rather than pieces of triangles.

use glam::Vec3;
use parapet_runtime::world::Bounds;

use crate::classes::Class;

/// The ends of two strips meet if they are within this many metres of each other.
pub(crate) const MAX_JOINT_GAP: f32 = 0.15;
/// Two strips face the same way if the cosine between them is above this, which is about 18°.
pub(crate) const SAME_FACING: f32 = 0.95;

/// A flat stretch of wall with one class, in world space. Seen by someone who faces it:
///
/// ```text
///    left.top +---------------+ right.top        the lip, for a ledge
///             |               |
/// left.bottom +---------------+ right.bottom     on the floor, for cover
///     share:  0      0.5      1
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Strip {
    pub class: Class,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    pub left: StripColumn,
    pub right: StripColumn,
}

/// A line up a strip, at one place along it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct StripColumn {
    pub bottom: Vec3,
    pub top: Vec3,
}

impl Strip {
    /// In metres, seen from above.
    pub fn length(&self) -> f32 {
        self.left_to_right().length()
    }

    pub fn bounds(&self) -> Bounds {
        let Self { left, right, .. } = self;
        Bounds::around([left.bottom, left.top, right.bottom, right.top])
    }

    /// The horizontal unit direction along it, to the right.
    pub fn rightward(&self) -> Vec3 {
        Vec3::Y.cross(self.out)
    }

    /// The column at a share of the way from left to right.
    pub fn at(&self, share: f32) -> StripColumn {
        StripColumn {
            bottom: self.left.bottom.lerp(self.right.bottom, share),
            top: self.left.top.lerp(self.right.top, share),
        }
    }

    /// The column that is nearest to a point, seen from above.
    pub fn nearest(&self, point: Vec3) -> StripColumn {
        self.at(self.share_at(point).clamp(0.0, 1.0))
    }

    /// How far from left to right a point is, seen from above. It is beyond 0 or 1 past the ends.
    pub fn share_at(&self, point: Vec3) -> f32 {
        let along = self.left_to_right();
        let length_squared = along.length_squared().max(f32::MIN_POSITIVE);
        (point - self.left.bottom).dot(along) / length_squared
    }

    /// In metres.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let column = self.nearest(point);
        let height = point.y.max(column.bottom.y).min(column.top.y);
        point.distance(column.bottom.with_y(height))
    }

    fn left_to_right(&self) -> Vec3 {
        (self.right.bottom - self.left.bottom).with_y(0.0)
    }
}

impl StripColumn {
    /// In metres.
    pub fn height(self) -> f32 {
        self.top.y - self.bottom.y
    }

    /// The point at a share of the way up.
    pub fn at(self, share: f32) -> Vec3 {
        self.bottom.lerp(self.top, share)
    }

    /// The distance between the two bottoms or the two tops, whichever is greater, in metres.
    pub fn gap_to(self, other: Self) -> f32 {
        let bottoms = self.bottom.distance(other.bottom);
        bottoms.max(self.top.distance(other.top))
    }
}
