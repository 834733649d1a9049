//! Jumps from the ground, from a wall and in the air.

use glam::Vec3;

use super::{Button, Event, Mode, Tick, wall_run};
use crate::math::flat;

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let jump = &tick.profile.jump;
    if !jump.enabled || tick.state.jump_buffer <= 0.0 || tick.state.jump_lockout > 0.0 {
        return false;
    }
    if tick.state.is_grounded() || tick.state.coyote > 0.0 {
        let (speed, grounded) = (jump.speed_for(jump.apex), tick.state.is_grounded());
        take_off(tick, Event::Jumped);
        // Running uphill adds nothing, but a jump is never slower than the climb that it interrupts.
        tick.state.velocity.y = if grounded {
            speed.max(tick.state.velocity.y)
        } else {
            speed
        };
        tick.leave_ground();
    } else if let Some(velocity) = wall_run::jump_velocity(tick) {
        take_off(tick, Event::WallJumped);
        tick.state.velocity = velocity;
        tick.state.jump_lockout = tick.profile.wall_run.jump_lockout;
        tick.state
            .last_wall
            .iter_mut()
            .for_each(|wall| wall.jumped = true);
        tick.state.restore_air_moves();
    } else if jump.double_jump
        && !tick.state.double_jump_spent
        && tick.pressed(Button::Jump)
        && !lands_soon(tick)
    {
        take_off(tick, Event::DoubleJumped);
        tick.state.velocity.y = tick
            .state
            .velocity
            .y
            .max(jump.speed_for(jump.double_jump_apex));
        tick.state.double_jump_spent = true;
    } else {
        return false;
    }
    true
}

fn take_off(tick: &mut Tick, event: Event) {
    (tick.state.jump_buffer, tick.state.coyote) = (0.0, 0.0);
    tick.switch(Mode::Fall);
    tick.emit(event);
}

/// A press just before landing is meant for the ground, and shouldn't spend the double jump.
fn lands_soon(tick: &mut Tick) -> bool {
    let (velocity, seconds) = (tick.state.velocity, tick.profile.jump.buffer_time);
    let fall = flat(velocity) * seconds + Vec3::Y * velocity.y * seconds;
    velocity.y < 0.0
        && tick
            .sweep(tick.body(), fall)
            .is_some_and(|(_, contact)| tick.profile.body.is_floor(contact.normal.y))
}
