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

/// Packs boxes with their indices. Neighbours in the list end up in rows far apart.
///
/// A search that narrows as it goes then meets all parts of a mesh early, and can skip most of the rest.
pub(super) fn rows(boxes: impl Iterator<Item = (u32, Bounds)>) -> Vec<Row> {
    let mut list = Vec::with_capacity(boxes.size_hint().1.unwrap_or_default());
    boxes.for_each(|entry| list.push(entry));
    let count = list.len().div_ceil(4);
    let row = |row: usize| {
        let lane = |lane: usize| list.get(row + lane * count).unwrap_or(&(0, Bounds::EMPTY));
        let (a, b, c, d) = (lane(0), lane(1), lane(2), lane(3));
        let min =
            |axis: usize| f32x4::new([a.1.min[axis], b.1.min[axis], c.1.min[axis], d.1.min[axis]]);
        let max =
            |axis: usize| f32x4::new([a.1.max[axis], b.1.max[axis], c.1.max[axis], d.1.max[axis]]);
        Row {
            min: [min(0), min(1), min(2)],
            max: [max(0), max(1), max(2)],
            indices: [a.0, b.0, c.0, d.0],
        }
    };
    let mut rows = Vec::with_capacity(count);
    [0, 4, 2, 6, 1, 5, 3, 7]
        .into_iter()
        .for_each(|first| rows.extend((first..count).step_by(8).map(row)));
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
