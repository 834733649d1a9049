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
        self.0.last().into_iter().chain(&self.0).copied().zip(self.0.iter().copied())
    }

    /// Keeps the part where the linear function `inside` is not negative.
    pub fn clip(&mut self, inside: impl Fn(Vec3) -> f32) {
        if self.0.iter().all(|corner| inside(*corner) >= 0.0) {
            return;
        }
        let mut kept = SmallVec::new();
        for (from, to) in self.edges() {
            let (start, end) = (inside(from), inside(to));
            if (start < 0.0 && end > 0.0) || (start > 0.0 && end < 0.0) {
                // From the nearer end, which keeps the precision on a huge triangle.
                let (near, far, a, b) =
                    if start.abs() < end.abs() { (from, to, start, end) } else { (to, from, end, start) };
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
        self.clip(|corner| measure(corner) - span.low);
        self.clip(|corner| span.high - measure(corner));
    }

    /// The values that a linear function takes on the polygon.
    pub fn span(&self, measure: impl Fn(Vec3) -> f32) -> Span {
        Span::over(self.0.iter().copied().map(measure))
    }

    /// The values of `measure` on the part where `across` is in `slab`. Both are linear.
    pub fn span_within(&self, slab: Span, across: impl Fn(Vec3) -> f32, measure: impl Fn(Vec3) -> f32) -> Span {
        let mut found = Span::EMPTY;
        for (from, to) in self.edges() {
            let (start, end) = (across(from), across(to));
            if slab.contains(end) {
                found = found.including(measure(to));
            }
            for side in [slab.low, slab.high] {
                if (start < side) != (end < side) {
                    found =
                        found.including(measure(from) + (measure(to) - measure(from)) * (side - start) / (end - start));
                }
            }
        }
        found
    }

    /// Its area, in square metres.
    pub fn area(&self) -> f32 {
        let first = self.0.first().copied().unwrap_or_default();
        self.edges().map(|(from, to)| (from - first).cross(to - first)).sum::<Vec3>().length() / 2.0
    }

    /// The mean of its corners.
    pub fn center(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / self.0.len() as f32
    }
}
