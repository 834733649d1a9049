//! `slide`: low and carried by momentum, gaining speed downhill.

use super::Mode;
use crate::math::flat;
use crate::movement::ground::on_slope;
use crate::movement::{Button, Tick};

/// A slide ends at crouching speed, so it must start at least this many times as fast.
const ABOVE_CROUCH_SPEED: f32 = 1.1;

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let settings = &tick.profile.slide;
    let walk = &tick.profile.walk;
    let min_speed =
        (settings.entry_share * walk.sprint_speed).max(walk.crouch_speed * ABOVE_CROUCH_SPEED);
    let starts = settings.enabled
        && tick.state.is_grounded()
        && tick.held(Button::Crouch)
        && flat(tick.state.velocity).length() >= min_speed;
    if starts {
        tick.state.crouched = true;
        tick.switch(Mode::Slide);
    }
    starts
}

pub(super) fn update(tick: &mut Tick) {
    let profile = tick.profile;
    let seconds = tick.seconds;
    let normal = tick.state.ground_normal();
    let before = flat(tick.state.velocity);

    // These are the level parts of gravity's pull down the slope, and of friction along it.
    let rolling = before + flat(normal) * normal.y * profile.jump.gravity * seconds;
    let friction = profile.slide.friction * normal.y * normal.y * seconds;
    let speed = (rolling.length() - friction).clamp(0.0, profile.jump.max_speed);
    // Steering turns the slide, and adds no speed.
    let steered = rolling + tick.input.wish() * profile.slide.steering * seconds;
    tick.state.velocity = steered.normalize_or_zero() * speed;
    tick.face(tick.state.velocity);

    if !tick.walk_by(before.midpoint(tick.state.velocity) * seconds) {
        tick.switch(Mode::Fall);
        return;
    }
    // From one slope to the next, walking keeps the level speed. A slide keeps the speed along
    // the ground instead.
    let ground_speed = on_slope(tick.state.velocity, normal).length();
    tick.state.velocity = tick.state.velocity.normalize_or_zero() * ground_speed;
    let is_spent = flat(tick.state.velocity).length() <= profile.walk.crouch_speed;
    if is_spent || !tick.held(Button::Crouch) {
        tick.switch(Mode::Walk);
    }
}
