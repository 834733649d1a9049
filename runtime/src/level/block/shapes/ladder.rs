//! A ladder.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::Block;
use crate::level::block::solid::{Triangle, add_quad};

pub(super) const INFO: ShapeInfo = ShapeInfo {
    default: Shape::Ladder,
    name: "ladder",
    label: "Ladder",
    add_label: "Draw a ladder",
    help: "Rails and rungs that the character climbs. Drag it out on a wall.",
    role: ShapeRole::Wall,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: None,
};

/// The distance from rung to rung that a ladder aims for, in metres.
const RUNG_SPACING: f32 = 0.3;
/// How wide a rail is and how high a rung, in metres.
const BAR: f32 = 0.06;
/// In a tiny ladder, a bar takes at most this share of the space that it is in.
const MAX_BAR_SHARE: f32 = 0.25;
/// Bounds the triangles of a very tall ladder, whose rungs move apart instead.
const MAX_RUNGS: f32 = 500.0;

/// The front is a grid of three columns, with a row for each rung and for each opening. All cells
/// but the openings are filled, so the ladder is one solid.
///
/// ```text
///   #|###|#   rung
///   #|   |#   opening
///   #|###|#
///   #|   |#
/// ```
fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let size = block.size;
    let rungs = (size.y / RUNG_SPACING).round().clamp(1.0, MAX_RUNGS);
    let rung_height = BAR.min(MAX_BAR_SHARE * size.y / rungs);
    let outer = size.x / 2.0;
    let inner = outer - BAR.min(MAX_BAR_SHARE * size.x);
    let columns = [-outer, -inner, inner, outer];
    let mut rows = vec![0.0];
    for rung in 1..=rungs as u32 {
        let top = size.y * rung as f32 / rungs;
        rows.extend([top - rung_height, top]);
    }

    let row_count = rows.len() as i32 - 1;
    let is_filled = |column: i32, row: i32| {
        let is_opening = column == 1 && row % 2 == 0;
        (0..3).contains(&column) && (0..row_count).contains(&row) && !is_opening
    };
    let depth = Vec3::Z * size.z / 2.0;
    let mut solid = Vec::new();
    for row in 0..row_count {
        for column in (0..3).filter(|column| is_filled(*column, row)) {
            // Counter-clockwise from the front, each with the cell beyond the side that it begins.
            let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, up)| {
                Vec3::new(
                    columns[(column + right) as usize],
                    rows[(row + up) as usize],
                    0.0,
                )
            });
            let neighbours = [(0, -1), (1, 0), (0, 1), (-1, 0)];
            let [a, b, c, d] = corners;
            add_quad(&mut solid, [a, b, c, d].map(|corner| corner + depth));
            add_quad(&mut solid, [d, c, b, a].map(|corner| corner - depth));
            for (side, (right, up)) in neighbours.into_iter().enumerate() {
                if !is_filled(column + right, row + up) {
                    let from = corners[side];
                    let to = corners[(side + 1) % 4];
                    add_quad(
                        &mut solid,
                        [from - depth, to - depth, to + depth, from + depth],
                    );
                }
            }
        }
    }
    solid
}
