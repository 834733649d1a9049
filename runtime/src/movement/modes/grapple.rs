//! `grapple`: swinging on a rope, or zipping along one.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mode, fall, walk};
use crate::level::Tag;
use crate::math::{flat, sin_cos};
use crate::movement::{Button, Input, State, Tick, seconds_at};
use crate::profile::Profile;
use crate::world::{Anchor, World};

/// A zip that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.5;
/// A grapple surface within this many radii of an anchor is the anchor's own, and doesn't hide it.
const ANCHOR_EXTENT: f32 = 4.0;
/// The rope pays out only when it is overstretched by this many metres, and so not by rounding.
const STRETCH_ROUNDING: f32 = 1e-4;
/// A rope that is within this share of its full length counts as fully taut.
const TAUT_ROUNDING: f32 = 1e-3;

/// The state of a swing or a zip.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grapple {
    /// Where the hook holds.
    pub anchor: Vec3,
    /// The rope's length from there to the body's centre, in metres.
    pub length: f32,
    /// From 0 when the rope hangs slack to 1 when it is at its full length.
    pub tension: f32,
    /// Whether it is a zip.
    pub zip: bool,
}

/// Where the hook would hold if it were thrown now. A crosshair shows this.
pub fn hook_target(state: &State, input: &Input, profile: &Profile, world: &World) -> Option<Vec3> {
    if !profile.grapple.enabled {
        return None;
    }
    let eye = state.eye(profile);
    let look = input.sane().look();
    let anchors = world.anchors().iter();
    let nearest_anchor = anchors
        .filter_map(|anchor| aimed_point(anchor, eye, look, profile, world))
        .min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)));
    let target = nearest_anchor.or_else(|| {
        let hit = world.ray(eye, look, profile.grapple.range())?;
        hit.tags.has(Tag::Grapple).then_some(hit.point)
    })?;
    let is_blocked = world.is_mover_between(eye, target, seconds_at(state.tick));
    (!is_blocked).then_some(target)
}

/// The point of an anchor that the hook would catch, if it is aimed at, in range and in sight.
fn aimed_point(
    anchor: &Anchor,
    eye: Vec3,
    look: Vec3,
    profile: &Profile,
    world: &World,
) -> Option<Vec3> {
    let settings = &profile.grapple;
    let point = anchor.nearest_to_line(eye, look);
    let (direction, distance) = (point - eye).normalize_and_length();
    let is_aimed_at = if settings.zip {
        let (_, cone_cosine) = sin_cos(settings.zip_cone);
        direction.dot(look) >= cone_cosine
    } else {
        let miss = (point - eye).reject_from_normalized(look).length();
        direction.dot(look) > 0.0 && miss <= anchor.radius + settings.aim_slack
    };
    if !(is_aimed_at && distance <= settings.range() + anchor.radius) {
        return None;
    }
    let is_in_sight = world.ray(eye, direction, distance).is_none_or(|hit| {
        hit.tags.has(Tag::Grapple) && hit.point.distance(point) <= ANCHOR_EXTENT * anchor.radius
    });
    is_in_sight.then_some(point)
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    if !tick.pressed(Button::Grapple) {
        return false;
    }
    let Some(anchor) = hook_target(&tick.state, &tick.input, tick.profile, tick.world) else {
        return false;
    };
    let settings = &tick.profile.grapple;
    tick.leave_ground();
    tick.set_crouched(false);
    tick.switch(Mode::Grapple(Grapple {
        anchor,
        length: anchor.distance(tick.center()).max(settings.min_length),
        tension: 1.0,
        zip: settings.zip,
    }));
    true
}

pub(super) fn update(tick: &mut Tick, rope: Grapple) {
    if rope.zip {
        zip(tick, rope);
    } else if tick.held(Button::Grapple) {
        swing(tick, rope);
    } else {
        let_go(tick);
    }
}

/// The tick is played in the next mode, so that the character doesn't stop for it.
fn let_go(tick: &mut Tick) {
    tick.walk_or_fall();
    if tick.state.is_grounded() {
        walk::update(tick);
    } else {
        fall::update(tick);
    }
}

/// Moves as if there were no rope, and then pulls the result back to within the rope's length.
fn swing(tick: &mut Tick, mut rope: Grapple) {
    let settings = &tick.profile.grapple;
    let center = tick.center();
    let is_reeling = tick.held(Button::Reel) && rope.length > settings.min_length;
    if is_reeling {
        let without_slack = rope.length.min(center.distance(rope.anchor));
        let reeled = without_slack - settings.reel_speed * tick.seconds;
        rope.length = reeled.max(settings.min_length);
    }

    let mut velocity = free_velocity(tick, &rope, is_reeling);
    let mut goal = center + tick.state.velocity.midpoint(velocity) * tick.seconds;
    let (outward, reach) = (goal - rope.anchor).normalize_and_length();
    let is_taut = reach > rope.length;
    if is_taut {
        goal = rope.anchor + outward * rope.length;
        let reel_speed = if is_reeling { settings.reel_speed } else { 0.0 };
        velocity -= outward * (velocity.dot(outward) + reel_speed).max(0.0);
    }
    tick.state.velocity = velocity;

    let motion = goal - center;
    if tick.state.is_grounded() && !is_taut {
        tick.walk_by(flat(motion));
    } else {
        tick.slide(motion);
        if tick.state.velocity.y > 0.0 || is_reeling {
            tick.leave_ground();
        } else {
            tick.snap_to_ground(0.0);
        }
    }

    // Collision beats the rope, which pays out rather than storing energy.
    let distance = tick.center().distance(rope.anchor);
    rope.length = rope.length.max(distance - STRETCH_ROUNDING);
    let stretch = distance / rope.length + TAUT_ROUNDING;
    rope.tension = ((stretch - settings.taut_from) / (1.0 - settings.taut_from)).clamp(0.0, 1.0);
    tick.face(tick.state.velocity);
    tick.state.mode = Mode::Grapple(rope);
}

/// The velocity after this tick, before the rope has its say. On a taut rope in the air the input
/// does nothing, and gravity alone adds speed.
fn free_velocity(tick: &Tick, rope: &Grapple, is_reeling: bool) -> Vec3 {
    let jump = &tick.profile.jump;
    let falling = tick.state.velocity - Vec3::Y * jump.gravity * tick.seconds;
    if tick.state.is_grounded() && !is_reeling {
        walk::accelerated(tick).with_y(falling.y.min(0.0))
    } else if rope.tension < 1.0 {
        fall::accelerated(tick)
    } else {
        falling.clamp_length_max(jump.max_speed)
    }
}

/// Flies straight at the anchor, and stops half a body's height short of it.
fn zip(tick: &mut Tick, mut rope: Grapple) {
    let settings = &tick.profile.grapple;
    let speed = settings.zip_speed;
    let start = tick.state.position;
    let (direction, distance) = (rope.anchor - tick.center()).normalize_and_length();
    let remaining = (distance - tick.capsule().height / 2.0).max(0.0);
    let length = remaining.min(speed * tick.seconds);
    tick.state.velocity = direction * speed;
    tick.face(direction);
    tick.slide(direction * length);
    let progress = (tick.state.position - start).dot(direction);
    rope.length = distance - progress;
    tick.state.mode = Mode::Grapple(rope);
    if length >= remaining || progress < BLOCKED * length {
        tick.state.velocity *= settings.zip_exit_speed.min(speed) / speed;
        tick.walk_or_fall();
    }
}
