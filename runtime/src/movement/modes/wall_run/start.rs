//! Whether a wall-run starts, and on which wall.

use glam::Vec3;

use super::{LastWall, WallRun, runnable_wall, turn_cosine};
use crate::math::{TOLERANCE, flat, sin_cos};
use crate::movement::{Button, Mode, Tick};
use crate::world::Hit;

/// A run starts only if the wall is still runnable this many seconds on, so that none lasts for
/// just one tick.
const LOOK_AHEAD: f32 = 0.06;
/// That is asked at these multiples of the time, so that one flaw in the wall doesn't refuse it.
const LOOK_AHEAD_TRIES: [f32; 2] = [1.0, 1.5];
/// A run doesn't start when more than this share of the speed is away from the wall.
const LEAVING: f32 = 0.1;
/// At most this many rays tell whether two places are on one wall.
const MAX_WALL_SAMPLES: f32 = 64.0;

pub(in crate::movement::modes) fn try_start(tick: &mut Tick) -> bool {
    let settings = &tick.profile.wall_run;
    let velocity = flat(tick.state.velocity);
    let is_wanted = settings.enabled && (!settings.needs_button || tick.held(Button::WallRun));
    if !is_wanted || tick.state.crouched || velocity.length() < settings.min_speed - TOLERANCE {
        return false;
    }
    for wall in walls_beside(tick, velocity.normalize())
        .into_iter()
        .flatten()
    {
        if let Some(out) = flat(wall.normal).try_normalize()
            && let Some(run) = run_on(tick, out)
        {
            let rise = tick.state.velocity.y;
            tick.state.velocity.y = rise.clamp(-settings.max_sink, settings.max_rise);
            tick.state.coyote = 0.0;
            tick.switch(Mode::WallRun(run));
            return true;
        }
    }
    false
}

/// What a ray to each side meets, the nearer first. The rays lean a little `forward`.
fn walls_beside(tick: &mut Tick, forward: Vec3) -> [Option<Hit>; 2] {
    let settings = &tick.profile.wall_run;
    let center = tick.center();
    let (sin, cos) = sin_cos(settings.probe_angle);
    let mut walls = [1.0, -1.0].map(|side| {
        let direction = forward.cross(Vec3::Y) * side * cos + forward * sin;
        tick.ray(center, direction, settings.probe_length)
    });
    if let [Some(right), Some(left)] = walls
        && left.distance < right.distance
    {
        walls.swap(0, 1);
    }
    walls
}

/// The run that would start on a wall that faces about `rough_out`, if any would.
fn run_on(tick: &mut Tick, rough_out: Vec3) -> Option<WallRun> {
    let settings = &tick.profile.wall_run;
    let center = tick.center();
    let velocity = tick.state.velocity;
    if is_banned(tick, rough_out) {
        return None;
    }
    let wall = runnable_wall(tick, center, rough_out)?;

    let speed_along = velocity.dot(Vec3::Y.cross(wall.out));
    let level_speed = flat(velocity).length();
    let (_, approach_cosine) = sin_cos(settings.max_approach);
    let min_speed_along = settings.min_speed.max(level_speed * approach_cosine) - TOLERANCE;
    let is_leaving = velocity.dot(wall.out) > LEAVING * level_speed;
    if speed_along.abs() < min_speed_along || is_leaving || is_banned(tick, wall.out) {
        return None;
    }

    let speed = if settings.steady_speed {
        settings.speed
    } else {
        speed_along.abs()
    };
    let run = WallRun {
        out: wall.out,
        sign: speed_along.signum(),
        speed,
        seconds: 0.0,
        entry_height: tick.state.position.y,
        excess_distance: wall.excess_distance,
        metres_unrunnable: 0.0,
    };
    let rise = velocity.y.clamp(-settings.max_sink, settings.max_rise);
    let run_velocity = run.direction() * speed + Vec3::Y * rise;
    let seconds = LOOK_AHEAD.max(2.0 * tick.seconds);
    let lasts = LOOK_AHEAD_TRIES.into_iter().any(|multiple| {
        let ahead = center + run_velocity * seconds * multiple - wall.out * wall.excess_distance;
        runnable_wall(tick, ahead, wall.out).is_some()
    });
    lasts.then_some(run)
}

/// Whether the last run keeps one from starting on a wall that faces `out`.
fn is_banned(tick: &Tick, out: Vec3) -> bool {
    let Some(last) = &tick.state.last_wall else {
        return false;
    };
    let settings = &tick.profile.wall_run;
    let faces_same_way = last.run.out.dot(out) >= turn_cosine(tick);
    if last.seconds_ago < settings.ban_time && (faces_same_way || settings.ban_all_walls) {
        return true;
    }
    // Coming back higher than before would make one wall a ladder.
    let is_higher = tick.state.position.y > last.run.entry_height;
    faces_same_way && is_higher && is_unbroken_since(tick, last)
}

/// Whether there is wall all the way from where the last run ended to here.
fn is_unbroken_since(tick: &Tick, last: &LastWall) -> bool {
    let way = flat(tick.state.position - last.ended_at);
    let samples = (way.length() / tick.profile.body.radius).min(MAX_WALL_SAMPLES) as u32;
    let reach = 2.0 * tick.profile.wall_run.probe_length;
    (1..samples).all(|sample| {
        let from = last.ended_at + way * sample as f32 / samples as f32;
        tick.world.ray(from, -last.run.out, reach).is_some()
    })
}
