//! An upright cylinder.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::plan::Plan;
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
    points: None,
    triangles,
    plan: Some(plan),
    face_direction: None,
};

/// The base is cut into strips along Z.
fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let strip_edge = |front: Vec3| [front, front.with_z(-front.z)];
    let rungs: Vec<[Vec3; 2]> = front_rim(block.size).map(strip_edge).collect();
    extrude(&rungs, Vec3::Y * block.size.y)
}

fn plan(block: &Block, _points: &[Vec2]) -> Plan {
    let front = || front_rim(block.size).map(|corner| Vec2::new(corner.x, corner.z));
    let back = front().rev().map(|corner| corner.with_y(-corner.y));
    Plan::inside(&Vec::from_iter(front().chain(back)))
}

/// The corners of the base that are toward +Z, from +X to −X.
fn front_rim(size: Vec3) -> impl DoubleEndedIterator<Item = Vec3> {
    let radii = size / 2.0;
    let facets_a_side = (180.0 / FACET_DEGREES) as u32;
    (0..=facets_a_side).map(move |facet| {
        let (mut sin, cos) = sin_cos(facet as f32 * FACET_DEGREES);
        // The sine of 180° is not exactly 0 in floats, and the two sides must meet in one point.
        if facet.is_multiple_of(facets_a_side) {
            sin = 0.0;
        }
        Vec3::new(radii.x * cos, 0.0, radii.z * sin)
    })
}
