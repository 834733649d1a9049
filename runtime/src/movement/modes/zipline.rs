//! `zipline`: hanging from a cable, and running down it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Hindrance, Journey, Mode, grip};
use crate::math::{facing, flat};
use crate::movement::{Button, Event, Input, State, TICK_RATE, TICK_SECONDS, Tick, step};
use crate::profile::Body;
use crate::rules::Rules;
use crate::world::Cable;

/// A cable that falls by less than this for each metre is level, and is ridden either way.
const LEVEL_SLOPE: f32 = 0.02;
/// Within this many metres of its end a cable is not caught, and a ride has got there.
const END_ZONE: f32 = 1.0;
/// A ride that makes less than this share of its way in a tick is blocked.
const BLOCKED: f32 = 0.3;
/// The cable may be at these shares of the hands' height for them to catch it.
const CATCH_HEIGHTS: [f32; 3] = [1.0, 0.8, 0.6];
/// A ride is traced for at most this many ticks.
const MAX_TRACED_TICKS: u32 = 300 * TICK_RATE;
/// Room to hang is looked for at this many places along the start of a cable, a radius apart.
const START_PLACES: u32 = 12;

/// The state of a ride on a zipline.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Zipline {
    /// The end of the cable that it heads for.
    pub end: Vec3,
    /// The unit direction of the ride.
    pub direction: Vec3,
    /// Along the cable, in metres a second.
    pub speed: f32,
    /// The number of the zipline's marker.
    cable: u32,
    /// From the feet up to the hands, in metres.
    hand_height: f32,
}

impl Zipline {
    /// Downhill, or on a level cable the way that is nearer to `heading`.
    fn along(cable: &Cable, heading: Vec3, body: &Body) -> Self {
        let downhill = (cable.bottom - cable.top).normalize_or_zero();
        let is_reversed = -downhill.y < LEVEL_SLOPE && downhill.dot(heading) < 0.0;
        Self {
            end: if is_reversed { cable.top } else { cable.bottom },
            direction: if is_reversed { -downhill } else { downhill },
            speed: 0.0,
            cable: cable.object.number(),
            hand_height: body.hand_height(),
        }
    }

    /// How many metres are left to ride, with the feet at a point.
    fn remaining(&self, feet: Vec3) -> f32 {
        (self.end - feet - Vec3::Y * self.hand_height).dot(self.direction)
    }

    /// The point of the cable that is held, with the feet at a point.
    pub(in crate::movement) fn nearest_to(&self, feet: Vec3) -> Vec3 {
        self.end - self.direction * self.remaining(feet)
    }
}

/// Whether a cable passes near enough to the upper body for the hands to hold it.
fn is_in_reach(cable: &Cable, tick: &Tick) -> bool {
    let hand_height = tick.profile.body.hand_height();
    CATCH_HEIGHTS.into_iter().any(|share| {
        let hands = tick.state.position + Vec3::Y * share * hand_height;
        cable.nearest(hands).distance(hands) <= tick.profile.zipline.reach
    })
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    if !tick.profile.zipline.enabled || !grip::is_ready(tick) {
        return false;
    }
    for cable in tick.world.cables() {
        if tick.state.last_cable == Some(cable.object.number()) || !is_in_reach(cable, tick) {
            continue;
        }
        let heading = tick.input.wish().normalize_or(facing(tick.input.yaw));
        let mut ride = Zipline::along(cable, heading, &tick.profile.body);
        if ride.remaining(tick.state.position) > END_ZONE {
            ride.speed = flat(tick.state.velocity).dot(ride.direction);
            grip::take(tick, Mode::Zipline(ride));
            return true;
        }
    }
    false
}

/// Jumping and crouching both let go, and keep the speed.
pub(super) fn try_leave(tick: &mut Tick) -> bool {
    let velocity = tick.state.velocity;
    if tick.pressed(Button::Jump) {
        grip::jump_off(tick, velocity);
    } else if tick.pressed(Button::Crouch) {
        grip::let_go(tick, velocity);
    } else {
        return false;
    }
    true
}

pub(super) fn update(tick: &mut Tick, mut ride: Zipline) {
    let settings = &tick.profile.zipline;
    let gain = -ride.direction.y * tick.profile.jump.gravity * tick.seconds;
    ride.speed = (ride.speed + gain).clamp(settings.min_speed, settings.max_speed);

    let start = tick.state.position;
    let remaining = ride.remaining(start);
    let length = remaining.min(ride.speed * tick.seconds);
    let under_cable = ride.nearest_to(start) - Vec3::Y * ride.hand_height;
    let settling = (under_cable - start).clamp_length_max(grip::SETTLE_SPEED * tick.seconds);
    tick.slide(ride.direction * length + settling);
    tick.state.velocity = ride.direction * ride.speed;
    tick.face(ride.direction);
    tick.state.mode = Mode::Zipline(ride);

    // The feet may drag over a floor, until that has lifted the body to the cable.
    let feet = tick.state.position;
    let is_lifted_off = ride.nearest_to(feet).y - feet.y < ride.hand_height / 2.0 - settings.reach;
    let progress = (feet - start).dot(ride.direction);
    if length >= remaining || progress < BLOCKED * length || is_lifted_off {
        grip::let_go(tick, ride.direction * ride.speed.min(settings.exit_speed));
    }
}

/// A cable that has been left is not caught again in the same flight, which runs along it.
pub(super) fn finish(tick: &mut Tick, ride: Zipline) {
    tick.state.last_cable = Some(ride.cable);
}

/// A ride down a whole cable, from as near its top as there is room to hang.
pub fn ride_of(cable: &Cable, rules: Rules) -> Journey {
    let Rules { world, profile, .. } = rules;
    let body = &profile.body;
    let ride = Zipline::along(cable, cable.bottom - cable.top, body);
    let under_top = cable.top - Vec3::Y * ride.hand_height;
    let start = (0..START_PLACES)
        .map(|index| under_top + ride.direction * body.radius * index as f32)
        .flat_map(|feet| [feet, feet + Vec3::Y * profile.zipline.reach])
        .find(|feet| world.has_room(*feet, body, false));

    let mut state = State::new(start.unwrap_or(under_top), 0.0);
    let mut feet = vec![state.position];
    let is_long_enough = ride.remaining(state.position) > END_ZONE;
    if start.is_some() {
        state.mode = Mode::Zipline(ride);
    }
    let mut is_deadly = false;
    for _ in 0..MAX_TRACED_TICKS {
        if is_deadly || !matches!(state.mode, Mode::Zipline(_)) {
            break;
        }
        let (next, events) = step(&state, &Input::default(), profile, world);
        state = next;
        is_deadly = events.iter().any(Event::is_fatal);
        feet.push(state.position);
    }
    // One that is still going when the trace ends has met nothing so far.
    let is_riding = matches!(state.mode, Mode::Zipline(_));
    let hindrance = if !is_long_enough {
        Some(Hindrance::TooShort)
    } else if is_deadly {
        Some(Hindrance::Hazard)
    } else if !is_riding && ride.remaining(state.position) > END_ZONE + body.radius {
        Some(Hindrance::Blocked)
    } else {
        None
    };
    Journey {
        seconds: (feet.len() - 1) as f32 * TICK_SECONDS,
        hindrance,
        feet,
    }
}
