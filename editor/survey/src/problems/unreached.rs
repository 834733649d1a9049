//! Checkpoints and finishes to which no route is found.

use parapet_runtime::level::Gate;

use super::{Check, Finder, Problem, Scene, Severity, Topic};

pub(super) const FINDER: Finder = Finder {
    checks: &[NOT_REACHED, NOT_CHECKED],
    needs_routes: true,
    find,
};

const NOT_REACHED: Check = Check {
    name: "not-reached",
    title: "Checkpoints and finishes not reached",
    severity: Severity::Error,
    topic: Topic::Routes,
    is_shown_by_reach: true,
};

const NOT_CHECKED: Check = Check {
    name: "not-checked",
    title: "Checkpoints and finishes not checked",
    severity: Severity::Warning,
    topic: Topic::Routes,
    is_shown_by_reach: false,
};

fn find(scene: &Scene) -> Vec<Problem> {
    let gates = Gate::all(scene.level).into_iter();
    gates.filter_map(|gate| problem_of(scene, &gate)).collect()
}

fn problem_of(scene: &Scene, gate: &Gate) -> Option<Problem> {
    let at = gate.volume.center();
    let report = |check, reason| scene.object_problem(check, gate.object, at, reason);
    let Some(reach) = scene.reach else {
        let reason = "was not checked, since the character doesn't come to stand on a fixed floor \
                      at the start.";
        return Some(report(NOT_CHECKED, reason));
    };
    if !reach.graph().map().knows(at) {
        let reason = "was not checked, since it is farther from the start than the search goes.";
        return Some(report(NOT_CHECKED, reason));
    }
    if reach.place_for(gate).is_some() {
        return None;
    }
    if scene.platforms().nth(1).is_some() {
        let reason = "was not reached from the start. The search rides platforms, but never from \
                      one straight onto another, so try that.";
        let mut problem = report(NOT_REACHED, reason);
        problem.severity = Severity::Warning;
        return Some(problem);
    }
    let reason = "was not reached: no route to it was found from the start.";
    Some(report(NOT_REACHED, reason))
}
