//! A start or a checkpoint at which the character can't spawn.

use glam::Vec3;
use parapet_runtime::level::{Marker, ObjectId, Tag};
use parapet_runtime::movement::nearest_floor;

use super::scene::to_millimetre;
use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic};

pub(super) const FINDER: Finder = Finder {
    checks: &[IN_WALL, OVER_VOID],
    needs_routes: false,
    find,
};

const IN_WALL: Check = Check {
    name: "spawn-in-wall",
    title: "Starts and checkpoints in a wall",
    severity: Severity::Error,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

const OVER_VOID: Check = Check {
    name: "spawn-over-void",
    title: "Starts and checkpoints over a void or a hazard",
    severity: Severity::Error,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

/// The capsule is tried this many metres above a spawn point, so that it is clear of the floor.
const CLEAR_OF_FLOOR: f32 = 0.01;

/// What is wrong with a spawn point.
struct Fault {
    check: Check,
    reason: &'static str,
}

fn find(scene: &Scene) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut has_start_marker = false;
    for (id, marker, transform) in scene.level.markers() {
        if !matches!(marker, Marker::Start | Marker::Checkpoint { .. }) {
            continue;
        }
        has_start_marker |= marker == Marker::Start;
        let feet = transform.translation.into();
        if let Some(fault) = fault_at(scene, feet) {
            let mut problem = scene.object_problem(fault.check, id, feet, fault.reason);
            problem.fix = to_nearest_floor(scene, id);
            problems.push(problem);
        }
    }
    if !has_start_marker {
        problems.extend(problem_of_imported_start(scene));
    }
    problems
}

/// With no start marker, play begins at the first start node of an import.
fn problem_of_imported_start(scene: &Scene) -> Option<Problem> {
    let nodes = scene.level.placed_nodes();
    let start = nodes.iter().find(|placed| placed.node.is_start)?;
    let feet = start.transform.translation.into();
    let fault = fault_at(scene, feet)?;
    Some(scene.node_problem(fault.check, start.id, feet, fault.reason))
}

fn fault_at(scene: &Scene, feet: Vec3) -> Option<Fault> {
    let world = scene.rules.world;
    let body = &scene.rules.profile.body;
    let just_above = feet + Vec3::Y * CLEAR_OF_FLOOR;
    // A spawn point that is sunk into its floor by less than a step still works.
    let step_above = feet + Vec3::Y * body.step_height;
    if !world.has_room(just_above, body, true) && !world.has_room(step_above, body, true) {
        return Some(Fault {
            check: IN_WALL,
            reason: "is in a wall: the body has no room there.",
        });
    }
    // Unlike a plain ray, this one finds platforms and props too.
    let Some(floor) = world.ray_among(step_above, Vec3::NEG_Y, |_| true) else {
        return Some(Fault {
            check: OVER_VOID,
            reason: "has no floor under it, so the character would fall.",
        });
    };
    if floor.tags.has(Tag::Hazard) || world.is_in_hazard(floor.point, body) {
        return Some(Fault {
            check: OVER_VOID,
            reason: "is over a hazard, so the character would respawn for ever.",
        });
    }
    None
}

fn to_nearest_floor(scene: &Scene, id: ObjectId) -> Option<Fix> {
    let mut marker = scene.level.objects[&id].clone();
    let floor = nearest_floor(marker.placement.at, scene.rules.profile, scene.rules.world)?;
    marker.placement.at = floor.map(to_millimetre);
    Some(Fix::new("Move it to the nearest floor", marker))
}
