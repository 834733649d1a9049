//! `parapet play`: the game without the editor.

mod built_in;
mod flow;
mod game;
mod lobby;
mod menus;
mod pad;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPreUpdateSet, EguiPrimaryContextPass};
use built_in::BuiltInLevels;
use game::Game;
pub(crate) use lobby::Dial;
use lobby::{Lobby, OwnLevel};
use parapet_runtime::movement::Stepper;
use parapet_runtime::net::Client;
use parapet_runtime::plugin::meshes::pictures::Pictures;
use serde_json::{Value, json};

use crate::background::{LiveTactics, Tints, keep_tactics_current, keep_tints_current};
use crate::document::{Document, DocumentSystems, Opened, ProfileChoice};
use crate::job::JobError;
use crate::play::{self, Network, Play, PlayView};
use crate::settings::{Settings, SettingsStore, Shading, keep_saved};
use crate::viewport::{Viewport, ViewportPlugin};
use crate::widgets::{theme, window};
use crate::{graphics, report};

/// What the command line asks of the player.
pub(crate) struct Launch {
    /// Without a level it opens on its main menu.
    pub level: Option<Opened>,
    /// A connection to a server that has that level, and a way to connect to it again.
    pub online: Option<(Client, Dial)>,
    /// For the built-in levels.
    pub profile: ProfileChoice,
    pub stepper: Stepper,
    pub shading: Option<Shading>,
    pub default_shading: Shading,
    /// A file to keep the game's state in, for tests.
    pub report: Option<PathBuf>,
}

/// Runs the game until its window closes.
pub(crate) fn run(launch: Launch) -> Result<(), String> {
    let close_when_requested = true;
    let mut app = graphics::windowed_app(close_when_requested, play::has_sound_device())?;

    let only_saves_preferences = true;
    let (store, mut settings) = SettingsStore::open(Settings::path(), only_saves_preferences);
    settings.shading = launch.shading.or(settings.shading);
    settings.grid = false;
    settings.cutaway = false;
    app.insert_resource(store);
    app.insert_resource(settings);

    let (client, dial) = launch.online.unzip();
    play::insert_resources(app.world_mut());
    app.world_mut().resource_mut::<Play>().standalone = true;
    app.world_mut().resource_mut::<Network>().joined = client;

    let mut lobby = Lobby {
        built_in: BuiltInLevels::new(launch.profile),
        ..default()
    };
    // The built-in levels have only built-in materials, which are decoded when they are shown.
    let mut pictures = Pictures::default();
    if let Some(mut opened) = launch.level {
        pictures = std::mem::take(&mut opened.pictures);
        lobby.own = Some(OwnLevel::new(opened, dial));
    }
    app.insert_resource(lobby);
    app.insert_resource(pictures);
    app.insert_resource(Document::default().with_stepper(launch.stepper));
    app.init_resource::<Tints>();
    app.init_resource::<LiveTactics>();
    app.add_message::<JobError>();

    let viewport = ViewportPlugin {
        default_shading: launch.default_shading,
    };
    app.add_plugins((viewport, play::plugin, window::plugin));
    add_systems(&mut app);
    if let Some(path) = launch.report {
        report::write_each_frame(&mut app, path, describe);
    }
    graphics::run(app)
}

fn add_systems(app: &mut App) {
    app.add_systems(Startup, flow::begin);

    let pad_as_keys = pad::press_menu_keys
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, pad_as_keys);

    let each_frame = (
        flow::show_errors,
        flow::go_home_if_stopped,
        flow::open_and_close_pause_menu,
        flow::pause_under_menus,
        flow::choose_overlays,
        flow::frame_backdrop,
        flow::set_title,
        keep_tints_current.run_if(wants_tints),
        keep_tactics_current,
        flow::hear_failures,
    );
    app.add_systems(Update, each_frame.chain().in_set(DocumentSystems));
    app.add_systems(EguiPrimaryContextPass, show);
    app.add_systems(Last, keep_saved);
}

fn wants_tints(settings: Res<Settings>) -> bool {
    // Opponents' tactics are baked from the survey.
    settings.play.tints || settings.play.opponents
}

/// Fills the window with the picture, and paints the HUD or a menu over it.
fn show(
    mut egui: EguiContexts,
    mut game: Game,
    play_view: PlayView,
    mut viewport: ResMut<Viewport>,
    mut has_theme: Local<bool>,
) {
    let Ok(context) = egui.ctx_mut().cloned() else {
        return;
    };
    if !*has_theme {
        theme::apply(&context);
        *has_theme = true;
    }
    let (painter, area) = window::picture(&window::root_ui(&context), &mut viewport);
    if viewport.playing && game.lobby.menu.is_none() {
        play_view.paint(painter, area, &game.play, &game.settings.play);
    }
    let is_online = play_view.client().is_some();
    menus::show(&context, &mut game, is_online);
}

/// The state of the game, for tests to wait on.
fn describe(game: Game, play_view: PlayView) -> Value {
    json!({
        "settled": true,
        "level": game.document.name,
        "menu": game.lobby.menu.map(|menu| format!("{menu:?}")),
        "asking": game.rebinding.asked.is_some(),
        "error": game.lobby.error,
        "play": play_view.report(&game.play),
    })
}
