//! In the stance: shimmying, ducking with the wall, stopping at edges, and peeking.

use glam::{Vec2, Vec3};

use super::{Cover, Peek, Side, cover_toward, hidden_span, offers};
use crate::math::{TOLERANCE, flat};
use crate::movement::{Button, Event, Tick, beside};
use crate::rules::{CoverClass, CoverSpot, WALL_GAP};
use crate::world::Hit;

/// Input moves the character along the wall when more than this much of it points that way.
const ALONG: f32 = 0.3;
/// Input pushes away from the wall when more than this much of it does.
const AWAY: f32 = 0.75;
/// Input counts as unchanged while the cosine to what it was is above this.
const UNCHANGED: f32 = 0.8;
/// How quickly the body is drawn to its depth, and back in from an edge, in metres a second.
const PULL: f32 = 1.5;
/// The character is at an edge when it can go no more than this many metres on.
const AT_EDGE: f32 = 0.02;

/// The direction of the input that set the character moving along the wall.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Latch {
    in_world: Vec3,
    /// Along the wall, and out of it.
    at_wall: Vec2,
}

/// Returns whether the character is still in cover.
pub(super) fn update(tick: &mut Tick, cover: &mut Cover) -> bool {
    let effort = read_input(tick, cover);
    if cover.pushing > 0.0 && cover.pushing >= tick.profile.cover.leave_time {
        return false;
    }
    if effort > 0.0 {
        turn_into_corner(tick, cover);
    }
    let (start, pull) = (tick.mark(), PULL * tick.seconds);
    let wanted = effort * cover.side.sign() * tick.profile.cover.shimmy_speed * tick.seconds;
    let along = wanted
        .max(cover.hidden.low.min(pull))
        .min(cover.hidden.high.max(-pull));
    let grounded =
        tick.walk_by(cover.right() * along - cover.out * cover.too_far.clamp(-pull, pull));
    let moved = flat(tick.state.position - start.state.position);
    let is_pushed_out = moved.dot(cover.out) > TOLERANCE;
    let goes_on = grounded
        && has_floor_below(tick)
        && sense(tick, cover, moved.length().max(pull))
        // Something that runs at a slant before the wall would lead the body away from it.
        && !(is_pushed_out && cover.too_far > tick.profile.wall.set_back / 2.0);
    if !goes_on {
        // The floor or the cover ends here, so this is as far as it goes.
        tick.back_to(&start);
        if !tick.find_ground(0.0) || !sense(tick, cover, 0.0) {
            return false;
        }
    }
    tick.face(-cover.out);
    find_edge(tick, cover);
    peek(tick, cover);
    true
}

/// How hard the input asks to move to `cover.side`, which it sets.
fn read_input(tick: &Tick, cover: &mut Cover) -> f32 {
    let (movement, wish) = (tick.input.movement, tick.input.wish());
    let along = wish.dot(cover.right());
    let now = Latch {
        in_world: wish.normalize_or_zero(),
        at_wall: Vec2::new(along, wish.dot(cover.out)).normalize_or_zero(),
    };
    // Holding one way in the world goes round a curve, and so does turning the view along with it.
    cover.latch = cover.latch.filter(|latch| {
        latch.in_world.dot(now.in_world) > UNCHANGED || latch.at_wall.dot(now.at_wall) > UNCHANGED
    });
    let pushes_away = cover.latch.is_none()
        && wish.dot(cover.out) > AWAY * wish.length()
        && wish.length() > ALONG;
    cover.pushing = if pushes_away {
        cover.pushing + tick.seconds
    } else {
        0.0
    };
    if cover.latch.is_none() && !pushes_away && along.abs() > ALONG {
        (cover.side, cover.latch) = (Side::of(along), Some(now));
    }
    if cover.latch.is_some() && cover.peek.is_none() {
        movement.length()
    } else {
        0.0
    }
}

/// The cover that is abreast of the body.
pub(super) fn wall_abreast(tick: &mut Tick, out: Vec3) -> Option<(Hit, CoverSpot)> {
    let reach = tick.profile.body.radius + 2.0 * tick.profile.wall.set_back;
    cover_toward(tick, tick.state.position, -out, reach)
}

/// Classifies the wall afresh, after the body has moved `travelled` metres. Returns whether it is cover.
pub(super) fn sense(tick: &mut Tick, cover: &mut Cover, travelled: f32) -> bool {
    let (radius, feet) = (tick.profile.body.radius, tick.state.position);
    // A stance may be shifted from its cover by up to a radius.
    let shifted = |tick: &mut Tick, shift: f32| {
        cover_toward(
            tick,
            feet + cover.right() * shift * radius,
            -cover.out,
            radius + tick.profile.wall.set_back + WALL_GAP,
        )
    };
    let arriving = travelled.is_infinite() || travelled == 0.0;
    let found = wall_abreast(tick, cover.out);
    let Some((hit, spot)) = found.or_else(|| {
        [0.5, -0.5, 1.0, -1.0]
            .into_iter()
            .filter(|_| arriving)
            .find_map(|shift| shifted(tick, shift))
    }) else {
        return false;
    };
    let (hidden, shift) = (
        hidden_span(&spot, radius),
        (hit.point - feet).dot(cover.right()),
    );
    tick.touch_tagged(hit.tags);
    cover.out = beside::roll(cover.out, spot.out, travelled, radius);
    cover.hidden = hidden.moved(shift);
    if spot.is_curved {
        go_on_round_a_curve(tick, cover);
    }
    cover.too_far = hit.distance - (spot.stance - hit.point).dot(spot.out);
    if std::mem::replace(&mut cover.class, spot.class) != spot.class {
        tick.emit(Event::CoverHeightChanged(spot.class));
    }
    true
}

