//! Finding things by place, on a grid.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

/// Finds indices by places that are registered for them.
pub(crate) struct Lookup {
    cell: f32,
    cells: FxHashMap<IVec3, Vec<usize>>,
}

impl Lookup {
    pub fn new(reach: f32, places: impl IntoIterator<Item = (usize, Vec3)>) -> Self {
        let mut lookup = Self {
            cell: 2.0 * reach,
            cells: FxHashMap::default(),
        };
        for (index, place) in places {
            lookup
                .cells
                .entry((place / lookup.cell).floor().as_ivec3())
                .or_default()
                .push(index);
        }
        lookup
    }

    /// At least those at a point's height with a place within `distance` of it, which may be more than the reach.
    pub fn level_with(&self, point: Vec3, distance: f32) -> impl Iterator<Item = usize> {
        let spread = Vec3::new(distance, 0.0, distance);
        let low = ((point - spread) / self.cell).floor().as_ivec3();
        let high = ((point + spread) / self.cell).floor().as_ivec3();
        let cells = (low.x..=high.x)
            .flat_map(move |x| (low.z..=high.z).map(move |z| IVec3::new(x, low.y, z)));
        cells
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .copied()
    }

    /// At least those with a place within reach of a point.
    pub fn near(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let first = (point / self.cell - 0.5).floor().as_ivec3();
        let cells =
            (0..8).map(move |corner| first + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
        cells
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .copied()
    }
}
