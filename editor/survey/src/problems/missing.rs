//! Imports that could not be read.

use super::{Check, Finder, Problem, Scene, Severity, Topic};

pub(super) const FINDER: Finder = Finder {
    checks: &[MISSING_IMPORT],
    needs_routes: false,
    find,
};

const MISSING_IMPORT: Check = Check {
    name: "missing-import",
    title: "Imports that can't be read",
    severity: Severity::Error,
    topic: Topic::Imports,
    is_shown_by_reach: false,
};

fn find(scene: &Scene) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (&id, object) in &scene.level.objects {
        if object.hidden {
            continue;
        }
        let Some(import) = object.unread_import() else {
            continue;
        };
        let cause = if import.path.exists() {
            "has nothing that can be read"
        } else {
            "is missing"
        };
        let reason = format!("has no geometry: {} {cause}.", import.path.display());
        problems.push(scene.object_problem(MISSING_IMPORT, id, object.placement.at, &reason));
    }
    problems
}
