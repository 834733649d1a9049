//! The main menu, the pause menu and the settings. Sizes are in points.

use bevy_egui::egui::{self, Align2, Color32, Context, Event, Key, Response, RichText, Ui};

use super::game::Game;
use super::lobby::Menu;
use crate::levels;
use crate::play::{Stopwatch, clock_text};
use crate::widgets::{preferences, theme};

const COLUMN_WIDTH: f32 = 340.0;
/// Between the two columns of the settings.
const GUTTER: f32 = 28.0;
const BUTTON_HEIGHT: f32 = 32.0;
/// A menu scrolls if it would come within this of the window's height.
const SPARE_HEIGHT: f32 = 60.0;
/// Dims the picture behind a menu.
const BACKDROP: Color32 = Color32::from_black_alpha(110);

/// Opens or closes a menu on Esc, and shows the one that is open.
pub(super) fn show(context: &Context, game: &mut Game, is_online: bool) {
    let has_escaped = context.input(|input| input.events.iter().any(is_escape_press));
    if has_escaped && game.rebinding.asked.is_none() {
        game.lobby.go_back();
    }
    let Some(menu) = game.lobby.menu else {
        return;
    };
    // Space would press the marked button, and the player may still be jumping.
    context.input_mut(|input| input.events.retain(|event| !is_space(event)));

    let background = context.layer_painter(egui::LayerId::background());
    background.rect_filled(context.viewport_rect(), 0.0, BACKDROP);
    let area = egui::Area::new(egui::Id::new(format!("{menu:?}")))
        .fade_in(false)
        .anchor(Align2::CENTER_CENTER, egui::Vec2::ZERO);
    area.show(context, |ui| {
        let frame = egui::Frame::window(ui.style()).inner_margin(18);
        frame.show(ui, |ui| scrolling_page(ui, game, menu, is_online));
    });
}

fn is_escape_press(event: &Event) -> bool {
    matches!(
        event,
        Event::Key {
            key: Key::Escape,
            pressed: true,
            repeat: false,
            ..
        }
    )
}

fn is_space(event: &Event) -> bool {
    matches!(event, Event::Key { key, .. } if *key == Key::Space)
}

fn scrolling_page(ui: &mut Ui, game: &mut Game, menu: Menu, is_online: bool) {
    let width = match menu {
        Menu::Main | Menu::Pause => COLUMN_WIDTH,
        Menu::Settings { .. } => 2.0 * COLUMN_WIDTH + GUTTER,
    };
    ui.set_width(width);
    let height = ui.ctx().content_rect().height() - SPARE_HEIGHT;
    let scroll_area = egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height);
    let default_button = scroll_area
        .show(ui, |ui| page(ui, game, menu, is_online))
        .inner;

    // So that the arrow keys and a gamepad always have somewhere to start.
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    if !has_focus && game.rebinding.asked.is_none() {
        default_button.request_focus();
    }
}

/// This, like each menu, returns the button that should have the focus at first.
fn page(ui: &mut Ui, game: &mut Game, menu: Menu, is_online: bool) -> Response {
    if let Some(error) = &game.lobby.error {
        ui.colored_label(theme::ERROR, error);
    }
    // Only the focus marks a row, or else a resting pointer would mark a second one.
    if matches!(menu, Menu::Main | Menu::Pause) {
        ui.visuals_mut().widgets.hovered = ui.visuals().widgets.inactive;
    }
    match menu {
        Menu::Main => main_menu(ui, game),
        Menu::Pause => pause_menu(ui, game, is_online),
        Menu::Settings { .. } => settings_menu(ui, game),
    }
}

fn main_menu(ui: &mut Ui, game: &mut Game) -> Response {
    title(ui, "Parapet");
    let mut first_row = None;
    if let Some(own) = &game.lobby.own {
        let about = if own.dial.is_some() {
            "Join its server again"
        } else {
            "The level that was opened"
        };
        let row = level_row(ui, &own.opened.name, about, own.best);
        if row.clicked() {
            game.play_own();
        }
        first_row = Some(row);
    }
    for level in levels::ALL {
        let best = game.lobby.built_in.best_time(level);
        let row = level_row(ui, level.title, level.about, best);
        if row.clicked() {
            game.open(level);
            game.restart();
        }
        first_row.get_or_insert(row);
    }

    ui.add_space(8.0);
    let settings = button(ui, "Settings");
    if settings.clicked() {
        game.lobby.menu = Some(Menu::Settings { in_play: false });
    }
    if button(ui, "Quit").clicked() {
        game.quit();
    }
    first_row.unwrap_or(settings)
}

