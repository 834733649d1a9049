//! `ladder`: climbing what is tagged `Ladder`.
//!
//! A ladder is found by what the capsule touches, since rays would pass between its rungs. Input
//! toward it climbs, and input away from it goes down. So one key that is held takes the character
//! from the floor to the top, or over the edge and down to the floor.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mode, climb as ledge, grip};
use crate::level::Tag;
use crate::math::flat;
use crate::movement::{Button, Tick};
use crate::rules::WALL_GAP;
use crate::world::Capsule;

/// The hands hold a ladder that is within this many metres of the capsule.
const REACH: f32 = 0.15;
/// The capsule keeps this many metres from it, so as not to catch on the rungs of one that leans.
const STANDOFF: f32 = 0.04;
/// Input goes toward a ladder, or away from it, if the cosine is above this, which is 60°.
const TOWARD_COSINE: f32 = 0.5;
/// Touching only an edge, it takes this cosine, which is 37°. So a run along a wall passes the rails.
const TOWARD_EDGE_COSINE: f32 = 0.8;
/// A jump off goes this many times as far to the side that is asked for as it goes backward.
const JUMP_SIDEWAYS: f32 = 2.0;
/// A move that makes less than this share of its way is blocked.
const BLOCKED: f32 = 0.25;
/// Input counts only when it is longer than this.
const DEAD_ZONE: f32 = 0.2;
/// Each hand is this many body radii to the side, and feels for the ladder as a thinner capsule.
const HAND_OFFSET: f32 = 0.6;
/// A hand has the ladder ahead of it if the cosine to the body's own hold is above this.
const AHEAD_COSINE: f32 = 0.9;
/// With only one hand on the ladder, the body moves that way at this share of its speed.
const CENTRING: f32 = 0.3;
/// The way over the top clears it by these shares of a step, since the floor may be higher.
const CLEARANCES: [f32; 3] = [0.0, 0.5, 1.0];
/// The feet have got somewhere within this many metres.
const ARRIVED: f32 = 0.05;

/// The state of a character on a ladder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ladder {
    /// The horizontal unit direction out of the ladder.
    pub out: Vec3,
    /// Its top, once that is below the hands.
    pub top: Option<Vec3>,
    /// Where the feet are going while it gets on or off at the top.
    crossing: Option<Crossing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Crossing {
    /// Out over the edge, and then down to here.
    On(Vec3),
    /// Up to the height of this, and then over to it.
    Off(Vec3),
}

/// What a capsule has of a ladder.
#[derive(Clone, Copy)]
struct Hold {
    out: Vec3,
    /// From the capsule to the nearest part, in metres.
    gap: f32,
    /// The highest point that it touches.
    highest: Vec3,
    /// Whether it touches more than edges.
    is_on_face: bool,
}

/// The ladder that is in reach of a capsule on the side that `toward` points to.
fn hold_of(tick: &mut Tick, capsule: Capsule, toward: Vec3) -> Option<Hold> {
    let around = capsule.bounds().grown(Vec3::splat(REACH));
    if !tick.world.ladder_boxes().any(|it| it.touches(around)) {
        return None;
    }
    let mut contacts = tick.contacts(capsule, REACH);
    contacts.retain(|contact| {
        contact.tags.has(Tag::Ladder)
            && contact.carrier.is_none()
            && -flat(contact.normal).normalize_or_zero().dot(toward) > TOWARD_COSINE
    });
    let points = contacts.iter().map(|contact| contact.point);
    let highest = points.max_by(|a, b| a.y.total_cmp(&b.y))?;
    let gap = contacts.iter().map(|it| it.gap).fold(REACH, f32::min);

    contacts.retain(|contact| tick.profile.wall.is_upright(contact.normal.y));
    // The edges of a face would turn the body as it passes them.
    let is_on_face = contacts.iter().any(|contact| contact.on_face);
    if is_on_face {
        contacts.retain(|contact| contact.on_face);
    }
    let normals = contacts.iter().map(|it| flat(it.normal) * (REACH - it.gap));
    let out = normals.sum::<Vec3>().try_normalize()?;
    Some(Hold {
        out,
        gap,
        highest,
        is_on_face,
    })
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let wish = tick.input.wish();
    if !tick.profile.ladder.enabled || !grip::is_ready(tick) || wish.length() < DEAD_ZONE {
        return false;
    }
    let heading = wish.normalize();
    let Some(ladder) = ahead(tick, heading).or_else(|| below_edge(tick, heading)) else {
        return false;
    };
    grip::take(tick, Mode::Ladder(ladder));
    true
}

