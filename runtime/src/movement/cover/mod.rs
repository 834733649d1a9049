//! `cover`: against a wall that the rules call full or half cover.
//!
//! The character slides into the stance, then holds it: shimmying, stopping at edges and peeking.
//! From an edge it may be offered a way round the corner or across a gap, which it then travels.

mod hold;
mod offers;
mod route;

use glam::{Vec3, Vec3Swizzles};
pub use route::{Offer, Route};
use smallvec::SmallVec;

use super::{Button, Event, Mode, Tick, beside, climb};
use crate::math::{facing, flat, tan};
use crate::rules::{CoverClass, CoverSpot, Span};
use crate::world::{Capsule, Hit};

/// The shares of the body's height at which a wall is asked about, if the probe's own height says no.
const OTHER_HEIGHTS: [f32; 7] = [0.48, 0.24, 0.6, 0.12, 0.72, 0.84, 0.95];

/// A side, for a character that faces its cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// To its left.
    Left,
    /// To its right.
    Right,
}

/// How a character looks out of cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Peek {
    /// Leaning round an edge.
    Round(Side),
    /// Standing up behind half cover.
    Over,
}

/// The state of a character in cover.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Cover {
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Full or half.
    pub class: CoverClass,
    /// The side that it last moved to, which is the one that it attends to.
    pub side: Side,
    /// The edge that it is at.
    pub edge: Option<Side>,
    /// How it is peeking.
    pub peek: Option<Peek>,
    /// How far it leans, from −1 at the left to 1 at the right.
    pub lean: f32,
    /// The way round the corner at this edge, if there is one.
    pub corner: Option<Route>,
    /// The way across the gap at this edge, if there is one.
    pub gap: Option<Route>,
    /// The way that it is travelling, if it is not yet in its stance.
    pub travel: Option<Route>,
    /// How far the axis may move to the left and right, and stay hidden.
    hidden: Span,
    /// How far the body is from where it should be, out of the wall.
    too_far: f32,
    /// The input that set it moving along the wall. While that is held it goes on, however the wall turns.
    latch: Option<hold::Latch>,
    /// For how many seconds it has pushed away from the wall.
    pushing: f32,
}

impl Side {
    /// −1 for left and 1 for right.
    pub fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }

    fn of(sign: f32) -> Self {
        if sign < 0.0 { Self::Left } else { Self::Right }
    }
}

impl Cover {
    /// The unit direction along the wall to the character's right.
    pub fn right(&self) -> Vec3 {
        Vec3::Y.cross(self.out)
    }
}

/// The full or half cover that a level ray from a body at `feet` meets.
///
/// A sloping foot, a bulge or a gap between rails may be at the probe's own height, so the rest of the body's is asked then.
fn cover_toward(tick: &mut Tick, feet: Vec3, toward: Vec3, reach: f32) -> Option<(Hit, CoverSpot)> {
    let rules = tick.rules();
    let body = &tick.profile.body;
    let usable = |hit: &Hit| {
        let spot = rules.find_cover(hit).filter(|spot| spot.class.hides())?;
        let climbable =
            body.step_height + spot.stance.xz().distance(feet.xz()) * tan(body.max_slope);
        ((spot.stance.y - feet.y).abs() <= climbable).then_some(spot)
    };
    let chest = feet + Vec3::Y * tick.profile.cover.probe_height;
    beside::ask(tick, chest, toward, reach, usable).or_else(|| {
        OTHER_HEIGHTS.into_iter().find_map(|share| {
            let hit = tick.ray(feet + Vec3::Y * share * body.height, toward, reach)?;
            Some((hit, usable(&hit)?))
        })
    })
}

/// Where along the wall, from a point of cover, the body's axis is hidden: a radius from each edge, or in the middle.
fn hidden_span(spot: &CoverSpot, radius: f32) -> Span {
    spot.stretch.grown(-radius.min(spot.stretch.length() / 2.0))
}

/// The stance for a point of cover, moved along the wall if that is needed to hide the body.
fn hidden_stance(tick: &Tick, hit: &Hit, spot: &CoverSpot) -> Vec3 {
    let (right, hidden) = (
        Vec3::Y.cross(spot.out),
        hidden_span(spot, tick.profile.body.radius),
    );
    let shift = (spot.stance - hit.point).dot(right);
    spot.stance + right * (shift.max(hidden.low).min(hidden.high) - shift)
}

