//! `walk`: standing, walking, sprinting and crouching.

use glam::Vec3;

use super::Mode;
use crate::math::flat;
use crate::movement::{Button, Tick};

pub(super) fn update(tick: &mut Tick) {
    tick.set_crouched(tick.held(Button::Crouch));
    let before = flat(tick.state.velocity);
    tick.state.velocity = accelerated(tick);
    tick.face(tick.input.wish());
    let motion = before.midpoint(tick.state.velocity) * tick.seconds;
    if !tick.walk_by(motion) {
        tick.switch(Mode::Fall);
    }
}

/// The horizontal velocity after a tick of speeding up or braking on foot.
pub(super) fn accelerated(tick: &Tick) -> Vec3 {
    let settings = &tick.profile.walk;
    let wish = tick.input.wish();
    let speed = if tick.state.crouched {
        settings.crouch_speed
    } else if tick.held(Button::Sprint) {
        settings.sprint_speed
    } else {
        settings.speed
    };
    let rate = if wish == Vec3::ZERO {
        settings.braking
    } else {
        settings.acceleration
    };
    let wanted = wish * speed * tick.state.speed_multiplier();
    flat(tick.state.velocity).move_towards(wanted, rate * tick.seconds)
}
