//! A wall that is an arc of a circle.
//!
//! ```text
//!        _..--o--.._        o  the block's origin     +--> X
//!      .'     |     '.                                |
//!     /       | radius\                               v Z
//!             c             c  the arc's centre
//! ```

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::block::solid::{FACET_DEGREES, Triangle, extrude};
use crate::level::{Block, Parameter, limits};
use crate::math::sin_cos;

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::CurvedWall(90.0),
    name: "curved-wall",
    label: "Curved wall",
    add_label: "Draw a curved wall",
    help: "A wall that bends in an arc.",
    role: ShapeRole::Wall,
    is_symmetric: true,
    fills_size: false,
    points: None,
    triangles,
    plan: None,
    face_direction: Some(face_direction),
};

pub(super) const BEND: Parameter = Parameter {
    key: "turn",
    label: "Bend",
    help: "The angle that it bends through.",
    unit: "°",
    range: limits::BEND,
    drag_step: 0.5,
};

/// The least radius, as a share of the thickness. At a half, the inner face would be a line.
const MIN_RADIUS_SHARE: f32 = 0.505;

/// From the arc's centre to the middle of the wall's thickness, in metres.
fn radius(size: Vec3, bend: f32) -> f32 {
    (size.x / bend.to_radians()).max(size.z * MIN_RADIUS_SHARE)
}

fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let Shape::CurvedWall(bend) = block.shape else {
        return Vec::new();
    };
    let radius = radius(block.size, bend);
    let half_thickness = block.size.z / 2.0;
    let facets = (2.0 * bend / FACET_DEGREES).ceil();
    let mut rungs = Vec::with_capacity(facets as usize + 1);
    for facet in 0..=facets as u32 {
        let (sin, cos) = sin_cos(bend * (0.5 - facet as f32 / facets));
        let on_arc = |distance: f32| Vec3::new(distance * sin, 0.0, radius - distance * cos);
        rungs.push([
            on_arc(radius - half_thickness),
            on_arc(radius + half_thickness),
        ]);
    }
    extrude(&rungs, Vec3::Y * block.size.y)
}

/// The normal as it would be if the wall were straight, so the whole inner face is the front.
fn face_direction(block: &Block, _points: &[Vec2], point: Vec3, normal: Vec3) -> Vec3 {
    let Shape::CurvedWall(bend) = block.shape else {
        return normal;
    };
    let center = Vec3::Z * radius(block.size, bend);
    let inward = (center - point).with_y(0.0).normalize_or(Vec3::Z);
    let along = Vec3::Y.cross(inward);
    Vec3::new(normal.dot(along), normal.y, normal.dot(inward))
}
