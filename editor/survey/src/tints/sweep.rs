//! Turns a function that answers for one column of a wall into trapezoids that cover the whole wall.

use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::bulk::{Polygon, Span};
use smallvec::SmallVec;

use super::Class;

/// An upright edge is found to within half this many metres.
pub(crate) const EDGE: f32 = 0.026;
/// A sloping edge is straight if its middle is this near the line, in metres.
const STRAIGHT: f32 = 0.01;
/// Heights this close, in metres, are the same.
const SAME: f32 = 0.002;

/// A part of a column that has a class.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Band {
    pub class: Class,
    pub heights: Span,
    /// The height at which the band's length along the wall is counted.
    pub waist: f32,
}

/// A column's bands, from the lowest.
pub(crate) type Column = SmallVec<[Band; 4]>;

/// A band that changes steadily along the wall.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trapezoid {
    pub along: Span,
    pub left: Band,
    pub right: Band,
}

impl Band {
    fn toward(self, other: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let heights = Span::new(
            mix(self.heights.low, other.heights.low),
            mix(self.heights.high, other.heights.high),
        );
        Self {
            heights,
            waist: mix(self.waist, other.waist),
            ..self
        }
    }

    fn is_near(self, other: Self, within: f32) -> bool {
        let apart = [
            self.heights.low - other.heights.low,
            self.heights.high - other.heights.high,
            self.waist - other.waist,
        ];
        self.class == other.class && apart.iter().all(|apart| apart.abs() <= within)
    }
}

impl Trapezoid {
    /// The band at a place along the wall, which may be beyond the ends.
    pub fn at(&self, along: f32) -> Band {
        self.left
            .toward(self.right, (along - self.along.low) / self.along.length())
    }

    /// The part between two places.
    pub fn part(&self, along: Span) -> Self {
        Self {
            along,
            left: self.at(along.low),
            right: self.at(along.high),
        }
    }

    pub fn heights(&self) -> Span {
        self.left
            .heights
            .including(self.right.heights.low)
            .including(self.right.heights.high)
    }

    /// Keeps the part of a polygon that is within the trapezoid, seen from the front.
    pub fn clip(&self, polygon: &mut Polygon) {
        polygon.clip_to(self.along, |corner| corner.x);
        polygon.clip(|corner| corner.y - self.at(corner.x).heights.low);
        polygon.clip(|corner| self.at(corner.x).heights.high - corner.y);
    }

    /// The places at which it holds this height.
    pub fn places_at(&self, height: f32) -> Span {
        let within = |left: f32, right: f32| {
            let crossing = self.along.low + self.along.length() * left / (left - right);
            match (left >= 0.0, right >= 0.0) {
                (true, true) => self.along,
                (true, false) => Span::new(self.along.low, crossing),
                (false, true) => Span::new(crossing, self.along.high),
                (false, false) => Span::EMPTY,
            }
        };
        let (left, right) = (self.left.heights, self.right.heights);
        within(height - left.low, height - right.low)
            .within(within(left.high - height, right.high - height))
    }
}

/// Reads a column at each of the rising `stations`, and more between those that differ.
pub(crate) fn sweep(stations: &[f32], column: impl Fn(f32) -> Column) -> Vec<Trapezoid> {
    let (Some(first), Some(last)) = (stations.first(), stations.last()) else {
        return Vec::new();
    };
    // The very ends are read from just within, where the wall surely is.
    let inset = TOLERANCE.min((last - first) / 2.0);
    let mut sweep = Sweep {
        column: |along: f32| column(along.max(first + inset).min(last - inset)),
        found: Vec::new(),
        open: SmallVec::new(),
    };
    if last - first <= 2.0 * EDGE {
        let only = (sweep.column)(first.midpoint(*last));
        sweep.emit(Span::new(*first, *last), &only, &only);
        return sweep.found;
    }
    let mut previous = (sweep.column)(*first);
    for pair in stations.windows(2) {
        let next = (sweep.column)(pair[1]);
        sweep.refine(Span::new(pair[0], pair[1]), &previous, &next);
        previous = next;
    }
    sweep.found
}

struct Sweep<F> {
    column: F,
    found: Vec<Trapezoid>,
    /// Those of them that reach the place that the sweep has come to.
    open: SmallVec<[usize; 4]>,
}

impl<F: Fn(f32) -> Column> Sweep<F> {
    fn refine(&mut self, along: Span, left: &Column, right: &Column) {
        let pairs = || left.iter().zip(right);
        let alike =
            left.len() == right.len() && pairs().all(|(left, right)| left.class == right.class);
        if alike && pairs().all(|(left, right)| left.is_near(*right, SAME)) {
            return self.emit(along, left, right);
        }
        let (first, second) = (
            Span::new(along.low, along.middle()),
            Span::new(along.middle(), along.high),
        );
        if along.length() <= EDGE
            && alike
            && pairs().all(|(left, right)| left.is_near(*right, STRAIGHT))
        {
            return self.emit(along, left, right);
        }
        if along.length() <= EDGE {
            self.emit(first, left, left);
            return self.emit(second, right, right);
        }
        let middle = (self.column)(along.middle());
        let on_line = |((left, right), middle): ((&Band, &Band), &Band)| {
            left.toward(*right, 0.5).is_near(*middle, STRAIGHT)
        };
        if alike && middle.len() == left.len() && pairs().zip(&middle).all(on_line) {
            return self.emit(along, left, right);
        }
        self.refine(first, left, &middle);
        self.refine(second, &middle, right);
    }

    /// Records a trapezoid for each band, or lengthens one that it continues in a straight line.
    fn emit(&mut self, along: Span, left: &Column, right: &Column) {
        if along.length() <= 0.0 {
            return;
        }
        let open = std::mem::take(&mut self.open);
        for (&left, &right) in left.iter().zip(right) {
            let lengthened = |index: usize| {
                let before = self.found[index];
                let longer = Trapezoid {
                    along: Span::new(before.along.low, along.high),
                    right,
                    ..before
                };
                let straight =
                    before.right.is_near(left, SAME) && longer.at(along.low).is_near(left, SAME);
                straight.then_some((index, longer))
            };
            match open
                .iter()
                .copied()
                .filter(|index| !self.open.contains(index))
                .find_map(lengthened)
            {
                Some((index, longer)) => {
                    self.found[index] = longer;
                    self.open.push(index);
                }
                None => {
                    self.open.push(self.found.len());
                    self.found.push(Trapezoid { along, left, right });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn up_to(height: f32) -> Column {
        Column::from_iter([Band {
            class: Class::Ledge,
            heights: Span::new(0.0, height),
            waist: 0.0,
        }])
    }

    #[test]
    fn a_slope_is_one_trapezoid_and_a_step_is_found_between_stations() {
        let found = sweep(&[0.0, 1.0, 2.0, 3.0], |along| {
            up_to(if along < 2.3 { 1.0 + along / 2.0 } else { 5.0 })
        });
        assert!(
            found.len() <= 3 && (found[found.len() - 1].along.low - 2.3).abs() < EDGE / 2.0,
            "{found:?}"
        );
        assert!((found[0].along.high - 2.3).abs() < EDGE);
        assert!((found[0].at(1.5).heights.high - 1.75).abs() < STRAIGHT);
    }
}
