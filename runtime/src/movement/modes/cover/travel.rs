//! Travelling to a stance: into cover, round a corner, or across a gap.

use glam::Vec3;

use super::state::{Cover, Offer, Route};
use super::wall;
use crate::math::flat;
use crate::movement::{Event, Mode, Tick};
use crate::rules::CoverClass;

/// A move that makes less than this share of its way is blocked.
const BLOCKED: f32 = 0.25;
/// A move shorter than this many metres is too short to tell whether it is blocked.
const SHORTEST_JUDGED: f32 = 0.01;
/// A dry run of a route goes in strides of this many body radii.
const DRY_RUN_STRIDE: f32 = 0.5;
/// It allows this many body radii for going round a corner.
const DETOUR: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    OnTheWay,
    Arrived,
    /// It was blocked, or the floor ended.
    Stopped,
}

/// Walks `length` metres on along a route.
fn walk(tick: &mut Tick, route: &mut Route, mut length: f32) -> Outcome {
    loop {
        let start = tick.state.position;
        let waypoint = route.waypoints.get(route.passed).copied();
        let target = waypoint.unwrap_or(route.goal);
        let (direction, distance) = flat(target - start).normalize_and_length();
        let part = length.min(distance);
        let is_grounded = tick.walk_by(direction * part);
        let progress = (tick.state.position - start).dot(direction);
        if !is_grounded || (part > SHORTEST_JUDGED && progress < BLOCKED * part) {
            return Outcome::Stopped;
        }
        if distance > length {
            return Outcome::OnTheWay;
        }
        if waypoint.is_none() {
            return Outcome::Arrived;
        }
        route.passed += 1;
        length -= part;
    }
}

/// Whether the character can walk a route, with floor all the way.
pub(super) fn is_clear(tick: &mut Tick, route: Route) -> bool {
    tick.dry_run(|tick| walks_to_goal(tick, route))
}

fn walks_to_goal(tick: &mut Tick, mut route: Route) -> bool {
    let body = &tick.profile.body;
    let is_in_full_cover =
        matches!(tick.state.mode, Mode::Cover(cover) if cover.class == CoverClass::Full);
    tick.state.crouched |= !is_in_full_cover;
    let stride = DRY_RUN_STRIDE * body.radius;
    // Twice the strides that the way needs, since some may slide along a wall. The limit stops a
    // character that circles.
    let length = tick.state.position.distance(route.goal) + DETOUR * body.radius;
    let strides = (length / stride * 2.0) as u32;
    let has_ended = (0..strides).any(|_| walk(tick, &mut route, stride) != Outcome::OnTheWay);
    // The height is compared too, since the rules don't see a platform that it may stand on.
    let miss = route.goal - tick.state.position;
    has_ended
        && tick.state.is_grounded()
        && flat(miss).length() <= body.radius / 2.0
        && miss.y.abs() <= body.step_height
}

/// Moves along a route at its set speed. Returns whether the character is still in cover.
pub(super) fn update(tick: &mut Tick, cover: &mut Cover, mut route: Route) -> bool {
    let settings = &tick.profile.cover;
    let speed = match route.offer {
        None => settings.enter_speed,
        Some(Offer::Corner) => settings.corner_speed,
        Some(Offer::Spin) => settings.spin_speed,
        Some(Offer::Sprint) => tick.profile.walk.sprint_speed,
    };
    let start = tick.state.position;
    tick.state.crouched |= cover.class == CoverClass::Half;
    let outcome = walk(tick, &mut route, speed * tick.seconds);
    let heading = (tick.state.position - start).normalize_or_zero();
    tick.face(match route.offer {
        Some(Offer::Sprint) => heading,
        Some(Offer::Corner) => Vec3::Y.cross(heading) * cover.side.sign(),
        Some(Offer::Spin) | None => -route.out,
    });
    cover.lean = 0.0;
    if outcome == Outcome::OnTheWay {
        cover.travel = Some(route);
        return true;
    }

    cover.travel = None;
    cover.out = route.out;
    let is_in_cover = tick.state.is_grounded() && wall::settle(tick, cover, f32::INFINITY);
    if is_in_cover && let Some(offer) = route.offer {
        tick.emit(Event::CoverMoveFinished(offer));
    }
    is_in_cover
}
