//! A jointed figure made of capsules, for the character, other players and ghosts.

mod animation;
mod body;
mod pose;
mod skeleton;

pub(super) use animation::visible_if;
use bevy::prelude::*;
pub(crate) use body::Figure;
use parapet_runtime::plugin::ParapetSystems;
pub(crate) use pose::Pose;

use crate::viewport::ViewportSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(body::spawn_bones);
    app.add_observer(animation::add_blob_shadow);
    app.add_observer(animation::dress_remote_player);
    let systems = (
        animation::animate_player,
        animation::animate_remote_players,
        animation::place_blob_shadow,
        body::place_bones,
    );
    let systems = systems
        .chain()
        .after(ParapetSystems::Present)
        .before(ViewportSystems);
    app.add_systems(PostUpdate, systems);
}
