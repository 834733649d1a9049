//! A material that is projected onto blocks from the world's axes.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::level::Material;

/// A wall that runs at just 45° is as near to one axis as to the other. Weighing the axes a little
/// unequally keeps rounding from giving its triangles different ones.
const AXIS_WEIGHTS: Vec3 = Vec3::new(1.0, 1.02, 1.01);

/// The material of a block or of one of its faces.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Paint {
    /// Where its picture comes from.
    pub source: PaintSource,
    /// The metres that one repeat covers.
    pub size: f32,
    pub(in crate::level) material: Arc<Material>,
}

/// Where the picture of a [`Paint`] comes from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PaintSource {
    /// One of the prototype materials, by name.
    BuiltIn(&'static str),
    /// An image file, as an absolute path.
    File(PathBuf),
}

impl Paint {
    /// How it looks.
    pub fn material(&self) -> &Arc<Material> {
        &self.material
    }

    /// The texture coordinates of a point of the world, on a face with this normal. The picture is
    /// upright on walls, and is never mirrored.
    pub(super) fn uv(&self, point: Vec3, normal: Vec3) -> Vec2 {
        let axis = (normal.abs() * AXIS_WEIGHTS).max_position();
        let sign = normal[axis].signum();
        let metres = match axis {
            0 => Vec2::new(-sign * point.z, -point.y),
            1 => Vec2::new(point.x, sign * point.z),
            _ => Vec2::new(sign * point.x, -point.y),
        };
        metres / self.size
    }
}

impl PartialEq for Paint {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.size == other.size
    }
}
