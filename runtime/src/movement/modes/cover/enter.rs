//! Taking cover: finding some ahead, and a way into its stance.

use glam::Vec3;
use smallvec::SmallVec;

use super::state::{Cover, Route, Side};
use super::{travel, wall};
use crate::math::{facing, flat};
use crate::movement::{Button, Event, Mode, Tick};
use crate::rules::{CoverSpot, Span};
use crate::world::Capsule;

/// A character that faces its cover squarely attends to the right. Without this bias, as a sine,
/// rounding would choose the side.
const RIGHT_BIAS: f32 = 0.05;

/// A level ray along which cover is looked for, as if from a character at `feet`.
#[derive(Clone, Copy)]
struct SearchRay {
    feet: Vec3,
    toward: Vec3,
    reach: f32,
}

pub(in crate::movement::modes) fn try_start(tick: &mut Tick) -> bool {
    if !tick.profile.cover.enabled || !tick.pressed(Button::Cover) || !tick.state.is_grounded() {
        return false;
    }
    let forward = facing(tick.input.yaw);
    let mut rays = search_rays(tick, forward).into_iter();
    let Some((spot, route)) = rays.find_map(|ray| way_into_cover(tick, ray)) else {
        return false;
    };
    tick.switch(Mode::Cover(Cover {
        out: spot.out,
        class: spot.class,
        side: Side::of(forward.dot(Vec3::Y.cross(spot.out)) + RIGHT_BIAS),
        edge: None,
        peek: None,
        lean: 0.0,
        corner: None,
        gap: None,
        travel: Some(route),
        hidden: Span::around(0.0, 0.0),
        excess_distance: 0.0,
        latch: None,
        seconds_pushing_away: 0.0,
    }));
    tick.emit(Event::CoverEntered(spot.class));
    true
}

/// Where to look, in order: around what a sphere that is swept ahead meets, and then past that.
fn search_rays(tick: &mut Tick, forward: Vec3) -> SmallVec<[SearchRay; 8]> {
    let settings = &tick.profile.cover;
    let feet = tick.state.position;
    let across = Vec3::Y.cross(forward);
    let mut rays = SmallVec::new();
    let sphere = Capsule::ball(
        feet + Vec3::Y * settings.probe_height,
        settings.probe_radius,
    );
    if let Some(hit) = tick.sweep(sphere, forward * settings.reach) {
        let stopped = feet + forward * settings.reach * hit.fraction;
        let reach = settings.probe_radius + tick.profile.wall.set_back;
        rays.push(SearchRay {
            feet: stopped,
            toward: flat(-hit.contact.normal).normalize_or(forward),
            reach,
        });
        for side in [0.0, 1.0, -1.0] {
            rays.push(SearchRay {
                feet: stopped + across * side * settings.probe_radius,
                toward: forward,
                reach: 2.0 * reach,
            });
        }
    }
    // The sphere may stop at clutter that the character can go round, or pass under a rail.
    for side in [0.0, 0.5, -0.5] {
        rays.push(SearchRay {
            feet: feet + across * side * tick.profile.body.radius,
            toward: forward,
            reach: settings.reach + settings.probe_radius,
        });
    }
    rays
}

/// The cover along a ray with the route to its stance, if the character can walk that.
fn way_into_cover(tick: &mut Tick, ray: SearchRay) -> Option<(CoverSpot, Route)> {
    let wall = wall::find(tick, ray.feet, ray.toward, ray.reach)?;
    for goal in [wall::hidden_stance(tick, &wall), wall.spot.stance] {
        let route = Route::straight(None, goal, wall.spot.out);
        if travel::is_clear(tick, route) {
            return Some((wall.spot, route));
        }
    }
    None
}
