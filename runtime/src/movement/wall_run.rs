//! `wall_run`: along any wall that the rules call runnable, for as long as they do.

use glam::Vec3;

use super::state::LastWall;
use super::{Button, Mode, Tick, beside};
use crate::level::Tags;
use crate::math::{TOLERANCE, flat, sin_cos};
use crate::rules::RunSpot;
use crate::world::Hit;

/// A run starts only if the wall is still runnable this many seconds on, so that none lasts for one tick.
const LOOK_AHEAD: f32 = 0.06;
/// How quickly the body is drawn to its distance from the wall, in metres a second.
const PULL: f32 = 3.0;
/// A run doesn't start when the body moves away from the wall by more than this share of its speed.
const LEAVING: f32 = 0.1;
/// A run that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.6;

/// Two faces point the same way if the cosine between them is above this.
const STRAIGHT_ON: f32 = 0.995;

/// At most this many rays tell whether two places are on one wall.
const MOST_SAMPLES: f32 = 64.0;

/// The state of a wall-run.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WallRun {
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// 1 or −1: whether the run goes to the right, for someone who faces the wall.
    sense: f32,
    speed: f32,
    seconds: f32,
    /// The height of the feet as it began.
    entry_height: f32,
    /// How far the body is from where it should be, out of the wall.
    too_far: f32,
    /// For how many metres the rules have not called the wall runnable.
    unproven: f32,
}

impl WallRun {
    /// The horizontal unit direction of the run.
    pub fn direction(&self) -> Vec3 {
        Vec3::Y.cross(self.out) * self.sense
    }

    /// Whether the wall is on the runner's left.
    pub fn wall_is_on_left(&self) -> bool {
        self.sense > 0.0
    }
}

/// The runnable point abreast of a body's centre, how much too far from it the body is, and its tags.
fn abreast(tick: &mut Tick, center: Vec3, out: Vec3) -> Option<(RunSpot, f32, Tags)> {
    let (rules, profile) = (tick.rules(), tick.profile);
    let reach = profile
        .wall_run
        .probe_length
        .max(profile.body.radius + 2.0 * profile.wall.set_back)
        + TOLERANCE;
    let (hit, spot) = beside::ask(tick, center, -out, reach, |hit| rules.find_wall_run(hit))?;
    Some((
        spot,
        hit.distance - (spot.stance - hit.point).dot(spot.out),
        hit.tags,
    ))
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let (settings, velocity) = (&tick.profile.wall_run, flat(tick.state.velocity));
    let wanted = settings.enabled && (!settings.needs_button || tick.held(Button::WallRun));
    if !wanted || tick.state.crouched || velocity.length() < settings.min_speed - TOLERANCE {
        return false;
    }
    let (center, forward) = (tick.state.center(tick.profile), velocity.normalize());
    let (sin, cos) = sin_cos(settings.probe_angle);
    let mut walls = [1.0, -1.0].map(|side| {
        tick.ray(
            center,
            forward.cross(Vec3::Y) * side * cos + forward * sin,
            settings.probe_length,
        )
    });
    walls.sort_by(|a, b| {
        a.map_or(0.0, |hit| hit.distance)
            .total_cmp(&b.map_or(0.0, |hit| hit.distance))
    });
    let Some(run) = walls
        .into_iter()
        .flatten()
        .find_map(|hit| run_on(tick, center, flat(hit.normal).try_normalize()?))
    else {
        return false;
    };
    tick.state.velocity.y = tick
        .state
        .velocity
        .y
        .clamp(-settings.max_sink, settings.max_rise);
    tick.state.coyote = 0.0;
    tick.switch(Mode::WallRun(run));
    true
}

