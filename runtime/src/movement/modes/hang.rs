//! `hang`: by the hands from a ledge, and along it and round its corners.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mode, climb, grip, wall_probe};
use crate::math::flat;
use crate::movement::{Button, State, Tick};
use crate::rules::{LedgeSpot, Rules, WALL_GAP};

/// Input counts only when more than this much of it is along the ledge.
const DEAD_ZONE: f32 = 0.3;
/// Input counts as unchanged while the cosine to what it was is above this, which is 37°.
const UNCHANGED_COSINE: f32 = 0.8;
/// The leading hand is this many body radii ahead of the body.
const HAND_OFFSET: f32 = 0.6;
/// A ledge is round a corner if the cosine between its normal and the way ahead is beyond this.
const CORNER_COSINE: f32 = 0.3;
/// A corner is too sharp to go round if the cosine between its faces' normals is below this.
const SHARPEST_COSINE: f32 = -0.6;
/// The ledge round a corner is looked for from this many body radii ahead.
const BEYOND_CORNER: f32 = 4.0;
/// The body hangs where it should if it is within this many metres of that.
const ARRIVED: f32 = 0.05;
/// The feet must be this many metres clear of the ground.
const FOOT_CLEARANCE: f32 = 0.1;

/// The state of a character that hangs from a ledge.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hang {
    /// The edge between the hands.
    pub lip: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Where the feet hang, once the body has settled.
    feet: Vec3,
    /// The place to pass on the way there, while it goes round an outside corner.
    corner: Option<Vec3>,
    /// The input that set it moving. While that is held it goes on, however the ledge turns.
    latch: Option<Latch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Latch {
    /// The input's unit direction in the world.
    wish: Vec3,
    /// −1 for the left and 1 for the right.
    side: f32,
}

impl Hang {
    /// Hanging from a ledge, as near its wall as the body fits when it climbs there.
    fn from_ledge(ledge: &LedgeSpot, tick: &Tick) -> Self {
        let distance = (ledge.front - ledge.lip).dot(ledge.out);
        Self {
            lip: ledge.lip,
            out: ledge.out,
            feet: ledge.lip + ledge.out * distance - Vec3::Y * tick.profile.body.hand_height(),
            corner: None,
            latch: None,
        }
    }
}

/// Hangs from a ledge that has been caught, if that is above the head and there is room below it.
pub(super) fn try_start(tick: &mut Tick, ledge: &LedgeSpot) -> bool {
    let is_overhead = ledge.lip.y > tick.state.position.y + tick.profile.body.height;
    if !tick.profile.hang.enabled || !is_overhead {
        return false;
    }
    let hang = Hang::from_ledge(ledge, tick);
    let can_hang = tick.dry_run(|tick| swings_to(tick, &[hang.feet]));
    if can_hang {
        grip::take(tick, Mode::Hang(hang));
    }
    can_hang
}

/// Where the feet are when the character hangs from a ledge, if it has room to.
pub fn hanging_place(ledge: &LedgeSpot, rules: Rules) -> Option<Vec3> {
    let profile = rules.profile;
    if !profile.hang.enabled {
        return None;
    }
    let mut tick = Tick::asking(State::new(ledge.front, 0.0), rules);
    let feet = Hang::from_ledge(ledge, &tick).feet;
    // A catch swings in from farther out, and may come to rest against a bulge in the wall.
    let mut starts = [0.0, ARRIVED, profile.wall.set_back]
        .into_iter()
        .map(|distance| feet + ledge.out * distance);
    let start = starts.find(|&it| rules.world.has_room(it, &profile.body, false))?;
    tick.state.position = start;
    swings_to(&mut tick, &[feet]).then_some(tick.state.position)
}

/// Moves the upright body through some places. Returns whether it gets there, off the ground.
fn swings_to(tick: &mut Tick, places: &[Vec3]) -> bool {
    tick.set_crouched(false);
    for &place in places {
        // Twice, since the first slide may be turned aside.
        tick.slide(place - tick.state.position);
        tick.slide(place - tick.state.position);
        if tick.state.position.distance(place) > ARRIVED {
            return false;
        }
    }
    let below = tick.sweep(tick.capsule(), Vec3::NEG_Y * FOOT_CLEARANCE);
    !tick.state.crouched && below.is_none_or(|hit| !tick.is_floor(hit.contact.normal))
}

/// The ledge that the hands of a body with its feet at a point find in a direction.
fn ledge_toward(tick: &mut Tick, feet: Vec3, toward: Vec3, reach: f32) -> Option<LedgeSpot> {
    let profile = tick.profile;
    let rules = tick.rules();
    let hands = feet + Vec3::Y * (profile.body.hand_height() - profile.ledge.band / 2.0);
    let wall = wall_probe::cast(tick, hands, toward, reach, |hit| rules.find_ledge(hit))?;
    Some(wall.spot)
}

fn ledge_in_front(tick: &mut Tick, feet: Vec3, out: Vec3) -> Option<LedgeSpot> {
    let reach = tick.profile.body.radius + 2.0 * tick.profile.wall.set_back;
    ledge_toward(tick, feet, -out, reach)
}

