//! The floor triangles in front of a wall, grouped by height.

use std::cell::OnceCell;

use glam::Vec2;
use smallvec::SmallVec;

use super::{Span, Spans};
use crate::math::TOLERANCE;

/// A floor is level if its height varies by no more than this many metres.
pub(super) const LEVEL: f32 = 0.005;
/// Floor triangles are of one layer if their heights come within this many metres.
const LAYER_GAP: f32 = 0.02;

/// Floor triangles at about one height, or that rise without a break.
pub(super) struct FloorLayer {
    pub heights: Span,
    pub pieces: Vec<FloorPiece>,
    /// For each depth that the body's axis is tried at: where along the wall it might stand.
    pub candidate_places: OnceCell<SmallVec<[Spans; 3]>>,
}

/// A triangle that a stance might be on.
#[derive(Debug, Clone, Copy)]
pub(super) struct FloorPiece {
    /// Its box, with half a slit to spare, since the body stands over a crack.
    pub along: Span,
    pub depths: Span,
    pub heights: Span,
    /// The height of its plane at the frame's origin.
    pub base: f32,
    /// The rise of its plane for each metre along the wall, and out of it.
    pub slope: Vec2,
}

impl FloorPiece {
    /// The heights that it may have within a rectangle.
    fn heights_within(&self, along: Span, depths: Span) -> Span {
        let along = along.within(self.along);
        let depths = depths.within(self.depths);
        let center = Vec2::new(along.middle(), depths.middle());
        let size = Vec2::new(along.length(), depths.length());
        let middle = self.base + self.slope.dot(center);
        let spread = self.slope.abs().dot(size) / 2.0;
        Span::around(middle, spread + TOLERANCE).within(self.heights)
    }
}

impl FloorLayer {
    /// Groups pieces into layers, the lowest first.
    pub fn group(mut pieces: Vec<FloorPiece>) -> Vec<Self> {
        pieces.sort_by(|a, b| a.heights.low.total_cmp(&b.heights.low));
        let mut layers: Vec<Self> = Vec::new();
        for piece in pieces {
            if let Some(layer) = layers.last_mut()
                && piece.heights.low <= layer.heights.high + LAYER_GAP
            {
                layer.heights = layer.heights.union(piece.heights);
                layer.pieces.push(piece);
            } else {
                layers.push(Self {
                    heights: piece.heights,
                    pieces: vec![piece],
                    candidate_places: OnceCell::new(),
                });
            }
        }
        layers
    }

    /// Adds the heights that it may have within a rectangle.
    pub fn add_heights(&self, along: Span, depths: Span, heights: &mut Spans) {
        let mut near = self
            .pieces
            .iter()
            .filter(|piece| piece.along.touches(along) & piece.depths.touches(depths));
        if self.heights.length() <= LEVEL {
            // Any one piece tells as much as all.
            if near.next().is_some() {
                heights.add(self.heights, 0.0);
            }
            return;
        }
        for piece in near {
            if !heights.covers(piece.heights) {
                heights.add(piece.heights_within(along, depths), 0.0);
            }
        }
    }
}