fn run_on(tick: &mut Tick, center: Vec3, rough_out: Vec3) -> Option<WallRun> {
    let (settings, velocity) = (&tick.profile.wall_run, tick.state.velocity);
    if is_banned(tick, rough_out) {
        return None;
    }
    let (RunSpot { out, .. }, too_far, _) = abreast(tick, center, rough_out)?;
    let (along, level_speed) = (velocity.dot(Vec3::Y.cross(out)), flat(velocity).length());
    let least = settings
        .min_speed
        .max(level_speed * sin_cos(settings.max_approach).1)
        - TOLERANCE;
    if along.abs() < least || velocity.dot(out) > LEAVING * level_speed || is_banned(tick, out) {
        return None;
    }
    let speed = if settings.steady_speed {
        settings.speed
    } else {
        along.abs()
    };
    let run = WallRun {
        out,
        sense: along.signum(),
        speed,
        seconds: 0.0,
        entry_height: tick.state.position.y,
        too_far,
        unproven: 0.0,
    };
    let heading =
        run.direction() * speed + Vec3::Y * velocity.y.clamp(-settings.max_sink, settings.max_rise);
    let ahead = LOOK_AHEAD.max(2.0 * tick.seconds);
    [1.0, 1.5]
        .into_iter()
        .find_map(|share| abreast(tick, center + heading * ahead * share - out * too_far, out))
        .map(|_| run)
}

fn is_banned(tick: &Tick, out: Vec3) -> bool {
    let settings = &tick.profile.wall_run;
    tick.state.last_wall.is_some_and(|last| {
        let same = last.run.out.dot(out) >= sin_cos(settings.max_turn).1;
        // Coming back higher than before would make one wall a ladder.
        let higher = tick.state.position.y > last.run.entry_height;
        (last.since < settings.ban_time && (same || settings.ban_all_walls))
            || (same && higher && is_unbroken_since(tick, &last))
    })
}

/// Whether there is wall all the way from where the last run ended to here.
fn is_unbroken_since(tick: &Tick, last: &LastWall) -> bool {
    let way = flat(tick.state.position - last.ended_at);
    let samples = (way.length() / tick.profile.body.radius).min(MOST_SAMPLES) as u32;
    let reach = 2.0 * tick.profile.wall_run.probe_length;
    (1..samples).all(|sample| {
        tick.world
            .ray(
                last.ended_at + way * sample as f32 / samples as f32,
                -last.run.out,
                reach,
            )
            .is_some()
    })
}

pub(super) fn remember(tick: &mut Tick, run: WallRun) {
    tick.state.last_wall = Some(LastWall {
        run,
        ended_at: tick.state.center(tick.profile),
        since: 0.0,
        jumped: false,
    });
}

/// The velocity of a wall jump, during a run or just after it.
pub(super) fn jump_velocity(tick: &Tick) -> Option<Vec3> {
    let settings = &tick.profile.wall_run;
    let just_left = tick
        .state
        .last_wall
        .filter(|last| !last.jumped && last.since <= tick.profile.jump.coyote_time);
    let (run, speed) = match tick.state.mode {
        Mode::WallRun(run) => (run, run.speed),
        Mode::Fall => {
            just_left.map(|last| (last.run, tick.state.velocity.dot(last.run.direction())))?
        }
        _ => return None,
    };
    Some(
        run.direction() * speed.max(settings.jump_forward)
            + run.out * settings.jump_out
            + Vec3::Y * settings.jump_up,
    )
}

