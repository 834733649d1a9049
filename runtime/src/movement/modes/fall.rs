//! `fall`: gravity, steering in the air, bouncing and landing.

use glam::Vec3;

use super::{Mode, bounce, jump_pad};
use crate::math::{TOLERANCE, flat, turn_between, turned, yaw_of};
use crate::movement::tick::Impact;
use crate::movement::{Button, Event, Tick};
use crate::world::Contact;

/// A capsule between two slopes is wedged if it makes less than this share of its way down.
const WEDGED: f32 = 0.05;

pub(super) fn update(tick: &mut Tick) {
    tick.set_crouched(tick.held(Button::Crouch));
    let start_height = tick.state.position.y;
    let before = tick.state.velocity;
    jump_pad::end_throw_if_asked(tick);
    let after = if tick.state.is_thrown() {
        with_gravity(tick, before)
    } else {
        let steered = accelerated(tick);
        following_input(tick, steered)
    };
    tick.state.velocity = after;
    tick.face(after);
    // The mean velocity makes a jump the same parabola at any tick rate.
    let motion = before.midpoint(after) * tick.seconds;

    let mut first_facing = None;
    let mut met_opposite_slopes = false;
    let end = tick.slide_until(motion, |tick, contact| {
        let facing = flat(contact.normal);
        met_opposite_slopes |= first_facing.get_or_insert(facing).dot(facing) < 0.0;
        bounce_off(tick, contact) || land(tick, contact)
    });

    let fallen = (tick.state.position.y - start_height).abs();
    if tick.state.is_grounded() {
        let remaining = if jump_pad::stick_landing(tick) {
            0.0
        } else {
            end.remaining
        };
        finish_on_foot(tick, flat(motion) * remaining);
        return;
    }
    if end.first_contact.is_some() {
        jump_pad::block_throw(tick);
    }
    if met_opposite_slopes && fallen < -motion.y * WEDGED {
        // Each slope is too steep to stand on, but it must be possible to jump out.
        tick.state.coyote = tick.profile.jump.coyote_time.max(2.0 * tick.seconds);
        tick.state.restore_air_moves();
    }
}

/// The velocity after a tick of gravity and steering.
///
/// Steering speeds the character up to a walk at most. A faster one can turn and brake, but gains
/// nothing.
pub(super) fn accelerated(tick: &Tick) -> Vec3 {
    let settings = &tick.profile.jump;
    let walk_speed = tick.profile.walk.speed * tick.state.speed_multiplier();
    let velocity = tick.state.velocity;
    let level = flat(velocity);
    let wish = tick.input.wish();
    let direction = wish.normalize_or_zero();
    let shortfall = (walk_speed * wish.length() - level.dot(direction)).max(0.0);
    let steered = level + direction * shortfall.min(settings.air_control * tick.seconds);
    let limited = steered.clamp_length_max(level.length().max(walk_speed));
    with_gravity(tick, limited.with_y(velocity.y))
}

fn with_gravity(tick: &Tick, velocity: Vec3) -> Vec3 {
    let settings = &tick.profile.jump;
    velocity
        .with_y(velocity.y - settings.gravity * tick.seconds)
        .clamp_length_max(settings.max_speed)
}

/// Turns a flight by as much as the input has turned during it, where that is too fast for steering
/// to have any effect. Input that is held steady turns nothing, so a wall jump keeps its push.
fn following_input(tick: &mut Tick, velocity: Vec3) -> Vec3 {
    let walk_speed = tick.profile.walk.speed * tick.state.speed_multiplier();
    let wish = tick.input.wish().try_normalize();
    let Some(wish) = wish.filter(|_| tick.input.steers_in_air) else {
        tick.state.steered_for = Vec3::ZERO;
        return velocity;
    };
    let steered_for = std::mem::replace(&mut tick.state.steered_for, wish);
    if steered_for == wish || velocity.dot(wish) <= walk_speed + TOLERANCE {
        return velocity;
    }
    let to_input = turn_between(yaw_of(velocity), yaw_of(wish));
    let input_turn = if steered_for == Vec3::ZERO {
        to_input
    } else {
        turn_between(yaw_of(steered_for), yaw_of(wish))
    };
    // It turns toward the input, and never past it.
    let due = input_turn.clamp(to_input.min(0.0), to_input.max(0.0));
    let most = tick.profile.jump.air_turn * tick.seconds;
    let turn = due.clamp(-most, most);
    if turn != due {
        tick.state.steered_for = turned(wish, turn - due);
    }
    turned(velocity, turn)
}

fn bounce_off(tick: &mut Tick, contact: &Contact) -> bool {
    let impact = Impact {
        normal: contact.normal,
        velocity: tick.state.velocity,
    };
    let Some(velocity) = bounce::try_bounce(tick, impact) else {
        return false;
    };
    tick.state.velocity = velocity;
    true
}

fn land(tick: &mut Tick, contact: &Contact) -> bool {
    // An edge that is brushed on the way up doesn't end a jump.
    let is_falling = tick.state.velocity.y <= 0.0;
    tick.state.ground = if is_falling || contact.on_face {
        tick.ground_at(contact)
    } else {
        None
    };
    if !tick.state.is_grounded() {
        return false;
    }
    tick.emit(Event::Landed((-tick.state.velocity.y).max(0.0)));
    // On a platform the velocity is relative to it.
    tick.state.velocity -= tick.motion_of_ground_at(contact.point) / tick.seconds;
    true
}

/// Walks what was left of the tick's motion on landing.
fn finish_on_foot(tick: &mut Tick, motion: Vec3) {
    let speed = tick.state.velocity.length();
    let is_grounded = tick.walk_by(motion);
    // A level speed that is turned up or down a slope would otherwise grow.
    tick.state.velocity = tick.state.velocity.clamp_length_max(speed);
    tick.switch(if is_grounded { Mode::Walk } else { Mode::Fall });
}
