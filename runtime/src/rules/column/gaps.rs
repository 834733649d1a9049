//! The free stretches of a vertical line, which narrow as obstacles are found on it.

use glam::Vec2;
use smallvec::SmallVec;

use super::Span;
use crate::math::TOLERANCE;

/// A stretch of a vertical line in which a ball of the body's radius is free.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    /// Where the line is.
    pub place: Vec2,
    /// From the ball's lowest underside to its highest top.
    pub room: Span,
    /// The upward part of the normal on which the ball rests, or 0 if it rests on nothing.
    pub rest_normal_y: f32,
}

/// The gaps of one line, from the top down.
pub type Gaps = SmallVec<[Gap; 4]>;

/// What one triangle takes out of a vertical line.
pub(super) struct Obstacle {
    /// A ball above it can lower its underside to this height.
    pub floor: f32,
    /// A ball below it can raise its top to this height.
    pub ceiling: f32,
    /// As in a [`Gap`], for a ball above it.
    pub rest_normal_y: f32,
}

impl Obstacle {
    pub fn is_in(&self, gap: &Gap) -> bool {
        gap.room.low < self.floor && gap.room.high > self.ceiling
    }

    /// Cuts it out of some gaps, and drops what is left too low for a body of this height.
    pub fn cut_from(&self, gaps: &mut Gaps, body_height: f32) {
        let fits_body = |part: &Gap| part.room.length() >= body_height - TOLERANCE;
        for index in (0..gaps.len()).rev() {
            let gap = gaps[index];
            if !self.is_in(&gap) {
                continue;
            }
            let above = Gap {
                room: Span::new(self.floor, gap.room.high),
                rest_normal_y: self.rest_normal_y,
                ..gap
            };
            let below = Gap {
                room: Span::new(gap.room.low, self.ceiling),
                ..gap
            };
            if fits_body(&below) {
                gaps[index] = below;
                if fits_body(&above) {
                    gaps.insert(index, above);
                }
            } else if fits_body(&above) {
                gaps[index] = above;
            } else {
                gaps.remove(index);
            }
        }
    }
}
