//! Stations: the places along a wall at which its columns are first read. The sweep reads more
//! between those that differ.

use crate::math::TOLERANCE;
use crate::rules::Span;
use crate::rules::column::Site;

/// Columns are read on a grid of this many metres, so a vertical edge is found to within half that.
pub(super) const GRID: f32 = 0.04;
/// Columns are read at least this often, in body radii. What blocks the body does so for two.
const MAX_SPACING: f32 = 1.7;
/// With no more triangles than this, columns cost so little that one is read for each smallest
/// patch. With more they are farther apart in proportion.
const FEW_TRIANGLES: f32 = 40.0;
/// Far from any corner everything changes linearly, and only one in this many columns is read.
const PLAIN_STEP: usize = 6;

pub(super) struct Stations {
    /// The ends of the wall.
    pub ends: Span,
    /// From left to right, and at least two.
    pub places: Vec<f32>,
    /// How far apart two stances may be, in metres, and hide all the wall between them.
    pub stride: f32,
}

/// The nearest place on the grid. An edge is then found at the same place whichever stations the
/// search starts from.
pub(super) fn on_grid(along: f32) -> f32 {
    (along / GRID).round() * GRID
}

impl Stations {
    pub fn choose(site: &Site, ends: Span) -> Self {
        // The very ends are read from just within, where the wall surely is.
        let inset = TOLERANCE.min(ends.length() / 4.0);
        let within = ends.grown(-inset);
        let between = within.grown(-TOLERANCE);
        let mut places = vec![within.low];
        for place in wanted_places(site, within) {
            if between.contains(place) && between.contains(on_grid(place)) {
                places.push(on_grid(place));
            }
        }
        places.dedup();
        places.push(within.high);
        Self {
            ends,
            places,
            stride: 2.0 * site.criteria.body.radius,
        }
    }
}

/// The places that are worth reading, from left to right and not yet on the grid.
fn wanted_places(site: &Site, along: Span) -> Vec<f32> {
    let max_spacing = MAX_SPACING * site.criteria.body.radius;
    if site.is_crowded() {
        return along.evenly(max_spacing).collect();
    }
    let crowding = (site.triangle_count() as f32 / FEW_TRIANGLES).max(1.0);
    let spacing = (site.criteria.min_patch_width() * crowding).min(max_spacing);
    // With few triangles, their corners tell where anything can change.
    let near_corners = site.places_near_corners();
    let last = along.evenly(spacing).count() - 1;
    let mut places = Vec::with_capacity(last + 1);
    for (index, place) in along.evenly(spacing).enumerate() {
        // Counted from the nearer end, so that a mirrored wall gets the same places.
        let from_an_end = index.min(last - index);
        if from_an_end.is_multiple_of(PLAIN_STEP) || near_corners.holding(place).is_some() {
            places.push(place);
        }
    }
    add_changes_of_outline(&mut places, site, along);
    places
}

/// Adds a place at each notch or post that falls between two of the regular ones.
fn add_changes_of_outline(places: &mut Vec<f32>, site: &Site, along: Span) {
    // For each place: the extent of the corners between it and the one before.
    let mut corners_before = vec![Span::EMPTY; places.len()];
    for corner in site.outline_corners() {
        if along.contains(corner) {
            let next = places.partition_point(|place| *place < corner);
            corners_before[next] = corners_before[next].including(corner);
        }
    }
    for corners in corners_before {
        if corners.length() >= site.criteria.wall.slit - TOLERANCE {
            places.push(corners.middle());
        }
    }
    places.sort_by(f32::total_cmp);
}
