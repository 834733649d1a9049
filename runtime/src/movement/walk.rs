//! `walk`: standing, walking, sprinting and crouching.

use glam::Vec3;

use super::{Button, Mode, Tick};
use crate::math::flat;

pub(super) fn update(tick: &mut Tick) {
    tick.set_crouched(tick.held(Button::Crouch));
    let before = flat(tick.state.velocity);
    tick.state.velocity = accelerated(tick);
    tick.face(tick.input.wish());
    if !tick.walk_by(before.midpoint(tick.state.velocity) * tick.seconds) {
        tick.switch(Mode::Fall);
    }
}

/// The horizontal velocity after a tick of the legs' work.
pub(super) fn accelerated(tick: &Tick) -> Vec3 {
    let (walk, wish) = (&tick.profile.walk, tick.input.wish());
    let speed = match (tick.state.crouched, tick.held(Button::Sprint)) {
        (true, _) => walk.crouch_speed,
        (false, true) => walk.sprint_speed,
        (false, false) => walk.speed,
    };
    let rate = if wish == Vec3::ZERO {
        walk.braking
    } else {
        walk.acceleration
    };
    flat(tick.state.velocity).move_towards(wish * speed, rate * tick.seconds)
}
