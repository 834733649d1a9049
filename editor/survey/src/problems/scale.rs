//! Imports that seem not to be in metres.

use parapet_runtime::level::{Object, ObjectId};
use parapet_runtime::world::Bounds;

use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic, likely_units};

pub(super) const FINDER: Finder = Finder {
    checks: &[SUSPICIOUS_SCALE],
    needs_routes: false,
    find,
};

const SUSPICIOUS_SCALE: Check = Check {
    name: "suspicious-scale",
    title: "Imports that may not be in metres",
    severity: Severity::Warning,
    topic: Topic::Imports,
    is_shown_by_reach: false,
};

fn find(scene: &Scene) -> Vec<Problem> {
    let objects = scene.level.objects.iter();
    let problems = objects.filter_map(|(id, object)| problem_of(scene, *id, object));
    problems.collect()
}

fn problem_of(scene: &Scene, id: ObjectId, object: &Object) -> Option<Problem> {
    // A copy of one small node says nothing about its file's unit.
    let is_excerpt = object.overrides.values().any(|change| change.only);
    if object.as_import().is_none() || is_excerpt {
        return None;
    }
    let nodes = scene.level.placed_nodes_of(id).into_iter();
    let boxes = nodes.filter_map(|placed| scene.rules.world.bounds_of(placed.id));
    let bounds = boxes.reduce(Bounds::union)?;
    let size = bounds.size();
    let factor = likely_units(object, size).first()?.scale;

    let reason = format!(
        "measures {:.2} × {:.2} × {:.2} m, so its file may not be in metres.",
        size.x, size.y, size.z
    );
    let mut problem = scene.object_problem(SUSPICIOUS_SCALE, id, bounds.center(), &reason);
    let mut scaled = object.clone();
    scaled.placement.scale *= factor;
    problem.fix = Some(Fix::new(format!("Scale it by {factor}"), scaled));
    Some(problem)
}
