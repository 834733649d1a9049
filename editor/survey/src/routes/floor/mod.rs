//! A tile's floors as square patches on which the capsule fits: one cell in clutter, and up to the
//! whole tile in the open.
//!
//! The floor triangles are cut into the cells of a `grid`, and sorted into each cell's `layer`s.
//! Those are then merged as in a quadtree, the largest squares first.

mod grid;
mod layer;

use glam::{Vec3, Vec3Swizzles};
use grid::{Square, cell_at, index_of};
pub(super) use layer::is_thrown_from;
use layer::{FLATNESS, Layer, layers_by_cell};
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::Polygon;
pub(crate) use parapet_runtime::tactics::{CELL, Patch};
use parapet_runtime::world::Triangle;
use smallvec::SmallVec;

use crate::tints::TileKey;

/// The places at which the hook is aimed are at least this many metres apart.
const HOOK_SPACING: f32 = TileKey::SIZE / 4.0;

#[derive(Debug, Default)]
pub(crate) struct FloorTile {
    pub patches: Vec<Patch>,
    /// For each cell, the patches over it.
    cells: Vec<SmallVec<[u32; 2]>>,
    pub pieces: Vec<Piece>,
    /// Places where the hook holds.
    pub hooks: Vec<Vec3>,
}

/// A piece of the floor, in the world, for drawing.
#[derive(Debug)]
pub(crate) struct Piece {
    /// `None` if it is too near a wall, or under something.
    pub patch: Option<u32>,
    pub polygon: Polygon,
}

/// Which layer of which cell.
#[derive(Clone, Copy)]
struct LayerId {
    cell: usize,
    layer: usize,
}

impl FloorTile {
    /// No patch has a side of more than `max_cells`, which is a power of two.
    pub fn new(rules: Rules, key: TileKey, max_cells: i32) -> Self {
        let origin = key.origin();
        let mut tile = Self::default();
        let mut floors = Vec::new();
        let column = key.column(rules.world.bounds()).moved(-origin);
        rules.world.for_each_triangle(origin, column, |triangle| {
            if triangle.tags.has(Tag::Grapple) {
                tile.add_hook(&triangle, origin);
            }
            floors.extend(triangle.sides().filter(|side| {
                rules.profile.body.is_floor(side.normal.y) && !side.tags.has(Tag::Hazard)
            }));
        });

        let mut layers = layers_by_cell(rules, origin, &floors);
        tile.cells = vec![SmallVec::new(); layers.len()];
        let mut side = Square::TILE.side.min(max_cells);
        while side >= 1 {
            for square in Square::tiling(side) {
                for layer in 0..layers[index_of(square.first)].len() {
                    tile.try_merge(&mut layers, &floors, square, layer);
                }
            }
            side /= 2;
        }

        let left_over = layers.into_iter().flatten().filter(|layer| !layer.is_taken);
        for fragment in left_over.flat_map(|layer| layer.fragments) {
            tile.pieces.push(Piece {
                patch: None,
                polygon: fragment.polygon,
            });
        }
        for corner in tile
            .pieces
            .iter_mut()
            .flat_map(|piece| &mut piece.polygon.corners)
        {
            *corner += origin;
        }
        tile
    }

    /// Adds the middle of a triangle's part in this tile, unless that is small or near another.
    fn add_hook(&mut self, triangle: &Triangle, origin: Vec3) {
        let part = Square::TILE.clip(triangle);
        if part.area() > CELL * CELL {
            let hook = part.center() + origin;
            if self
                .hooks
                .iter()
                .all(|other| other.distance(hook) > HOOK_SPACING)
            {
                self.hooks.push(hook);
            }
        }
    }

    /// Makes a patch of a square, if each of its cells has an open floor in the plane of one layer
    /// of the first. A square of one cell needs only room for the capsule.
    fn try_merge(
        &mut self,
        layers: &mut [Vec<Layer>],
        floors: &[Triangle],
        square: Square,
        layer: usize,
    ) {
        let cell = index_of(square.first);
        let seed = &layers[cell][layer];
        let Some(first) = seed.patch.filter(|_| !seed.is_taken) else {
            return;
        };
        let members = if square.side == 1 {
            vec![LayerId { cell, layer }]
        } else if let Some(members) = layers_in_plane(layers, square, &first) {
            members
        } else {
            return;
        };

        let id = self.patches.len() as u32;
        let mut is_level = true;
        let mut triangles = Vec::new();
        for LayerId { cell, layer } in members {
            let member = &mut layers[cell][layer];
            member.is_taken = true;
            is_level &= member.patch.is_some_and(|it| it.is_level_with(&first));
            triangles.extend(member.fragments.iter().map(|fragment| fragment.triangle));
            self.cells[cell].push(id);
        }
        let half = (square.side - 1) as f32 * CELL / 2.0;
        self.patches.push(Patch {
            at: in_plane_of(&first, first.at + Vec3::new(half, 0.0, half)),
            half,
            cells: square.side,
            is_level,
            ..first
        });
        // The triangles are cut afresh, which gives far fewer pieces than the cells have.
        triangles.sort_unstable();
        triangles.dedup();
        self.pieces
            .extend(triangles.into_iter().map(|triangle| Piece {
                patch: Some(id),
                polygon: square.clip(&floors[triangle]),
            }));
    }

    /// The patches over a point, which is relative to the tile.
    pub fn over(&self, local: Vec3) -> &[u32] {
        &self.cells[index_of(cell_at(local.xz()))]
    }
}

/// For each cell of a square, a free and open layer in the plane of a patch, if each has one.
fn layers_in_plane(layers: &[Vec<Layer>], square: Square, plane: &Patch) -> Option<Vec<LayerId>> {
    let mut members = Vec::new();
    for cell in square.cells().map(index_of) {
        let layer = layers[cell].iter().position(|layer| {
            let is_in_plane = |it: Patch| (in_plane_of(plane, it.at).y - it.at.y).abs() <= FLATNESS;
            !layer.is_taken && layer.is_open && layer.patch.is_some_and(is_in_plane)
        })?;
        members.push(LayerId { cell, layer });
    }
    Some(members)
}

/// A point of the same tile, raised or lowered into a patch's plane.
fn in_plane_of(patch: &Patch, point: Vec3) -> Vec3 {
    patch.nearest_within(point, TileKey::SIZE)
}
