//! Where along a wall its columns are first read. The sweep reads more between those that differ.

use super::sweep::on_grid;
use crate::math::TOLERANCE;
use crate::rules::column::Site;
use crate::rules::{Criteria, Span};

/// Columns are read at least this often, in body radii. What blocks the body does so for two.
const READ_EVERY: f32 = 1.7;
/// With no more triangles than this they cost so little that they are read once for each smallest patch.
const FEW_TRIANGLES: f32 = 40.0;
/// Far from any corner everything changes steadily, and only every so many of those are read.
const PLAIN: usize = 6;

pub(super) struct Stations {
    /// The ends of the wall.
    pub ends: Span,
    /// From left to right, and at least two.
    pub places: Vec<f32>,
    /// How far apart two stances may be, in metres, and hide all the wall between them.
    pub stride: f32,
}

pub(super) fn choose(criteria: &Criteria, site: &Site, ends: Span) -> Stations {
    // The very ends are read from just within, where the wall surely is.
    let within = ends.grown(-TOLERANCE.min(ends.length() / 4.0));
    let between = places(criteria, site, within)
        .into_iter()
        .filter(|place| within.grown(-TOLERANCE).contains(*place))
        .map(on_grid)
        .filter(|place| within.grown(-TOLERANCE).contains(*place));
    let mut places: Vec<f32> = std::iter::once(within.low).chain(between).collect();
    places.dedup();
    places.push(within.high);
    Stations {
        ends,
        places,
        stride: 2.0 * criteria.body.radius,
    }
}

fn places(criteria: &Criteria, site: &Site, along: Span) -> Vec<f32> {
    let widest = READ_EVERY * criteria.body.radius;
    if site.is_crowded() {
        return along.evenly(widest).collect();
    }
    let crowding = (site.triangle_count() as f32 / FEW_TRIANGLES).max(1.0);
    let spacing = (criteria.least_patch() * crowding).min(widest);
    // With few triangles, the places where something happens can be told from their corners.
    let eventful = site.eventful();
    let mut places: Vec<f32> = along.evenly(spacing).collect();
    let last = places.len() - 1;
    let mut index = 0;
    places.retain(|place| {
        let from_an_end = usize::min(index, last - index);
        index += 1;
        from_an_end.is_multiple_of(PLAIN) || eventful.holding(*place).is_some()
    });
    add_changes_of_outline(&mut places, criteria, site, along);
    places
}

/// Adds a place at each notch or post that the regular ones straddle.
fn add_changes_of_outline(places: &mut Vec<f32>, criteria: &Criteria, site: &Site, along: Span) {
    let mut between = vec![Span::EMPTY; places.len()];
    for corner in site.corners().filter(|corner| along.contains(*corner)) {
        let next = places.partition_point(|place| *place < corner);
        between[next] = between[next].including(corner);
    }
    let wide = between
        .into_iter()
        .filter(|corners| corners.length() >= criteria.wall.slit - TOLERANCE);
    places.extend(wide.map(Span::middle));
    places.sort_by(f32::total_cmp);
}
