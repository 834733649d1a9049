//! Patches that are too small for the body to use. Furniture and rock are full of them.

use super::sweep::Column;
use super::{Band, Trapezoid};
use crate::math::TOLERANCE;
use crate::rules::Span;
use crate::rules::column::Site;
use crate::rules::walls::WallShape;

/// Two bands are of one patch if they share this much of the height of the shorter.
const MIN_SHARED: f32 = 0.1;

/// Measures the patch that a trapezoid is part of.
pub(super) struct Patches<'a, F> {
    trapezoids: &'a [Trapezoid],
    /// The ends of the wall.
    along: Span,
    min_width: f32,
    /// Reads a column of the wall's plane.
    read: F,
}

impl<'a, F: Fn(f32) -> Column> Patches<'a, F> {
    pub fn new(trapezoids: &'a [Trapezoid], site: &Site, shape: &WallShape, read: F) -> Self {
        Self {
            trapezoids,
            along: shape.along,
            min_width: site.criteria.min_patch_width(),
            read,
        }
    }

    /// Whether a trapezoid and those that it meets end to end are wide enough together. Only the
    /// bands that `counts` accepts are part of the patch.
    pub fn is_wide_enough(&self, own: &Trapezoid, counts: impl Fn(&Band) -> bool) -> bool {
        let mut left = own;
        let mut right = own;
        loop {
            let missing = self.min_width - TOLERANCE - (right.along.high - left.along.low);
            if missing <= 0.0 {
                return true;
            }
            let mut others = self.trapezoids.iter().filter(|other| counts(&other.left));
            if let Some(before) = others.clone().find(|other| goes_on(other, left)) {
                left = before;
            } else if let Some(after) = others.find(|other| goes_on(right, other)) {
                right = after;
            } else {
                return self.goes_on_beyond_the_wall(left, right, missing, counts);
            }
        }
    }

    /// A wall also ends at the border of its tile, and where a curve leaves its plane. The patch
    /// need not.
    fn goes_on_beyond_the_wall(
        &self,
        left: &Trapezoid,
        right: &Trapezoid,
        missing: f32,
        counts: impl Fn(&Band) -> bool,
    ) -> bool {
        let is_at_left_end = left.along.low <= self.along.low + TOLERANCE;
        let is_at_right_end = right.along.high >= self.along.high - TOLERANCE;
        let goes_left =
            |by| is_at_left_end && self.has_band(self.along.low - by, &left.left, &counts);
        let goes_right =
            |by| is_at_right_end && self.has_band(self.along.high + by, &right.right, &counts);
        let half = missing / 2.0;
        goes_left(missing) || goes_right(missing) || (goes_left(half) && goes_right(half))
    }

    /// Whether a column has a band that counts, and that shares heights with the patch's `end`.
    fn has_band(&self, along: f32, end: &Band, counts: impl Fn(&Band) -> bool) -> bool {
        let column = (self.read)(along);
        column
            .iter()
            .any(|band| counts(band) && share_heights(band, end))
    }
}

/// Whether `second` begins where `first` ends, at some of the same heights.
fn goes_on(first: &Trapezoid, second: &Trapezoid) -> bool {
    first.along.high == second.along.low && share_heights(&first.right, &second.left)
}

/// Bands that only graze each other, one above the other, are reached from different floors.
fn share_heights(one: &Band, other: &Band) -> bool {
    let shorter = one.heights.length().min(other.heights.length());
    one.heights.within(other.heights).length() >= MIN_SHARED * shorter
}
