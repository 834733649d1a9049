//! A wall with a doorway or a window in its middle.

use glam::{Vec2, Vec3};

use super::{Shape, ShapeInfo, ShapeRole};
use crate::level::block::solid::{Triangle, add_quad};
use crate::level::{Block, Parameter, limits};

pub(super) const DOORWAY: ShapeInfo = ShapeInfo {
    default: Shape::Doorway(Vec2::new(1.4, 2.3)),
    name: "doorway",
    label: "Doorway",
    add_label: "Draw a doorway",
    help: "A wall with a door in its middle.",
    role: ShapeRole::Wall,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: None,
};

pub(super) const WINDOW: ShapeInfo = ShapeInfo {
    default: Shape::Window(Vec2::new(1.6, 1.15), 1.15),
    name: "window",
    label: "Windowed",
    add_label: "Draw a windowed wall",
    help: "A wall with a window in its middle.",
    role: ShapeRole::Wall,
    is_symmetric: true,
    fills_size: true,
    points: None,
    triangles,
    plan: None,
    face_direction: None,
};

pub(super) const SIZE: Parameter = Parameter {
    key: "opening",
    label: "Opening",
    help: "The width and height of the opening.",
    unit: "m",
    range: limits::SIZE,
    drag_step: 0.02,
};

pub(super) const SILL: Parameter = Parameter {
    key: "sill",
    label: "Sill",
    help: "The height of the wall below the window.",
    unit: "m",
    range: limits::SILL,
    drag_step: 0.02,
};

/// This many metres of wall stay beside and above an opening, or a quarter of a smaller wall.
const MIN_FRAME: f32 = 0.05;
/// A sill takes at most this share of the height inside that frame, so some opening remains.
const MAX_SILL_SHARE: f32 = 0.9;

/// The wall's front as three by three cells, of which the middle one (`.`) is the opening.
///
/// ```text
/// ys[3] +---+---+---+
///       |   |   |   |
/// ys[2] +---+---+---+
///       |   | . |   |
/// ys[1] +---+---+---+   the sill: a doorway's lowest row has no height
///       |   |   |   |
/// ys[0] +---+---+---+
///     xs[0]       xs[3]
/// ```
struct Grid {
    xs: [f32; 4],
    ys: [f32; 4],
}

impl Grid {
    /// An opening that is too large shrinks to fit.
    fn new(wall: Vec2, opening: Vec2, sill: f32) -> Self {
        let frame = (wall / 4.0).min(Vec2::splat(MIN_FRAME));
        let room = wall - frame * Vec2::new(2.0, 1.0);
        let half_width = opening.x.min(room.x) / 2.0;
        let sill = sill.min(room.y * MAX_SILL_SHARE);
        let lintel = (sill + opening.y).min(room.y);
        Self {
            xs: [-wall.x / 2.0, -half_width, half_width, wall.x / 2.0],
            ys: [0.0, sill, lintel, wall.y],
        }
    }

    /// Whether a cell is wall. One outside the grid is not.
    fn is_filled(&self, column: usize, row: usize) -> bool {
        let is_hole = column == 1 && row == 1;
        column < 3 && row < 3 && !is_hole && self.ys[row] < self.ys[row + 1]
    }

    /// Adds a cell's front and back, and each of its sides that no other cell covers.
    fn add_cell(&self, solid: &mut Vec<Triangle>, column: usize, row: usize, thickness: f32) {
        let corner = |right: usize, up: usize| {
            Vec3::new(self.xs[column + right], self.ys[row + up], thickness / 2.0)
        };
        let depth = Vec3::Z * thickness;
        let front = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)];
        let mut back = front.map(|corner| corner - depth);
        back.reverse();
        add_quad(solid, front);
        add_quad(solid, back);

        // In the order of the front's edges: below, right, above, left.
        let is_covered = [
            row > 0 && self.is_filled(column, row - 1),
            self.is_filled(column + 1, row),
            self.is_filled(column, row + 1),
            column > 0 && self.is_filled(column - 1, row),
        ];
        for edge in (0..4).filter(|edge| !is_covered[*edge]) {
            let from = front[edge];
            let to = front[(edge + 1) % 4];
            add_quad(solid, [to, from, from - depth, to - depth]);
        }
    }
}

fn triangles(block: &Block, _points: &[Vec2]) -> Vec<Triangle> {
    let wall = block.size.truncate();
    let grid = match block.shape {
        Shape::Doorway(opening) => Grid::new(wall, opening, 0.0),
        Shape::Window(opening, sill) => Grid::new(wall, opening, sill),
        _ => return Vec::new(),
    };
    let mut solid = Vec::new();
    for row in 0..3 {
        for column in 0..3 {
            if grid.is_filled(column, row) {
                grid.add_cell(&mut solid, column, row, block.size.z);
            }
        }
    }
    solid
}
