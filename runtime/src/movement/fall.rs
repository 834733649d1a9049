//! `fall`: gravity, steering in the air, bouncing and landing.

use glam::Vec3;

use super::bounce::{self, Impact};
use super::{Button, Event, Mode, Tick};
use crate::math::flat;
use crate::world::Contact;

/// A body between two slopes is wedged if it makes less than this share of its way down.
const WEDGED: f32 = 0.05;

pub(super) fn update(tick: &mut Tick) {
    tick.set_crouched(tick.held(Button::Crouch));
    let (before, height) = (tick.state.velocity, tick.state.position.y);
    let after = accelerated(tick);
    tick.state.velocity = after;
    tick.face(after);
    // The mean velocity makes a jump the same parabola at any tick rate.
    let motion = before.midpoint(after) * tick.seconds;
    let (mut first_slope, mut pinched) = (None, false);
    let (_, left) = tick.slide_until(motion, |tick, contact| {
        pinched |= first_slope
            .get_or_insert(flat(contact.normal))
            .dot(flat(contact.normal))
            < 0.0;
        let bounced = bounce::try_off(
            tick,
            Impact {
                normal: contact.normal,
                velocity: tick.state.velocity,
            },
        );
        bounced
            .map(|velocity| tick.state.velocity = velocity)
            .is_some()
            || land(tick, contact)
    });
    if tick.state.is_grounded() {
        let speed = tick.state.velocity.length();
        let grounded = tick.walk_by(flat(motion) * left);
        // A level speed that is turned up or down a slope would otherwise grow.
        tick.state.velocity = tick.state.velocity.clamp_length_max(speed);
        tick.switch(if grounded { Mode::Walk } else { Mode::Fall });
    } else if pinched && (tick.state.position.y - height).abs() < -motion.y * WEDGED {
        // Wedged between slopes that are each too steep to stand on. It must be possible to jump out.
        tick.state.coyote = tick.profile.jump.coyote_time.max(2.0 * tick.seconds);
        tick.state.restore_air_moves();
    }
}

/// The velocity after a tick of gravity and steering.
pub(super) fn accelerated(tick: &Tick) -> Vec3 {
    let (jump, velocity, wish) = (&tick.profile.jump, tick.state.velocity, tick.input.wish());
    let (level, direction) = (flat(velocity), wish.normalize_or_zero());
    let room = (tick.profile.walk.speed * wish.length() - level.dot(direction)).max(0.0);
    let steered = level + direction * room.min(jump.air_control * tick.seconds);
    let steered = steered.clamp_length_max(level.length().max(tick.profile.walk.speed));
    steered
        .with_y(velocity.y - jump.gravity * tick.seconds)
        .clamp_length_max(jump.max_speed)
}

fn land(tick: &mut Tick, contact: &Contact) -> bool {
    // An edge that is brushed on the way up doesn't end a jump.
    let falling = tick.state.velocity.y <= 0.0;
    tick.state.ground = if falling || contact.on_face {
        tick.footing(contact)
    } else {
        None
    };
    if let Some(ground) = tick.state.ground {
        tick.emit(Event::Landed((-tick.state.velocity.y).max(0.0)));
        let carried = ground.carrier.map(|carrier| {
            tick.world
                .carried_by(carrier, contact.point, tick.clock, tick.seconds)
        });
        tick.state.velocity -= carried.unwrap_or_default() / tick.seconds;
    }
    tick.state.is_grounded()
}
