//! In the stance: shimmying, ducking with the wall, stopping at edges, and peeking.

use glam::{Vec2, Vec3};

use super::state::{Cover, Latch, Peek, Side};
use super::{offers, wall};
use crate::math::{TOLERANCE, flat};
use crate::movement::modes::wall_probe::OUT_OF_SLIT;
use crate::movement::{Button, Event, Tick};
use crate::rules::CoverClass;
use crate::world::Capsule;

/// Input counts only when it is longer than this, along the wall or away from it.
const DEAD_ZONE: f32 = 0.3;
/// Input pushes away from the wall when more than this share of it does.
const AWAY: f32 = 0.75;
/// Input counts as unchanged while the cosine to what it was is above this, which is 37°.
const UNCHANGED_COSINE: f32 = 0.8;
/// A wall is across the way if the cosine between its normal and the way back is above this.
const ACROSS_COSINE: f32 = 0.3;
/// How quickly the capsule is drawn to the wall, and back in from an edge, in metres a second.
const PULL_SPEED: f32 = 1.5;
/// The character is at an edge when it can go no more than this many metres on.
const AT_EDGE: f32 = 0.02;

/// Returns whether the character is still in cover.
pub(super) fn update(tick: &mut Tick, cover: &mut Cover) -> bool {
    let effort = read_input(tick, cover);
    let pushed = cover.seconds_pushing_away;
    if pushed > 0.0 && pushed >= tick.profile.cover.leave_time {
        return false;
    }
    if effort > 0.0 {
        turn_into_corner(tick, cover);
    }
    let start = tick.savepoint();
    if !shimmy(tick, cover, effort) {
        // The floor or the cover ends here, so this is as far as it goes.
        tick.restore(&start);
        if !tick.snap_to_ground(0.0) || !wall::settle(tick, cover, 0.0) {
            return false;
        }
    }
    tick.face(-cover.out);
    update_edge(tick, cover);
    update_peek(tick, cover);
    true
}

/// How hard the input asks to move to `cover.side`, which it sets, from 0 to 1.
fn read_input(tick: &Tick, cover: &mut Cover) -> f32 {
    let wish = tick.input.wish();
    let along = wish.dot(cover.right());
    let outward = wish.dot(cover.out);
    let now = Latch {
        in_world: wish.normalize_or_zero(),
        at_wall: Vec2::new(along, outward).normalize_or_zero(),
    };
    // Holding one way in the world goes round a curve, and so does turning the view along with it.
    cover.latch = cover.latch.filter(|latch| {
        latch.in_world.dot(now.in_world) > UNCHANGED_COSINE
            || latch.at_wall.dot(now.at_wall) > UNCHANGED_COSINE
    });

    let pushes_away =
        cover.latch.is_none() && outward > AWAY * wish.length() && wish.length() > DEAD_ZONE;
    if pushes_away {
        cover.seconds_pushing_away += tick.seconds;
    } else {
        cover.seconds_pushing_away = 0.0;
    }
    if cover.latch.is_none() && !pushes_away && along.abs() > DEAD_ZONE {
        cover.side = Side::of(along);
        cover.latch = Some(now);
    }

    if cover.latch.is_some() && cover.peek.is_none() {
        tick.input.movement.length()
    } else {
        0.0
    }
}

/// Moves along the wall, as far as the capsule stays hidden. Returns whether it is then still on
/// the floor and in cover.
fn shimmy(tick: &mut Tick, cover: &mut Cover, effort: f32) -> bool {
    let start = tick.state.position;
    let max_pull = PULL_SPEED * tick.seconds;
    let speed = tick.profile.cover.shimmy_speed * tick.state.speed_multiplier();
    let wanted = effort * cover.side.sign() * speed * tick.seconds;
    // A capsule that sticks out past an edge is drawn back in, but no faster than the pull.
    let along = wanted
        .max(cover.hidden.low.min(max_pull))
        .min(cover.hidden.high.max(-max_pull));
    let inward = cover.excess_distance.clamp(-max_pull, max_pull);
    let is_grounded = tick.walk_by(cover.right() * along - cover.out * inward);

    let moved = flat(tick.state.position - start);
    let was_pushed_out = moved.dot(cover.out) > TOLERANCE;
    let travelled = moved.length().max(max_pull);
    if !(is_grounded && has_floor_below(tick) && wall::follow(tick, cover, travelled)) {
        return false;
    }
    // Something that runs at a slant in front of the wall would lead the capsule away from it.
    !(was_pushed_out && cover.excess_distance > tick.profile.wall.set_back / 2.0)
}

