//! Keeps the parts of a wall's running room that are long enough to run.
//!
//! Room that is long enough within the wall's own plane needs no more proof. For the rest the rules
//! follow the wall round its curves, which is slow, so each answer is used for all that it covers.

use parapet_runtime::math::{TOLERANCE, bisect};
use parapet_runtime::rules::bulk::{Site, Span, Spans};

use super::sweep::{self, Trapezoid};

/// Heights are tried this far apart, in metres.
const TRY_EVERY: f32 = 0.3;
/// The edge of a run is found to within this many metres.
const EDGE: f32 = 0.005;

struct Runs<'a> {
    site: &'a Site<'a>,
    room: &'a [Trapezoid],
    least_length: f32,
    /// Places where the rules were asked: the heights that they settled, and whether those run.
    asked: Vec<(f32, Spans, bool)>,
}

/// Each trapezoid of `room` that runs at all, with the heights at which it does.
pub(crate) fn keep(site: &Site, room: &[Trapezoid], least_length: f32) -> Vec<(Trapezoid, Span)> {
    let mut runs = Runs {
        site,
        room,
        least_length: least_length + sweep::EDGE,
        asked: Vec::new(),
    };
    let mut widest_first: Vec<&Trapezoid> = room.iter().collect();
    widest_first.sort_by(|a, b| b.along.length().total_cmp(&a.along.length()));
    for trapezoid in widest_first {
        tried_heights(trapezoid).for_each(|height| runs.settle(trapezoid, height));
    }
    let kept = room.iter().flat_map(|trapezoid| {
        runs.heights(trapezoid)
            .into_iter()
            .map(|heights| (*trapezoid, heights))
    });
    kept.collect()
}

fn tried_heights(trapezoid: &Trapezoid) -> impl Iterator<Item = f32> + use<> {
    let heights = trapezoid.heights();
    let heights = heights.grown(-(2.0 * EDGE).min(heights.length() / 2.0));
    let gaps = (heights.length() / TRY_EVERY).ceil().max(1.0);
    (0..=gaps as u32).map(move |index| heights.low + heights.length() * index as f32 / gaps)
}

impl Runs<'_> {
    /// The unbroken room at one height that a trapezoid is part of.
    fn stretch(&self, trapezoid: &Trapezoid, height: f32) -> Option<Span> {
        let own = trapezoid.places_at(height);
        if own.length() >= self.least_length {
            return Some(own);
        }
        Spans::closing(
            TOLERANCE,
            self.room.iter().map(|other| other.places_at(height)),
        )
        .holding(own.middle())
    }

    fn is_known(&self, stretch: Span, height: f32, to_run: bool) -> bool {
        (to_run && stretch.length() >= self.least_length)
            || self.asked.iter().any(|(along, heights, runs)| {
                *runs == to_run && stretch.contains(*along) && heights.holding(height).is_some()
            })
    }

    /// Asks the rules about one height, unless the answer is known.
    fn settle(&mut self, trapezoid: &Trapezoid, height: f32) {
        let unknown = |stretch: &Span| {
            !self.is_known(*stretch, height, true) && !self.is_known(*stretch, height, false)
        };
        if let Some(along) = self
            .stretch(trapezoid, height)
            .filter(unknown)
            .map(Span::middle)
        {
            self.asked
                .push(match self.site.long_run_heights(along, height) {
                    Ok(heights) => (
                        along,
                        heights
                            .iter()
                            .map(|span| span.grown(2.0 * TOLERANCE))
                            .collect(),
                        true,
                    ),
                    Err(_) => (
                        along,
                        Spans::from_iter([Span::around(height, TRY_EVERY / 2.0)]),
                        false,
                    ),
                });
        }
    }

    fn heights(&self, trapezoid: &Trapezoid) -> Vec<Span> {
        let runs = |height: f32| {
            self.stretch(trapezoid, height)
                .is_some_and(|stretch| self.is_known(stretch, height, true))
        };
        let mut found: Vec<Span> = Vec::new();
        let mut previous = None;
        for (height, running) in tried_heights(trapezoid).map(|height| (height, runs(height))) {
            match (previous, running, found.last_mut()) {
                (None, true, _) => found.push(Span::ALL),
                (Some((below, false)), true, _) => {
                    found.push(Span::new(bisect(height, below, EDGE, runs), f32::INFINITY))
                }
                (Some((below, true)), false, Some(open)) => {
                    open.high = bisect(below, height, EDGE, runs)
                }
                _ => {}
            }
            previous = Some((height, running));
        }
        found
    }
}
