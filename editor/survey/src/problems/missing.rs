//! Imports that could not be read.

use parapet_runtime::level::Kind;

use super::{Check, Problem, Scene, Severity};

const CHECK: Check = Check { name: "missing-import", title: "Imports that can't be read" };

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let problems = scene.level.objects.iter().filter_map(|(id, object)| match object.kind() {
        Kind::Import(import) if object.model().nodes.is_empty() && !object.hidden => {
            let cause = if import.path.exists() { "has nothing that can be read" } else { "is missing" };
            let reason = format!("has no geometry: {} {cause}.", import.path.display());
            Some(scene.about(*id, CHECK, Severity::Error, object.placement.at, &reason))
        }
        _ => None,
    });
    problems.collect()
}
