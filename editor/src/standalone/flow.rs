//! The systems that keep play, the menus and the window in step.

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowFocused};
use parapet_runtime::movement::Event;
use parapet_runtime::plugin::CharacterEvent;
use parapet_survey::Overlay;

use super::game::Game;
use super::lobby::{Lobby, Menu};
use crate::document::Document;
use crate::job::JobError;
use crate::levels;
use crate::play::{Devices, Play, PlayView};
use crate::settings::{Control, Overlays, Settings, SettingsStore};
use crate::viewport::{Orbit, Viewport};

/// The results open this many seconds after the finish. A jump starts the wait again, since a
/// player who is still pressing buttons would choose a row by accident.
const RESULTS_DELAY: f32 = 1.5;

/// Plays the level from the command line or, with none, shows the main menu over the sample.
pub(super) fn begin(mut game: Game) {
    if game.lobby.own.is_none() {
        game.open(&levels::SAMPLE);
        game.go_home();
        return;
    }
    game.play_own();
    // A built-in level is in the main menu already, and needs no second row unless it is online.
    game.lobby
        .own
        .take_if(|own| own.opened.is_built_in() && own.dial.is_none());
}

pub(super) fn hear_failures(mut failures: MessageReader<JobError>, mut play: ResMut<Play>) {
    for failure in failures.read() {
        play.failure = Some(failure.to_string());
    }
}

pub(super) fn show_errors(
    mut store: ResMut<SettingsStore>,
    mut play: ResMut<Play>,
    mut lobby: ResMut<Lobby>,
) {
    if let Some(error) = store.error.take().or_else(|| play.failure.take()) {
        lobby.error = Some(error);
    }
}

/// Play can stop by itself, as when its server has gone.
pub(super) fn go_home_if_stopped(mut game: Game) {
    if !game.play.is_on() && game.lobby.menu.is_none_or(Menu::is_in_play) {
        game.go_home();
    }
}

/// The pause menu opens after the finish, and when the window loses the focus. At the results, the
/// key for a respawn closes it for another run.
pub(super) fn open_and_close_pause_menu(
    mut game: Game,
    devices: Devices,
    time: Res<Time<Real>>,
    mut events: MessageReader<CharacterEvent>,
    mut focus_changes: MessageReader<WindowFocused>,
    mut has_focus: Local<bool>,
) {
    let had_focus = *has_focus;
    if let Some(change) = focus_changes.read().last() {
        *has_focus = change.focused;
    }
    let has_lost_focus = had_focus && !*has_focus;

    let is_finished = game.play.is_finished();
    let has_jumped = events.read().any(|message| message.event == Event::Jumped);
    let was_waiting = game.lobby.finished_for < RESULTS_DELAY;
    if !is_finished || (was_waiting && has_jumped) {
        game.lobby.finished_for = 0.0;
    } else {
        game.lobby.finished_for += time.delta_secs();
    }
    let are_results_due = was_waiting && game.lobby.finished_for >= RESULTS_DELAY;

    let is_at_results = is_finished && game.lobby.menu == Some(Menu::Pause);
    if is_at_results && devices.has_pressed(game.settings.play.bound(Control::Respawn)) {
        game.play.respawn = true;
        game.lobby.menu = None;
    } else if are_results_due || has_lost_focus {
        game.lobby.menu.get_or_insert(Menu::Pause);
    }
}

pub(super) fn pause_under_menus(lobby: Res<Lobby>, play_view: PlayView, mut play: ResMut<Play>) {
    let has_menu = lobby.menu.is_some();
    play.mouse_free = has_menu;
    // A server doesn't wait for one player.
    play.paused = has_menu && play_view.client().is_none();
}

/// The game shows all the tints or none. Of the editor's overlay settings it keeps only the
/// palette.
pub(super) fn choose_overlays(mut settings: ResMut<Settings>) {
    let hidden = if settings.play.tints {
        Vec::new()
    } else {
        Overlay::ALL.into()
    };
    settings.overlays = Overlays {
        hidden,
        colour_blind: settings.overlays.colour_blind,
        ..default()
    };
}

/// The level and the size of the window that the backdrop was last framed for.
#[derive(Default, PartialEq)]
pub(super) struct Framed {
    generation: u64,
    size: UVec2,
}

/// Outside play, the whole of the open level shows behind the menus.
pub(super) fn frame_backdrop(
    play: Res<Play>,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut orbit: ResMut<Orbit>,
    mut framed: Local<Framed>,
) {
    let wanted = Framed {
        generation: document.generation(),
        size: viewport.size,
    };
    if !play.is_on() && *framed != wanted {
        *framed = wanted;
        orbit.frame_level(document.world(), viewport.aspect());
    }
}

pub(super) fn set_title(
    play: Res<Play>,
    document: Res<Document>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let title = if play.is_on() {
        format!("{} - Parapet", document.name)
    } else {
        "Parapet".into()
    };
    if window.title != title {
        window.title = title;
    }
}
