//! The baked floors, cut into cells to be shaded.

use glam::{IVec3, Vec3};
use parapet_runtime::rules::bulk::Polygon;
use parapet_runtime::tactics::CELL;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::floor_overlay::{FloorOverlay, Shade};
use crate::routes::Graph;
use crate::slices::cells;

/// Cells have the first of these sides, in metres, that makes no more than `MAX_CELLS`.
const SIZES: [f32; 3] = [CELL, 2.0 * CELL, 4.0 * CELL];
const MAX_CELLS: f32 = 40_000.0;
/// So many cells are shaded by one thread at a time.
const BATCH: usize = 4096;

#[derive(Default)]
pub(crate) struct Ground {
    pub cells: Vec<GroundCell>,
    /// Places where the body fits, which the cells' corners share. Neighbours are mostly together.
    pub samples: Vec<GroundSample>,
}

/// A convex piece of floor within one cell of the grid.
pub(crate) struct GroundCell {
    pub floor: u32,
    pub polygon: Polygon,
    /// For each of its corners, the nearest sample.
    samples: SmallVec<[u32; 4]>,
    /// Whether a cutaway hides it.
    pub is_exterior: bool,
}

pub(crate) struct GroundSample {
    pub feet: Vec3,
    pub can_stand: bool,
}

impl Ground {
    pub fn new(graph: &Graph, floor_of: &[Option<u32>]) -> Self {
        let map = graph.map();
        let floors = map
            .patches
            .iter()
            .zip(floor_of)
            .filter(|(_, it)| it.is_some());
        let area: f32 = floors.map(|(patch, _)| patch.area()).sum();
        let mut sizes = SIZES.into_iter();
        let size = sizes.find(|size| area / (size * size) <= MAX_CELLS);
        let size = size.unwrap_or(SIZES[SIZES.len() - 1]);
        let mut ground = Self::default();
        let mut known: FxHashMap<IVec3, u32> = FxHashMap::default();
        for (key, (first, tile)) in &map.tiles {
            for (patch, piece) in map.pieces(*first, tile) {
                let Some(floor) = floor_of[patch] else {
                    continue;
                };
                let patch = &map.patches[patch];
                let is_exterior = map.rules().world.is_cut_away(piece.center(), Vec3::Y);
                for polygon in cells(piece, size, key.origin()) {
                    let samples = polygon.corners.iter().map(|corner| {
                        // The capsule doesn't fit right by a wall, so the nearest place that fits counts.
                        let feet = patch.nearest(*corner);
                        // Open floors that meet at a corner share its sample.
                        let shared = if patch.cells > 1 { *corner } else { feet };
                        let place = ((shared - key.origin()) / CELL * 2.0).round().as_ivec3();
                        *known.entry(place).or_insert_with(|| {
                            let can_stand = patch.can_stand;
                            ground.samples.push(GroundSample { feet, can_stand });
                            ground.samples.len() as u32 - 1
                        })
                    });
                    ground.cells.push(GroundCell {
                        floor,
                        samples: samples.collect(),
                        polygon,
                        is_exterior,
                    });
                }
            }
            known.clear();
        }
        ground
    }

    /// The cells, shaded by the sample at each corner. Those that are `blank` all over are left out.
    pub fn overlay(&self, shades: &[Shade], blank: Shade) -> FloorOverlay {
        self.drawn(|cell, overlay| {
            let own = cell.samples.iter().map(|sample| shades[*sample as usize]);
            if own.clone().any(|shade| shade != blank) {
                let corners = cell.polygon.corners.iter().copied();
                overlay.add_floor(cell.is_exterior, corners.zip(own));
            }
        })
    }

    /// What `draw` adds for each cell.
    pub fn drawn(&self, draw: impl Fn(&GroundCell, &mut FloorOverlay) + Sync) -> FloorOverlay {
        let batches = self.cells.par_chunks(BATCH).map(|cells| {
            let mut overlay = FloorOverlay::default();
            for cell in cells {
                draw(cell, &mut overlay);
            }
            overlay
        });
        let batches: Vec<FloorOverlay> = batches.collect();
        batches
            .into_iter()
            .fold(FloorOverlay::default(), FloorOverlay::joined)
    }
}
