//! The plane that stands for a wall, and the frame that goes with it.

use glam::{Vec3, Vec3Swizzles};

use super::Span;
use crate::math::flat;

/// A plane that leans less than this, in metres for each metre up, is upright but for rounding.
const UPRIGHT: f32 = 1e-4;
/// Triangles whose normals have a dot product above this, about 1° apart, lie in one plane, or in
/// parallel ones.
pub const PARALLEL: f32 = 0.9998;
/// Triangles this near each other's plane, in metres, lie in one.
pub const FLUSH: f32 = 0.005;
/// A facet whose normal has more than this upward or downward part is never part of a wall.
pub const FLATTEST_FACET: f32 = 0.75;

/// A wall's plane, and the frame that goes with it: x along the wall, y up, z out of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WallPlane {
    /// A point on the plane, and the frame's origin.
    pub origin: Vec3,
    /// The horizontal unit direction out of the wall, toward the open air.
    pub out: Vec3,
    /// How far the wall moves out for each metre up. It is positive for an overhang.
    pub lean: f32,
}

impl WallPlane {
    /// The plane through a point with a unit normal, which must not be vertical.
    pub(super) fn through(origin: Vec3, normal: Vec3) -> Self {
        let lean = -normal.y / normal.xz().length();
        Self {
            origin,
            out: flat(normal).normalize(),
            lean: if lean.abs() < UPRIGHT { 0.0 } else { lean },
        }
    }

    /// The horizontal unit direction along the wall: to the right, for someone who faces it.
    pub fn along(&self) -> Vec3 {
        Vec3::Y.cross(self.out)
    }

    /// Its unit normal.
    pub fn normal(&self) -> Vec3 {
        (self.out - Vec3::Y * self.lean).normalize()
    }

    /// Rotates a direction, or an offset from the origin, into the wall's frame.
    pub fn to_frame(&self, offset: Vec3) -> Vec3 {
        Vec3::new(self.along().dot(offset), offset.y, self.out.dot(offset))
    }

    /// Rotates a direction, or an offset from the origin, out of the wall's frame.
    pub fn rotate_to_world(&self, offset: Vec3) -> Vec3 {
        self.along() * offset.x + Vec3::Y * offset.y + self.out * offset.z
    }

    /// The point in the wall's frame for a point in the world.
    pub(super) fn locate(&self, point: Vec3) -> Vec3 {
        self.to_frame(point - self.origin)
    }

    /// The point in the world for a point in the wall's frame.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.origin + self.rotate_to_world(point)
    }

    /// The point of the frame that lies `depth` in front of the wall.
    pub fn in_front(&self, along: f32, height: f32, depth: f32) -> Vec3 {
        Vec3::new(along, height, self.lean * height + depth)
    }

    /// The depths in the frame that the wall itself has over some heights.
    pub(super) fn depths_over(&self, heights: Span) -> Span {
        Span::over([heights.low * self.lean, heights.high * self.lean])
    }

    /// How far a point of the frame lies in front of the wall.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        point.z - self.lean * point.y
    }
}
