//! A box.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::plan::Plan;
use crate::level::block::solid::{Triangle, extrude};

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Box,
    name: "box",
    label: "Box",
    add_label: "Draw a box",
    help: "A box.",
    role: ShapeRole::Solid,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: Some(plan),
    face_direction: None,
};

fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let size = block.size;
    let left = -size.x / 2.0;
    let upright_edge = |z: f32| [Vec3::new(left, 0.0, z), Vec3::new(left, size.y, z)];
    let front = upright_edge(size.z / 2.0);
    let back = upright_edge(-size.z / 2.0);
    extrude(&[front, back], Vec3::X * size.x)
}

fn plan(block: &Block, _points: &[Vec2]) -> Plan {
    Plan::inside(&corners(block.size))
}

/// The corners of the base of a box, in turn.
pub(super) fn corners(size: Vec3) -> Vec<Vec2> {
    let half = Vec2::new(size.x, size.z) / 2.0;
    vec![-half, half.with_y(-half.y), half, half.with_x(-half.x)]
}
