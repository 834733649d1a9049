//! What random play must never do, checked with geometry code that the step doesn't use. The tests
//! share it.

use std::collections::BTreeMap;

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::{Button, Input, Mode, State, TICK_RATE, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::{Bounds, World};
use parry3d::query::PointQuery;

use super::random_play::Played;

/// The deepest that the capsule may be in anything, in metres.
const MAX_DEPTH: f32 = 0.01;
/// That is measured at the ends of this many equal parts of its axis.
const AXIS_PARTS: u32 = 24;
/// Whether the character is stuck is costly to tell, so it is asked once in this many ticks.
const STUCK_CHECK_EVERY: u64 = 5 * TICK_RATE as u64;
/// It has this many ticks to get away, in each of eight directions.
const ESCAPE_TICKS: u32 = 4 * TICK_RATE;

/// What a soak found.
#[derive(Default)]
pub struct Report {
    pub faults: Vec<String>,
    pub ticks_by_mode: BTreeMap<&'static str, u64>,
    /// In metres.
    pub deepest: f32,
}

pub fn check(ticks: impl Iterator<Item = Played>, profile: &Profile, world: &World) -> Report {
    let mut report = Report::default();
    let mut put_at = Vec3::ZERO;
    for played in ticks {
        let Played {
            before,
            input,
            after,
            ..
        } = played;
        if played.relocated {
            put_at = after.position;
        }
        *report.ticks_by_mode.entry(after.mode.name()).or_default() += 1;
        let depth = penetration(&after, profile, world);
        report.deepest = report.deepest.max(depth);
        let is_finite =
            after.position.is_finite() && after.velocity.is_finite() && after.facing.is_finite();
        let fault = if !is_finite {
            "not a number".into()
        } else if depth > MAX_DEPTH {
            format!("{depth} m deep in geometry")
        } else if !played.relocated && passes_through(&before, &after, profile, world) {
            "passed through geometry".into()
        } else if after.tick.is_multiple_of(STUCK_CHECK_EVERY) && is_stuck(after, profile, world) {
            "stuck".into()
        } else {
            continue;
        };
        report.faults.push(format!(
            "{fault}, having been put at {put_at}: from {before:?} with {input:?} to {}",
            after.position
        ));
    }
    report
}

/// How deep the capsule is in the level, by parry's distance from points along its axis.
fn penetration(state: &State, profile: &Profile, world: &World) -> f32 {
    let radius = profile.body.radius;
    let axis_length = profile.body.height_when(state.crouched) - 2.0 * radius;
    let axis = (0..=AXIS_PARTS)
        .map(|index| Vec3::Y * (radius + axis_length * index as f32 / AXIS_PARTS as f32));
    let bounds = Bounds::around(axis.clone()).grown(Vec3::splat(radius));
    let mut deepest = 0.0f32;
    world.for_each_triangle(state.position, bounds, |triangle| {
        let [a, b, c] = triangle.corners;
        let shape = parry3d::shape::Triangle::new(a, b, c);
        for point in axis.clone() {
            deepest = deepest.max(radius - shape.distance_to_local_point(point, true));
        }
    });
    deepest
}

/// Whether a line from the old axis to the new one meets a surface.
fn passes_through(before: &State, after: &State, profile: &Profile, world: &World) -> bool {
    let body = &profile.body;
    let (direction, distance) = (after.position - before.position).normalize_and_length();
    let mut heights = [body.radius, body.crouch_height - body.radius].into_iter();
    distance > 1e-4
        && heights.any(|height| {
            let from = before.position + Vec3::Y * height;
            world.ray(from, direction, distance).is_some()
        })
}

fn is_stuck(state: State, profile: &Profile, world: &World) -> bool {
    !(0..8).any(|turn| escapes(state, turn as f32 * 45.0, profile, world))
}

/// Whether going one way, with a tap now and then, gets the character back to walking or falling
/// freely, and a radius away.
fn escapes(mut state: State, yaw: f32, profile: &Profile, world: &World) -> bool {
    let start = state.position;
    for tick in 0..ESCAPE_TICKS {
        let button = match state.mode {
            Mode::Cover(_) => Button::Cover,
            _ => Button::Jump,
        };
        let input = Input::new(Vec2::Y, yaw, (tick % 20 == 1).then_some(button));
        (state, _) = step(&state, &input, profile, world);
        let is_free = matches!(state.mode, Mode::Walk | Mode::Fall);
        if is_free && state.position.distance(start) > profile.body.radius {
            return true;
        }
    }
    false
}
