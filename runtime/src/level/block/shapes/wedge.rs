//! Half a box, cut upright from corner to corner.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::solid::{Triangle, extrude};

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Wedge,
    name: "wedge",
    label: "Wedge",
    add_label: "Draw a wedge",
    help: "Half a box, cut upright from corner to corner.",
    role: ShapeRole::Corner,
    is_symmetric: false,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: Some(face_direction),
};

fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let half = block.size / 2.0;
    let left = Vec3::X * -half.x;
    let right = Vec3::X * half.x;
    let forward = Vec3::Z * half.z;
    let tip = left + forward;
    let back_left = left - forward;
    let back_right = right - forward;
    extrude(
        &[[tip, tip], [back_left, back_right]],
        Vec3::Y * block.size.y,
    )
}

/// The cut is the front, whatever its angle.
fn face_direction(_: &Block, _points: &[Vec2], _point: Vec3, normal: Vec3) -> Vec3 {
    let is_cut = normal.z > 0.0 && normal.x > 0.0;
    if is_cut { Vec3::Z } else { normal }
}
