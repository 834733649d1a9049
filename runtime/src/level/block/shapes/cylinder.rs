//! An upright cylinder.

use glam::Vec3;

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::solid::{FACET_DEGREES, Triangle, extrude};
use crate::math::sin_cos;

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Cylinder,
    name: "cylinder",
    label: "Cylinder",
    add_label: "Draw a cylinder",
    help: "An upright cylinder.",
    role: ShapeRole::Solid,
    is_symmetric: true,
    fills_size: true,
    triangles,
    face_direction: None,
};

/// The base is cut into strips along Z, from +X to −X.
fn triangles(block: &Block) -> Vec<Triangle> {
    let radii = block.size / 2.0;
    let facets_a_side = (180.0 / FACET_DEGREES) as u32;
    let mut rungs = Vec::with_capacity(facets_a_side as usize + 1);
    for facet in 0..=facets_a_side {
        let (mut sin, cos) = sin_cos(facet as f32 * FACET_DEGREES);
        // The sine of 180° is not exactly 0 in floats, and the two sides must meet in one point.
        if facet.is_multiple_of(facets_a_side) {
            sin = 0.0;
        }
        let front = Vec3::new(radii.x * cos, 0.0, radii.z * sin);
        rungs.push([front, front.with_z(-front.z)]);
    }
    extrude(&rungs, Vec3::Y * block.size.y)
}
