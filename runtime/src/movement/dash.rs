//! `dash`: a short, level burst that gives back the speed that it was entered with.

use glam::Vec3;

use super::{Button, Mode, Tick};
use crate::math::{facing, flat};

/// A dash that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.3;

/// The state of a dash.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub struct Dash {
    direction: Vec3,
    entry_speed: f32,
    seconds_left: f32,
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let state = &tick.state;
    let ready = tick.profile.dash.enabled
        && state.dash_cooldown <= 0.0
        && !state.air_dash_spent
        && !state.crouched;
    if !ready || !tick.pressed(Button::Dash) {
        return false;
    }
    let velocity = flat(state.velocity);
    let moving = Some(velocity).filter(|velocity| velocity.length() > 0.1);
    let direction = tick
        .input
        .wish()
        .try_normalize()
        .or(moving.map(Vec3::normalize))
        .unwrap_or(facing(tick.input.yaw));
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
    let (start, length) = (
        tick.state.position,
        speed * tick.seconds.min(dash.seconds_left),
    );
    tick.state.velocity = dash.direction * speed;
    tick.face(dash.direction);
    if tick.state.is_grounded() {
        tick.walk_by(dash.direction * length);
    } else {
        tick.slide(dash.direction * length);
    }
    dash.seconds_left -= tick.seconds;
    tick.state.mode = Mode::Dash(dash);
    if dash.seconds_left <= 1e-6
        || (tick.state.position - start).dot(dash.direction) < BLOCKED * length
    {
        tick.walk_or_fall();
    }
}

impl Dash {
    pub(super) fn finish(self, tick: &mut Tick) {
        tick.state.velocity = self.direction * self.entry_speed;
        tick.state.dash_cooldown = tick.profile.dash.cooldown;
    }
}
