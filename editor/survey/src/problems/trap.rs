//! Floors that the character gets into and not out of.

use super::{Check, Problem, Scene, Severity};

pub(super) const CHECK: Check = Check {
    name: "trap",
    title: "Traps",
};
/// Smaller ones than this many square metres are perches and crannies, which the search judges badly.
const LEAST_AREA: f32 = 1.0;

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let traps = scene
        .reach
        .iter()
        .flat_map(|reach| reach.traps())
        .filter(|(area, _)| *area >= LEAST_AREA);
    let problems = traps.filter_map(|(area, at)| {
        let reason =
            format!("has about {area:.0} m² of floor that is reached, and from which no way onward was found.");
        Some(scene.about_node(scene.floor_under(at)?.node, CHECK, Severity::Warning, at, &reason))
    });
    problems.collect()
}
