//! Small convex polygons, for cutting triangles down to the part that matters.

use glam::Vec3;
use smallvec::SmallVec;

use super::Span;

/// A flat convex polygon.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Polygon(pub SmallVec<[Vec3; 8]>);

impl Polygon {
    /// The polygon with these corners, in order.
    pub fn new(corners: &[Vec3]) -> Self {
        Self(SmallVec::from_slice(corners))
    }

    /// Whether clipping has left nothing.
    pub fn is_empty(&self) -> bool {
        self.0.len() < 3
    }

    /// Each edge, as its two ends.
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.0
            .last()
            .into_iter()
            .chain(&self.0)
            .copied()
            .zip(self.0.iter().copied())
    }

    /// Keeps the part where the linear function `inside` is not negative.
    pub fn clip(&mut self, inside: impl Fn(Vec3) -> f32) {
        if self.0.iter().all(|corner| inside(*corner) >= 0.0) {
            return;
        }
        let (mut kept, corners) = (SmallVec::new(), self.0.as_slice());
        let mut last = corners
            .last()
            .map_or((Vec3::ZERO, 0.0), |last| (*last, inside(*last)));
        for &to in corners {
            let end = inside(to);
            let (from, start) = std::mem::replace(&mut last, (to, end));
            if (start < 0.0 && end > 0.0) || (start > 0.0 && end < 0.0) {
                // From the nearer end, which keeps the precision on a huge triangle.
                let (near, far, a, b) = if start.abs() < end.abs() {
                    (from, to, start, end)
                } else {
                    (to, from, end, start)
                };
                kept.push(near + (far - near) * (a / (a - b)));
            }
            if end >= 0.0 {
                kept.push(to);
            }
        }
        self.0 = kept;
    }

    /// Keeps the part where the linear function `measure` is in `span`.
    pub fn clip_to(&mut self, span: Span, measure: impl Fn(Vec3) -> f32) {
        let own = self.span(&measure);
        if !own.touches(span) {
            return self.0.clear();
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
        Span::over(self.0.iter().copied().map(measure))
    }

    /// The values of `measure` on the part where `across` is in `slab`. Both are linear.
    pub fn span_within(
        &self,
        slab: Span,
        across: impl Fn(Vec3) -> f32,
        measure: impl Fn(Vec3) -> f32,
    ) -> Span {
        span_within(&self.0, slab, across, measure)
    }

    /// Its area, in square metres.
    pub fn area(&self) -> f32 {
        let first = self.0.first().copied().unwrap_or_default();
        self.0
            .windows(2)
            .map(|edge| (edge[0] - first).cross(edge[1] - first))
            .sum::<Vec3>()
            .length_squared()
            .sqrt()
            / 2.0
    }

    /// The mean of its corners.
    pub fn center(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / self.0.len() as f32
    }
}

/// The values of `measure` on the part of a convex polygon where `across` is in `slab`. Both are linear.
#[inline]
pub(super) fn span_within<T: Copy>(
    corners: &[T],
    slab: Span,
    across: impl Fn(T) -> f32,
    measure: impl Fn(T) -> f32,
) -> Span {
    let mut found = Span::EMPTY;
    let (mut start, mut from) = corners
        .last()
        .map_or((0.0, 0.0), |last| (across(*last), measure(*last)));
    for (end, to) in corners
        .iter()
        .map(|corner| (across(*corner), measure(*corner)))
    {
        if slab.contains(end) {
            found = found.including(to);
        }
        for side in [slab.low, slab.high] {
            if (start < side) != (end < side) {
                found = found.including(from + (to - from) * (side - start) / (end - start));
            }
        }
        (start, from) = (end, to);
    }
    found
}
