//! A flight of stairs.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::solid::{Triangle, extrude};

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Stairs,
    name: "stairs",
    label: "Stairs",
    add_label: "Draw stairs",
    help: "Steps of about 0.2 m.",
    role: ShapeRole::Slope,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: None,
};

/// The rise of one step that stairs aim for, in metres.
const RISE: f32 = 0.2;
/// Bounds the triangles of very tall stairs, whose steps grow instead.
const MAX_STEPS: f32 = 500.0;

/// The side of the stairs is a fan of triangles from its lower back corner to the steps' corners.
fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let size = block.size;
    let steps = (size.y / RISE).round().clamp(1.0, MAX_STEPS);
    let corner = |treads: u32, risers: u32| {
        let y = size.y * risers as f32 / steps;
        let z = size.z / 2.0 - size.z * treads as f32 / steps;
        Vec3::new(-size.x / 2.0, y, z)
    };
    let count = steps as u32;
    let back_bottom = corner(count, 0);
    let mut rungs = Vec::with_capacity(2 * count as usize + 1);
    for step in 0..count {
        rungs.push([back_bottom, corner(step, step)]);
        rungs.push([back_bottom, corner(step, step + 1)]);
    }
    rungs.push([back_bottom, corner(count, count)]);
    extrude(&rungs, Vec3::X * size.x)
}
