//! `wall_run`: along any wall that the rules call runnable, for as long as they do.

mod start;

use glam::Vec3;
use serde::{Deserialize, Serialize};
pub(super) use start::try_start;

use super::Mode;
use super::wall_probe::{self, WallHit};
use crate::level::Tags;
use crate::math::{TOLERANCE, flat, sin_cos};
use crate::movement::Tick;

/// How quickly the capsule is drawn to its distance from the wall, in metres a second.
const PULL_SPEED: f32 = 3.0;
/// A run that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.6;
/// Two faces point the same way if the cosine between them is above this, which is 6°.
const PARALLEL_COSINE: f32 = 0.995;
/// Whether a wall goes straight on beyond a groove is asked these many body radii ahead.
const BEYOND_GROOVE: [f32; 2] = [1.5, 2.5];

/// The state of a wall-run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallRun {
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// 1 if the run goes to the right for someone who faces the wall, and otherwise −1.
    sign: f32,
    /// Along the wall, in metres a second.
    speed: f32,
    /// How long it has lasted.
    seconds: f32,
    /// The height of the feet as it began.
    entry_height: f32,
    /// How many metres farther from the wall the capsule is than it should be.
    excess_distance: f32,
    /// How far it has gone since the rules last called the wall runnable.
    metres_unrunnable: f32,
}

/// The last run since the character was on the ground.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::movement) struct LastWall {
    run: WallRun,
    /// Where the capsule's centre was as it ended.
    ended_at: Vec3,
    pub seconds_ago: f32,
    pub jumped_off: bool,
}

/// A runnable point beside the capsule.
#[derive(Clone, Copy)]
struct RunnableWall {
    out: Vec3,
    /// How many metres farther from it the capsule is than a runner would be.
    excess_distance: f32,
    tags: Tags,
}

impl WallRun {
    /// The horizontal unit direction of the run.
    pub fn direction(&self) -> Vec3 {
        Vec3::Y.cross(self.out) * self.sign
    }

    /// Whether the wall is on the runner's left.
    pub fn wall_is_on_left(&self) -> bool {
        self.sign > 0.0
    }
}

/// The runnable point beside a capsule's centre, on a wall that faces about `out`.
fn runnable_wall(tick: &mut Tick, center: Vec3, out: Vec3) -> Option<RunnableWall> {
    let rules = tick.rules();
    let profile = tick.profile;
    let deepest_recess = profile.body.radius + 2.0 * profile.wall.set_back;
    let reach = profile.wall_run.probe_length.max(deepest_recess) + TOLERANCE;
    let WallHit { hit, spot } =
        wall_probe::cast(tick, center, -out, reach, |hit| rules.find_wall_run(hit))?;
    Some(RunnableWall {
        out: spot.out,
        excess_distance: hit.distance - (spot.stance - hit.point).dot(spot.out),
        tags: hit.tags,
    })
}

/// The cosine of the sharpest bend that a run follows.
fn turn_cosine(tick: &Tick) -> f32 {
    let (_, cosine) = sin_cos(tick.profile.wall_run.max_turn);
    cosine
}

pub(super) fn finish(tick: &mut Tick, run: WallRun) {
    tick.state.last_wall = Some(LastWall {
        run,
        ended_at: tick.center(),
        seconds_ago: 0.0,
        jumped_off: false,
    });
}

/// The velocity of a wall jump, if one can be made: during a run, or just after it.
pub(super) fn jump_velocity(tick: &Tick) -> Option<Vec3> {
    let (run, speed) = match tick.state.mode {
        Mode::WallRun(run) => (run, run.speed),
        Mode::Fall => {
            let last = tick.state.last_wall?;
            if last.jumped_off || last.seconds_ago > tick.profile.jump.coyote_time {
                return None;
            }
            (last.run, tick.state.velocity.dot(last.run.direction()))
        }
        _ => return None,
    };
    let settings = &tick.profile.wall_run;
    let onward = run.direction() * speed.max(settings.jump_forward);
    Some(onward + run.out * settings.jump_out + Vec3::Y * settings.jump_up)
}

