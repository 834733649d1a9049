//! Levels often have one face laid exactly on another. Tinted twice, it would show darker.

use glam::{Vec3, Vec3Swizzles};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::bulk::{FLUSH, PARALLEL, Polygon};
use parapet_runtime::world::Bounds;

use super::walls::Facet;

/// The facets of a wall, each without what earlier ones cover, with their bounds and normals.
pub(crate) fn removed<'a>(facets: impl Iterator<Item = &'a Facet>) -> Vec<(Bounds, Vec3, Polygon)> {
    let bounds_of = |polygon: &Polygon| Bounds::around(polygon.0.iter().copied());
    let mut whole: Vec<(Bounds, &Facet)> = facets
        .map(|facet| (bounds_of(&facet.outline), facet))
        .collect();
    whole.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let mut kept = Vec::with_capacity(whole.len());
    let mut reaching: Vec<&(Bounds, &Facet)> = Vec::new();
    for entry @ (bounds, facet) in &whole {
        reaching.retain(|(earlier, _)| earlier.max.x > bounds.min.x + TOLERANCE);
        let inner = bounds.grown(Vec3::new(-TOLERANCE, -TOLERANCE, FLUSH));
        let mut pieces = vec![facet.outline.clone()];
        for (_, earlier) in reaching
            .iter()
            .filter(|(earlier, _)| earlier.touches(inner))
        {
            let flush = earlier
                .normal
                .dot(facet.outline.center() - earlier.outline.0[0])
                .abs()
                <= FLUSH;
            if flush && earlier.normal.dot(facet.normal) > PARALLEL {
                pieces = pieces
                    .into_iter()
                    .flat_map(|piece| minus(piece, &earlier.outline))
                    .collect();
            }
        }
        kept.extend(
            pieces
                .into_iter()
                .map(|piece| (bounds_of(&piece), facet.normal, piece)),
        );
        reaching.push(entry);
    }
    kept
}

/// How far within an edge of a counter-clockwise polygon a point is, seen from the front.
fn depth_within((from, to): (Vec3, Vec3), point: Vec3) -> f32 {
    (to - from)
        .xy()
        .normalize_or_zero()
        .perp_dot((point - from).xy())
}

fn minus(mut piece: Polygon, hole: &Polygon) -> Vec<Polygon> {
    let real = |edge: &(Vec3, Vec3)| edge.0.xy().distance(edge.1.xy()) > TOLERANCE;
    let beside = |a: &Polygon, b: &Polygon| {
        a.edges().filter(real).any(|edge| {
            b.0.iter()
                .all(|corner| depth_within(edge, *corner) <= TOLERANCE)
        })
    };
    if beside(hole, &piece) || beside(&piece, hole) {
        return vec![piece];
    }
    let mut outside = Vec::new();
    for edge in hole.edges().filter(real) {
        let mut beyond = piece.clone();
        beyond.clip(|corner| -depth_within(edge, corner));
        piece.clip(|corner| depth_within(edge, corner));
        outside.extend((beyond.area() > TOLERANCE * TOLERANCE).then_some(beyond));
    }
    outside
}
