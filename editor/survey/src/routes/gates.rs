//! Where on a map the character touches a checkpoint or a finish.

use glam::Vec3;
use parapet_runtime::level::Gate;
use parapet_runtime::movement::State;
use parapet_runtime::world::Bounds;

use super::map::{Map, PatchPoint};
use super::pilot;

/// The place that a leap through a gate aims at: the middle of its bottom.
pub(super) fn foot_of(gate: &Gate) -> Vec3 {
    let [lowest, _] = gate.volume.extremes();
    gate.volume.center().with_y(lowest.y)
}

pub(super) fn touches(gate: &Gate, state: &State, map: &Map) -> bool {
    gate.volume
        .is_touched([state.position; 2], &map.profile.body, state.crouched)
}

/// The middles of the cells on which a standing character touches a gate, each with its patch.
pub(super) fn places_within(map: &Map, gate: &Gate) -> impl Iterator<Item = PatchPoint> {
    let body = &map.profile.body;
    let bounds = Bounds::around(gate.volume.extremes());
    let near = map.patches.iter().enumerate().filter(move |(_, patch)| {
        let margin = Vec3::splat(patch.half + body.height);
        bounds.grown(margin).contains(patch.at)
    });
    near.flat_map(move |(index, patch)| {
        patch
            .cell_middles()
            .filter(move |feet| gate.volume.is_touched([*feet; 2], body, !patch.can_stand))
            .map(move |feet| PatchPoint { patch: index, feet })
    })
}

/// Whether some leap from a patch touches a gate, wherever it then comes down.
pub(super) fn can_leap_through(map: &Map, gate: &Gate, patch: usize) -> bool {
    let goal = foot_of(gate);
    let patch = &map.patches[patch];
    map.plans(patch.nearest(goal), goal)
        .into_iter()
        .any(|plan| {
            let mut run = map.run_from(patch.at).recorded();
            if pilot::back_up(&mut run, goal, plan).is_some() {
                pilot::fly(&mut run, goal, plan, &map.hooks);
            }
            let mut frames = run.recording.iter();
            frames.any(|frame| touches(gate, &frame.state, map))
        })
}