/// A stretch also ends where a curved wall leaves its plane. That is no edge, if there is cover beyond the shoulder.
fn go_on_round_a_curve(tick: &mut Tick, cover: &mut Cover) {
    let radius = tick.profile.body.radius;
    let stride = tick.profile.wall.slit;
    let reach = radius + tick.profile.wall.set_back;
    for side in [-1.0, 1.0] {
        let shoulder = tick.state.position + cover.right() * side * (radius + stride);
        if !cover.hidden.contains(side * stride)
            && cover_toward(tick, shoulder, -cover.out, reach).is_some()
        {
            cover.hidden = cover.hidden.including(side * stride);
        }
    }
}

/// Whether the axis is over a floor, so that shimmying doesn't roll the body off an edge.
fn has_floor_below(tick: &mut Tick) -> bool {
    let (feet, step) = (tick.state.position, tick.profile.body.step_height);
    let aside = Vec3::new(1.0, 0.0, 1.0) * tick.profile.wall.slit * beside::OUT_OF_SLIT;
    [Vec3::ZERO, aside].into_iter().any(|aside| {
        tick.feel(
            feet + aside + Vec3::Y * step / 2.0,
            Vec3::NEG_Y * 2.0 * step,
        )
        .is_some()
    })
}

/// Takes the next wall, if the body has come up against one that is cover.
fn turn_into_corner(tick: &mut Tick, cover: &mut Cover) {
    let ahead = cover.right() * cover.side.sign();
    let reach = tick.profile.body.radius + AT_EDGE;
    let ball = crate::world::Capsule::ball(
        tick.state.position + Vec3::Y * tick.profile.cover.probe_height,
        tick.profile.body.radius,
    );
    let Some((_, contact)) = tick
        .sweep(ball, ahead * AT_EDGE)
        .filter(|(_, contact)| contact.normal.dot(ahead) < -ALONG)
    else {
        return;
    };
    let next = cover_toward(
        tick,
        tick.state.position,
        flat(-contact.normal).normalize_or(ahead),
        reach + tick.profile.wall.set_back,
    );
    if let Some((_, spot)) = next.filter(|(_, spot)| spot.out.dot(ahead) < -ALONG) {
        cover.out = spot.out;
        sense(tick, cover, 0.0);
    }
}

fn find_edge(tick: &mut Tick, cover: &mut Cover) {
    let other = Side::of(-cover.side.sign());
    let edge = [cover.side, other].into_iter().find(|side| {
        let room = if *side == Side::Left {
            -cover.hidden.low
        } else {
            cover.hidden.high
        };
        let chest = tick.state.position + Vec3::Y * tick.profile.cover.probe_height;
        // A wall that ends at another wall has no edge to look round.
        let beyond = cover.right()
            * side.sign()
            * (tick.profile.body.radius + tick.profile.cover.peek_lean / 2.0);
        room <= AT_EDGE && tick.feel(chest, beyond).is_none()
    });
    if std::mem::replace(&mut cover.edge, edge) != edge {
        tick.emit(Event::CoverEdge(edge));
        offers::look_for(tick, cover);
        for offer in [cover.corner, cover.gap]
            .into_iter()
            .filter_map(|route| route?.offer)
        {
            tick.emit(Event::CoverMoveOffered(offer));
        }
    }
}

fn peek(tick: &mut Tick, cover: &mut Cover) {
    let (settings, low) = (&tick.profile.cover, cover.class == CoverClass::Half);
    let wanted = cover
        .edge
        .map(Peek::Round)
        .or(low.then_some(Peek::Over))
        .filter(|_| settings.peek && tick.held(Button::Peek));
    tick.set_crouched((low && wanted != Some(Peek::Over)) || (!low && tick.held(Button::Crouch)));
    let peek = wanted.filter(|peek| *peek != Peek::Over || !tick.state.crouched);
    if std::mem::replace(&mut cover.peek, peek) != peek {
        tick.emit(Event::CoverPeek(peek));
    }
    let (goal, most) = (
        if let Some(Peek::Round(side)) = peek {
            side.sign()
        } else {
            0.0
        },
        tick.seconds / settings.peek_time,
    );
    cover.lean += (goal - cover.lean).clamp(-most, most);
}