pub(super) fn update(tick: &mut Tick, mut run: WallRun) {
    let settings = &tick.profile.wall_run;
    let seconds = tick.seconds;

    let rise_before = tick.state.velocity.y;
    let rise =
        (rise_before - gravity(tick, &run) * seconds).clamp(-settings.max_sink, settings.max_rise);
    let speed_before = run.speed;
    let accelerated = (run.speed + settings.acceleration * seconds).min(settings.speed);
    run.speed = run.speed.max(accelerated);
    run.seconds += seconds;

    let length = speed_before.midpoint(run.speed) * seconds;
    tick.state.velocity = run.direction() * run.speed + Vec3::Y * rise;
    let onward = run.direction() * length + Vec3::Y * rise_before.midpoint(rise) * seconds;
    let max_pull = PULL_SPEED * seconds;
    let pull = -run.out * run.excess_distance.clamp(-max_pull, max_pull);
    let has_moved = move_along(tick, &mut run, onward, pull);

    let goes_on = has_moved && follow_wall(tick, &mut run, length);
    if has_moved {
        // A floor or a ceiling may have stopped the rise, but no bump on the wall may add to it.
        let rise = tick.state.velocity.y.min(rise.max(0.0)).max(rise.min(0.0));
        tick.state.velocity = run.direction() * run.speed + Vec3::Y * rise;
    }
    tick.face(run.direction());
    tick.state.mode = Mode::WallRun(run);
    if !goes_on {
        tick.walk_or_fall();
    }
}

/// The gravity in the middle of this tick. It grows as the run goes on.
fn gravity(tick: &Tick, run: &WallRun) -> f32 {
    let settings = &tick.profile.wall_run;
    let ramp = ((run.seconds + tick.seconds / 2.0) / settings.gravity_ramp).min(1.0);
    let share = settings.gravity_start + (settings.gravity_end - settings.gravity_start) * ramp;
    tick.profile.jump.gravity * share
}

/// Moves on along the wall, swinging out round what sticks out of it by no more than the set-back.
/// Returns false if the way is blocked.
fn move_along(tick: &mut Tick, run: &mut WallRun, onward: Vec3, pull: Vec3) -> bool {
    let start = tick.savepoint();
    let set_back = tick.profile.wall.set_back;
    for swing in [0.0, set_back / 2.0, set_back] {
        let motion = if swing > 0.0 {
            tick.advance(run.out * swing);
            onward
        } else {
            onward + pull
        };
        let from = tick.state.position;
        let end = tick.slide_until(motion, |_, _| false);
        if flat(tick.state.position - from).length() >= BLOCKED * flat(onward).length() {
            // In a hollow bend the next face is touched before it is beside the capsule.
            if let Some(contact) = end.first_contact
                && contact.on_face
                && let Some(out) = flat(contact.normal).try_normalize()
                && out.dot(run.out) >= turn_cosine(tick)
                && out.dot(onward) < 0.0
            {
                run.out = out;
            }
            return true;
        }
        tick.restore(&start);
    }
    tick.slide(onward);
    false
}

/// Finds the wall again after a move of `length` metres, and turns with it. Returns whether the
/// run goes on.
fn follow_wall(tick: &mut Tick, run: &mut WallRun, length: f32) -> bool {
    let wall = runnable_wall(tick, tick.center(), run.out)
        .filter(|wall| wall.out.dot(run.out) >= turn_cosine(tick) - TOLERANCE);
    let Some(wall) = wall else {
        run.metres_unrunnable += length;
        return is_passing_a_flaw(tick, run);
    };
    run.metres_unrunnable = 0.0;
    tick.touch_tagged(wall.tags);
    if !is_groove(tick, run, wall.out) {
        run.out = wall_probe::turn_toward(run.out, wall.out, length, tick.profile.body.radius);
        run.excess_distance = wall.excess_distance;
    }
    true
}

/// On rough rock a single facet may be refused. The run carries on past it for less than a body's
/// radius, unless the refusal is for a floor that is too near, or for a tag.
fn is_passing_a_flaw(tick: &mut Tick, run: &WallRun) -> bool {
    let settings = &tick.profile.wall_run;
    if run.metres_unrunnable >= tick.profile.body.radius {
        return false;
    }
    let feet = tick.state.position + Vec3::Y * TOLERANCE;
    let down = Vec3::NEG_Y * (settings.floor_clearance + 2.0 * TOLERANCE);
    if tick.short_ray(feet, down).is_some() {
        return false;
    }
    let wall = tick.ray(tick.center(), -run.out, settings.probe_length);
    wall.is_some_and(|wall| tick.rules().wall_run_refusal(wall.tags).is_none())
}

/// Whether a face that is turned from the run is only a dent in a wall that goes straight on.
fn is_groove(tick: &mut Tick, run: &WallRun, out: Vec3) -> bool {
    if out.dot(run.out) >= PARALLEL_COSINE {
        return false;
    }
    let radius = tick.profile.body.radius;
    let reach = radius + tick.profile.wall.set_back;
    BEYOND_GROOVE.into_iter().any(|radii| {
        let from = tick.center() + run.direction() * radii * radius;
        let beyond = tick.ray(from, -run.out, reach);
        beyond.is_some_and(|hit| hit.normal.dot(run.out) > PARALLEL_COSINE)
    })
}
