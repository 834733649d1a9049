//! Checkpoints and finishes to which no route is found.

use parapet_runtime::level::Gate;

use super::{Check, Problem, Scene, Severity};

pub(super) const CHECK: Check = Check {
    name: "not-reached",
    title: "Checkpoints and finishes not reached",
};
const UNCHECKED: Check = Check {
    name: "not-checked",
    title: "Checkpoints and finishes not checked",
};

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let judge = |gate: Gate| {
        let (check, severity, reason) = match scene.reach {
            None => (
                UNCHECKED,
                Severity::Warning,
                "was not checked, since the character doesn't come to stand on a fixed floor at the start.",
            ),
            Some(reach) if !reach.graph().map().knows(gate.volume.center()) => (
                UNCHECKED,
                Severity::Warning,
                "was not checked, since it is farther from the start than the search goes.",
            ),
            Some(reach) if reach.place_for(&gate).is_some() => return None,
            Some(_) if scene.platforms().next().is_some() => (
                CHECK,
                Severity::Warning,
                "was not reached from the start. The search doesn't ride platforms, so try those.",
            ),
            Some(_) => (
                CHECK,
                Severity::Error,
                "was not reached: no route to it was found from the start.",
            ),
        };
        Some(scene.about(gate.object, check, severity, gate.volume.center(), reason))
    };
    Gate::all(scene.level)
        .into_iter()
        .filter_map(judge)
        .collect()
}
