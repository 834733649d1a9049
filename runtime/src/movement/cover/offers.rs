//! Ways on from an edge: round the corner, or across a gap.

use glam::Vec3;

use super::{Cover, Offer, Route, cover_toward, hidden_stance};
use crate::math::flat;
use crate::movement::{Button, Event, Tick};
use crate::rules::{CoverClass, WALL_GAP};

/// A route is rehearsed in steps of this many body radii.
const REHEARSAL_STEP: f32 = 0.5;
/// Input takes the gap rather than the corner when more than this much of it points along the wall.
const TOWARD_GAP: f32 = 0.5;

/// Finds the routes from the edge that the character is at, if any.
pub(super) fn look_for(tick: &mut Tick, cover: &mut Cover) {
    let settings = &tick.profile.cover;
    let ahead = cover.edge.map(|edge| cover.right() * edge.sign());
    cover.corner = ahead
        .filter(|_| settings.corners)
        .and_then(|ahead| corner(tick, cover.out, ahead));
    cover.gap = ahead
        .filter(|_| settings.gaps)
        .and_then(|ahead| gap(tick, cover.out, ahead));
}

/// Sets off on a route if its button is pressed.
pub(super) fn take_if_asked(tick: &mut Tick, cover: &mut Cover) {
    let Some(edge) = cover.edge.filter(|_| tick.pressed(Button::Corner)) else {
        return;
    };
    // Something may have moved into the way since it was offered.
    look_for(tick, cover);
    let onward =
        cover.latch.is_some() || tick.input.wish().dot(cover.right()) * edge.sign() > TOWARD_GAP;
    cover.travel = if onward {
        cover.gap.or(cover.corner)
    } else {
        cover.corner.or(cover.gap)
    };
    if let Some(offer) = cover.travel.and_then(|route| route.offer) {
        if cover.peek.take().is_some() {
            tick.emit(Event::CoverPeek(None));
        }
        (cover.side, cover.edge, cover.corner, cover.gap) = (edge, None, None, None);
        tick.emit(Event::CoverMoveStarted(offer));
    }
}

/// Whether the body can walk a route, with floor all the way.
pub(super) fn is_clear(tick: &mut Tick, mut route: Route) -> bool {
    let (body, class) = (&tick.profile.body, tick.state.mode);
    let stride = REHEARSAL_STEP * body.radius;
    // Enough steps for the way even if it must be slid along, and few enough to stop a body that circles.
    let steps = (tick.state.position.distance(route.goal) + 8.0 * body.radius) / stride * 2.0;
    tick.rehearse(|tick| {
        tick.state.crouched |= !matches!(
            class,
            crate::movement::Mode::Cover(Cover {
                class: CoverClass::Full,
                ..
            })
        );
        let outcome = (0..steps as u32)
            .map(|_| route.walk(tick, stride))
            .find(|outcome| *outcome != Some(false));
        // The rules don't see a platform that the body may be standing on.
        let short = route.goal - tick.state.position;
        outcome.is_some()
            && tick.state.is_grounded()
            && flat(short).length() <= body.radius / 2.0
            && short.y.abs() <= body.step_height
    })
}

fn corner(tick: &mut Tick, out: Vec3, ahead: Vec3) -> Option<Route> {
    let (feet, radius) = (tick.state.position, tick.profile.body.radius);
    let (wall, _) = super::hold::wall_abreast(tick, out)?;
    // From beyond the edge and behind the wall's face, looking back at its side.
    let beyond = feet + ahead * 3.0 * radius - out * (wall.distance + radius);
    let (hit, spot) = cover_toward(tick, beyond, -ahead, 4.0 * radius)
        .filter(|(_, spot)| spot.out.dot(ahead) > 0.3)?;
    let pivot = (wall.point + ahead * (hit.point - wall.point).dot(spot.out) / ahead.dot(spot.out))
        .with_y(feet.y);
    let clearance = (wall.distance.max((spot.stance - hit.point).dot(spot.out)) + WALL_GAP) * 1.05;
    let via = [out, (out + spot.out).normalize_or(ahead), spot.out]
        .map(|direction| pivot + direction * clearance);
    let route = Route {
        offer: Some(Offer::Corner),
        goal: hidden_stance(tick, &hit, &spot),
        out: spot.out,
        via,
        passed: 0,
    };
    is_clear(tick, route).then_some(route)
}

fn gap(tick: &mut Tick, out: Vec3, ahead: Vec3) -> Option<Route> {
    let (settings, radius) = (&tick.profile.cover, tick.profile.body.radius);
    let (_, own) = super::hold::wall_abreast(tick, out)?;
    let to_edge = if ahead.dot(Vec3::Y.cross(out)) > 0.0 {
        own.stretch.high
    } else {
        -own.stretch.low
    };
    let (edge, reach) = (
        tick.state.position + ahead * to_edge,
        2.0 * (radius + tick.profile.wall.set_back),
    );
    let mut distances = (1..=(settings.gap_reach / settings.gap_step) as u32 + 1)
        .map(|index| index as f32 * settings.gap_step);
    let (hit, spot) = distances.find_map(|distance| {
        cover_toward(tick, edge + ahead * distance, -out, reach)
            .filter(|(_, spot)| spot.out.dot(out) > 0.7)
    })?;
    let near_end = if ahead.dot(Vec3::Y.cross(out)) > 0.0 {
        spot.stretch.low
    } else {
        -spot.stretch.high
    };
    let width = flat(hit.point - edge).dot(ahead) + near_end;
    let offer = if width <= settings.spin_reach + WALL_GAP {
        Offer::Spin
    } else {
        Offer::Sprint
    };
    let route = Route::straight(Some(offer), hidden_stance(tick, &hit, &spot), spot.out);
    (width > 0.0 && width <= settings.gap_reach + WALL_GAP && is_clear(tick, route))
        .then_some(route)
}
