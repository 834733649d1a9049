//! The Play menu.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use parapet_runtime::level::Start;
use parapet_runtime::movement::start_near;

use super::action::{always, editing, playing};
use super::menu::{ActionId, KeysColumn, MenuBuilder};
use crate::document::Document;
use crate::icons;
use crate::notices::Notices;
use crate::play::{Network, Play, Playtests};
use crate::requests::{Panel, ShellRequest, ask_shell};
use crate::settings::{Control, Settings};
use crate::tools::Cursor;
use crate::viewport::Orbit;

pub(crate) struct PlayActions {
    pub start: ActionId,
    pub resume: ActionId,
    pub stop: ActionId,
    pub opponents: ActionId,
    /// Those for looking closely at play: probes, pause, single steps and slow motion.
    pub debugging: [ActionId; 4],
    pub cut_line: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> PlayActions {
    menu.begin("Play", KeysColumn::Play);
    let start = menu.add(
        always("Play from the start", play_from_start)
            .icon(icons::PLAY)
            .key(Key::F5),
    );
    menu.add(
        editing("Play from the cursor", play_from_cursor)
            .icon(icons::PLAY_CIRCLE)
            .in_context_menu()
            .key(Key::F6),
    );
    let resume = menu.add(
        editing("Resume the playtest from here", resume)
            .only_if(|playtests: &Playtests| playtests.current().is_some()),
    );
    let stop = menu.add(
        playing("Stop", on_play(Play::stop))
            .icon(icons::STOP)
            .key(Key::Escape),
    );

    let opponents = menu.add(
        always("Opponents", switch_opponents)
            .icon(icons::USERS_THREE)
            .help("Turns threats and other teams' starts into bots that fight you in play.")
            .key(Key::F8)
            .on_if(|settings: &Settings| settings.play.opponents),
    );

    menu.separator();
    menu.add(playing("Respawn", on_play(|play| play.respawn = true)).control(Control::Respawn));
    menu.add(
        playing("First person", switch_first_person)
            .control(Control::View)
            .on_if(|settings: &Settings| settings.play.first_person),
    );
    menu.add(
        playing("Free the mouse", switch_mouse)
            .key(Key::T)
            .help("Brings back the panels, with the profile in front.")
            .on_if(|play: &Play| play.mouse_free),
    );
    menu.add(
        always("Play fills the window", switch_filling)
            .on_if(|settings: &Settings| settings.play.fills_window),
    );

    menu.separator();
    let debugging = declare_debugging(menu);

    menu.separator();
    menu.add(
        always("Play on a local server", switch_server).on_if(|network: &Network| network.enabled),
    );
    let cut_line = menu.add(
        playing("Cut the line for a second", cut_line)
            .key(Key::O)
            .only_if(Network::is_hosting),
    );
    let show_controls = ask_shell(ShellRequest::Reveal(Panel::Controls));
    menu.add(always("Sound and controls…", show_controls));
    PlayActions {
        start,
        resume,
        stop,
        opponents,
        debugging,
        cut_line,
    }
}

fn declare_debugging(menu: &mut MenuBuilder) -> [ActionId; 4] {
    let switch_probes = on_play(|play| play.debug = !play.debug);
    let probes = always("Show probes and trail", switch_probes)
        .key(Key::F3)
        .on_if(|play: &Play| play.debug);
    let pause = playing("Pause", on_play(|play| play.paused = !play.paused))
        .key(Key::P)
        .on_if(|play: &Play| play.paused);
    let step = playing("Step one tick", on_play(Play::step_once)).key(Key::Period);
    let slow_motion = playing("Slow motion", on_play(|play| play.slow = !play.slow))
        .key(Key::M)
        .on_if(|play: &Play| play.slow);
    [probes, pause, step, slow_motion].map(|action| menu.add(action))
}

/// A system that does one thing to play.
fn on_play(change: fn(&mut Play)) -> impl Fn(ResMut<Play>) {
    move |mut play| change(&mut play)
}

/// From the selected start, or else the level's first, or else a likely floor.
fn play_from_start(document: Res<Document>, mut play: ResMut<Play>, mut notices: ResMut<Notices>) {
    let selected = document.selected_start();
    match selected.or_else(|| document.start_or_guess()) {
        Some(start) => play.start(start),
        None => notices.show_remark(
            "There is no floor with room for the character. Draw one, or check the level's scale.",
        ),
    }
}

fn play_from_cursor(
    document: Res<Document>,
    cursor: Res<Cursor>,
    orbit: Res<Orbit>,
    mut play: ResMut<Play>,
    mut notices: ResMut<Notices>,
) {
    let profile = document.profile();
    let pointed = cursor.point_or_middle(&document);
    let floor = pointed
        .and_then(|point| start_near(point.position, point.normal, profile, document.world()));
    let Some(position) = floor else {
        notices.show_remark("Point at a floor to play from there.");
        return;
    };
    let (yaw, _, _) = orbit.transform().rotation.to_euler(EulerRot::YXZ);
    play.start(Start {
        position,
        yaw: yaw.to_degrees(),
    });
}

fn resume(playtests: Res<Playtests>, mut play: ResMut<Play>) {
    if let Some((playtest, tick)) = playtests.current() {
        play.resume(playtest.until(tick));
    }
}

fn switch_first_person(play: Res<Play>, mut settings: ResMut<Settings>) {
    settings.play.switch_view(play.is_in_cover);
}

/// The profile is the panel that play is changed with.
fn switch_mouse(mut play: ResMut<Play>, mut shell: MessageWriter<ShellRequest>) {
    play.mouse_free = !play.mouse_free;
    if play.mouse_free {
        shell.write(ShellRequest::Reveal(Panel::Profile));
    }
}

fn switch_opponents(play: Res<Play>, mut settings: ResMut<Settings>, mut notices: ResMut<Notices>) {
    settings.play.opponents = !settings.play.opponents;
    if !play.is_on() {
        notices.show_remark(if settings.play.opponents {
            "Opponents are on: press Play to fight them."
        } else {
            "Opponents are off."
        });
    }
}

fn switch_filling(mut settings: ResMut<Settings>) {
    settings.play.fills_window = !settings.play.fills_window;
}

fn switch_server(mut network: ResMut<Network>, mut shell: MessageWriter<ShellRequest>) {
    network.enabled = !network.enabled;
    shell.write(ShellRequest::Reveal(Panel::Network));
}

fn cut_line(mut network: ResMut<Network>) {
    network.cut();
}
