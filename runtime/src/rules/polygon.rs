//! Small convex polygons, for cutting triangles down to the part that matters.

use glam::Vec3;
use smallvec::SmallVec;

use super::Span;

/// A flat convex polygon.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Polygon {
    /// In order round its edge.
    pub corners: SmallVec<[Vec3; 8]>,
}

impl Polygon {
    /// The polygon with these corners, in order.
    pub fn new(corners: &[Vec3]) -> Self {
        Self {
            corners: SmallVec::from_slice(corners),
        }
    }

    /// Whether clipping has left nothing.
    pub fn is_empty(&self) -> bool {
        self.corners.len() < 3
    }

    /// Each edge, as its two ends.
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let starts = self.corners.last().into_iter().chain(&self.corners);
        starts.copied().zip(self.corners.iter().copied())
    }

    /// Keeps the part where the linear function `inside` is not negative.
    pub fn clip(&mut self, inside: impl Fn(Vec3) -> f32) {
        if self.corners.iter().all(|corner| inside(*corner) >= 0.0) {
            return;
        }
        let corners = self.corners.as_slice();
        let Some(mut from) = corners.last().copied() else {
            return;
        };
        let mut at_from = inside(from);
        let mut kept = SmallVec::new();
        for &to in corners {
            let at_to = inside(to);
            let crosses = (at_from < 0.0 && at_to > 0.0) || (at_from > 0.0 && at_to < 0.0);
            if crosses {
                kept.push(zero_between(from, at_from, to, at_to));
            }
            if at_to >= 0.0 {
                kept.push(to);
            }
            from = to;
            at_from = at_to;
        }
        self.corners = kept;
    }

    /// Keeps the part where the linear function `measure` is in `span`.
    pub fn clip_to(&mut self, span: Span, measure: impl Fn(Vec3) -> f32) {
        let own = self.span(&measure);
        if !own.touches(span) {
            self.corners.clear();
            return;
        }
        if own.low < span.low {
            self.clip(|corner| measure(corner) - span.low);
        }
        if own.high > span.high {
            self.clip(|corner| span.high - measure(corner));
        }
    }

    /// The values that a linear function takes on the polygon.
    pub fn span(&self, measure: impl Fn(Vec3) -> f32) -> Span {
        Span::over(self.corners.iter().copied().map(measure))
    }

    /// The values of `measure` on the part where `across` is in `slab`. Both are linear.
    pub fn span_within(
        &self,
        slab: Span,
        across: impl Fn(Vec3) -> f32,
        measure: impl Fn(Vec3) -> f32,
    ) -> Span {
        span_within(&self.corners, slab, across, measure)
    }

    /// Its area, in square metres.
    pub fn area(&self) -> f32 {
        let first = self.corners.first().copied().unwrap_or_default();
        let edges = self.corners.windows(2);
        let fan = edges.map(|edge| (edge[0] - first).cross(edge[1] - first));
        let area_normal: Vec3 = fan.sum();
        area_normal.length_squared().sqrt() / 2.0
    }

    /// The mean of its corners.
    pub fn center(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }
}

/// The point of an edge at which a linear function is zero, given its values at the ends.
///
/// It works from the nearer end, which keeps the precision on a huge triangle.
#[inline]
fn zero_between(from: Vec3, at_from: f32, to: Vec3, at_to: f32) -> Vec3 {
    if at_from.abs() < at_to.abs() {
        from + (to - from) * (at_from / (at_from - at_to))
    } else {
        to + (from - to) * (at_to / (at_to - at_from))
    }
}

/// The values of `measure` on the part of a convex polygon where `across` is in `slab`. Both are
/// linear, so the extremes are at corners in the slab, or where edges cross its sides.
#[inline]
pub(super) fn span_within<T: Copy>(
    corners: &[T],
    slab: Span,
    across: impl Fn(T) -> f32,
    measure: impl Fn(T) -> f32,
) -> Span {
    let mut found = Span::EMPTY;
    let Some(&last) = corners.last() else {
        return found;
    };
    let mut from_across = across(last);
    let mut from_value = measure(last);
    for &corner in corners {
        let to_across = across(corner);
        let to_value = measure(corner);
        if slab.contains(to_across) {
            found = found.including(to_value);
        }
        for side in [slab.low, slab.high] {
            if (from_across < side) != (to_across < side) {
                let change =
                    (to_value - from_value) * (side - from_across) / (to_across - from_across);
                found = found.including(from_value + change);
            }
        }
        from_across = to_across;
        from_value = to_value;
    }
    found
}