/// Jump climbs, and crouch drops.
pub(super) fn try_leave(tick: &mut Tick, hang: Hang) -> bool {
    let ledge = ledge_in_front(tick, hang.feet, hang.out);
    let Some(ledge) = ledge.filter(|_| !tick.pressed(Button::Crouch)) else {
        grip::let_go(tick, Vec3::ZERO);
        return true;
    };
    tick.state.jump_buffer > 0.0 && hang.corner.is_none() && climb::climb_onto(tick, &ledge)
}

pub(super) fn update(tick: &mut Tick, mut hang: Hang) {
    let start = tick.state.position;
    let stride = tick.profile.hang.speed * tick.state.speed_multiplier() * tick.seconds;
    let effort = read_input(tick, &mut hang);
    let has_settled = hang.corner.is_none() && start.distance(hang.feet) <= ARRIVED;
    if has_settled && effort != 0.0 {
        let ahead = Vec3::Y.cross(hang.out) * effort.signum();
        let next = along_ledge(tick, &hang, ahead, effort.abs() * stride)
            .or_else(|| into_corner(tick, &hang, ahead))
            .or_else(|| round_corner(tick, &hang, ahead));
        if let Some(next) = next {
            hang = Hang {
                latch: hang.latch,
                ..next
            };
        }
    }

    // A catch swings the body in quickly. After that it goes hand over hand.
    let is_caught = (start.y - hang.feet.y).abs() > ARRIVED || hang.latch.is_none();
    let most = if is_caught {
        grip::SETTLE_SPEED * tick.seconds
    } else {
        stride.max(WALL_GAP)
    };
    let goal = hang.corner.unwrap_or(hang.feet);
    tick.slide((goal - start).clamp_length_max(most));
    hang.corner = hang
        .corner
        .filter(|it| it.distance(tick.state.position) > ARRIVED);
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.face(flat(hang.lip - tick.state.position).normalize_or(-hang.out));
    tick.state.mode = Mode::Hang(hang);
}

/// How hard the input asks to move along the ledge, from −1 for the left to 1 for the right.
fn read_input(tick: &Tick, hang: &mut Hang) -> f32 {
    let (wish, effort) = tick.input.wish().normalize_and_length();
    let along = wish.dot(Vec3::Y.cross(hang.out)) * effort;
    let is_held = |latch: &Latch| effort > 0.0 && latch.wish.dot(wish) > UNCHANGED_COSINE;
    hang.latch = hang.latch.filter(is_held);
    if hang.latch.is_none() && along.abs() > DEAD_ZONE {
        let side = along.signum();
        hang.latch = Some(Latch { wish, side });
    }
    hang.latch.map_or(0.0, |latch| latch.side * effort)
}

/// Hanging `length` metres on, if the ledge goes on under the leading hand and the body has room.
fn along_ledge(tick: &mut Tick, hang: &Hang, ahead: Vec3, length: f32) -> Option<Hang> {
    let feet = hang.feet + ahead * length;
    let under_hand = feet + ahead * HAND_OFFSET * tick.profile.body.radius;
    ledge_in_front(tick, under_hand, hang.out)?;
    let ledge = ledge_in_front(tick, feet, hang.out)?;
    let mut next = Hang::from_ledge(&ledge, tick);
    // The body keeps the place along the ledge that was asked for, whichever ray found it.
    let shift = ahead * (feet - next.feet).dot(ahead);
    next.feet += shift;
    next.lip += shift;
    // It stops short of a wall across the way, so that it can hang from that too.
    let is_free = tick
        .sweep(tick.capsule(), ahead * (length + WALL_GAP))
        .is_none();
    let fits = is_free && tick.dry_run(|tick| swings_to(tick, &[next.feet]));
    fits.then_some(next)
}

/// Hanging from the ledge of a wall across the way.
fn into_corner(tick: &mut Tick, hang: &Hang, ahead: Vec3) -> Option<Hang> {
    let ledge = ledge_in_front(tick, hang.feet, -ahead)?;
    let next = Hang::from_ledge(&ledge, tick);
    let is_across = ledge.out.dot(ahead) < -CORNER_COSINE;
    let fits = is_across && tick.dry_run(|tick| swings_to(tick, &[next.feet]));
    fits.then_some(next)
}

/// Hanging from the ledge round an outside corner. From above:
///
/// ```text
///   #########|
///   #########|<-- next --- beyond
///   ---------'     |
///      feet ---- corner
/// ```
fn round_corner(tick: &mut Tick, hang: &Hang, ahead: Vec3) -> Option<Hang> {
    let radius = tick.profile.body.radius;
    let distance = (hang.feet - hang.lip).dot(hang.out);
    let beyond = hang.feet + ahead * BEYOND_CORNER * radius - hang.out * (distance + radius);
    let ledge = ledge_toward(tick, beyond, -ahead, (BEYOND_CORNER + 1.0) * radius)?;
    let turn = ledge.out.dot(ahead);
    if turn < CORNER_COSINE || ledge.out.dot(hang.out) < SHARPEST_COSINE {
        return None;
    }
    let mut next = Hang::from_ledge(&ledge, tick);
    // Where the two lines that the body moves along meet.
    let corner = hang.feet + ahead * (next.feet - hang.feet).dot(ledge.out) / turn;
    next.corner = Some(corner);
    let fits = tick.dry_run(|tick| swings_to(tick, &[corner, next.feet]));
    fits.then_some(next)
}