/// Whether the capsule's axis is over a floor, so that shimmying doesn't roll it off an edge.
fn has_floor_below(tick: &mut Tick) -> bool {
    let step = tick.profile.body.step_height;
    let past_slit = Vec3::new(1.0, 0.0, 1.0) * tick.profile.wall.slit * OUT_OF_SLIT;
    [Vec3::ZERO, past_slit].into_iter().any(|aside| {
        let from = tick.state.position + aside + Vec3::Y * step / 2.0;
        tick.short_ray(from, Vec3::NEG_Y * 2.0 * step).is_some()
    })
}

/// Takes the next wall of an inside corner, if the capsule has come up against one that is cover.
fn turn_into_corner(tick: &mut Tick, cover: &mut Cover) {
    let profile = tick.profile;
    let feet = tick.state.position;
    let ahead = cover.right() * cover.side.sign();
    let chest = feet + Vec3::Y * profile.cover.probe_height;
    let sphere = Capsule::ball(chest, profile.body.radius);
    let Some(obstacle) = tick.sweep(sphere, ahead * AT_EDGE) else {
        return;
    };
    let normal = obstacle.contact.normal;
    if normal.dot(ahead) >= -ACROSS_COSINE {
        return;
    }
    let toward = flat(-normal).normalize_or(ahead);
    let reach = profile.body.radius + AT_EDGE + profile.wall.set_back;
    if let Some(next) = wall::find(tick, feet, toward, reach)
        && next.spot.out.dot(ahead) < -ACROSS_COSINE
    {
        cover.out = next.spot.out;
        wall::settle(tick, cover, 0.0);
    }
}

fn update_edge(tick: &mut Tick, cover: &mut Cover) {
    let sides = [cover.side, Side::of(-cover.side.sign())];
    let edge = sides
        .into_iter()
        .find(|side| is_at_edge(tick, cover, *side));
    if cover.edge == edge {
        return;
    }
    cover.edge = edge;
    tick.emit(Event::CoverEdge(edge));
    offers::refresh(tick, cover);
    for route in [cover.corner, cover.gap].into_iter().flatten() {
        if let Some(offer) = route.offer {
            tick.emit(Event::CoverMoveOffered(offer));
        }
    }
}

fn is_at_edge(tick: &mut Tick, cover: &Cover, side: Side) -> bool {
    let room = match side {
        Side::Left => -cover.hidden.low,
        Side::Right => cover.hidden.high,
    };
    if room > AT_EDGE {
        return false;
    }
    // A wall that ends at another wall has no edge to look round.
    let settings = &tick.profile.cover;
    let chest = tick.state.position + Vec3::Y * settings.probe_height;
    let reach = tick.profile.body.radius + settings.peek_lean / 2.0;
    tick.short_ray(chest, cover.right() * side.sign() * reach)
        .is_none()
}

/// Crouches, stands and leans as the cover's height and the peek button ask.
fn update_peek(tick: &mut Tick, cover: &mut Cover) {
    let settings = &tick.profile.cover;
    let is_half = cover.class == CoverClass::Half;
    let mut peek = match cover.edge {
        _ if !(settings.peek && tick.held(Button::Peek)) => None,
        Some(side) => Some(Peek::Round(side)),
        None if is_half => Some(Peek::Over),
        None => None,
    };
    if is_half {
        tick.set_crouched(peek != Some(Peek::Over));
    } else {
        tick.set_crouched(tick.held(Button::Crouch));
    }
    // There may be no room to stand up in.
    if peek == Some(Peek::Over) && tick.state.crouched {
        peek = None;
    }
    if cover.peek != peek {
        cover.peek = peek;
        tick.emit(Event::CoverPeek(peek));
    }

    let full_lean = match peek {
        Some(Peek::Round(side)) => side.sign(),
        _ => 0.0,
    };
    let max_change = tick.seconds / settings.peek_time;
    cover.lean += (full_lean - cover.lean).clamp(-max_change, max_change);
}
