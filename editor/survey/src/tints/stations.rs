//! Where along a wall its columns are first read. The sweep reads more between those that differ.

use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Site, Span};

/// Columns are read at least this often, in body radii. What blocks the body does so for twice that.
const READ_EVERY: f32 = 1.2;
/// Far from any corner everything changes steadily, and only every so many of those are read.
const PLAIN: usize = 4;
/// In clutter, every so many cells are read. A cell is at most a slit wide.
const CLUTTERED: usize = 2;

/// The places for runs, and those for cover and ledges, which also come and go in clutter and with the wall's own face.
pub(crate) fn choose(rules: Rules, site: &Site, along: Span) -> [Vec<f32>; 2] {
    let cells = (along.length() / rules.profile.wall.slit).ceil().max(1.0) as usize;
    let cell = along.length() / cells as f32;
    let regular = ((READ_EVERY * rules.profile.body.radius / cell) as usize).max(1);
    let mut marked = vec![false; cells + 1];
    for landmark in site
        .landmarks()
        .filter(|landmark| along.contains(*landmark))
    {
        let index = (((landmark - along.low) / cell) as usize).min(cells - 1);
        marked[index..=index + 1].fill(true);
    }
    let (place, eventful) = (
        |index: usize| along.low + cell * index as f32,
        (cells > 2 * regular).then(|| site.eventful()),
    );
    let is_eventful = |index: usize| {
        eventful
            .as_ref()
            .is_none_or(|spans| spans.holding(place(index)).is_some())
    };
    let (mut runs, mut others) = (Vec::new(), Vec::new());
    for index in 0..=cells {
        let is_due = index == cells
            || index.is_multiple_of(if is_eventful(index) {
                regular
            } else {
                PLAIN * regular
            });
        let changes = |last: &[f32]| {
            marked[index]
                && last
                    .last()
                    .is_some_and(|last| !site.is_alike(*last, place(index)))
        };
        let is_busy = || {
            marked[index]
                || marked[index - 1]
                || (is_eventful(index) && site.is_cluttered(place(index)))
        };
        let for_runs = is_due || changes(&runs);
        runs.extend(for_runs.then(|| place(index)));
        others.extend(
            (for_runs || (index.is_multiple_of(CLUTTERED) && is_busy())).then(|| place(index)),
        );
    }
    [runs, others]
}
