//! Gaps to unreached floor that a slightly quicker character would clear.

use glam::Vec3;

use super::{Check, Problem, Scene, Severity};

pub(super) const CHECK: Check = Check {
    name: "wide-gap",
    title: "Gaps just too wide to jump",
};
/// A gap is just too wide if this many times the speed clears it.
const FASTER: f32 = 1.12;

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let problem = |[from, to]: [Vec3; 2]| {
        // With a platform at hand, the gap is not meant to be jumped.
        scene
            .platforms()
            .all(|it| it.placement.at.distance(from.midpoint(to)) > from.distance(to) * 0.6)
            .then_some(())?;
        let (node, across) = (scene.floor_under(to)?.node, (to - from).with_y(0.0));
        let (severity, nearer) = (
            if scene.is_block(node) {
                Severity::Warning
            } else {
                Severity::Hint
            },
            across * (1.0 - 0.95 / FASTER),
        );
        let mut moved = scene.level.objects[&node.object].clone();
        moved.placement.at -= (nearer * 20.0).round() / 20.0;
        let is_apart = scene
            .floor_under(from)
            .is_some_and(|own| own.node.object != node.object);
        let fix = (scene.is_block(node) && is_apart)
            .then(|| (format!("Move it {:.1} m nearer", nearer.length()), moved));
        let reason = format!(
            "is about {:.1} m from the nearest floor that is reached. The longest jump that was tried falls just short.",
            across.length()
        );
        Some(
            scene
                .about_node(node, CHECK, severity, from.midpoint(to), &reason)
                .fixed_by(fix),
        )
    };
    scene
        .reach
        .iter()
        .flat_map(|reach| reach.narrow_misses(FASTER))
        .filter_map(problem)
        .collect()
}
