//! A marker's box in the world, and whether a character touches it.

use glam::{Affine3A, Vec3};

use crate::profile::Body;

/// A marker's box in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Volume {
    center: Vec3,
    /// The directions of its own X, Y and Z.
    axes: [Vec3; 3],
    half_size: Vec3,
}

impl Volume {
    /// The box of a marker that has this transform and size.
    pub fn new(transform: Affine3A, size: Vec3) -> Self {
        let sides = Vec3::AXES.map(|axis| transform.transform_vector3(axis * size));
        Self {
            center: transform.transform_point3(Vec3::Y * size / 2.0),
            axes: sides.map(Vec3::normalize_or_zero),
            half_size: Vec3::from(sides.map(Vec3::length)) / 2.0,
        }
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        self.center
    }

    /// The lowest and the highest corner of its axis-aligned bounding box.
    pub fn extremes(&self) -> [Vec3; 2] {
        let mut extent = Vec3::ZERO;
        for (axis, half) in self.axes.iter().zip(self.half_size.to_array()) {
            extent += axis.abs() * half;
        }
        [self.center - extent, self.center + extent]
    }

    /// Whether a body touches the box while its feet go from one place to another, however quickly.
    ///
    /// The swept capsule is sampled as spheres, half a radius apart along the path and the axis.
    pub fn is_touched(&self, [from, to]: [Vec3; 2], body: &Body, crouched: bool) -> bool {
        let radius = body.radius;
        let height = body.height_when(crouched);
        let is_in_reach = self.distance_to(to) <= height + from.distance(to);
        if !is_in_reach {
            return false;
        }
        let spacing = radius / 2.0;
        for feet in points_between(from, to, spacing) {
            let bottom = feet + Vec3::Y * radius;
            let top = feet + Vec3::Y * (height - radius);
            if points_between(bottom, top, spacing).any(|point| self.distance_to(point) < radius) {
                return true;
            }
        }
        false
    }

    /// In metres, and 0 for a point inside.
    fn distance_to(&self, point: Vec3) -> f32 {
        let local = Vec3::from(self.axes.map(|axis| axis.dot(point - self.center)));
        (local.abs() - self.half_size).max(Vec3::ZERO).length()
    }
}

/// Points at most `spacing` apart, including both ends.
fn points_between(from: Vec3, to: Vec3, spacing: f32) -> impl Iterator<Item = Vec3> {
    let steps = (from.distance(to) / spacing).ceil().max(1.0) as u32;
    (0..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32))
}
