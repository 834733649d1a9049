//! Trying to run past: fly in beside the spot at speed. If the wall ends too soon, come back from where it did.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::movement::{Button, Mode, TICK_RATE};

use super::spots::MARGIN;
use super::trial::{Outcome, Trials, script, then};

/// A run counts from this many metres.
const LEAST_RUN: f32 = 1.5;
/// A start is this many metres before the spot, and this many metres a second faster than a run needs.
const LEAD: f32 = 0.02;
const SPARE_SPEED: f32 = 0.25;

pub(super) fn attempt(mut trials: Trials) -> Outcome {
    let level = trials.spot.point - Vec3::Y * trials.profile.body.height / 2.0;
    let starts = trials.depths().flat_map(|depth| [1.0, -1.0].map(|sense| (depth, sense)));
    for (depth, way) in starts.map(|(depth, sense)| (depth, trials.along * sense)).collect::<Vec<_>>() {
        let feet = level + trials.out * depth - way * LEAD;
        let end = run(&mut trials, feet, way);
        for (feet, way) in end.into_iter().rev().take(2) {
            run(&mut trials, feet.with_y(level.y), -way);
        }
    }
    trials.outcome()
}

/// Returns the feet and the direction on each tick of the run.
fn run(trials: &mut Trials, feet: Vec3, way: Vec3) -> Vec<(Vec3, Vec3)> {
    let (profile, spot, out, farthest) = (trials.profile, trials.spot.point, trials.out, trials.farthest());
    if trials.worked || !trials.fits(feet, false) {
        return Vec::new();
    }
    let (settings, mut path) = (&profile.wall_run, Vec::new());
    let speed = settings.min_speed + SPARE_SPEED;
    let seconds = settings.min_length.max(LEAST_RUN) / speed;
    // Just enough rise to come back down by the end, so that the run is all but level.
    let rise = profile.jump.gravity * (settings.gravity_start + seconds / settings.gravity_ramp / 3.0) * seconds / 2.0;
    let ticks = (2.0 * seconds * TICK_RATE as f32) as u64;
    let held = settings.needs_button.then_some(Button::WallRun);
    let (mut last, mut length, mut passed) = (feet, 0.0, false);
    trials.play(then(script(feet, way, way * speed + Vec3::Y * rise), ticks, Vec2::Y, held), |state| {
        let Mode::WallRun(run) = state.mode else {
            return Break(false);
        };
        let [before, after] = [last, state.position].map(|feet| (feet - spot).dot(run.direction()));
        let offset = last.lerp(state.position, before / (before - after)) + Vec3::Y * profile.body.height / 2.0 - spot;
        let is_beside =
            offset.y.abs() <= MARGIN / 2.0 && (0.0..=farthest).contains(&offset.dot(run.out)) && run.out.dot(out) > 0.5;
        passed |= before <= 2.0 * LEAD && after >= 0.0 && before < after && is_beside;
        length += std::mem::replace(&mut last, state.position).distance(state.position);
        path.push((state.position, run.direction()));
        if passed && length >= LEAST_RUN { Break(true) } else { Continue(()) }
    });
    path
}
