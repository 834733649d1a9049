//! Levels often have one face laid exactly on another. Tinted twice, it would show darker.

use glam::{Vec3, Vec3Swizzles};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::bulk::{FLUSH, Facet, PARALLEL, Polygon, Span};

/// A facet, or a convex part of one, in its wall's frame.
pub(crate) struct Visible {
    pub outline: Polygon,
    pub normal: Vec3,
    /// See [`Facet::error`].
    pub error: f32,
    pub along: Span,
    pub heights: Span,
}

impl Visible {
    fn new(outline: Polygon, normal: Vec3, error: f32) -> Self {
        let along = outline.span(|corner| corner.x);
        let heights = outline.span(|corner| corner.y);
        Self {
            outline,
            normal,
            error,
            along,
            heights,
        }
    }

    fn may_lie_on(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) > PARALLEL
            && self.heights.grown(-TOLERANCE).touches(other.heights)
            && other
                .normal
                .dot(self.outline.center() - other.outline.0[0])
                .abs()
                <= FLUSH
    }
}

/// The facets of a wall, each without what earlier ones cover.
pub(crate) fn removed<'a>(facets: impl Iterator<Item = Facet<'a>>) -> Vec<Visible> {
    let whole: Vec<Visible> = facets
        .map(|facet| Visible::new(Polygon::new(facet.corners), facet.normal, facet.error))
        .collect();
    let mut left_to_right: Vec<&Visible> = whole.iter().collect();
    left_to_right.sort_by(|a, b| a.along.low.total_cmp(&b.along.low));
    let mut visible = Vec::with_capacity(whole.len());
    let mut reaching: Vec<&Visible> = Vec::new();
    for facet in left_to_right {
        reaching.retain(|earlier| earlier.along.high > facet.along.low + TOLERANCE);
        let mut pieces = vec![Polygon::new(&facet.outline.0)];
        for earlier in reaching.iter().filter(|earlier| facet.may_lie_on(earlier)) {
            if !are_apart(&facet.outline, &earlier.outline) {
                pieces = pieces
                    .into_iter()
                    .flat_map(|piece| minus(piece, &earlier.outline))
                    .collect();
            }
        }
        visible.extend(
            pieces
                .into_iter()
                .map(|piece| Visible::new(piece, facet.normal, facet.error)),
        );
        reaching.push(facet);
    }
    visible
}

/// How far within an edge of a counter-clockwise polygon a point is, seen from the front.
fn depth_within((from, to): (Vec3, Vec3), point: Vec3) -> f32 {
    (to - from)
        .xy()
        .normalize_or_zero()
        .perp_dot((point - from).xy())
}

/// A polygon's edges, without those that have no length seen from the front.
fn real_edges(polygon: &Polygon) -> impl Iterator<Item = (Vec3, Vec3)> {
    polygon
        .edges()
        .filter(|(from, to)| from.xy().distance_squared(to.xy()) > TOLERANCE * TOLERANCE)
}

/// Whether an edge of either has all of the other outside it.
fn are_apart(one: &Polygon, other: &Polygon) -> bool {
    let parts = |own: &Polygon, theirs: &Polygon| {
        real_edges(own).any(|edge| {
            theirs
                .0
                .iter()
                .all(|corner| depth_within(edge, *corner) <= TOLERANCE)
        })
    };
    parts(one, other) || parts(other, one)
}

fn minus(mut piece: Polygon, hole: &Polygon) -> Vec<Polygon> {
    if are_apart(&piece, hole) {
        return vec![piece];
    }
    let mut outside = Vec::new();
    for edge in real_edges(hole) {
        let mut beyond = piece.clone();
        beyond.clip(|corner| -depth_within(edge, corner));
        piece.clip(|corner| depth_within(edge, corner));
        if beyond.area() > TOLERANCE * TOLERANCE {
            outside.push(beyond);
        }
    }
    outside
}
