//! Noise and grids that repeat with the picture. They use only exact arithmetic, so every system
//! draws the same pixels.
//!
//! A place is from 0 to 1 across and down one repeat. A `seed` tells one noise from another.

use glam::{IVec2, Vec2};

/// A number from −1 to 1 for a cell of a grid that repeats after `count` cells.
pub(super) fn random(cell: IVec2, count: IVec2, seed: u32) -> f32 {
    // Large odd numbers, which spread each bit of the input over the result.
    const MIXERS: [u32; 3] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35];
    let [column, row] = cell.rem_euclid(count).as_uvec2().to_array();
    let mut bits = 0_u32;
    for (number, mixer) in [seed, column, row].into_iter().zip(MIXERS) {
        bits = (bits ^ number).wrapping_add(mixer).wrapping_mul(mixer);
        bits ^= bits >> 15;
    }
    let highest = bits.wrapping_mul(MIXERS[0]) >> 16;
    highest as f32 / f32::from(u16::MAX) * 2.0 - 1.0
}

/// Smooth hills and hollows from −1 to 1, `count` of them across and down.
pub(super) fn noise(at: Vec2, count: [i32; 2], seed: u32) -> f32 {
    let count = IVec2::from(count);
    let in_cells = at * count.as_vec2();
    let cell = in_cells.floor().as_ivec2();
    let within = in_cells - cell.as_vec2();
    let eased = within * within * (3.0 - 2.0 * within);
    let [upper, lower] = [cell, cell + IVec2::Y].map(|left| {
        let from = random(left, count, seed);
        let to = random(left + IVec2::X, count, seed);
        from + (to - from) * eased.x
    });
    upper + (lower - upper) * eased.y
}

/// The same, with finer and fainter noise on top.
pub(super) fn clouds(at: Vec2, count: i32, seed: u32) -> f32 {
    0.5 * noise(at, [count; 2], seed)
        + 0.3 * noise(at, [3 * count; 2], seed + 100)
        + 0.2 * noise(at, [8 * count; 2], seed + 200)
}

/// 0 up to `from` and 1 from `to` on, with a straight slope between.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// The brick, tile or board that a place is on.
pub(super) struct Slab {
    cell: IVec2,
    count: IVec2,
    /// How far the place is from its middle, across and down, as shares of a repeat.
    pub from_middle: Vec2,
    /// The same from its nearest edges.
    pub from_edges: Vec2,
}

impl Slab {
    /// Of `count` slabs across and down. Each row is shifted by `stagger` slabs from the one above.
    pub fn at(at: Vec2, count: [i32; 2], stagger: f32) -> Self {
        let count = IVec2::from(count);
        let mut in_slabs = at * count.as_vec2();
        let row = in_slabs.y.floor().rem_euclid(count.y as f32);
        in_slabs.x += stagger * row;
        let cell = in_slabs.floor();
        let from_middle = in_slabs - cell - 0.5;
        Self {
            cell: cell.as_ivec2(),
            count,
            from_middle: from_middle / count.as_vec2(),
            from_edges: (0.5 - from_middle.abs()) / count.as_vec2(),
        }
    }

    /// A number from −1 to 1 that is the same all over it.
    pub fn random(&self, seed: u32) -> f32 {
        random(self.cell, self.count, seed)
    }

    /// How far the place is from its nearest edge.
    pub fn inset(&self) -> f32 {
        self.from_edges.min_element()
    }

    /// Whether it would be a black square of a chessboard.
    pub fn is_odd(&self) -> bool {
        self.cell.element_sum() % 2 != 0
    }

    /// From 1 along its top edge to −1 along its bottom edge, and 0 farther in than `width`. It
    /// makes a slab look raised.
    pub fn bevel(&self, width: f32) -> f32 {
        -self.from_middle.y.signum() * (1.0 - ramp(self.from_edges.y, 0.0, width))
    }
}
