//! Cutting a polygon into strips, or into the cells of the floor's grid.

use glam::Vec3;
use parapet_runtime::rules::bulk::{Polygon, Span};

/// A slice with no more area than this, in square metres, is a rounding error of the cut.
const MIN_SLICE_AREA: f32 = 1e-5;

/// Cuts a piece of floor along a grid of `size` metres that starts at `grid_origin`.
pub(crate) fn cells(piece: &Polygon, size: f32, grid_origin: Vec3) -> Vec<Polygon> {
    let mut cells = Vec::new();
    for row in slices(piece, Vec3::X, size, grid_origin.x) {
        cells.extend(slices(&row, Vec3::Z, size, grid_origin.z));
    }
    cells
}

/// Cuts a polygon every `width` metres along a unit direction, counted from `start`.
pub(crate) fn slices(
    polygon: &Polygon,
    along: Vec3,
    width: f32,
    start: f32,
) -> impl Iterator<Item = Polygon> {
    let distance = move |corner: Vec3| corner.dot(along) - start;
    let span = polygon.span(distance);
    let first = (span.low / width).floor() as i32;
    let end = (span.high / width).ceil() as i32;
    (first..end).filter_map(move |index| {
        let between_cuts = Span::new(index as f32 * width, (index + 1) as f32 * width);
        let mut slice = polygon.clone();
        slice.clip_to(between_cuts, distance);
        (slice.area() > MIN_SLICE_AREA).then_some(slice)
    })
}
