//! Axis-aligned boxes.

use glam::{BVec3, DAffine3, Vec3};
use parry3d::bounding_volume::Aabb;

/// More than the share of a coordinate by which a few single-precision operations can be off.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// An axis-aligned box, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds nothing. Its union with any box is that box.
    pub const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    /// The box that holds only one point.
    pub(crate) fn at(point: Vec3) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    /// The smallest box that holds the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let boxes = points.into_iter().map(Self::at);
        boxes.fold(Self::EMPTY, Self::union)
    }

    /// Whether it holds nothing.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The box with each side moved out by `margin`.
    #[doc(hidden)]
    #[must_use]
    pub fn grown(self, margin: Vec3) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its length along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its corners. Two are joined by an edge if their indices differ in one bit.
    #[doc(hidden)]
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let is_high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            Vec3::select(is_high, self.max, self.min)
        })
    }

    /// Whether the boxes overlap or touch.
    pub fn touches(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether all of `other` is in the box.
    #[doc(hidden)]
    pub fn encloses(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// The same box, somewhere else.
    #[doc(hidden)]
    #[must_use]
    pub fn moved(self, by: Vec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    /// Whether the point is in the box or on it.
    pub fn contains(self, point: Vec3) -> bool {
        self.touches(Self::at(point))
    }

    /// A box that holds this one after `transform`, rounding included.
    pub(crate) fn transformed(self, transform: &DAffine3) -> Self {
        let own_center = self.min.as_dvec3().midpoint(self.max.as_dvec3());
        let center = transform.transform_point3(own_center).as_vec3();
        let half_size = (transform.matrix3.abs() * self.size().as_dvec3() / 2.0).as_vec3();
        let rounding = (half_size + center.abs()) * ROUNDING;
        Self::at(center).grown(half_size + rounding)
    }

    pub(super) fn to_parry(self) -> Aabb {
        Aabb::new(self.min, self.max)
    }
}
