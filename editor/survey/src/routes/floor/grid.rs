//! The grid of cells over a tile. Places are relative to the tile's middle.

use glam::{IVec2, Vec2};
use parapet_runtime::rules::bulk::{Polygon, Span};
use parapet_runtime::tactics::CELL;
use parapet_runtime::world::Triangle;

use crate::tints::TileKey;

/// A tile's side, in cells. It is a power of two, so that squares can be halved down to one cell.
const TILE_CELLS: i32 = (TileKey::SIZE / CELL) as i32;

/// A square of cells.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub first: IVec2,
    pub side: i32,
}

impl Square {
    pub const TILE: Self = Self {
        first: IVec2::ZERO,
        side: TILE_CELLS,
    };

    pub fn cell(cell: IVec2) -> Self {
        Self {
            first: cell,
            side: 1,
        }
    }

    /// The squares of this side that make up a tile.
    pub fn tiling(side: i32) -> impl Iterator<Item = Self> {
        let blocks = Self {
            first: IVec2::ZERO,
            side: TILE_CELLS / side,
        };
        blocks.cells().map(move |block| Self {
            first: block * side,
            side,
        })
    }

    /// For a whole tile, they are in the order of their indices.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let Self { first, side } = self;
        (0..side * side).map(move |index| first + IVec2::new(index / side, index % side))
    }

    /// Its middle's X and Z.
    pub fn middle(self) -> Vec2 {
        Vec2::new(
            self.span(self.first.x).middle(),
            self.span(self.first.y).middle(),
        )
    }

    /// The part of a triangle that is over it.
    pub fn clip(self, triangle: &Triangle) -> Polygon {
        let mut piece = Polygon::new(&triangle.corners);
        piece.clip_to(self.span(self.first.x), |corner| corner.x);
        piece.clip_to(self.span(self.first.y), |corner| corner.z);
        piece
    }

    /// What it covers along the axis on which it starts at this cell.
    fn span(self, first: i32) -> Span {
        let edge = |cell: i32| cell as f32 * CELL - TileKey::SIZE / 2.0;
        Span::new(edge(first), edge(first + self.side))
    }
}

/// The cell that a place is in, or the nearest one.
pub(super) fn cell_at(place: Vec2) -> IVec2 {
    let cell = ((place + TileKey::SIZE / 2.0) / CELL).floor().as_ivec2();
    cell.clamp(IVec2::ZERO, IVec2::splat(TILE_CELLS - 1))
}

pub(super) fn index_of(cell: IVec2) -> usize {
    (cell.x * TILE_CELLS + cell.y) as usize
}