fn ahead(tick: &mut Tick, heading: Vec3) -> Option<Ladder> {
    let hold = hold_of(tick, tick.capsule(), heading)?;
    // On foot it takes a touch, so that the character can walk up to a ladder and stop.
    let is_near = !tick.state.is_grounded() || hold.gap <= STANDOFF;
    let is_meant = hold.is_on_face || -hold.out.dot(heading) > TOWARD_EDGE_COSINE;
    (is_near && is_meant).then_some(Ladder {
        out: hold.out,
        top: None,
        crossing: None,
    })
}

/// The ladder that the character is about to walk off the top of. A sprint goes over it instead.
fn below_edge(tick: &mut Tick, heading: Vec3) -> Option<Ladder> {
    if !tick.state.is_grounded() || tick.held(Button::Sprint) {
        return None;
    }
    over_top(tick, heading, tick.profile.body.radius + REACH)
}

/// Getting onto the far side of a ladder whose top is at the feet, `distance` metres on.
fn over_top(tick: &mut Tick, heading: Vec3, distance: f32) -> Option<Ladder> {
    let body = &tick.profile.body;
    let feet = tick.state.position;
    let beyond = heading * distance - Vec3::Y * body.crouch_height;
    let hold = hold_of(tick, tick.capsule().moved(beyond), -heading)?;
    let is_its_top = hold.highest.y <= feet.y + body.step_height;
    if !is_its_top || hold.gap < -body.radius / 2.0 {
        return None;
    }
    let goal = feet + beyond + hold.out * (STANDOFF - hold.gap);
    let is_clear = tick.dry_run(|tick| passes(tick, [goal.with_y(feet.y), goal]));
    is_clear.then_some(Ladder {
        out: hold.out,
        top: Some(hold.highest),
        crossing: Some(Crossing::On(goal)),
    })
}

/// Slides to each place in turn, and returns whether that gets to the last.
fn passes(tick: &mut Tick, places: [Vec3; 2]) -> bool {
    for place in places {
        tick.slide(place - tick.state.position);
    }
    tick.state.position.distance(places[1]) <= ARRIVED
}

/// Jump leaps off backward or to the side that is asked for, and crouch lets go.
pub(super) fn try_leave(tick: &mut Tick, ladder: Ladder) -> bool {
    if matches!(ladder.crossing, Some(Crossing::Off(_))) {
        return false;
    }
    if tick.pressed(Button::Jump) {
        let sideways = tick.input.wish().reject_from_normalized(ladder.out);
        let direction = (ladder.out + JUMP_SIDEWAYS * sideways).normalize();
        grip::jump_off(tick, direction * tick.profile.ladder.jump_out);
    } else if tick.pressed(Button::Crouch) {
        grip::let_go(tick, Vec3::ZERO);
    } else {
        // A ladder that stops short of a ledge ends in a climb onto that.
        let is_at_top = ladder.top.is_some() && ladder.crossing.is_none();
        let is_stalled =
            tick.state.velocity.y.abs() < BLOCKED * DEAD_ZONE * tick.profile.ladder.speed;
        return is_at_top && is_stalled && ledge::try_start(tick);
    }
    true
}

pub(super) fn update(tick: &mut Tick, mut ladder: Ladder) {
    let start = tick.state.position;
    let stays = match ladder.crossing {
        Some(crossing) => cross(tick, &mut ladder, crossing),
        None => climb(tick, &mut ladder),
    };
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.face(-ladder.out);
    tick.state.mode = Mode::Ladder(ladder);
    if !stays {
        tick.state.velocity.y = tick.state.velocity.y.min(0.0);
        tick.walk_or_fall();
    }
}

/// Goes on getting on or off at the top. Returns whether the character is still on the ladder.
fn cross(tick: &mut Tick, ladder: &mut Ladder, crossing: Crossing) -> bool {
    let feet = tick.state.position;
    let (Crossing::On(goal) | Crossing::Off(goal)) = crossing;
    let corner = match crossing {
        Crossing::On(_) if flat(goal - feet).length() > ARRIVED / 2.0 => goal.with_y(feet.y),
        Crossing::Off(_) if goal.y - feet.y > WALL_GAP / 2.0 => feet.with_y(goal.y),
        _ => goal,
    };
    let motion = (corner - feet).clamp_length_max(tick.profile.ladder.speed * tick.seconds);
    tick.slide(motion);
    let is_blocked = tick.state.position.distance(feet) < BLOCKED * motion.length();
    if !is_blocked && tick.state.position.distance(goal) > ARRIVED {
        return true;
    }
    ladder.crossing = None;
    if let Crossing::Off(_) = crossing {
        // A ladder that stands above its floor is climbed down on its other side.
        let Some(other_side) = over_top(tick, -ladder.out, REACH) else {
            tick.snap_to_ground(2.0 * tick.profile.body.step_height);
            return false;
        };
        *ladder = other_side;
    }
    true
}

