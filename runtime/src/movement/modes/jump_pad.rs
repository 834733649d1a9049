//! Jump pads, which start a fall that comes down where they point.
//!
//! The throw is aimed from wherever the character touches the pad, and nothing steers it. Only a
//! button or a collision ends it early.

use glam::Vec3;

use super::Mode;
use crate::level::Tag;
use crate::math::flat;
use crate::movement::{Button, Event, Tick};
use crate::profile::Profile;
use crate::rules::Rules;
use crate::world::{Capsule, JumpPad, Nearby};

/// A throw counts as one for this many seconds after it should have landed, since its target may
/// be a little above the floor.
const GRACE: f32 = 0.15;
/// An arc is traced in this many straight pieces.
const ARC_PIECES: u32 = 48;
/// An arc has arrived if it is stopped within this many body radii of its target.
const ARRIVED: f32 = 1.5;

/// Where a jump pad or a zipline takes the character.
#[derive(Debug, Clone, PartialEq)]
pub struct Journey {
    /// The feet, from the start up to where it ends or is stopped.
    pub feet: Vec<Vec3>,
    /// How long that takes.
    pub seconds: f32,
    /// Why it doesn't get all the way, if it doesn't.
    pub hindrance: Option<Hindrance>,
}

/// What keeps a jump pad or a zipline from getting the character there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Hindrance {
    /// Geometry.
    #[error("Blocked: the body hits something on the way")]
    Blocked,
    /// A hazard marker or surface.
    #[error("Deadly: the body touches a hazard on the way")]
    Hazard,
    /// It would be thrown again.
    #[error("Blocked: another jump pad is in the way")]
    OtherPad,
    /// A pad that nothing can touch.
    #[error("Buried: the pad is under the floor")]
    Buried,
    /// A fall is slowed to the profile's top speed, so the throw would miss.
    #[error("Too far: the body can't go that fast")]
    TooFast,
    /// A cable that is never caught.
    #[error("Too short to ride")]
    TooShort,
}

impl Journey {
    /// Whether it gets all the way.
    pub fn arrives(&self) -> bool {
        self.hindrance.is_none()
    }
}

/// The start of a flight.
struct Throw {
    velocity: Vec3,
    /// How long it takes to get to the target.
    seconds: f32,
}

impl Throw {
    fn aimed(pad: &JumpPad, feet: Vec3, profile: &Profile) -> Self {
        let gravity = profile.jump.gravity;
        let offset = pad.to - feet;
        let apex = offset.y.max(0.0) + pad.rise;
        let up_and_down = profile.jump.speed_for(apex) + profile.jump.speed_for(apex - offset.y);
        let at_top_speed = flat(offset).length() / profile.jump_pad.max_speed;
        let seconds = (up_and_down / gravity).max(at_top_speed);
        Self {
            velocity: offset / seconds + Vec3::Y * gravity * seconds / 2.0,
            seconds,
        }
    }

    fn velocity_after(&self, seconds: f32, profile: &Profile) -> Vec3 {
        self.velocity - Vec3::Y * profile.jump.gravity * seconds
    }
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let state = &tick.state;
    let is_leaving_a_pad = state.is_thrown() && state.velocity.y > 0.0;
    if !tick.profile.jump_pad.enabled || is_leaving_a_pad {
        return false;
    }
    let body = &tick.profile.body;
    let feet = state.position;
    let mut pads = tick.world.jump_pads().iter();
    let Some(pad) = pads.find(|pad| pad.volume.is_touched([feet; 2], body, state.crouched)) else {
        tick.state.is_throw_blocked = false;
        return false;
    };
    if state.is_throw_blocked {
        return false;
    }
    let throw = Throw::aimed(pad, feet, tick.profile);
    tick.switch(Mode::Fall);
    tick.emit(Event::Thrown);
    tick.state.velocity = throw.velocity;
    tick.state.ground = None;
    tick.state.coyote = 0.0;
    tick.state.jump_buffer = 0.0;
    tick.state.last_wall = None;
    tick.state.restore_air_moves();
    // A pad that points at itself is a trampoline. Only steering gets the character off it.
    let is_trampoline = pad.is_touched(pad.to, body);
    tick.state.throw_left = if is_trampoline {
        GRACE
    } else {
        throw.seconds + GRACE
    };
    true
}

