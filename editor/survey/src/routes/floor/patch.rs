//! A square of floor on which the capsule fits.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::math::{TOLERANCE, flat};

use super::grid::CELL;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    /// The feet, in its middle.
    pub at: Vec3,
    /// How many metres from there the capsule surely fits, along both axes.
    pub half: f32,
    /// The rise for each metre along X and Z.
    pub(super) slope: Vec2,
    /// False if there is only room to crouch.
    pub can_stand: bool,
    /// Whether its floor is level.
    pub(super) is_level: bool,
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
    pub(super) fn nearest_within(&self, point: Vec3, half: f32) -> Vec3 {
        let offset = (point - self.at).xz();
        let offset = offset.clamp(Vec2::splat(-half), Vec2::splat(half));
        self.at + Vec3::new(offset.x, offset.dot(self.slope), offset.y)
    }

    /// Whether both are level, and at one height to within the rounding of each and of the floor.
    pub fn is_level_with(&self, other: &Self) -> bool {
        self.is_level && other.is_level && (self.at.y - other.at.y).abs() <= 3.0 * TOLERANCE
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
