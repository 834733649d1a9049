//! The measurements of the columns that a sweep has read. A point between two columns takes theirs.

use super::Trapezoid;
use super::stations::GRID;
use crate::rules::Span;

/// What was measured for one band of one column.
#[derive(Debug)]
pub(super) struct Sample<T> {
    pub along: f32,
    pub heights: Span,
    pub value: T,
}

/// From left to right.
#[derive(Debug)]
pub(super) struct Samples<T>(Box<[Sample<T>]>);

/// The samples to each side of a point. At the end of a trapezoid they are one and the same.
pub(super) struct Neighbours<'a, T> {
    pub left: &'a Sample<T>,
    pub right: &'a Sample<T>,
    /// How far the point is on the way from left to right, from 0 to 1.
    pub share: f32,
}

impl<T> Samples<T> {
    pub fn new(mut samples: Vec<Sample<T>>) -> Self {
        samples.sort_by(|a, b| a.along.total_cmp(&b.along));
        Self(samples.into())
    }

    /// Those within some places along the wall.
    pub fn within(&self, places: Span) -> &[Sample<T>] {
        let first = self.0.partition_point(|sample| sample.along < places.low);
        let count = self.0[first..].partition_point(|sample| sample.along <= places.high);
        &self.0[first..first + count]
    }

    /// Those that a trapezoid was made from.
    pub fn of(
        &self,
        trapezoid: &Trapezoid,
    ) -> impl DoubleEndedIterator<Item = &Sample<T>> + Clone + use<'_, T> {
        let trapezoid = *trapezoid;
        // The margin takes in a column at an end, but not the one beyond a vertical edge.
        let near = self.within(trapezoid.along.grown(GRID / 4.0));
        // A column has a sample for each band. The trapezoid's is the one at its height.
        near.iter().filter(move |sample| {
            let place = sample
                .along
                .clamp(trapezoid.along.low, trapezoid.along.high);
            let middle = trapezoid.at(place).heights.middle();
            sample.heights.grown(GRID).contains(middle)
        })
    }

    /// Those of a trapezoid that are next to a place.
    pub fn around(&self, trapezoid: &Trapezoid, along: f32) -> Option<Neighbours<'_, T>> {
        let mut own = self.of(trapezoid);
        let left = own.clone().rfind(|sample| sample.along < along);
        let right = own.find(|sample| sample.along >= along).or(left)?;
        let left = left.unwrap_or(right);
        let share = (along - left.along) / (right.along - left.along).max(f32::MIN_POSITIVE);
        Some(Neighbours {
            left,
            right,
            share: share.clamp(0.0, 1.0),
        })
    }
}

impl<T> Default for Samples<T> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<'a, T> Neighbours<'a, T> {
    pub fn nearest(&self) -> &'a Sample<T> {
        if self.share < 0.5 {
            self.left
        } else {
            self.right
        }
    }

    /// A measurement at the point, if it changes linearly between the two.
    pub fn lerp(&self, measure: impl Fn(&T) -> f32) -> f32 {
        let left = measure(&self.left.value);
        left + (measure(&self.right.value) - left) * self.share
    }
}
