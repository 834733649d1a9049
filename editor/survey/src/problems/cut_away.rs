//! Blocks of which nothing stands.

use parapet_runtime::level::Object;

use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic};

pub(super) const FINDER: Finder = Finder {
    checks: &[CUT_AWAY],
    needs_routes: false,
    find,
};

const CUT_AWAY: Check = Check {
    name: "cut-away",
    title: "Blocks that are cut away wholly",
    severity: Severity::Warning,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

fn find(scene: &Scene) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (&id, object) in &scene.level.objects {
        if object.hidden || !object.is_cut_away() {
            continue;
        }
        let is_room = object
            .as_block()
            .is_some_and(|block| block.room().is_some());
        let (reason, can_be_spared) = if object.shape_triangles().is_empty() {
            ("is clipped away wholly.", false)
        } else if is_room {
            (
                "has no walls left: they are all inside other rooms or cuts.",
                true,
            )
        } else {
            ("is cut away wholly.", true)
        };
        let mut problem = scene.object_problem(CUT_AWAY, id, object.placement.at, reason);
        problem.fix = spare(object).filter(|_| can_be_spared);
        problems.push(problem);
    }
    problems
}

fn spare(object: &Object) -> Option<Fix> {
    let mut block = *object.as_block()?;
    block.uncut = true;
    let mut spared = object.clone();
    spared.set_block(block);
    Some(Fix::new("Leave it uncut", spared))
}
