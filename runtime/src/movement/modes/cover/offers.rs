//! Ways on from an edge: round the corner, or across a gap.

use glam::Vec3;

use super::state::{Cover, Offer, Route};
use super::{travel, wall};
use crate::math::flat;
use crate::movement::{Button, Event, Tick};
use crate::rules::WALL_GAP;

/// Input takes the gap rather than the corner when more than this much of it points along the wall.
const TOWARD_GAP: f32 = 0.5;
/// A face is round the corner if the cosine between its normal and the way ahead is above this.
const CORNER_COSINE: f32 = 0.3;
/// The way round a corner keeps this many times as far from it as the stances are from their walls.
/// Straight legs between the waypoints cut inside the circle that those are on.
const CORNER_CLEARANCE: f32 = 1.05;
/// Cover across a gap must face the same way, to within this cosine, which is about 45°.
const SAME_FACING_COSINE: f32 = 0.7;

/// Finds the routes from the edge that the character is at, if any.
pub(super) fn refresh(tick: &mut Tick, cover: &mut Cover) {
    cover.corner = None;
    cover.gap = None;
    let Some(edge) = cover.edge else {
        return;
    };
    let ahead = cover.right() * edge.sign();
    if tick.profile.cover.corners {
        cover.corner = round_corner(tick, cover.out, ahead);
    }
    if tick.profile.cover.gaps {
        cover.gap = across_gap(tick, cover.out, ahead);
    }
}

/// Sets off on a route if its button is pressed.
pub(super) fn take_if_asked(tick: &mut Tick, cover: &mut Cover) {
    let Some(edge) = cover.edge else {
        return;
    };
    if !tick.pressed(Button::Corner) {
        return;
    }
    // Something may have moved into the way since it was offered.
    refresh(tick, cover);
    let toward_edge = tick.input.wish().dot(cover.right()) * edge.sign();
    let prefers_gap = cover.latch.is_some() || toward_edge > TOWARD_GAP;
    cover.travel = if prefers_gap {
        cover.gap.or(cover.corner)
    } else {
        cover.corner.or(cover.gap)
    };
    let Some(offer) = cover.travel.and_then(|route| route.offer) else {
        return;
    };
    if cover.peek.take().is_some() {
        tick.emit(Event::CoverPeek(None));
    }
    cover.side = edge;
    cover.edge = None;
    cover.corner = None;
    cover.gap = None;
    tick.emit(Event::CoverMoveStarted(offer));
}

/// The route to the face round the corner that is `ahead`. From above:
///
/// ```text
///   #########|
///   #########|<-- goal --- beyond
///   ---------P    3           P is the pivot, and 1 to 3 are the waypoints.
///      feet  1  2
/// ```
fn round_corner(tick: &mut Tick, out: Vec3, ahead: Vec3) -> Option<Route> {
    let feet = tick.state.position;
    let radius = tick.profile.body.radius;
    let own = wall::in_front(tick, out)?.hit;
    let beyond = feet + ahead * 3.0 * radius - out * (own.distance + radius);
    let next = wall::find(tick, beyond, -ahead, 4.0 * radius)
        .filter(|next| next.spot.out.dot(ahead) > CORNER_COSINE)?;
    let next_out = next.spot.out;

    // The pivot is where the planes of the two faces meet.
    let to_next_plane = (next.hit.point - own.point).dot(next_out);
    let pivot = (own.point + ahead * to_next_plane / ahead.dot(next_out)).with_y(feet.y);
    let next_distance = (next.spot.stance - next.hit.point).dot(next_out);
    let clearance = (own.distance.max(next_distance) + WALL_GAP) * CORNER_CLEARANCE;
    let halfway = (out + next_out).normalize_or(ahead);
    let route = Route {
        offer: Some(Offer::Corner),
        goal: wall::hidden_stance(tick, &next),
        out: next_out,
        waypoints: [out, halfway, next_out].map(|direction| pivot + direction * clearance),
        passed: 0,
    };
    travel::is_clear(tick, route).then_some(route)
}

/// The route to the next cover in line with this one.
fn across_gap(tick: &mut Tick, out: Vec3, ahead: Vec3) -> Option<Route> {
    let settings = &tick.profile.cover;
    let goes_right = ahead.dot(Vec3::Y.cross(out)) > 0.0;
    let own = wall::in_front(tick, out)?.spot.stretch;
    let to_edge = if goes_right { own.high } else { -own.low };
    let edge = tick.state.position + ahead * to_edge;

    let reach = 2.0 * (tick.profile.body.radius + tick.profile.wall.set_back);
    let samples = (settings.gap_reach / settings.gap_step) as u32 + 1;
    let next = (1..=samples).find_map(|sample| {
        let distance = sample as f32 * settings.gap_step;
        let next = wall::find(tick, edge + ahead * distance, -out, reach)?;
        (next.spot.out.dot(out) > SAME_FACING_COSINE).then_some(next)
    })?;

    // The sample may have met the cover some way past its near end.
    let stretch = next.spot.stretch;
    let to_near_end = if goes_right {
        stretch.low
    } else {
        -stretch.high
    };
    let width = flat(next.hit.point - edge).dot(ahead) + to_near_end;
    if !(width > 0.0 && width <= settings.gap_reach + WALL_GAP) {
        return None;
    }
    let offer = if width <= settings.spin_reach + WALL_GAP {
        Offer::Spin
    } else {
        Offer::Sprint
    };
    let goal = wall::hidden_stance(tick, &next);
    let route = Route::straight(Some(offer), goal, next.spot.out);
    travel::is_clear(tick, route).then_some(route)
}
