//! The figures of the character, other players and ghosts: one made of capsules, or the profile's
//! own model.

mod animation;
mod body;
mod gait;
mod motion;
mod pose;
mod poses;
mod rigged;
mod skeleton;

pub(super) use animation::visible_if;
use bevy::prelude::*;
pub(crate) use body::Figure;
use parapet_runtime::plugin::FiguresPlugin;
use parapet_runtime::plugin::figures::FigureSystems;
pub(crate) use pose::Pose;

use crate::viewport::ViewportSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(FiguresPlugin);
    app.add_observer(body::spawn_bones);
    app.add_observer(animation::add_blob_shadow);
    app.add_observer(animation::dress_remote_player);
    let systems = (
        animation::animate_player,
        animation::animate_remote_players,
        animation::place_blob_shadow,
        body::place_bones,
        rigged::dress,
        rigged::note_faults,
        rigged::reload_for_play,
    );
    let systems = systems.chain().after(FigureSystems).before(ViewportSystems);
    app.add_systems(PostUpdate, systems);
}
