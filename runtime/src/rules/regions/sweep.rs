//! Turns a function that answers for one column of a wall into trapezoids that cover the whole
//! wall.

use smallvec::SmallVec;

use super::stations::{GRID, Stations, on_grid};
use super::{Band, HAIRLINE, Trapezoid};
use crate::math::TOLERANCE;
use crate::rules::Span;

/// A sloping edge is straight if its middle is this near the line, in metres.
const STRAIGHT: f32 = 0.02;

/// A column's bands, from the lowest.
pub(super) type Column = SmallVec<[Band; 2]>;

/// Adds to a column what of a band is within a wall's heights. Returns whether there is any.
pub(super) fn add_band(column: &mut Column, band: Band, within: Span) -> bool {
    let heights = band.heights.within(within);
    if heights.length() <= HAIRLINE {
        return false;
    }
    let index = column.partition_point(|other| other.heights.low < heights.low);
    column.insert(index, Band { heights, ..band });
    true
}

/// Covers a wall from end to end. It reads a column at each station, and more between those that
/// differ.
pub(super) fn sweep(stations: &Stations, mut read: impl FnMut(f32) -> Column) -> Vec<Trapezoid> {
    let columns: Vec<Column> = stations.places.iter().map(|place| read(*place)).collect();
    sweep_between(stations, &columns, read)
}

/// Like [`sweep`], given the column at each station.
pub(super) fn sweep_between(
    stations: &Stations,
    columns: &[Column],
    read: impl FnMut(f32) -> Column,
) -> Vec<Trapezoid> {
    let mut sweep = Sweep {
        read,
        stride: stations.stride,
        found: Vec::new(),
        open: SmallVec::new(),
    };
    let places = &stations.places;
    let last = places.len() - 1;
    for index in 0..last {
        // The first and the last station stand for the very ends.
        let mut along = Span::new(places[index], places[index + 1]);
        if index == 0 {
            along.low = stations.ends.low;
        }
        if index + 1 == last {
            along.high = stations.ends.high;
        }
        let left = &columns[index];
        let right = &columns[index + 1];
        // Where one patch ends another often begins, as beside a stair, and may lie between two
        // empty columns.
        let is_wide = along.length() > stations.stride / 2.0;
        let may_hide_a_patch = left.is_empty() && right.is_empty() && is_wide;
        let neighbours = &columns[index.saturating_sub(1)..=last.min(index + 2)];
        if may_hide_a_patch && neighbours.iter().any(|column| !column.is_empty()) {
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
    /// The indices of those that reach the place that the sweep has come to.
    open: SmallVec<[usize; 4]>,
}

/// Whether two columns have the same classes, at heights that are within some metres of each other.
fn are_near(one: &Column, other: &Column, within: f32) -> bool {
    let mut pairs = one.iter().zip(other);
    one.len() == other.len() && pairs.all(|(one, other)| one.is_near(*other, within))
}

/// Whether a column that is a share of the way between two others is as they would have it.
fn is_linear(left: &Column, middle: &Column, right: &Column, share: f32) -> bool {
    let mut expected = Column::new();
    for (left, right) in left.iter().zip(right) {
        expected.push(left.lerp(*right, share));
    }
    are_near(&expected, middle, STRAIGHT)
}

impl<F: FnMut(f32) -> Column> Sweep<F> {
    /// Covers the stretch between two columns, halving it until each part changes linearly.
    fn refine(&mut self, along: Span, left: &Column, right: &Column) {
        if self.is_within_reach(along, left, right) && are_near(left, right, STRAIGHT) {
            self.emit(along, left, right);
        } else {
            self.halve(along, left, right);
        }
    }

    /// Reads the column between two, and covers the stretch with its help.
    fn halve(&mut self, along: Span, left: &Column, right: &Column) {
        let place = on_grid(along.middle());
        if !along.grown(-TOLERANCE).contains(place) {
            // They are neighbours on the grid, so there is a vertical edge between them.
            self.emit(Span::new(along.low, along.middle()), left, left);
            self.emit(Span::new(along.middle(), along.high), right, right);
            return;
        }
        let middle = (self.read)(place);
        let have_same_classes = are_near(left, right, f32::INFINITY);
        let share = (place - along.low) / along.length();
        if have_same_classes
            && self.is_within_reach(along, left, right)
            && is_linear(left, &middle, right, share)
        {
            self.emit(along, left, right);
        } else {
            self.refine(Span::new(along.low, place), left, &middle);
            self.refine(Span::new(place, along.high), &middle, right);
        }
    }

    /// Whether all between two columns is within reach of their stances. Beside a post, the body
    /// may reach neither way.
    fn is_within_reach(&self, along: Span, left: &Column, right: &Column) -> bool {
        left.iter().zip(right).all(|(left, right)| {
            let are_in_the_open = left.shift == 0.0 && right.shift == 0.0;
            let between_stances = along.length() + right.shift - left.shift;
            are_in_the_open || between_stances <= self.stride + GRID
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
            let continued = continuable
                .iter()
                .enumerate()
                .find_map(|(position, &index)| {
                    let longer = joined(self.found[index], next)?;
                    Some((position, longer))
                });
            if let Some((position, longer)) = continued {
                let index = continuable.remove(position);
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
    let is_straight = first.right.is_near(second.left, HAIRLINE)
        && both.at(second.along.low).is_near(second.left, HAIRLINE);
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
        let stations = Stations {
            ends: Span::new(0.0, 3.0),
            places: vec![0.0, 1.0, 2.0, 3.0],
            stride: 0.7,
        };
        let found = sweep(&stations, |along| {
            let height = if along < 2.3 { 1.0 + along / 2.0 } else { 5.0 };
            up_to(height)
        });
        assert!(found.len() <= 3, "{found:?}");
        let last = found[found.len() - 1];
        assert!((last.along.low - 2.3).abs() <= GRID / 2.0, "{found:?}");
        assert!((found[0].along.high - 2.3).abs() < GRID);
        assert!((found[0].at(1.5).heights.high - 1.75).abs() < STRAIGHT);
    }
}
