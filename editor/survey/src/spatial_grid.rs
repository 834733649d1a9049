//! A spatial hash grid, for finding things by where they are.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

/// Finds indices by the points that are registered for them. Queries may return more than they
/// are asked for, so the caller measures each result.
pub(crate) struct SpatialGrid {
    /// In metres. It is twice the reach, so all that is in reach of a point is in 2 × 2 × 2 cells.
    cell_size: f32,
    cells: FxHashMap<IVec3, Vec<usize>>,
}

impl SpatialGrid {
    /// A grid for queries within `reach` metres. One index may have several points.
    pub fn new(reach: f32, points: impl IntoIterator<Item = (usize, Vec3)>) -> Self {
        let mut lookup = Self {
            cell_size: 2.0 * reach,
            cells: FxHashMap::default(),
        };
        for (index, point) in points {
            let cell = lookup.cell_at(point);
            lookup.cells.entry(cell).or_default().push(index);
        }
        lookup
    }

    /// Those within reach of a point.
    pub fn near(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let lowest = (point / self.cell_size - 0.5).floor().as_ivec3();
        // The three bits of each corner are its steps along X, Y and Z.
        let steps = (0..8).map(|corner| IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2));
        self.indices_in(steps.map(move |step| lowest + step))
    }

    /// Those at a point's height and within `distance` metres of it, which may exceed the reach.
    pub fn level_with(&self, point: Vec3, distance: f32) -> impl Iterator<Item = usize> {
        let spread = Vec3::new(distance, 0.0, distance);
        let low = self.cell_at(point - spread);
        let high = self.cell_at(point + spread);
        let row = move |x| (low.z..=high.z).map(move |z| IVec3::new(x, low.y, z));
        self.indices_in((low.x..=high.x).flat_map(row))
    }

    fn cell_at(&self, point: Vec3) -> IVec3 {
        (point / self.cell_size).floor().as_ivec3()
    }

    fn indices_in(&self, cells: impl Iterator<Item = IVec3>) -> impl Iterator<Item = usize> {
        let filled = cells.filter_map(|cell| self.cells.get(&cell));
        filled.flatten().copied()
    }
}
