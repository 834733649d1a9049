//! Checkpoints and finishes to which no route is found.

use parapet_runtime::level::{Marker, Motion};

use super::{Check, Problem, Scene, Severity};
use crate::routes::gate_bounds;

const CHECK: Check = Check { name: "not-reached", title: "Checkpoints and finishes not reached" };

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let Some(reach) = scene.reach else {
        return Vec::new();
    };
    let (severity, reason) =
        match scene.level.objects.values().any(|object| object.motion != Motion::Fixed && !object.hidden) {
            true => (
                Severity::Warning,
                "was not reached from the start. The search doesn't ride platforms or push props, so try those.",
            ),
            false => (Severity::Error, "was not reached: no route to it was found from the start."),
        };
    let problems = scene.level.markers().filter_map(|(id, marker, transform)| {
        let (Marker::Checkpoint { size, .. } | Marker::Finish { size }) = marker else {
            return None;
        };
        let gate = gate_bounds(size, transform);
        let is_lost = reach.graph().map().knows(gate.center()) && reach.patch_for(gate).is_none();
        is_lost.then(|| scene.about(id, CHECK, severity, gate.center(), reason))
    });
    problems.collect()
}
