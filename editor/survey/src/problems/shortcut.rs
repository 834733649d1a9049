//! Checkpoints that a quicker way goes round.

use glam::Vec3;
use parapet_runtime::level::Marker;

use super::{Check, Problem, Scene, Severity};
use crate::routes::gate_bounds;

const CHECK: Check = Check { name: "shortcut", title: "Shortcuts that skip a checkpoint" };
/// Stepping round a gate saves nothing. A shortcut takes at most this share of the time, and saves that many seconds.
const QUICKER: (f32, f32) = (0.75, 1.0);

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let (Some(reach), Some(start)) = (scene.reach, scene.level.start()) else {
        return Vec::new();
    };
    let mut gates = Vec::from_iter(scene.level.markers().filter_map(|(id, marker, transform)| {
        let (order, size) = match marker {
            Marker::Checkpoint { order, size } => (order, size),
            Marker::Finish { size } => (u32::MAX, size),
            _ => return None,
        };
        let bounds = gate_bounds(size, transform);
        Some((order, id, bounds, reach.graph().map().patches[reach.patch_for(bounds)?].nearest(bounds.center())))
    }));
    gates.sort_by_key(|(order, ..)| *order);
    // Of several gates with one number any will do, so none of them is skipped.
    let stages = Vec::from_iter(gates.chunk_by(|a, b| a.0 == b.0));
    let places = Vec::from_iter([start.position].into_iter().chain(stages.iter().map(|stage| stage[0].3)));
    let route = |from: Vec3, to: Vec3| reach.graph().route(from, to, scene.watch).ok();
    let problems = places.windows(3).zip(&stages).filter_map(|(three, stage)| {
        let &[(_, id, bounds, _)] = *stage else {
            return None;
        };
        let (direct, body) = (route(three[0], three[2])?, &scene.rules.profile.body);
        let is_skipped = direct
            .states
            .iter()
            .all(|state| !bounds.grown(Vec3::splat(body.radius)).contains(state.center(scene.rules.profile)));
        let (quick, slow) = (
            direct.seconds(),
            is_skipped.then(|| Some(route(three[0], three[1])?.seconds() + route(three[1], three[2])?.seconds()))??,
        );
        let reason = format!(
            "can be skipped: a route past it takes {quick:.1} s ({}), and through it {slow:.1} s.",
            direct.modes().join(", ")
        );
        (quick <= QUICKER.0 * slow && quick <= slow - QUICKER.1)
            .then(|| scene.about(id, CHECK, Severity::Warning, bounds.center(), &reason))
    });
    problems.collect()
}
