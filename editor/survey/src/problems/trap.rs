//! Floors that the character gets into and not out of.

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::routes::Trap;

pub(super) const FINDER: Finder = Finder {
    checks: &[TRAP],
    needs_routes: true,
    find,
};

const TRAP: Check = Check {
    name: "trap",
    title: "Traps",
    severity: Severity::Warning,
    topic: Topic::Routes,
    is_shown_by_reach: true,
};

/// Traps of fewer square metres than this are perches and crannies, which the search judges badly.
const MIN_AREA: f32 = 1.0;

fn find(scene: &Scene) -> Vec<Problem> {
    let Some(reach) = scene.reach else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    for Trap { area, at } in reach.traps() {
        if area < MIN_AREA {
            continue;
        }
        let Some(floor) = scene.floor_under(at) else {
            continue;
        };
        let reason = format!(
            "has about {area:.0} m² of floor that is reached, and from which no way onward was \
             found."
        );
        problems.push(scene.node_problem(TRAP, floor.node, at, &reason));
    }
    problems
}
