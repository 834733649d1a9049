//! A wall along a line of points, mitred at its bends. As a room it is a corridor.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{PointsInfo, Shape, ShapeInfo, ShapeRole};
use crate::level::block::plan::Plan;
use crate::level::block::solid::Triangle;
use crate::level::{Block, Parameter, limits};

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Wall {
        thickness: 0.3,
        closed: false,
    },
    name: "wall",
    label: "Wall",
    add_label: "Draw a wall",
    help: "A wall along a line of points.",
    role: ShapeRole::Wall,
    is_symmetric: false,
    fills_size: false,
    points: Some(PointsInfo {
        key: "path",
        is_outline: false,
        spanning,
    }),
    triangles,
    plan: Some(plan),
    face_direction: Some(face_direction),
};

pub(super) const THICKNESS: Parameter = Parameter {
    key: "thickness",
    label: "Thickness",
    help: "How thick a wall is, or how wide a corridor.",
    unit: "m",
    range: limits::THICKNESS,
    drag_step: 0.02,
};

pub(super) const CLOSED: Parameter = Parameter {
    key: "closed",
    label: "Closed",
    help: "Whether its last point is joined to its first.",
    unit: "",
    range: 0.0..=1.0,
    drag_step: 1.0,
};

fn spanning(size: Vec3) -> Vec<Vec2> {
    let end = Vec2::X * size.x / 2.0;
    vec![-end, end]
}

fn plan(block: &Block, points: &[Vec2]) -> Plan {
    let Shape::Wall { thickness, closed } = block.shape else {
        return Plan::default();
    };
    Plan::along(points, thickness, closed)
}

fn triangles(block: &Block, points: &[Vec2]) -> Vec<Triangle> {
    plan(block, points).extrude(0.0, block.size.y)
}

/// The normal as it would be if the wall ran straight toward +X. So one whole side is the front,
/// and the ends are left and right.
fn face_direction(block: &Block, points: &[Vec2], point: Vec3, normal: Vec3) -> Vec3 {
    let Shape::Wall { thickness, closed } = block.shape else {
        return normal;
    };
    let behind_face = point.xz() - normal.xz().normalize_or_zero() * thickness / 2.0;
    let closing = points.first().filter(|_| closed);
    let mut along = Vec2::X;
    let mut least_distance = f32::MAX;
    for (&from, &to) in points.iter().zip(points.iter().skip(1).chain(closing)) {
        let Some(direction) = (to - from).try_normalize() else {
            continue;
        };
        let travel = (behind_face - from).dot(direction);
        let nearest = from + direction * travel.clamp(0.0, from.distance(to));
        let distance = nearest.distance(behind_face);
        if distance < least_distance {
            least_distance = distance;
            along = direction;
        }
    }
    let level = normal.xz();
    Vec3::new(level.dot(along), normal.y, level.dot(along.perp()))
}
