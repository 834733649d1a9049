//! An upright prism over any outline.

use glam::Vec2;

use super::{PointsInfo, Shape, ShapeInfo, ShapeRole, cuboid};
use crate::level::Block;
use crate::level::block::plan::Plan;
use crate::level::block::solid::Triangle;

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Prism,
    name: "prism",
    label: "Prism",
    add_label: "Draw a prism",
    help: "An upright block of any floor plan.",
    role: ShapeRole::Solid,
    is_symmetric: false,
    fills_size: false,
    points: Some(PointsInfo {
        key: "outline",
        is_outline: true,
        spanning: cuboid::corners,
    }),
    triangles,
    plan: Some(plan),
    face_direction: None,
};

fn plan(_block: &Block, points: &[Vec2]) -> Plan {
    Plan::inside(points)
}

fn triangles(block: &Block, points: &[Vec2]) -> Vec<Triangle> {
    plan(block, points).extrude(0.0, block.size.y)
}
