//! `dash`: a short, level burst that gives back the speed that it was entered with.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Mode;
use crate::math::{facing, flat};
use crate::movement::{Button, Tick};

/// A dash that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.3;
/// With no input, a dash goes the way that the character moves, if that is faster than this many
/// metres a second. Otherwise it goes the way of the view.
const MOVING_SPEED: f32 = 0.1;
/// So few seconds are what rounding leaves of a dash that is over.
const TIME_ROUNDING: f32 = 1e-6;

/// The state of a dash.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dash {
    direction: Vec3,
    entry_speed: f32,
    seconds_left: f32,
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let state = &tick.state;
    let is_ready = tick.profile.dash.enabled
        && state.dash_cooldown <= 0.0
        && !state.air_dash_spent
        && !state.crouched;
    if !is_ready || !tick.pressed(Button::Dash) {
        return false;
    }
    let velocity = flat(state.velocity);
    let direction = match tick.input.wish().try_normalize() {
        Some(wish) => wish,
        None if velocity.length() > MOVING_SPEED => velocity.normalize(),
        None => facing(tick.input.yaw),
    };
    tick.state.air_dash_spent = true;
    tick.switch(Mode::Dash(Dash {
        direction,
        entry_speed: velocity.length(),
        seconds_left: tick.profile.dash.duration,
    }));
    true
}

pub(super) fn update(tick: &mut Tick, mut dash: Dash) {
    let speed = tick.profile.dash.distance / tick.profile.dash.duration;
    let length = speed * tick.seconds.min(dash.seconds_left);
    let start = tick.state.position;
    tick.state.velocity = dash.direction * speed;
    tick.face(dash.direction);
    if tick.state.is_grounded() {
        tick.walk_by(dash.direction * length);
    } else {
        tick.slide(dash.direction * length);
    }
    dash.seconds_left -= tick.seconds;
    tick.state.mode = Mode::Dash(dash);
    let progress = (tick.state.position - start).dot(dash.direction);
    if dash.seconds_left <= TIME_ROUNDING || progress < BLOCKED * length {
        tick.walk_or_fall();
    }
}

pub(super) fn finish(tick: &mut Tick, dash: Dash) {
    tick.state.velocity = dash.direction * dash.entry_speed;
    tick.state.dash_cooldown = tick.profile.dash.cooldown;
}
