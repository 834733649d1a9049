//! The boxes of triangles, four to a row, so that one instruction tests four of them against a vertical line.

use glam::Vec2;
use wide::{CmpGt, CmpLt, f32x4};

use super::Span;
use super::room::Gap;
use crate::world::Bounds;

#[derive(Clone, Copy)]
pub(super) struct Row {
    min: [f32x4; 3],
    max: [f32x4; 3],
    /// Of the triangles.
    indices: [u32; 4],
}

/// Packs boxes with their indices. Rows that are neighbours in the list end up far apart.
///
/// A search that narrows as it goes then meets all parts of a mesh early, and can skip most of the rest.
pub(super) fn rows(boxes: impl Iterator<Item = (u32, Bounds)>) -> Vec<Row> {
    let mut list: Vec<(u32, Bounds)> = Vec::with_capacity(boxes.size_hint().1.unwrap_or_default());
    list.extend(boxes);
    list.resize(list.len().next_multiple_of(4), (0, Bounds::EMPTY));
    let (fours, _) = list.as_chunks::<4>();
    let mut rows = Vec::with_capacity(fours.len());
    for first in [0, 4, 2, 6, 1, 5, 3, 7] {
        for four in fours.iter().skip(first).step_by(8) {
            let [a, b, c, d] = four.map(|(_, bounds)| bounds);
            rows.push(Row {
                min: [0, 1, 2]
                    .map(|axis| f32x4::new([a.min[axis], b.min[axis], c.min[axis], d.min[axis]])),
                max: [0, 1, 2]
                    .map(|axis| f32x4::new([a.max[axis], b.max[axis], c.max[axis], d.max[axis]])),
                indices: four.map(|(index, _)| index),
            });
        }
    }
    rows
}

impl Row {
    /// The square of each box's distance from a vertical line.
    #[inline(always)]
    fn aside(&self, place: Vec2) -> f32x4 {
        let gap = |axis: usize, at: f32| {
            (self.min[axis] - at)
                .fast_max(at - self.max[axis])
                .fast_max(f32x4::ZERO)
        };
        let (x, z) = (gap(0, place.x), gap(2, place.y));
        x * x + z * z
    }

    #[inline(always)]
    fn chosen(&self, mut mask: i32) -> impl Iterator<Item = usize> + use<'_> {
        std::iter::from_fn(move || {
            let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(self.indices[lane & 3] as usize)
        })
    }

    /// The triangles whose boxes come within `reach` of a vertical line, somewhere between two heights.
    #[inline(always)]
    pub fn near(&self, place: Vec2, reach: f32, heights: Span) -> impl Iterator<Item = usize> {
        let level = self.max[1].cmp_gt(heights.low) & self.min[1].cmp_lt(heights.high);
        self.chosen((self.aside(place).cmp_lt(reach * reach) & level).move_mask())
    }

    /// The triangles whose boxes a ball could touch while it stays within one of the gaps on a vertical line.
    #[inline(always)]
    pub fn narrowing(
        &self,
        place: Vec2,
        radius: f32,
        gaps: &[Gap],
    ) -> impl Iterator<Item = usize> + use<'_> {
        let left = radius * radius - self.aside(place);
        let (inset, mut any) = (radius - left.fast_max(f32x4::ZERO).sqrt(), f32x4::ZERO);
        for Gap { room, .. } in gaps {
            any |= (self.max[1] - inset).cmp_gt(room.low) & (self.min[1] + inset).cmp_lt(room.high);
        }
        self.chosen((any & left.cmp_gt(0.0)).move_mask())
    }
}
