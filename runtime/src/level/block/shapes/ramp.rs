//! A ramp.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::solid::{Triangle, extrude};

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Ramp,
    name: "ramp",
    label: "Ramp",
    add_label: "Draw a ramp",
    help: "A slope.",
    role: ShapeRole::Slope,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: Some(face_direction),
};

fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let size = block.size;
    let half = size / 2.0;
    let toe = Vec3::new(-half.x, 0.0, half.z);
    let back_bottom = Vec3::new(-half.x, 0.0, -half.z);
    let back_top = back_bottom.with_y(size.y);
    extrude(&[[toe, toe], [back_bottom, back_top]], Vec3::X * size.x)
}

/// The slope is the top, however steep it is.
fn face_direction(_: &Block, _points: &[Vec2], _point: Vec3, normal: Vec3) -> Vec3 {
    if normal.y > 0.0 { Vec3::Y } else { normal }
}