/// Crouching gives the player the flight back.
pub(super) fn end_throw_if_asked(tick: &mut Tick) {
    if tick.pressed(Button::Crouch) {
        tick.state.throw_left = 0.0;
    }
}

/// A collision ends a throw. A pad that is still touched must not throw again, or one under a low
/// ceiling would never let go.
pub(super) fn block_throw(tick: &mut Tick) {
    tick.state.is_throw_blocked |= tick.state.is_thrown();
    tick.state.throw_left = 0.0;
}

/// On landing from a throw, sheds the speed that would carry the character past its target. Returns
/// whether it was one.
pub(super) fn stick_landing(tick: &mut Tick) -> bool {
    if !tick.state.is_thrown() {
        return false;
    }
    let onward = flat(tick.state.velocity).normalize_or_zero();
    let wanted = tick.input.wish().dot(onward).max(0.0) * tick.profile.walk.speed;
    tick.state.velocity = flat(tick.state.velocity).clamp_length_max(wanted);
    true
}

/// The arc of a standing character from the middle of a pad, by formula and by sweeps.
pub fn throw_of(pad: &JumpPad, rules: Rules) -> Journey {
    let body = &rules.profile.body;
    let above = pad.at + Vec3::Y * body.step_height;
    let start = rules
        .world
        .settle(above, body, body.step_height)
        .unwrap_or(pad.at);
    let mut journey = Journey {
        feet: vec![start],
        seconds: 0.0,
        hindrance: Some(Hindrance::Buried),
    };
    if pad.is_touched(start, body) {
        journey.hindrance = trace(pad, start, rules, &mut journey).err();
    }
    journey
}

fn trace(
    pad: &JumpPad,
    mut feet: Vec3,
    rules: Rules,
    journey: &mut Journey,
) -> Result<(), Hindrance> {
    let Rules { world, profile, .. } = rules;
    let body = &profile.body;
    let throw = Throw::aimed(pad, feet, profile);
    let capsule = Capsule {
        feet: Vec3::ZERO,
        radius: body.radius,
        height: body.height,
    };
    let piece_seconds = throw.seconds / ARC_PIECES as f32;
    for _ in 0..ARC_PIECES {
        let velocity = throw.velocity_after(journey.seconds + piece_seconds / 2.0, profile);
        if velocity.length() > profile.jump.max_speed {
            return Err(Hindrance::TooFast);
        }
        let motion = velocity * piece_seconds;
        let nearby = Nearby::gather(world, feet, capsule.swept_bounds(motion), 0.0);
        let hit = nearby.sweep(capsule, motion);
        feet += motion * hit.map_or(1.0, |(share, _)| share);
        journey.feet.push(feet);
        journey.seconds += piece_seconds;

        let is_on_hazard = hit.is_some_and(|(_, contact)| contact.tags.has(Tag::Hazard));
        if is_on_hazard || world.is_in_hazard(feet, body) {
            return Err(Hindrance::Hazard);
        }
        // A pad at the target is the next of a chain.
        let mut others = world
            .jump_pads()
            .iter()
            .filter(|it| !it.is_touched(pad.to, body));
        if velocity.y < 0.0 && others.any(|it| it.object != pad.object && it.is_touched(feet, body))
        {
            return Err(Hindrance::OtherPad);
        }
        if hit.is_some() {
            break;
        }
    }
    if feet.distance(pad.to) > ARRIVED * body.radius {
        return Err(Hindrance::Blocked);
    }
    Ok(())
}
