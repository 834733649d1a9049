//! `grapple`: swinging on a rope, or zipping along one.

use glam::Vec3;

use super::{Button, Input, Mode, State, Tick, fall, seconds_at, walk};
use crate::level::Tag;
use crate::math::{flat, sin_cos};
use crate::profile::Profile;
use crate::world::{Anchor, World};

/// A zip that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.5;

/// The state of a swing or a zip.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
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
    let (settings, eye, look) = (&profile.grapple, state.eye(profile), input.sane().look());
    let reach = settings.range();
    let aimed_at = |anchor: &Anchor| {
        let point = anchor.nearest_to_line(eye, look);
        let (direction, distance) = (point - eye).normalize_and_length();
        let aimed = match settings.zip {
            true => direction.dot(look) >= sin_cos(settings.zip_cone).1,
            false => {
                direction.dot(look) > 0.0
                    && (point - eye).reject_from_normalized(look).length()
                        <= anchor.radius + settings.aim_slack
            }
        };
        let visible = || {
            world.ray(eye, direction, distance).is_none_or(|hit| {
                hit.tags.has(Tag::Grapple) && hit.point.distance(point) <= 4.0 * anchor.radius
            })
        };
        (aimed && distance <= reach + anchor.radius && visible()).then_some(point)
    };
    if !settings.enabled {
        return None;
    }
    let anchor = world
        .anchors()
        .iter()
        .filter_map(aimed_at)
        .min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)));
    let target = anchor.or_else(|| {
        world
            .ray(eye, look, reach)
            .filter(|hit| hit.tags.has(Tag::Grapple))
            .map(|hit| hit.point)
    });
    target.filter(|target| !world.is_mover_between(eye, *target, seconds_at(state.tick)))
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let thrown = tick
        .pressed(Button::Grapple)
        .then(|| hook_target(&tick.state, &tick.input, tick.profile, tick.world));
    let Some(anchor) = thrown.flatten() else {
        return false;
    };
    tick.leave_ground();
    tick.set_crouched(false);
    let length = anchor
        .distance(tick.state.center(tick.profile))
        .max(tick.profile.grapple.min_length);
    tick.switch(Mode::Grapple(Grapple {
        anchor,
        length,
        tension: 1.0,
        zip: tick.profile.grapple.zip,
    }));
    true
}

pub(super) fn update(tick: &mut Tick, rope: Grapple) {
    if rope.zip {
        zip(tick, rope);
    } else if tick.held(Button::Grapple) {
        swing(tick, rope);
    } else {
        tick.walk_or_fall();
        if tick.state.is_grounded() {
            walk::update(tick)
        } else {
            fall::update(tick)
        }
    }
}

fn swing(tick: &mut Tick, mut rope: Grapple) {
    let (settings, seconds) = (&tick.profile.grapple, tick.seconds);
    let (center, before) = (tick.state.center(tick.profile), tick.state.velocity);
    let distance = center.distance(rope.anchor);
    let reeling = tick.held(Button::Reel) && rope.length > settings.min_length;
    if reeling {
        rope.length =
            (rope.length.min(distance) - settings.reel_speed * seconds).max(settings.min_length);
    }
    // Only legs on the ground add speed. On a taut rope in the air, gravity alone does.
    let falling = before - Vec3::Y * tick.profile.jump.gravity * seconds;
    let mut velocity = match (tick.state.is_grounded() && !reeling, rope.tension < 1.0) {
        (true, _) => walk::accelerated(tick).with_y(falling.y.min(0.0)),
        (false, true) => fall::accelerated(tick),
        (false, false) => falling.clamp_length_max(tick.profile.jump.max_speed),
    };
    let mut goal = center + before.midpoint(velocity) * seconds;
    let (outward, reach) = (goal - rope.anchor).normalize_and_length();
    if reach > rope.length {
        goal = rope.anchor + outward * rope.length;
        velocity -= outward
            * (velocity.dot(outward) + if reeling { settings.reel_speed } else { 0.0 }).max(0.0);
    }
    tick.state.velocity = velocity;
    let motion = goal - center;
    let on_foot = tick.state.is_grounded() && reach <= rope.length;
    if on_foot {
        tick.walk_by(flat(motion));
    } else {
        tick.slide(motion);
        let rising = tick.state.velocity.y > 0.0;
        if rising || reeling {
            tick.leave_ground()
        } else {
            _ = tick.find_ground(0.0);
        }
    }
    // Collision beats the rope, which pays out rather than storing energy.
    let distance = tick.state.center(tick.profile).distance(rope.anchor);
    rope.length = rope.length.max(distance - 1e-4);
    rope.tension = ((distance / rope.length + 1e-3 - settings.taut_from)
        / (1.0 - settings.taut_from))
        .clamp(0.0, 1.0);
    tick.face(tick.state.velocity);
    tick.state.mode = Mode::Grapple(rope);
}

fn zip(tick: &mut Tick, mut rope: Grapple) {
    let (settings, start) = (&tick.profile.grapple, tick.state.position);
    let (direction, distance) =
        (rope.anchor - tick.state.center(tick.profile)).normalize_and_length();
    let (speed, left) = (
        settings.zip_speed,
        (distance - tick.body().height / 2.0).max(0.0),
    );
    let length = left.min(speed * tick.seconds);
    tick.state.velocity = direction * speed;
    tick.face(direction);
    tick.slide(direction * length);
    let made = (tick.state.position - start).dot(direction);
    rope.length = distance - made;
    tick.state.mode = Mode::Grapple(rope);
    if length >= left || made < BLOCKED * length {
        tick.state.velocity *= settings.zip_exit_speed.min(speed) / speed;
        tick.walk_or_fall();
    }
}
