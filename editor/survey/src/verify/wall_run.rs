//! Trying to run past: fly in beside the spot at speed. If the wall ends too soon, come back from where it did.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Quat, Vec2, Vec3};
use parapet_runtime::level::Tag;
use parapet_runtime::movement::{Button, Mode, TICK_RATE};

use super::spots::MARGIN;
use super::trial::{Outcome, Trials, script, then};

/// A run counts from this many metres.
const LEAST_RUN: f32 = 1.5;
/// A facet may be turned from its wall, so that is taken to be turned from it by each of these degrees.
const TURNS: [f32; 5] = [0.0, 30.0, -30.0, 60.0, -60.0];
/// Starts are this many metres before the spot, and this many metres a second faster than a run needs.
const LEADS: [f32; 4] = [0.02, 0.3, 0.8, 1.4];
const SPARE_SPEED: f32 = 0.25;

/// The natural approach looks along the wall in steps of this many metres.
const LOOK_EVERY: f32 = 0.15;

pub(super) fn attempt(mut trials: Trials) -> Outcome {
    let level = trials.spot.point - Vec3::Y * trials.profile.body.height / 2.0;
    if let Some((out, feet, way)) = natural_start(&trials, level) {
        run(&mut trials, out, feet, way);
    }
    for out in TURNS.map(|degrees| Quat::from_rotation_y(degrees.to_radians()) * trials.out) {
        let starts = LEADS.into_iter().flat_map(|lead| {
            trials
                .depths()
                .flat_map(move |depth| [(lead, depth, 1.0), (lead, depth, -1.0)])
        });
        for (lead, depth, sense) in starts.collect::<Vec<_>>() {
            if trials.worked {
                return trials.outcome();
            }
            let way = Vec3::Y.cross(out) * sense;
            for (feet, way) in run(&mut trials, out, level + out * depth - way * lead, way)
                .into_iter()
                .rev()
                .take(4)
            {
                run(&mut trials, out, feet.with_y(level.y), -way);
            }
        }
    }
    trials.outcome()
}

/// The direction out of the wall, the feet and the way of a player who runs toward the longer end of the wall.
///
/// `level` is the spot at the height of the feet. The start is no farther before it than the run's length needs.
fn natural_start(trials: &Trials, level: Vec3) -> Option<(Vec3, Vec3, Vec3)> {
    let out = trials.apparent_out();
    let right = Vec3::Y.cross(out);
    let half_height = Vec3::Y * trials.profile.body.height / 2.0;
    let wanted = LEAST_RUN + 2.0 * LOOK_EVERY;
    let feet_at = |along: f32| {
        let from = level + half_height + right * along + out * trials.profile.body.radius;
        let hit = trials
            .world
            .ray(from, -out, trials.farthest())
            .filter(|hit| !hit.tags.has(Tag::NoWallRun))?;
        let wall = hit.point - half_height;
        trials
            .depths()
            .map(|depth| wall + out * depth)
            .find(|feet| {
                let clearance = Vec3::Y * trials.profile.wall_run.floor_clearance;
                trials.fits(*feet, false) && trials.fits(*feet - clearance, false)
            })
    };
    let extent = |side: f32| {
        let distances = (1..).map(|index| index as f32 * LOOK_EVERY);
        distances
            .take_while(|distance| *distance <= 2.0 * wanted && feet_at(distance * side).is_some())
            .last()
            .unwrap_or(0.0)
    };
    let to_left = extent(-1.0);
    let to_right = extent(1.0);
    let sense = if to_right >= to_left { 1.0 } else { -1.0 };
    let lead = (wanted - to_left.max(to_right))
        .min(to_left.min(to_right))
        .max(LEADS[0]);
    Some((out, feet_at(-sense * lead)?, right * sense))
}

/// Returns the feet and the direction on each tick of the run.
fn run(trials: &mut Trials, wall_out: Vec3, feet: Vec3, way: Vec3) -> Vec<(Vec3, Vec3)> {
    let (profile, spot, out, farthest) = (
        trials.profile,
        trials.spot.point,
        trials.out,
        trials.farthest(),
    );
    if trials.worked || !trials.fits(feet, false) {
        return Vec::new();
    }
    let (settings, along, mut path) = (&profile.wall_run, Vec3::Y.cross(wall_out), Vec::new());
    let speed = settings.min_speed + SPARE_SPEED;
    let seconds = settings.min_length.max(LEAST_RUN) / speed;
    // Just enough rise to come back down by the end, so that the run is all but level.
    let rise = profile.jump.gravity
        * (settings.gravity_start + seconds / settings.gravity_ramp / 3.0)
        * seconds
        / 2.0;
    let ticks = (2.0 * seconds * TICK_RATE as f32) as u64;
    let held = settings.needs_button.then_some(Button::WallRun);
    let (mut last, mut length, mut passed) = (feet, 0.0, false);
    trials.play(
        then(
            script(feet, way, way * speed + Vec3::Y * rise),
            ticks,
            Vec2::ZERO,
            held,
        ),
        |state| {
            let Mode::WallRun(run) = state.mode else {
                return Break(false);
            };
            let [before, after] = [last, state.position]
                .map(|feet| (feet - spot).dot(along) * run.direction().dot(along).signum());
            let offset = last.lerp(state.position, before / (before - after))
                + Vec3::Y * profile.body.height / 2.0
                - spot;
            let is_beside = offset.y.abs() <= MARGIN / 2.0
                && (0.0..=farthest).contains(&offset.dot(run.out))
                && run.out.dot(out) > 0.3;
            passed |= before <= 0.0 && after > 0.0 && is_beside;
            length += std::mem::replace(&mut last, state.position).distance(state.position);
            path.push((state.position, run.direction()));
            if passed && length >= LEAST_RUN {
                Break(true)
            } else {
                Continue(())
            }
        },
    );
    path
}
