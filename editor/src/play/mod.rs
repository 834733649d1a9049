//! Play: the runtime's own plugin, on a copy of the level, in the same viewport. The editor and `parapet play` share it.

mod controls;
mod debug;
mod figure;
mod hud;
mod keys;
mod network;
mod notes;
mod phantom;
mod playtests;
mod pose;
mod record;
mod replay;
mod running;
mod sound;
mod stage;
mod stopwatch;
mod synth;
mod trail;

use std::collections::{BTreeSet, VecDeque};

use avian3d::PhysicsPlugins;
use bevy::ecs::message::signal_message_update_system;
use bevy::prelude::*;
pub(crate) use controls::{Devices, Rebinding};
pub(crate) use figure::Figure;
pub(crate) use hud::mode_color;
pub(crate) use keys::stray_braces;
pub(crate) use network::{MOST_BOTS, Network};
use parapet_runtime::course::Course;
use parapet_runtime::level::Start;
use parapet_runtime::movement::Script;
use parapet_runtime::plugin::{ParapetPlugin, ParapetSystems};
pub(crate) use phantom::Phantom;
pub(crate) use playtests::{Playtest, Playtests};
pub(crate) use pose::Pose;
pub(crate) use record::Record;
use replay::Replay;
pub(crate) use sound::has_device as has_sound_device;
pub(crate) use stage::Stage;
pub(crate) use stopwatch::{Stopwatch, clock_text, split_text};
pub(crate) use trail::trail;

use crate::document::DocumentSystems;
use crate::settings::learn_key_labels;
use crate::viewport::{Viewport, ViewportSystems};

#[derive(Resource, Default)]
pub(crate) struct Play {
    /// Whether this is `parapet play`, with menus and without the editor's keys.
    pub standalone: bool,
    /// Whether the mouse works the panels instead of the character.
    pub mouse_free: bool,
    pub debug: bool,
    pub paused: bool,
    pub slow: bool,
    /// Asks for a return to the last checkpoint, or to where play began.
    pub respawn: bool,
    /// What went wrong, until someone has told the user.
    pub failure: Option<String>,
    pub stopwatch: Stopwatch,
    /// Whether a gamepad was used last, so that prompts name its buttons.
    on_pad: bool,
    /// Where play began, while it lasts.
    start: Option<Start>,
    course: Option<Course>,
    replay: Option<Replay>,
    /// The play that this one goes on from, until it has begun.
    resumed: Option<Playtest>,
    /// Counts the plays, so that starting again is noticed.
    number: u64,
    steps_owed: u32,
    /// Where the feet were on each recent tick, and in which mode.
    trail: VecDeque<(Vec3, &'static str)>,
    modes_used: BTreeSet<&'static str>,
}

impl Play {
    /// Shows a script in slow motion.
    pub fn replay(&mut self, script: Script, spot: Vec3) {
        self.start(Start {
            position: script.start.unwrap_or(spot),
            yaw: script.yaw,
        });
        (self.replay, self.slow, self.mouse_free) = (Some(Replay::new(script, spot)), true, true);
    }

    /// Goes on from the end of a recorded play.
    pub fn resume(&mut self, playtest: Playtest) {
        self.start(playtest.start);
        self.resumed = Some(playtest);
    }

    /// The spot that is being replayed, if one is.
    pub fn replayed(&self) -> Option<Vec3> {
        self.replay.as_ref().map(|replay| replay.spot)
    }

    pub fn is_on(&self) -> bool {
        self.start.is_some()
    }

    pub fn has_mouse(&self) -> bool {
        self.is_on() && !self.mouse_free && self.replay.is_none()
    }

    pub fn start(&mut self, start: Start) {
        *self = Self {
            start: Some(start),
            number: self.number + 1,
            standalone: self.standalone,
            on_pad: self.on_pad,
            debug: self.debug,
            ..default()
        };
    }

    pub fn stop(&mut self) {
        self.start = None;
    }

    pub fn step_once(&mut self) {
        (self.paused, self.steps_owed) = (true, self.steps_owed + 1);
    }

    pub fn course(&self) -> Option<&Course> {
        self.course.as_ref()
    }

    pub fn modes_used(&self) -> &BTreeSet<&'static str> {
        &self.modes_used
    }
}

pub(crate) fn plugin(app: &mut App) {
    let each_frame = (
        running::begin_and_end,
        controls::apply,
        running::steer,
        running::single_step,
        phantom::show,
    );
    let after_step = (running::after_tick, network::host)
        .chain()
        .after(ParapetSystems::Step);
    app.add_plugins((
        PhysicsPlugins::default(),
        ParapetPlugin,
        parapet_runtime::net::NetPlugin,
    ))
    .add_plugins((figure::plugin, sound::plugin))
    // Bevy keeps messages until a fixed tick has seen them. With no ticks they would pile up, and a stale request to
    // redraw would keep the window awake.
    .add_systems(Last, signal_message_update_system.run_if(is_time_stopped))
    .add_systems(
        Update,
        (learn_key_labels, controls::listen, each_frame.chain())
            .chain()
            .after(DocumentSystems),
    )
    .add_systems(
        FixedUpdate,
        (replay::drive.before(ParapetSystems::Step), after_step),
    )
    .add_systems(
        PostUpdate,
        parapet_runtime::plugin::meshes::moving::follow
            .run_if(|viewport: Res<Viewport>| viewport.playing)
            .in_set(ParapetSystems::Present),
    )
    .configure_sets(PostUpdate, ParapetSystems::Present.before(ViewportSystems));
}

fn is_time_stopped(time: Res<Time<Virtual>>) -> bool {
    time.effective_speed() == 0.0
}

/// Gives a world what play keeps between runs.
pub(crate) fn insert_resources(world: &mut World) {
    world.init_resource::<Play>();
    world.init_resource::<Playtests>();
    world.init_resource::<Phantom>();
    world.init_resource::<Network>();
    world.init_resource::<Rebinding>();
}
