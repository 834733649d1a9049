//! Bouncing, which is no mode: while its button is held, a collision mirrors the velocity.

use glam::Vec3;

use super::Mode;
use crate::movement::tick::Impact;
use crate::movement::{Button, Event, Tick};

/// A collision slower than this, in metres a second, is a touch and doesn't bounce.
const MIN_SPEED: f32 = 1.0;

/// If an impact is a bounce, starts the cooldown and gives the velocity after it.
pub(super) fn try_bounce(tick: &mut Tick, impact: Impact) -> Option<Vec3> {
    let settings = &tick.profile.bounce;
    let is_ready =
        settings.enabled && tick.held(Button::Bounce) && tick.state.bounce_cooldown <= 0.0;
    let is_hard_enough = impact.velocity.dot(impact.normal) < -MIN_SPEED;
    if !(is_ready && is_hard_enough) {
        return None;
    }
    tick.state.bounce_cooldown = settings.cooldown;
    tick.emit(Event::Bounced);
    let mirrored = impact.velocity.reflect(impact.normal);
    Some((mirrored * settings.gain).clamp_length_max(settings.max_speed))
}

/// Bounces off the first thing that this tick's move ran into.
pub(super) fn after_move(tick: &mut Tick) {
    let Some(impact) = tick.impact else {
        return;
    };
    let Some(velocity) = try_bounce(tick, impact) else {
        return;
    };
    // A dash and a zip set the velocity on each tick, which would undo the bounce.
    let sets_its_own_velocity = match tick.state.mode {
        Mode::Dash(_) => true,
        Mode::Grapple(rope) => rope.zip,
        _ => false,
    };
    if sets_its_own_velocity {
        tick.walk_or_fall();
    }
    tick.state.velocity = velocity;
}
