//! Levels often have one face laid exactly on another. Tinted twice, it would show darker, so the
//! overlap is cut out of one of them.
//!
//! All of this is in the wall's frame: X is along it, Y is up, and Z is out of it.

use glam::{Vec3, Vec3Swizzles};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::bulk::{FLUSH, Facet, PARALLEL, Polygon, Span};

/// A facet, or a convex part of one.
pub(super) struct FacetPiece {
    pub outline: Polygon,
    pub normal: Vec3,
    /// See [`Facet::error`].
    pub error: f32,
    /// Its extent along the wall.
    pub along: Span,
    pub heights: Span,
}

impl FacetPiece {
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

    /// Whether the two are in one plane, and share some heights.
    fn may_lie_on(&self, other: &Self) -> bool {
        if self.normal.dot(other.normal) <= PARALLEL
            || !self.heights.grown(-TOLERANCE).touches(other.heights)
        {
            return false;
        }
        let off_plane = other
            .normal
            .dot(self.outline.center() - other.outline.corners[0]);
        off_plane.abs() <= FLUSH
    }
}

/// The facets of a wall, each without what earlier ones cover.
///
/// It sweeps from left to right, so a facet is compared only with those that reach as far as it.
pub(super) fn without_overlaps<'a>(facets: impl Iterator<Item = Facet<'a>>) -> Vec<FacetPiece> {
    let whole: Vec<FacetPiece> = facets
        .map(|facet| FacetPiece::new(Polygon::new(facet.corners), facet.normal, facet.error))
        .collect();
    let mut left_to_right: Vec<&FacetPiece> = whole.iter().collect();
    left_to_right.sort_by(|a, b| a.along.low.total_cmp(&b.along.low));

    let mut visible = Vec::with_capacity(whole.len());
    let mut active: Vec<&FacetPiece> = Vec::new();
    for facet in left_to_right {
        active.retain(|earlier| earlier.along.high > facet.along.low + TOLERANCE);
        let mut pieces = vec![Polygon::new(&facet.outline.corners)];
        for earlier in &active {
            if facet.may_lie_on(earlier) && !are_apart(&facet.outline, &earlier.outline) {
                let cut = |piece| subtract(piece, &earlier.outline);
                pieces = pieces.into_iter().flat_map(cut).collect();
            }
        }
        for piece in pieces {
            visible.push(FacetPiece::new(piece, facet.normal, facet.error));
        }
        active.push(facet);
    }
    visible
}

/// How many metres inside an edge of a counter-clockwise polygon a point is, seen from the front.
fn depth_inside(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    let direction = (to - from).xy().normalize_or_zero();
    direction.perp_dot((point - from).xy())
}

/// A polygon's edges, without those that have no length seen from the front.
fn edges_from_front(polygon: &Polygon) -> impl Iterator<Item = (Vec3, Vec3)> {
    polygon
        .edges()
        .filter(|(from, to)| from.xy().distance_squared(to.xy()) > TOLERANCE * TOLERANCE)
}

/// The separating axis test for two convex polygons.
fn are_apart(one: &Polygon, other: &Polygon) -> bool {
    has_separating_edge(one, other) || has_separating_edge(other, one)
}

/// Whether an edge of `polygon` has all of `other` outside it.
fn has_separating_edge(polygon: &Polygon, other: &Polygon) -> bool {
    edges_from_front(polygon).any(|(from, to)| {
        let mut corners = other.corners.iter();
        corners.all(|corner| depth_inside(from, to, *corner) <= TOLERANCE)
    })
}

/// What is left of a polygon without a hole, as convex pieces. Each edge of the hole cuts off the
/// part that is outside it, and what remains after the last is in the hole.
fn subtract(mut remaining: Polygon, hole: &Polygon) -> Vec<Polygon> {
    if are_apart(&remaining, hole) {
        return vec![remaining];
    }
    let mut pieces = Vec::new();
    for (from, to) in edges_from_front(hole) {
        let mut outside = remaining.clone();
        outside.clip(|corner| -depth_inside(from, to, corner));
        remaining.clip(|corner| depth_inside(from, to, corner));
        if outside.area() > TOLERANCE * TOLERANCE {
            pieces.push(outside);
        }
    }
    pieces
}
