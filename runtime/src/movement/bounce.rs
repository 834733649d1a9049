//! Bouncing, which is no mode: while its button is held, a hit mirrors the velocity.

use glam::Vec3;

use super::{Button, Event, Mode, Tick};

/// A hit slower than this, in metres a second, is a touch and doesn't bounce.
const LEAST_SPEED: f32 = 1.0;

/// The first thing that the body ran into in a tick.
#[derive(Debug, Clone, Copy)]
pub(super) struct Impact {
    pub normal: Vec3,
    /// From before the hit.
    pub velocity: Vec3,
}

/// The velocity after an impact, if it is a bounce.
pub(super) fn try_off(tick: &mut Tick, Impact { normal, velocity }: Impact) -> Option<Vec3> {
    let bounce = &tick.profile.bounce;
    let ready = bounce.enabled && tick.held(Button::Bounce) && tick.state.bounce_cooldown <= 0.0;
    (ready && velocity.dot(normal) < -LEAST_SPEED).then(|| {
        tick.state.bounce_cooldown = bounce.cooldown;
        tick.emit(Event::Bounced);
        (velocity.reflect(normal) * bounce.gain).clamp_length_max(bounce.max_speed)
    })
}

/// Bounces off what `mode` ran into, unless it holds the body to a wall on purpose. A fall bounces in mid-move instead.
pub(super) fn after(tick: &mut Tick, mode: Mode) {
    let free = matches!(
        mode,
        Mode::Walk | Mode::Slide | Mode::Dash(_) | Mode::Grapple(_)
    );
    let Some(velocity) = tick
        .impact
        .filter(|_| free)
        .and_then(|impact| try_off(tick, impact))
    else {
        return;
    };
    if matches!(
        tick.state.mode,
        Mode::Dash(_) | Mode::Grapple(super::Grapple { zip: true, .. })
    ) {
        tick.walk_or_fall();
    }
    tick.state.velocity = velocity;
}
