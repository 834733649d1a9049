//! Gaps to unreached floor that a slightly quicker character would clear.

use glam::Vec3;
use parapet_runtime::level::Kind;

use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic};

pub(super) const FINDER: Finder = Finder {
    checks: &[WIDE_GAP],
    needs_routes: true,
    find,
};

const WIDE_GAP: Check = Check {
    name: "wide-gap",
    title: "Gaps just too wide to jump",
    severity: Severity::Warning,
    topic: Topic::Limits,
    is_shown_by_reach: true,
};

/// A gap is just too wide if this many times the speed clears it.
const FASTER: f32 = 1.12;
/// The fix narrows a gap to this share of what the real speed should clear, to leave some to spare.
const SAFE_SHARE: f32 = 0.95;
/// The fix moves a block in whole steps, of which a metre has this many.
const STEPS_PER_METRE: f32 = 20.0;
/// A platform serves a gap if it is within this share of the gap's width from its middle.
const PLATFORM_REACH: f32 = 0.6;

fn find(scene: &Scene) -> Vec<Problem> {
    let Some(reach) = scene.reach else {
        return Vec::new();
    };
    let gaps = reach.narrow_misses(FASTER).into_iter();
    gaps.filter_map(|[from, to]| problem_of(scene, from, to))
        .collect()
}

/// `from` is on reached floor, and `to` is beyond the gap.
fn problem_of(scene: &Scene, from: Vec3, to: Vec3) -> Option<Problem> {
    let middle = from.midpoint(to);
    // With a platform at hand, the gap is not meant to be jumped.
    let near = from.distance(to) * PLATFORM_REACH;
    let mut platforms = scene.platforms();
    if platforms.any(|platform| platform.placement.at.distance(middle) <= near) {
        return None;
    }
    let landing = scene.floor_under(to)?.node;
    let across = (to - from).with_y(0.0);
    let reason = format!(
        "is about {:.1} m from the nearest floor that is reached. \
         The longest jump that was tried falls just short.",
        across.length()
    );
    let mut problem = scene.node_problem(WIDE_GAP, landing, middle, &reason);

    let object = &scene.level.objects[&landing.object];
    // Imported art has many tops that nobody was meant to reach.
    if !matches!(object.kind(), Kind::Block(_)) {
        problem.severity = Severity::Hint;
        return Some(problem);
    }
    let takeoff = scene.floor_under(from);
    if takeoff.is_some_and(|floor| floor.node.object != landing.object) {
        let excess = across * (1.0 - SAFE_SHARE / FASTER);
        let mut moved = object.clone();
        moved.placement.at -= (excess * STEPS_PER_METRE).round() / STEPS_PER_METRE;
        let name = format!("Move it {:.1} m nearer", excess.length());
        problem.fix = Some(Fix::new(name, moved));
    }
    Some(problem)
}