pub(super) fn update(tick: &mut Tick, mut run: WallRun) {
    let (settings, seconds) = (&tick.profile.wall_run, tick.seconds);
    let ramp = ((run.seconds + seconds / 2.0) / settings.gravity_ramp).min(1.0);
    let gravity = tick.profile.jump.gravity
        * (settings.gravity_start + (settings.gravity_end - settings.gravity_start) * ramp);
    let (speed_before, rise_before) = (run.speed, tick.state.velocity.y);
    let rise = (rise_before - gravity * seconds).clamp(-settings.max_sink, settings.max_rise);
    run.speed = run
        .speed
        .max((run.speed + settings.acceleration * seconds).min(settings.speed));
    run.seconds += seconds;

    let length = speed_before.midpoint(run.speed) * seconds;
    tick.state.velocity = run.direction() * run.speed + Vec3::Y * rise;
    let onward = run.direction() * length + Vec3::Y * rise_before.midpoint(rise) * seconds;
    let pull = -run.out * run.too_far.clamp(-PULL * seconds, PULL * seconds);
    let got_on = make_way(tick, &mut run, onward, pull);
    let least_cosine = sin_cos(settings.max_turn).1 - TOLERANCE;
    let wall = got_on
        .then(|| abreast(tick, tick.state.center(tick.profile), run.out))
        .flatten();
    let wall = wall.filter(|(spot, ..)| spot.out.dot(run.out) >= least_cosine);
    // On rough rock a single facet may be refused. The run carries on past it, for less than the body's own width.
    run.unproven = if wall.is_some() {
        0.0
    } else {
        run.unproven + length
    };
    let (center, reach) = (
        tick.state.center(tick.profile),
        tick.profile.wall_run.probe_length,
    );
    let is_flaw = |hit: &Hit, tick: &Tick| tick.rules().bar_to_running(hit.tags).is_none();
    let carries_on = wall.is_some()
        || (got_on
            && run.unproven < tick.profile.body.radius
            && tick
                .feel(
                    tick.state.position + Vec3::Y * TOLERANCE,
                    Vec3::NEG_Y * (settings.floor_clearance + 2.0 * TOLERANCE),
                )
                .is_none()
            && tick
                .ray(center, -run.out, reach)
                .is_some_and(|hit| is_flaw(&hit, tick)));
    if let Some((spot, too_far, tags)) = wall {
        tick.touch_tagged(tags);
        if !is_groove(tick, &run, spot.out) {
            (run.out, run.too_far) = (
                beside::roll(run.out, spot.out, length, tick.profile.body.radius),
                too_far,
            );
        }
    }
    if got_on {
        tick.state.velocity = run.direction() * run.speed
            + Vec3::Y * tick.state.velocity.y.min(rise.max(0.0)).max(rise.min(0.0));
    }
    tick.face(run.direction());
    tick.state.mode = Mode::WallRun(run);
    if !carries_on {
        tick.walk_or_fall();
    }
}

/// Whether a face that is turned from the run is only a dent in a wall that goes straight on beyond it.
fn is_groove(tick: &mut Tick, run: &WallRun, out: Vec3) -> bool {
    let (body, center) = (&tick.profile.body, tick.state.center(tick.profile));
    let goes_on = |radii: f32| {
        let beyond = tick.ray(
            center + run.direction() * radii * body.radius,
            -run.out,
            body.radius + tick.profile.wall.set_back,
        );
        beyond.is_some_and(|hit| hit.normal.dot(run.out) > STRAIGHT_ON)
    };
    out.dot(run.out) < STRAIGHT_ON && [1.5, 2.5].into_iter().any(goes_on)
}

/// Moves on along the wall, swinging out round what sticks out of it by no more than the set-back.
fn make_way(tick: &mut Tick, run: &mut WallRun, onward: Vec3, pull: Vec3) -> bool {
    let (start, set_back) = (tick.mark(), tick.profile.wall.set_back);
    for swing in [0.0, set_back / 2.0, set_back] {
        tick.back_to(&start);
        if swing > 0.0 {
            tick.advance(run.out * swing);
        }
        let from = tick.state.position;
        let (contact, _) = tick
            .slide_until(if swing > 0.0 { onward } else { onward + pull }, |_, _| {
                false
            });
        if flat(tick.state.position - from).length() >= BLOCKED * flat(onward).length() {
            // In a hollow bend the next face is touched before it is abreast.
            let bend = contact
                .filter(|contact| contact.on_face)
                .and_then(|contact| flat(contact.normal).try_normalize());
            let gentle = |out: &Vec3| {
                out.dot(run.out) >= sin_cos(tick.profile.wall_run.max_turn).1
                    && out.dot(onward) < 0.0
            };
            run.out = bend.filter(gentle).unwrap_or(run.out);
            return true;
        }
    }
    tick.back_to(&start);
    tick.slide(onward);
    false
}
