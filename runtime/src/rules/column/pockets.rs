//! Places among clutter where the body has been found to fit.
//!
//! Each column tries only a few places, so in clutter one finds a pocket that its neighbour misses.
//! They share what they find, or the cover would come out in stripes.

use std::cell::RefCell;

use glam::Vec2;
use smallvec::SmallVec;

use super::Span;

/// A column that finds no stance itself tries this many of those that others have found.
const MAX_TRIED: usize = 2;

/// A vertical line beside the wall on which to look for a stance.
#[derive(Debug, Clone, Copy)]
pub(super) struct StanceLine {
    pub place: Vec2,
    /// Which of the site's depths it is at, counted from the wall.
    pub depth_index: usize,
    /// The heights of the floors from which a body on it is near enough to the wall.
    pub valid_floors: Span,
}

/// The lines on which a column has found a stance, other than straight in front of itself.
#[derive(Default)]
pub(super) struct Pockets {
    lines: RefCell<Vec<StanceLine>>,
}

impl Pockets {
    pub fn add(&self, line: StanceLine) {
        self.lines.borrow_mut().push(line);
    }

    /// The few to try for a column, of those within `reach` along the wall. The nearest is first.
    pub fn near(&self, along: f32, reach: f32) -> SmallVec<[StanceLine; 4]> {
        let distance = |line: &StanceLine| (line.place.x - along).abs();
        let mut near = SmallVec::<[StanceLine; 4]>::new();
        for line in self.lines.borrow().iter() {
            if distance(line) <= reach {
                near.push(*line);
            }
        }
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near.truncate(MAX_TRIED);
        near
    }
}
