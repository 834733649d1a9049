//! Play: the runtime's own plugin, on a copy of the level, in the same viewport.
//!
//! The editor and `parapet play` share it. They ask for things by changing the [`Play`] resource,
//! and the systems here bring the game into line with it.

mod bindings;
mod colors;
mod combat;
mod devices;
mod figure;
mod hud;
mod keys;
mod lifecycle;
mod network;
mod play_view;
mod playback_ghost;
mod playtests;
mod record;
mod replay;
mod sound;
mod state;
mod stopwatch;
mod switches;
mod synth;
mod ticks;
mod trail;

use avian3d::PhysicsPlugins;
use bevy::ecs::message::signal_message_update_system;
use bevy::prelude::*;
pub(crate) use colors::mode_color;
pub(crate) use combat::Combat;
pub(crate) use devices::{BindingRequest, Device, Devices, Rebinding};
pub(crate) use figure::{Figure, Pose};
pub(crate) use keys::stray_braces;
pub(crate) use network::{MOST_BOTS, Network};
use parapet_runtime::net::NetPlugin;
use parapet_runtime::plugin::{ParapetPlugin, ParapetSystems};
pub(crate) use play_view::PlayView;
pub(crate) use playback_ghost::PlaybackGhost;
pub(crate) use playtests::{Playtest, PlaytestCursor, Playtests};
pub(crate) use record::Record;
pub(crate) use sound::has_device as has_sound_device;
pub(crate) use state::Play;
pub(crate) use stopwatch::{Stopwatch, clock_text};
pub(crate) use trail::Trails;

use crate::document::DocumentSystems;
use crate::settings::learn_key_labels;
use crate::viewport::{Viewport, ViewportSystems, moving};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((PhysicsPlugins::default(), ParapetPlugin, NetPlugin));
    app.add_plugins((figure::plugin, sound::plugin, combat::plugin));
    app.add_systems(Startup, playback_ghost::spawn);

    let each_frame = (
        learn_key_labels,
        devices::listen,
        lifecycle::begin_and_end,
        bindings::apply_preferences,
        switches::grab_cursor,
        switches::set_speed,
        switches::update_characters,
        switches::single_step,
        playback_ghost::show,
    );
    app.add_systems(Update, each_frame.chain().after(DocumentSystems));

    let before_step = ticks::drive_replay.before(ParapetSystems::Step);
    let after_step = (ticks::after_step, network::tick_host)
        .chain()
        .after(ParapetSystems::Step);
    app.add_systems(FixedUpdate, (before_step, after_step));

    let move_platforms = moving::follow
        .run_if(is_showing_play)
        .in_set(ParapetSystems::Present);
    app.add_systems(PostUpdate, move_platforms);
    app.configure_sets(PostUpdate, ParapetSystems::Present.before(ViewportSystems));

    // Bevy keeps messages until a fixed tick has seen them. With no ticks they would pile up, and a
    // stale request to redraw would keep the window awake.
    app.add_systems(Last, signal_message_update_system.run_if(is_time_stopped));
}

fn is_showing_play(viewport: Res<Viewport>) -> bool {
    viewport.playing
}

fn is_time_stopped(time: Res<Time<Virtual>>) -> bool {
    time.effective_speed() == 0.0
}

/// Gives a world the resources that outlast a single play.
pub(crate) fn insert_resources(world: &mut World) {
    world.init_resource::<Play>();
    world.init_resource::<Playtests>();
    world.init_resource::<PlaybackGhost>();
    world.init_resource::<Network>();
    world.init_resource::<Rebinding>();
}
