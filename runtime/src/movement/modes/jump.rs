//! Jumps from the ground, from a wall and in the air. Each starts a fall.

use glam::Vec3;

use super::{Mode, wall_run};
use crate::math::flat;
use crate::movement::{Button, Event, Tick};

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let is_asked_for = tick.state.jump_buffer > 0.0;
    if !tick.profile.jump.enabled || !is_asked_for || tick.state.jump_lockout > 0.0 {
        return false;
    }
    if tick.state.is_grounded() || tick.state.coyote > 0.0 {
        jump_from_ground(tick);
    } else if let Some(velocity) = wall_run::jump_velocity(tick) {
        jump_from_wall(tick, velocity);
    } else if can_double_jump(tick) {
        double_jump(tick);
    } else {
        return false;
    }
    true
}

fn jump_from_ground(tick: &mut Tick) {
    let settings = &tick.profile.jump;
    let speed = settings.speed_for(settings.apex);
    take_off(tick, Event::Jumped);
    // Running uphill adds nothing, but a jump is never slower than the climb that it interrupts.
    tick.state.velocity.y = if tick.state.is_grounded() {
        speed.max(tick.state.velocity.y)
    } else {
        speed
    };
    tick.leave_ground();
}

fn jump_from_wall(tick: &mut Tick, velocity: Vec3) {
    take_off(tick, Event::WallJumped);
    tick.state.velocity = velocity;
    tick.state.jump_lockout = tick.profile.wall_run.jump_lockout;
    if let Some(wall) = &mut tick.state.last_wall {
        wall.jumped_off = true;
    }
    tick.state.restore_air_moves();
}

fn can_double_jump(tick: &mut Tick) -> bool {
    tick.profile.jump.double_jump
        && !tick.state.double_jump_spent
        && tick.pressed(Button::Jump)
        && !lands_soon(tick)
}

fn double_jump(tick: &mut Tick) {
    let settings = &tick.profile.jump;
    let speed = settings.speed_for(settings.double_jump_apex);
    take_off(tick, Event::DoubleJumped);
    tick.state.velocity.y = tick.state.velocity.y.max(speed);
    tick.state.double_jump_spent = true;
}

fn take_off(tick: &mut Tick, event: Event) {
    tick.state.jump_buffer = 0.0;
    tick.state.coyote = 0.0;
    tick.switch(Mode::Fall);
    tick.emit(event);
}

/// A press just before landing is meant for the ground, and shouldn't spend the double jump.
fn lands_soon(tick: &mut Tick) -> bool {
    let velocity = tick.state.velocity;
    if velocity.y >= 0.0 {
        return false;
    }
    let seconds = tick.profile.jump.buffer_time;
    let path = flat(velocity) * seconds + Vec3::Y * velocity.y * seconds;
    let hit = tick.sweep(tick.capsule(), path);
    hit.is_some_and(|hit| tick.is_floor(hit.contact.normal))
}