/// A level ray along which cover is looked for.
#[derive(Clone, Copy)]
struct Look {
    feet: Vec3,
    toward: Vec3,
    reach: f32,
}

/// Where the cover button looks, in order: around what a ball that is pushed ahead meets, and then past that.
fn looks(tick: &mut Tick, forward: Vec3) -> SmallVec<[Look; 8]> {
    let settings = &tick.profile.cover;
    let feet = tick.state.position;
    let right = Vec3::Y.cross(forward);
    let mut looks = SmallVec::new();
    let ball = Capsule::ball(
        feet + Vec3::Y * settings.probe_height,
        settings.probe_radius,
    );
    if let Some((share, contact)) = tick.sweep(ball, forward * settings.reach) {
        let stopped = feet + forward * settings.reach * share;
        let reach = settings.probe_radius + tick.profile.wall.set_back;
        looks.push(Look {
            feet: stopped,
            toward: flat(-contact.normal).normalize_or(forward),
            reach,
        });
        for side in [0.0, 1.0, -1.0] {
            looks.push(Look {
                feet: stopped + right * side * settings.probe_radius,
                toward: forward,
                reach: 2.0 * reach,
            });
        }
    }
    // The ball may stop at clutter that the body can go round, or pass under a rail.
    for side in [0.0, 0.5, -0.5] {
        let reach = settings.reach + settings.probe_radius;
        looks.push(Look {
            feet: feet + right * side * tick.profile.body.radius,
            toward: forward,
            reach,
        });
    }
    looks
}

/// The cover along a look, if the body can get into its stance.
fn way_into(tick: &mut Tick, look: Look) -> Option<(CoverSpot, Route)> {
    let (hit, spot) = cover_toward(tick, look.feet, look.toward, look.reach)?;
    let goals = [hidden_stance(tick, &hit, &spot), spot.stance];
    let mut routes = goals
        .into_iter()
        .map(|goal| Route::straight(None, goal, spot.out));
    Some((spot, routes.find(|route| offers::is_clear(tick, *route))?))
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let settings = &tick.profile.cover;
    if !settings.enabled || !tick.pressed(Button::Cover) || !tick.state.is_grounded() {
        return false;
    }
    let forward = facing(tick.input.yaw);
    let Some((spot, route)) = looks(tick, forward)
        .into_iter()
        .find_map(|look| way_into(tick, look))
    else {
        return false;
    };
    tick.switch(Mode::Cover(Cover {
        out: spot.out,
        class: spot.class,
        side: Side::of(forward.dot(Vec3::Y.cross(spot.out)) + 0.05),
        edge: None,
        peek: None,
        lean: 0.0,
        corner: None,
        gap: None,
        travel: Some(route),
        hidden: Span::around(0.0, 0.0),
        too_far: 0.0,
        latch: None,
        pushing: 0.0,
    }));
    tick.emit(Event::CoverEntered(spot.class));
    true
}

/// Leaves cover on its button, or by a vault.
pub(super) fn try_leave(tick: &mut Tick, cover: Cover) -> bool {
    if tick.pressed(Button::Cover) {
        tick.walk_or_fall();
        return true;
    }
    let vaults = tick.profile.cover.vault
        && tick.state.jump_buffer > 0.0
        && cover.class == CoverClass::Half
        && cover.travel.is_none();
    let wall = vaults
        .then(|| hold::wall_abreast(tick, cover.out))
        .flatten();
    wall.is_some_and(|(hit, spot)| climb::try_vault(tick, hit.point, &spot))
}

pub(super) fn update(tick: &mut Tick, mut cover: Cover) {
    let start = tick.state.position;
    offers::take_if_asked(tick, &mut cover);
    let stays = match cover.travel {
        Some(route) => route::travel(tick, &mut cover, route),
        None => hold::update(tick, &mut cover),
    };
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.state.mode = Mode::Cover(cover);
    if !stays {
        tick.state.velocity = flat(tick.state.velocity);
        tick.walk_or_fall();
    }
}
