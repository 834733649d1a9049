//! `cover`: against a wall that the rules call full or half cover.
//!
//! The character slides into the stance (`enter`, `travel`), and then holds it: shimmying, stopping
//! at edges and peeking (`hold`). From an edge it may be offered a way round the corner or across a
//! gap (`offers`), which it then travels. All of those find the cover through `wall`.

mod enter;
mod hold;
mod offers;
mod state;
mod travel;
mod wall;

pub(super) use enter::try_start;
pub use state::{Cover, Offer, Peek, Route, Side};
pub(super) use wall::find;

use super::{Mode, climb};
use crate::math::flat;
use crate::movement::{Button, Tick};
use crate::rules::CoverClass;

/// Leaves cover on its button, or by a vault.
pub(super) fn try_leave(tick: &mut Tick, cover: Cover) -> bool {
    if tick.pressed(Button::Cover) {
        tick.walk_or_fall();
        return true;
    }
    let wants_to_vault = tick.profile.cover.vault
        && tick.state.jump_buffer > 0.0
        && cover.class == CoverClass::Half
        && cover.travel.is_none();
    if !wants_to_vault {
        return false;
    }
    let Some(wall) = wall::in_front(tick, cover.out) else {
        return false;
    };
    climb::try_vault(tick, wall.hit.point, &wall.spot)
}

pub(super) fn update(tick: &mut Tick, mut cover: Cover) {
    let start = tick.state.position;
    offers::take_if_asked(tick, &mut cover);
    let stays = match cover.travel {
        Some(route) => travel::update(tick, &mut cover, route),
        None => hold::update(tick, &mut cover),
    };
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.state.mode = Mode::Cover(cover);
    if !stays {
        tick.state.velocity = flat(tick.state.velocity);
        tick.walk_or_fall();
    }
}
