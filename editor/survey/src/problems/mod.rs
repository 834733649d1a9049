//! What is wrong with a level, or may be.
//!
//! Each file in the list below declares the [`Check`]s that it reports, and a function that finds
//! them. To add one, write its file and give it a line in that list.

mod blocked;
mod cut_away;
mod entities;
mod escape;
mod gap;
mod heights;
mod misplaced;
mod missing;
mod problem;
mod scale;
mod scene;
mod short_wall;
mod shortcut;
mod stairs;
mod tags;
mod teams;
mod trap;
mod units;
mod unreached;

use parapet_runtime::level::Level;
pub use problem::{Check, Fix, Problem, Severity, Topic};
use scene::Scene;
pub use units::{Unit, likely_units};

use crate::monitor::ProgressMonitor;
use crate::routes::Reach;
use crate::tints::Survey;

const FINDERS: &[Finder] = &[
    missing::FINDER,
    entities::FINDER,
    scale::FINDER,
    misplaced::FINDER,
    blocked::FINDER,
    cut_away::FINDER,
    tags::FINDER,
    heights::FINDER,
    short_wall::FINDER,
    stairs::FINDER,
    unreached::FINDER,
    trap::FINDER,
    escape::FINDER,
    gap::FINDER,
    shortcut::FINDER,
    teams::SIGHT_FINDER,
    teams::TIMING_FINDER,
];

/// One search of a level for problems.
struct Finder {
    /// The kinds of problem that it reports.
    checks: &'static [Check],
    /// Whether it has to wait for the search for routes, which is slow.
    needs_routes: bool,
    find: fn(&Scene) -> Vec<Problem>,
}

/// Every kind of problem.
pub fn checks() -> impl Iterator<Item = Check> {
    FINDERS.iter().flat_map(|finder| finder.checks).copied()
}

/// The problems of a level, the worst first. `reach` is from its start, and is `None` if that has
/// no floor.
pub fn find(
    level: &Level,
    survey: &Survey,
    reach: Option<&Reach>,
    monitor: &ProgressMonitor,
) -> Vec<Problem> {
    run(FINDERS.iter(), level, survey, reach, monitor)
}

/// Only those that need no routes, which is quick.
pub fn find_without_routes(level: &Level, survey: &Survey) -> Vec<Problem> {
    let quick = FINDERS.iter().filter(|finder| !finder.needs_routes);
    run(quick, level, survey, None, &ProgressMonitor::default())
}

fn run<'a>(
    finders: impl Iterator<Item = &'a Finder>,
    level: &Level,
    survey: &Survey,
    reach: Option<&Reach>,
    monitor: &ProgressMonitor,
) -> Vec<Problem> {
    let _span = tracing::info_span!("problems").entered();
    let scene = Scene::new(level, survey, reach, monitor);
    let mut problems = Vec::new();
    for finder in finders {
        if monitor.is_stopped() {
            break;
        }
        problems.extend((finder.find)(&scene));
    }
    for problem in &mut problems {
        problem.dismissed |= level.dismissed_checks.contains(problem.check.name);
    }
    problems.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    // The four sides of one crate are one problem.
    problems.dedup_by(|a, b| a.object == b.object && a.key == b.key);
    problems
}
