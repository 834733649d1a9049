//! Getting into a spot's stance, and peeking from it.

use glam::Vec2;

use crate::math::yaw_of;
use crate::movement::{Button, Cover, Input, Mode, Peek, State};
use crate::tactics::Spot;

/// A character in cover is in a spot within this many metres of its stance.
const IN_SPOT: f32 = 0.5;
/// It shifts no farther from the stance than this to find an edge.
const MAX_SHIFT: f32 = 0.3;
/// It shifts at this share of its speed, which is just clear of the cover's dead zone.
const SHIFT_EFFORT: f32 = 0.4;

pub(super) fn is_in(spot: &Spot, state: &State) -> bool {
    matches!(state.mode, Mode::Cover(cover) if cover.travel.is_none())
        && state.position.distance(spot.stance) <= IN_SPOT
}

/// Faces the wall, and taps the cover button until that has worked.
pub(super) fn entering(spot: &Spot, state: &State) -> Input {
    let taps = !matches!(state.mode, Mode::Cover(_)) && !state.is_holding(Button::Cover);
    Input::new(Vec2::ZERO, yaw_of(-spot.out), taps.then_some(Button::Cover))
}

/// Cover is looked for along the view, so such input must keep its own.
pub(super) fn is_taking_cover(input: &Input, state: &State) -> bool {
    input.held.has(Button::Cover) && !matches!(state.mode, Mode::Cover(_))
}

pub(super) fn holding(spot: &Spot, state: &State, peek: Option<Peek>) -> Option<Input> {
    let Mode::Cover(cover) = &state.mode else {
        return None;
    };
    let mut input = peeking_input(cover, peek);
    let shift = state.position - spot.stance;
    if shift.length() > MAX_SHIFT && shift.dot(input.wish()) > 0.0 {
        input.movement = Vec2::ZERO;
    }
    Some(input)
}

/// The input that leads to a peek. The peek button leans round an edge where there is one, and
/// stands up where there is none, so the character first shifts to the edge or away from it.
pub fn peeking_input(cover: &Cover, peek: Option<Peek>) -> Input {
    let mut input = Input::new(Vec2::ZERO, yaw_of(-cover.out), []);
    match (peek, cover.edge) {
        (None, _) => {}
        (Some(Peek::Over), Some(edge)) => input.movement.x = -edge.sign() * SHIFT_EFFORT,
        (Some(Peek::Round(side)), edge) if edge != Some(side) => {
            input.movement.x = side.sign() * SHIFT_EFFORT;
        }
        (Some(_), _) => input.held.set(Button::Peek, true),
    }
    input
}
