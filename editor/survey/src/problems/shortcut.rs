//! Checkpoints that a quicker way goes round.

use parapet_runtime::level::Gate;
use rayon::prelude::*;

use super::{Check, Problem, Scene, Severity};
use crate::routes::Route;

const CHECK: Check = Check {
    name: "shortcut",
    title: "Shortcuts that skip a checkpoint",
};
/// Stepping round a gate saves nothing. A shortcut takes at most this share of the time, and saves that many seconds.
const QUICKER: (f32, f32) = (0.75, 1.0);
/// Ways past up to this many checkpoints in a row are looked for, and past all of them.
const MOST_SKIPPED: usize = 3;

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let (Some(reach), Some(start)) = (scene.reach, scene.level.start()) else {
        return Vec::new();
    };
    let gates = Vec::from_iter(
        Gate::all(scene.level)
            .into_iter()
            .filter_map(|gate| Some((gate, reach.place_for(&gate)?.1))),
    );
    let stages = Vec::from_iter(gates.chunk_by(|a, b| a.0.order == b.0.order));
    let places = Vec::from_iter(
        [start.position]
            .into_iter()
            .chain(stages.iter().map(|stage| stage[0].1)),
    );
    let route = |from: usize, to: usize| {
        reach
            .graph()
            .route(places[from], places[to], scene.watch)
            .ok()
    };
    let spans =
        (0..places.len()).flat_map(|from| (from + 2..places.len()).map(move |to| (from, to)));
    let spans = Vec::from_iter(
        spans.filter(|(from, to)| to - from - 1 <= MOST_SKIPPED || to - from == stages.len()),
    );
    let legs = if spans.is_empty() {
        0..0
    } else {
        0..stages.len()
    };
    let legs: Vec<Option<f32>> = legs
        .into_par_iter()
        .map(|leg| route(leg, leg + 1).map(|it| it.seconds()))
        .collect();
    let skips = |route: &Route, gate: &Gate| {
        route.states.iter().all(|state| {
            !gate.volume.is_touched(
                [state.position; 2],
                &scene.rules.profile.body,
                state.crouched,
            )
        })
    };
    let problem = |&(from, to): &(usize, usize)| {
        let (slow, direct) = (
            legs[from..to].iter().copied().sum::<Option<f32>>()?,
            route(from, to)?,
        );
        // Of several gates with one number, any will do.
        let (gate, _) = stages[from..to - 1]
            .iter()
            .find(|stage| stage.iter().all(|(gate, _)| skips(&direct, gate)))?[0];
        let reason = format!(
            "can be skipped: a route past it takes {:.1} s, and one by the checkpoints in order {slow:.1} s. Players will try it, and their run won't count.",
            direct.seconds()
        );
        let is_quicker = direct.seconds() <= (QUICKER.0 * slow).min(slow - QUICKER.1);
        is_quicker.then(|| {
            scene.about(
                gate.object,
                CHECK,
                Severity::Warning,
                gate.volume.center(),
                &reason,
            )
        })
    };
    spans.par_iter().filter_map(problem).collect()
}
