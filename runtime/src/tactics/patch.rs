//! A square of floor on which the capsule fits.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::math::{TOLERANCE, flat};
use crate::rules::bulk::TileKey;

/// The side of a cell of the grid that floors are cut by, in metres.
pub const CELL: f32 = 0.5;

/// A square of cells on one floor.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// The feet, in its middle.
    pub at: Vec3,
    /// How many metres from there the capsule surely fits, along both axes.
    pub half: f32,
    /// The rise for each metre along X and Z.
    pub slope: Vec2,
    /// False if there is only room to crouch.
    pub can_stand: bool,
    /// Whether its floor is level.
    pub is_level: bool,
    /// Whether it is safe floor from edge to edge, so that a walk may cut across any part of it.
    pub is_whole: bool,
    /// The X and Z of the middle of its first cell.
    pub first_cell: Vec2,
    /// Its side, in cells.
    pub cells: i32,
}

impl Patch {
    /// The place on it that is nearest to a point, seen from above.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.nearest_within(point, self.half)
    }

    /// The same for a square in its plane that reaches `half` metres from its middle.
    pub fn nearest_within(&self, point: Vec3, half: f32) -> Vec3 {
        let offset = (point - self.at).xz();
        let offset = offset.clamp(Vec2::splat(-half), Vec2::splat(half));
        self.at + Vec3::new(offset.x, offset.dot(self.slope), offset.y)
    }

    /// Whether both are level, and at one height to within the rounding of each and of the floor.
    pub fn is_level_with(&self, other: &Self) -> bool {
        self.is_level && other.is_level && (self.at.y - other.at.y).abs() <= 3.0 * TOLERANCE
    }

    /// The lowest of its cells, in the level's grid.
    pub(super) fn low_cell(&self) -> IVec2 {
        cell_at(self.first_cell)
    }

    pub(super) fn has_cell(&self, cell: IVec2) -> bool {
        let offset = cell.wrapping_sub(self.low_cell());
        (0..self.cells).contains(&offset.x) && (0..self.cells).contains(&offset.y)
    }

    /// The corners of its square in its plane, counter-clockwise from above.
    pub fn corners(&self) -> [Vec3; 4] {
        let low = self.first_cell - CELL / 2.0;
        let side = self.cells as f32 * CELL;
        [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|corner| {
            let place = low + corner * side;
            self.nearest_within(Vec3::new(place.x, 0.0, place.y), f32::MAX)
        })
    }

    /// In square metres.
    pub fn area(&self) -> f32 {
        (self.cells as f32 * CELL).powi(2)
    }

    /// The feet in the middle of each of its cells.
    pub fn cell_middles(&self) -> impl Iterator<Item = Vec3> {
        (0..self.cells * self.cells).map(|index| {
            let cell = Vec3::new(
                (index / self.cells) as f32,
                0.0,
                (index % self.cells) as f32,
            );
            self.nearest(self.at + cell * CELL - flat(Vec3::splat(self.half)))
        })
    }
}

/// The cell of the level's grid that an X and a Z are in.
pub(super) fn cell_at(place: Vec2) -> IVec2 {
    in_cells(place).floor().as_ivec2()
}

/// An X and a Z in cells, from the corner of a tile.
pub(super) fn in_cells(place: Vec2) -> Vec2 {
    (place - TileKey::span(0).low) / CELL
}
