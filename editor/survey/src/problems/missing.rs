//! Imports that could not be read.

use super::{Check, Problem, Scene, Severity};

const CHECK: Check = Check {
    name: "missing-import",
    title: "Imports that can't be read",
};

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let problems = scene
        .level
        .objects
        .iter()
        .filter(|(_, object)| !object.hidden)
        .filter_map(|(id, object)| {
            let path = &object.unread_import()?.path;
            let cause = if path.exists() {
                "has nothing that can be read"
            } else {
                "is missing"
            };
            let reason = format!("has no geometry: {} {cause}.", path.display());
            Some(scene.about(*id, CHECK, Severity::Error, object.placement.at, &reason))
        });
    problems.collect()
}