fn pause_menu(ui: &mut Ui, game: &mut Game, is_online: bool) -> Response {
    let is_finished = game.play.is_finished();
    match game.play.course() {
        Some(course) if is_finished => results(ui, course.seconds(), &game.play.stopwatch),
        _ if is_online => title(ui, "Online, so not paused"),
        _ => title(ui, "Paused"),
    }

    let resume = button(ui, if is_finished { "Look around" } else { "Resume" });
    if resume.clicked() {
        game.lobby.menu = None;
        game.play.respawn = false;
    }

    let restart_label = if is_finished {
        "Run again"
    } else if is_online {
        "Respawn"
    } else {
        "Restart"
    };
    let restart = button(ui, restart_label);
    if restart.clicked() {
        if is_online {
            // A restart would leave the server.
            game.lobby.menu = None;
            game.play.respawn = true;
        } else {
            game.restart();
        }
    }

    if button(ui, "Settings").clicked() {
        game.lobby.menu = Some(Menu::Settings { in_play: true });
    }
    let leave_label = if is_online {
        "Leave the server"
    } else {
        "Main menu"
    };
    if button(ui, leave_label).clicked() {
        game.go_home();
    }
    if is_finished { restart } else { resume }
}

/// The time of a finished run, how it compares with the best, and its splits.
fn results(ui: &mut Ui, seconds: f32, stopwatch: &Stopwatch) {
    title(ui, &format!("Finished in {}", clock_text(seconds)));
    ui.label(comparison(stopwatch));
    let gate_count = stopwatch.splits().count();
    let grid = egui::Grid::new("splits").min_col_width(COLUMN_WIDTH / 2.0 - 6.0);
    grid.show(ui, |ui| {
        for (index, split) in stopwatch.splits().enumerate() {
            let number = index + 1;
            if number < gate_count {
                ui.label(format!("Checkpoint {number}"));
            } else {
                ui.label("Finish");
            }
            ui.strong(split.text());
            ui.end_row();
        }
    });
    ui.add_space(4.0);
}

fn comparison(stopwatch: &Stopwatch) -> String {
    let best = stopwatch.best.as_ref();
    match best.map(|best| clock_text(best.seconds())) {
        Some(time) if stopwatch.is_new_best => format!("A new best. The last was {time}."),
        Some(time) => format!("The best is {time}."),
        None if stopwatch.is_new_best => "Next time, race this run's ghost.".into(),
        None => String::new(),
    }
}

fn settings_menu(ui: &mut Ui, game: &mut Game) -> Response {
    title(ui, "Settings");
    let chosen = &mut game.settings.play;
    let back = theme::two_columns(ui, GUTTER, |left, right| {
        let is_standalone = true;
        preferences::sound_and_view(left, chosen, game.document.profile(), is_standalone);
        preferences::controls(right, chosen, &mut game.rebinding);
        left.add_space(16.0);
        button(left, "Back")
    });
    if back.clicked() {
        game.lobby.go_back();
    }
    back
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(26.0).strong());
    ui.add_space(4.0);
}

fn button(ui: &mut Ui, text: &str) -> Response {
    let button = egui::Button::new(RichText::new(text).size(15.0));
    let row = ui.add_sized([COLUMN_WIDTH, BUTTON_HEIGHT], button);
    focus_if_pointed_at(&row);
    row
}

/// `best` is the level's best time, in seconds.
fn level_row(ui: &mut Ui, name: &str, about: &str, best: Option<f32>) -> Response {
    let heading = match best {
        Some(best) => format!("{name}  ·  best {}", clock_text(best)),
        None => name.into(),
    };
    let row = ui.add(theme::entry(&heading, about, COLUMN_WIDTH));
    focus_if_pointed_at(&row);
    row
}

/// Only a pointer that moves takes the focus, so that one at rest doesn't fight the arrow keys.
fn focus_if_pointed_at(row: &Response) {
    let pointer_motion = row.ctx.input(|input| input.pointer.delta());
    if row.hovered() && pointer_motion != egui::Vec2::ZERO {
        row.request_focus();
    }
}
