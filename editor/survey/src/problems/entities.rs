//! Classes, fields and links that the game's definitions don't allow.

use std::collections::HashSet;

use parapet_runtime::level::{FaultKind, Level, Object};

use super::scene::Scene;
use super::{Check, Finder, Fix, Problem, Severity, Topic};

pub(super) const FINDER: Finder = Finder {
    checks: &[UNKNOWN_CLASS, BAD_FIELD, BROKEN_LINK],
    needs_routes: false,
    find,
};

const UNKNOWN_CLASS: Check = Check {
    name: "unknown-class",
    title: "Classes that the game doesn't define",
    severity: Severity::Error,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

const BAD_FIELD: Check = Check {
    name: "bad-field",
    title: "Fields that won't do",
    ..UNKNOWN_CLASS
};

const BROKEN_LINK: Check = Check {
    name: "broken-link",
    title: "Broken links",
    ..UNKNOWN_CLASS
};

fn find(scene: &Scene) -> Vec<Problem> {
    let level = scene.level;
    let foreign = foreign_classes(level);
    let mut hinted = HashSet::new();
    let mut problems = Vec::new();
    for (&id, object) in level.objects.iter().filter(|(_, object)| !object.hidden) {
        for fault in level.entity_faults(id) {
            let check = match fault.kind {
                FaultKind::UnknownClass => UNKNOWN_CLASS,
                FaultKind::BadField => BAD_FIELD,
                FaultKind::BrokenLink => BROKEN_LINK,
            };
            let mut problem = scene.object_problem(check, id, object.placement.at, &fault.reason);
            if let Some(field) = &fault.field {
                problem.key = format!("{}: {field}", check.name);
                problem.dismissed = object.dismissed.contains(&problem.key);
                problem.fix = without_field(object, field);
            }
            if let Some(class) = object.class.as_deref().filter(|it| foreign.contains(it)) {
                problem.severity = Severity::Hint;
                if !hinted.insert(class) {
                    continue;
                }
            }
            problems.push(problem);
        }
    }
    problems
}

/// The classes of imported maps and exports, if the level names no game. Those files are sound as
/// they are, so each such class is only one hint.
fn foreign_classes(level: &Level) -> HashSet<&str> {
    if level.game().is_some() {
        return HashSet::new();
    }
    let mut seen = HashSet::new();
    let models = level.objects.values().map(Object::model);
    let distinct = models.filter(|model| seen.insert(std::sync::Arc::as_ptr(model)));
    distinct.flat_map(|model| model.noted_classes()).collect()
}

fn without_field(object: &Object, field: &str) -> Option<Fix> {
    object.field(field).filter(|_| object.copy().is_none())?;
    let mut fixed = object.clone();
    fixed.set_field(field, None);
    Some(Fix::new(format!("Clear `{field}`"), fixed))
}
