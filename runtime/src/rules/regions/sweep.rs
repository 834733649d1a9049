//! Turns a function that answers for one column of a wall into trapezoids that cover the whole wall.

use smallvec::SmallVec;

use super::stations::Stations;
use super::{Band, Trapezoid};
use crate::math::TOLERANCE;
use crate::rules::Span;

/// An upright edge is found to within half this many metres.
pub(super) const EDGE: f32 = 0.04;
/// A sloping edge is straight if its middle is this near the line, in metres.
const STRAIGHT: f32 = 0.02;
/// Heights this close, in metres, are the same.
const SAME: f32 = 0.002;

/// Columns are read on a grid, so that an edge is found at the same place whichever stations the search starts from.
pub(super) fn on_grid(along: f32) -> f32 {
    (along / EDGE).round() * EDGE
}

/// A column's bands, from the lowest.
pub(super) type Column = SmallVec<[Band; 2]>;

/// Covers a wall from end to end. It reads a column at each station, and more between those that differ.
pub(super) fn sweep(stations: &Stations, mut read: impl FnMut(f32) -> Column) -> Vec<Trapezoid> {
    let columns: Vec<Column> = stations.places.iter().map(|place| read(*place)).collect();
    sweep_between(stations, &columns, read)
}

/// The same, given the column at each station.
pub(super) fn sweep_between(
    stations: &Stations,
    columns: &[Column],
    read: impl FnMut(f32) -> Column,
) -> Vec<Trapezoid> {
    let Stations {
        ends,
        places,
        stride,
    } = stations;
    let mut sweep = Sweep {
        read,
        stride: *stride,
        found: Vec::new(),
        open: SmallVec::new(),
    };
    let last = places.len() - 1;
    for index in 0..last {
        let from = if index == 0 { ends.low } else { places[index] };
        let to = if index + 1 == last {
            ends.high
        } else {
            places[index + 1]
        };
        let along = Span::new(from, to);
        let left = &columns[index];
        let right = &columns[index + 1];
        // Where one patch ends another often begins, as beside a stair, and may lie between two empty columns.
        let mut around = columns[index.saturating_sub(1)..=last.min(index + 2)].iter();
        let may_hide_a_patch = left.is_empty() && right.is_empty() && along.length() > stride / 2.0;
        if may_hide_a_patch && around.any(|column| !column.is_empty()) {
            sweep.halve(along, left, right);
        } else {
            sweep.refine(along, left, right);
        }
    }
    sweep.found
}

struct Sweep<F> {
    read: F,
    stride: f32,
    found: Vec<Trapezoid>,
    /// Those of them that reach the place that the sweep has come to.
    open: SmallVec<[usize; 4]>,
}

/// Whether two columns have the same classes, at heights that are within some metres of each other.
fn are_near(one: &Column, other: &Column, within: f32) -> bool {
    one.len() == other.len()
        && one
            .iter()
            .zip(other)
            .all(|(one, other)| one.is_near(*other, within))
}

impl<F: FnMut(f32) -> Column> Sweep<F> {
    /// Covers the stretch between two columns, halving it until each part changes steadily.
    fn refine(&mut self, along: Span, left: &Column, right: &Column) {
        if self.is_served(along, left, right) && are_near(left, right, STRAIGHT) {
            return self.emit(along, left, right);
        }
        self.halve(along, left, right);
    }

    fn halve(&mut self, along: Span, left: &Column, right: &Column) {
        let place = on_grid(along.middle());
        if !along.grown(-TOLERANCE).contains(place) {
            self.emit(Span::new(along.low, along.middle()), left, left);
            return self.emit(Span::new(along.middle(), along.high), right, right);
        }
        let middle = (self.read)(place);
        if self.is_served(along, left, right) && are_near(left, right, f32::INFINITY) {
            let share = (place - along.low) / along.length();
            let expected: Column = left
                .iter()
                .zip(right)
                .map(|(left, right)| left.toward(*right, share))
                .collect();
            if are_near(&expected, &middle, STRAIGHT) {
                return self.emit(along, left, right);
            }
        }
        self.refine(Span::new(along.low, place), left, &middle);
        self.refine(Span::new(place, along.high), &middle, right);
    }

    /// Whether all between two columns is within reach of their stances. Beside a post, the body may reach neither way.
    fn is_served(&self, along: Span, left: &Column, right: &Column) -> bool {
        left.iter().zip(right).all(|(left, right)| {
            let are_in_the_open = left.shift == 0.0 && right.shift == 0.0;
            are_in_the_open || along.length() + right.shift - left.shift <= self.stride + EDGE
        })
    }

    /// Records a trapezoid for each band, or lengthens one that it continues in a straight line.
    fn emit(&mut self, along: Span, left: &Column, right: &Column) {
        if along.length() <= 0.0 {
            return;
        }
        let mut continuable = std::mem::take(&mut self.open);
        for (&left, &right) in left.iter().zip(right) {
            let next = Trapezoid { along, left, right };
            let joined = continuable.iter().enumerate().find_map(|(place, &index)| {
                let longer = joined(self.found[index], next)?;
                Some((place, longer))
            });
            if let Some((place, longer)) = joined {
                let index = continuable.remove(place);
                self.found[index] = longer;
                self.open.push(index);
            } else {
                self.open.push(self.found.len());
                self.found.push(next);
            }
        }
    }
}

/// Two trapezoids as one, if the second goes straight on from the first.
fn joined(first: Trapezoid, second: Trapezoid) -> Option<Trapezoid> {
    let both = Trapezoid {
        along: first.along.union(second.along),
        left: first.left,
        right: second.right,
    };
    let is_straight = first.right.is_near(second.left, SAME)
        && both.at(second.along.low).is_near(second.left, SAME);
    is_straight.then_some(both)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::regions::WallClass;

    fn up_to(height: f32) -> Column {
        Column::from_iter([Band::new(WallClass::Ledge, Span::new(0.0, height))])
    }

    #[test]
    fn a_slope_is_one_trapezoid_and_a_step_is_found_between_stations() {
        let found = sweep(
            &Stations {
                ends: Span::new(0.0, 3.0),
                places: vec![0.0, 1.0, 2.0, 3.0],
                stride: 0.7,
            },
            |along| up_to(if along < 2.3 { 1.0 + along / 2.0 } else { 5.0 }),
        );
        assert!(
            found.len() <= 3 && (found[found.len() - 1].along.low - 2.3).abs() <= EDGE / 2.0,
            "{found:?}"
        );
        assert!((found[0].along.high - 2.3).abs() < EDGE);
        assert!((found[0].at(1.5).heights.high - 1.75).abs() < STRAIGHT);
    }
}
