//! `slide`: low and carried by momentum, gaining speed downhill.

use glam::Vec3;

use super::ground::on_slope;
use super::{Button, Mode, Tick};
use crate::math::flat;

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let (slide, speed) = (&tick.profile.slide, flat(tick.state.velocity).length());
    let least = (slide.entry_share * tick.profile.walk.sprint_speed)
        .max(tick.profile.walk.crouch_speed * 1.1);
    let starts =
        slide.enabled && tick.state.is_grounded() && tick.held(Button::Crouch) && speed >= least;
    if starts {
        tick.state.crouched = true;
        tick.switch(Mode::Slide);
    }
    starts
}

pub(super) fn update(tick: &mut Tick) {
    let (profile, seconds) = (tick.profile, tick.seconds);
    let normal = tick.state.ground.map_or(Vec3::Y, |ground| ground.normal);
    let before = flat(tick.state.velocity);
    let rolling = before + flat(normal) * normal.y * profile.jump.gravity * seconds;
    let speed = (rolling.length() - profile.slide.friction * normal.y * normal.y * seconds)
        .clamp(0.0, profile.jump.max_speed);
    tick.state.velocity = (rolling + tick.input.wish() * profile.slide.steering * seconds)
        .normalize_or_zero()
        * speed;
    tick.face(tick.state.velocity);
    let is_grounded = tick.walk_by(before.midpoint(tick.state.velocity) * seconds);
    if is_grounded {
        // Walking keeps the level speed from slope to slope. Momentum keeps the speed along the ground.
        let kept = on_slope(tick.state.velocity, normal).length();
        tick.state.velocity = tick.state.velocity.normalize_or_zero() * kept;
    }
    if !is_grounded {
        tick.switch(Mode::Fall);
    } else if !tick.held(Button::Crouch)
        || flat(tick.state.velocity).length() <= profile.walk.crouch_speed
    {
        tick.switch(Mode::Walk);
    }
}
