//! A box with a round top, which makes an archway when it is a cut.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::solid::{FACET_DEGREES, Triangle, extrude};
use crate::math::sin_cos;

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Arch,
    name: "arch",
    label: "Arched",
    add_label: "Draw an arched block",
    help: "A box with a round top.",
    role: ShapeRole::Wall,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: None,
};

/// The front is cut into level strips, from the base to the crown. The top is half a circle, which
/// is flattened if the arch is too low for that.
fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let size = block.size;
    let half_width = size.x / 2.0;
    let rise = half_width.min(size.y);
    let springing = size.y - rise;
    let strip_edge = |x: f32, y: f32| [-x, x].map(|x| Vec3::new(x, y, -size.z / 2.0));

    let mut rungs = vec![strip_edge(half_width, 0.0)];
    for facet in 0..(90.0 / FACET_DEGREES) as u32 {
        let (sin, cos) = sin_cos(facet as f32 * FACET_DEGREES);
        rungs.push(strip_edge(half_width * cos, springing + rise * sin));
    }
    rungs.push(strip_edge(0.0, size.y));
    rungs.dedup();
    extrude(&rungs, Vec3::Z * size.z)
}
