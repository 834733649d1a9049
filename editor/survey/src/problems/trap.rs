//! Floors that the character gets into and not out of.

use parapet_runtime::level::{Level, Primitive};
use parapet_runtime::world::Hit;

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
        // The cutaway hides a roof, so the designer would look for the trap inside.
        let surface = if is_roof(scene.level, &floor) {
            "roof"
        } else {
            "floor"
        };
        let reason = format!(
            "has about {area:.0} m² of {surface} that is reached, and from which no way onward was \
             found."
        );
        problems.push(scene.node_problem(TRAP, floor.node, at, &reason));
    }
    problems
}

/// Whether a floor is the outside of a room.
fn is_roof(level: &Level, floor: &Hit) -> bool {
    let object = &level.objects[&floor.node.object];
    let mesh = object.model().nodes[floor.node.node].mesh.as_ref();
    let primitive = mesh.and_then(|mesh| mesh.primitives.get(floor.primitive));
    primitive.is_some_and(Primitive::is_room_exterior)
}
