//! The boxes of triangles, four to a row, so that SIMD tests four at once against a vertical line.

use glam::Vec2;
use wide::{CmpGt, CmpLt, f32x4};

use super::Span;
use super::gaps::Gap;
use crate::world::Bounds;

/// Rows are taken from the list in this many passes, each of which starts at one of these offsets.
/// The order is that of reversed bits, so each pass falls midway between earlier ones.
const PASS_OFFSETS: [usize; 8] = [0, 4, 2, 6, 1, 5, 3, 7];

/// Four boxes, one in each lane.
#[derive(Clone, Copy)]
pub(super) struct Row {
    x: Extents,
    y: Extents,
    z: Extents,
    /// Of the triangles.
    indices: [u32; 4],
}

/// The extents of four boxes along one axis.
#[derive(Clone, Copy)]
struct Extents {
    min: f32x4,
    max: f32x4,
}

/// Packs boxes with their indices. Rows that are neighbours in the list end up far apart.
///
/// A search that narrows as it goes then meets all parts of a mesh early, and can skip most of the
/// rest.
pub(super) fn rows(boxes: impl Iterator<Item = (u32, Bounds)>) -> Vec<Row> {
    let (_, max_count) = boxes.size_hint();
    let mut list: Vec<(u32, Bounds)> = Vec::with_capacity(max_count.unwrap_or_default());
    list.extend(boxes);
    list.resize(list.len().next_multiple_of(4), (0, Bounds::EMPTY));
    let (fours, _) = list.as_chunks::<4>();
    let mut rows = Vec::with_capacity(fours.len());
    for offset in PASS_OFFSETS {
        for four in fours.iter().skip(offset).step_by(PASS_OFFSETS.len()) {
            let boxes = four.map(|(_, bounds)| bounds);
            rows.push(Row {
                x: Extents::of(&boxes, 0),
                y: Extents::of(&boxes, 1),
                z: Extents::of(&boxes, 2),
                indices: four.map(|(index, _)| index),
            });
        }
    }
    rows
}

impl Extents {
    #[inline(always)]
    fn of([a, b, c, d]: &[Bounds; 4], axis: usize) -> Self {
        Self {
            min: f32x4::new([a.min[axis], b.min[axis], c.min[axis], d.min[axis]]),
            max: f32x4::new([a.max[axis], b.max[axis], c.max[axis], d.max[axis]]),
        }
    }

    /// How far a coordinate is outside each, or 0 if it is within.
    #[inline(always)]
    fn distance(&self, coordinate: f32) -> f32x4 {
        let before = self.min - coordinate;
        let after = coordinate - self.max;
        before.fast_max(after).fast_max(f32x4::ZERO)
    }
}

impl Row {
    /// The square of each box's distance from a vertical line.
    #[inline(always)]
    fn distance_squared(&self, place: Vec2) -> f32x4 {
        let x = self.x.distance(place.x);
        let z = self.z.distance(place.y);
        x * x + z * z
    }

    /// The triangles of the lanes that are set in a mask.
    #[inline(always)]
    fn selected(&self, mask: f32x4) -> impl Iterator<Item = usize> + use<'_> {
        let mut bits = mask.move_mask();
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            // The lowest set bit, which is then cleared. The mask spares a bounds check.
            let lane = bits.trailing_zeros() as usize & 3;
            bits &= bits - 1;
            Some(self.indices[lane] as usize)
        })
    }

    /// The triangles whose boxes come within `reach` of a vertical line, between two heights.
    #[inline(always)]
    pub fn near(&self, place: Vec2, reach: f32, heights: Span) -> impl Iterator<Item = usize> {
        let is_near = self.distance_squared(place).cmp_lt(reach * reach);
        let is_at_height = self.y.max.cmp_gt(heights.low) & self.y.min.cmp_lt(heights.high);
        self.selected(is_near & is_at_height)
    }

    /// The triangles whose boxes a ball could touch while it stays in a gap of a vertical line.
    #[inline(always)]
    pub fn narrowing(
        &self,
        place: Vec2,
        radius: f32,
        gaps: &[Gap],
    ) -> impl Iterator<Item = usize> + use<'_> {
        // At a box's distance from the line, the ball is less high than on the line, by the inset
        // at both its top and its underside.
        let half_height_squared = radius * radius - self.distance_squared(place);
        let inset = radius - half_height_squared.fast_max(f32x4::ZERO).sqrt();
        let top = self.y.max - inset;
        let bottom = self.y.min + inset;
        let mut is_in_a_gap = f32x4::ZERO;
        for gap in gaps {
            is_in_a_gap |= top.cmp_gt(gap.room.low) & bottom.cmp_lt(gap.room.high);
        }
        self.selected(is_in_a_gap & half_height_squared.cmp_gt(0.0))
    }
}