/// Moves as the input asks. Returns whether the character is still on the ladder.
fn climb(tick: &mut Tick, ladder: &mut Ladder) -> bool {
    tick.set_crouched(false);
    let Some(hold) = hold_of(tick, tick.capsule(), -ladder.out) else {
        return false;
    };
    ladder.out = hold.out;
    ladder.top = top_in_reach(tick, hold.out);
    let stride = tick.profile.ladder.speed * tick.state.speed_multiplier() * tick.seconds;
    let motion = wanted_motion(tick, hold.out) * stride;
    let pull = -hold.out * (hold.gap - STANDOFF).clamp(-stride, stride);

    let before = tick.savepoint();
    tick.slide(motion + pull);
    if motion.y < 0.0 {
        return !tick.snap_to_ground(0.0);
    }
    if hold_of(tick, tick.capsule(), -hold.out).is_none() {
        // The ladder ends here. With no way off it, the character stays where it was.
        let way_off = way_over_top(tick, hold).filter(|_| motion.y > 0.0);
        ladder.crossing = way_off.map(Crossing::Off);
        if way_off.is_none() {
            tick.restore(&before);
        }
    }
    true
}

/// Up, down or sideways, as a share of the full speed.
fn wanted_motion(tick: &mut Tick, out: Vec3) -> Vec3 {
    let (heading, effort) = tick.input.wish().normalize_and_length();
    if effort < DEAD_ZONE {
        return Vec3::ZERO;
    }
    let right = Vec3::Y.cross(out);
    let toward = -heading.dot(out);
    if toward.abs() < TOWARD_COSINE {
        let side = right * heading.dot(right).signum();
        let has_room = is_under_hand(tick, out, side);
        return if has_room { side * effort } else { Vec3::ZERO };
    }
    let mut motion = Vec3::Y * toward.signum() * effort;
    for side in [right, -right] {
        if is_under_hand(tick, out, side) {
            motion += side * CENTRING;
        }
    }
    motion
}

/// Whether the ladder goes on as far as the hand on one side.
fn is_under_hand(tick: &mut Tick, out: Vec3, side: Vec3) -> bool {
    let body = tick.capsule();
    let offset = HAND_OFFSET * body.radius;
    let arm = Capsule {
        radius: body.radius - offset,
        ..body.moved((side - out) * offset)
    };
    hold_of(tick, arm, -out).is_some_and(|hold| hold.out.dot(out) > AHEAD_COSINE)
}

/// The ladder's top, unless it goes on above the hands.
fn top_in_reach(tick: &mut Tick, out: Vec3) -> Option<Vec3> {
    let body = &tick.profile.body;
    let hand_height = body.hand_height();
    let above_hands = Capsule {
        height: body.crouch_height,
        ..tick.capsule().moved(Vec3::Y * (hand_height - body.radius))
    };
    if hold_of(tick, above_hands, -out).is_some() {
        return None;
    }
    // A ball that is lowered down the ladder's line first touches its top.
    let from = tick.state.position + Vec3::Y * (hand_height + body.radius) - out * body.radius;
    let ball = Capsule::ball(from, body.radius / 2.0);
    let hit = tick.sweep(ball, Vec3::NEG_Y * (hand_height + body.radius))?;
    Some(hit.contact.point)
}

/// Where the feet end up beyond the top, if they can get there, crouched if need be.
fn way_over_top(tick: &mut Tick, hold: Hold) -> Option<Vec3> {
    let body = &tick.profile.body;
    let feet = tick.state.position;
    let over = feet - hold.out * (2.0 * body.radius + hold.gap);
    for crouched in [tick.state.crouched, true] {
        for clearance in CLEARANCES {
            let goal = over.with_y(hold.highest.y + WALL_GAP + clearance * body.step_height);
            let is_clear = tick.dry_run(|tick| {
                tick.state.crouched = crouched;
                passes(tick, [feet.with_y(goal.y), goal])
            });
            if is_clear {
                tick.state.crouched = crouched;
                return Some(goal);
            }
        }
    }
    None
}
