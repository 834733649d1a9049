//! Ways out of a level that is walled in.

use std::collections::BTreeSet;

use glam::Vec3;
use parapet_runtime::level::NodeId;

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::routes::Reach;

pub(super) const FINDER: Finder = Finder {
    checks: &[ESCAPE],
    needs_routes: true,
    find,
};

const ESCAPE: Check = Check {
    name: "escapes-level",
    title: "Ways out of the level",
    severity: Severity::Warning,
    topic: Topic::Routes,
    is_shown_by_reach: false,
};

/// Each needs a search for its route, and mending the nearest often closes the rest.
const MAX_REPORTED: usize = 4;

fn find(scene: &Scene) -> Vec<Problem> {
    let Some(reach) = scene.reach else {
        return Vec::new();
    };
    let mut exits = reach.exits();
    let distance = |feet: Vec3| feet.distance_squared(reach.start);
    exits.sort_by(|a, b| distance(a.feet).total_cmp(&distance(b.feet)));
    let mut islands = BTreeSet::new();
    exits.retain(|exit| islands.insert(exit.island));
    let mut problems = Vec::new();
    let mut open = 0;
    for exit in exits {
        let Some(floor) = scene.floor_under(exit.feet) else {
            continue;
        };
        // One that has been dismissed needs no route, and leaves its place to the next.
        let bare = scene.node_problem(ESCAPE, floor.node, exit.feet, "leads out of the level.");
        if bare.dismissed {
            problems.push(bare);
        } else if open < MAX_REPORTED
            && let Some(problem) = with_route(scene, reach, floor.node, exit.feet)
        {
            problems.push(problem);
            open += 1;
        }
    }
    problems
}

fn with_route(scene: &Scene, reach: &Reach, floor: NodeId, exit: Vec3) -> Option<Problem> {
    let graph = reach.graph();
    let route = graph.route_from_start(reach.start, exit, scene.monitor);
    let route = route.ok()?;
    let reason = format!(
        "leads out of the level: the character gets to its edge in {:.1} s ({}), and nothing is \
         beyond or below.",
        route.seconds(),
        route.modes().join(", "),
    );
    let mut problem = scene.node_problem(ESCAPE, floor, exit, &reason);
    // A start may be in the air, and a route's ends are on floors.
    let landed = route.states.iter().find(|state| state.is_grounded())?;
    problem.route = Some([landed.position, exit]);
    Some(problem)
}
