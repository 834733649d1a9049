//! Taking hold with the hands and letting go, which ladders, ziplines and ledges share.

use glam::Vec3;

use super::Mode;
use crate::movement::{Event, Tick};

/// After letting go, the hands take no hold for this many seconds.
const LOCKOUT: f32 = 0.3;
/// How quickly the body swings in under its hands, in metres a second.
pub(super) const SETTLE_SPEED: f32 = 5.0;
/// A jump off a hold rises this share of the height of one from the ground.
const JUMP_SHARE: f32 = 0.5;

pub(super) fn is_ready(tick: &Tick) -> bool {
    tick.state.grab_lockout <= 0.0
}

/// Enters a mode in which the hands hold the body. That restores the air moves, as landing does.
pub(super) fn take(tick: &mut Tick, mode: Mode) {
    tick.state.ground = None;
    tick.state.coyote = 0.0;
    tick.state.jump_buffer = 0.0;
    tick.state.last_wall = None;
    tick.state.restore_air_moves();
    tick.set_crouched(false);
    tick.switch(mode);
}

/// Falls from a hold at this velocity.
pub(super) fn let_go(tick: &mut Tick, velocity: Vec3) {
    tick.switch(Mode::Fall);
    tick.state.velocity = velocity;
    tick.state.grab_lockout = LOCKOUT;
}

/// The same with a small jump on top, if the character can jump.
pub(super) fn jump_off(tick: &mut Tick, velocity: Vec3) {
    let settings = &tick.profile.jump;
    tick.state.jump_buffer = 0.0;
    if settings.enabled {
        let_go(
            tick,
            velocity.with_y(settings.speed_for(JUMP_SHARE * settings.apex)),
        );
        tick.emit(Event::Jumped);
    } else {
        let_go(tick, velocity);
    }
}
