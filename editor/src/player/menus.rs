//! The main menu, the pause menu and the settings.

use bevy::prelude::AppExit;
use bevy_egui::egui::{self, Color32, Context, Key, RichText, Ui};

use super::Game;
use crate::levels;
use crate::play::{clock_text, split_text};
use crate::widgets::{preferences, theme};

const WIDTH: f32 = 340.0;
const GUTTER: f32 = 28.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Menu {
    Main,
    Pause,
    Settings { in_play: bool },
}

impl Menu {
    pub fn is_in_play(self) -> bool {
        matches!(self, Self::Pause | Self::Settings { in_play: true })
    }

    /// Where Esc leads from a menu, or from play.
    fn back(menu: Option<Self>) -> Option<Self> {
        match menu {
            Some(Self::Pause) => None,
            None | Some(Self::Settings { in_play: true }) => Some(Self::Pause),
            Some(Self::Main | Self::Settings { .. }) => Some(Self::Main),
        }
    }
}

pub(super) fn show(context: &Context, game: &mut Game, is_online: bool) {
    let is_escape = |event: &egui::Event| {
        matches!(
            event,
            egui::Event::Key {
                key: Key::Escape,
                pressed: true,
                repeat: false,
                ..
            }
        )
    };
    if game.rebinding.asked.is_none() && context.input(|input| input.events.iter().any(is_escape)) {
        game.lobby.menu = Menu::back(game.lobby.menu);
    }
    let Some(menu) = game.lobby.menu else {
        return;
    };
    // Space is for jumping, and a player may still be at it.
    context.input_mut(|input| {
        input.events.retain(|event| {
            !matches!(
                event,
                egui::Event::Key {
                    key: Key::Space,
                    ..
                }
            )
        })
    });
    context
        .layer_painter(egui::LayerId::background())
        .rect_filled(context.viewport_rect(), 0.0, Color32::from_black_alpha(110));
    let area = egui::Area::new(egui::Id::new(format!("{menu:?}"))).fade_in(false);
    area.anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
        .show(context, |ui| {
            egui::Frame::window(ui.style())
                .inner_margin(18)
                .show(ui, |ui| {
                    let room = context.content_rect().height() - 60.0;
                    ui.set_width(if matches!(menu, Menu::Settings { .. }) {
                        2.0 * WIDTH + GUTTER
                    } else {
                        WIDTH
                    });
                    let first = egui::ScrollArea::vertical()
                        .max_height(room)
                        .min_scrolled_height(room)
                        .show(ui, |ui| {
                            game.lobby
                                .error
                                .iter()
                                .for_each(|error| _ = ui.colored_label(theme::ERROR, error));
                            if !matches!(menu, Menu::Settings { .. }) {
                                // One row is marked, by the keys or by a pointer that moves, and never a second under one that rests.
                                ui.visuals_mut().widgets.hovered = ui.visuals().widgets.inactive;
                            }
                            match menu {
                                Menu::Main => main(ui, game),
                                Menu::Pause => pause(ui, game, is_online),
                                Menu::Settings { .. } => settings(ui, game),
                            }
                        });
                    // So that the arrow keys and a gamepad always have somewhere to start.
                    if game.rebinding.asked.is_none()
                        && ui.memory(|memory| memory.focused().is_none())
                    {
                        first.inner.request_focus();
                    }
                });
        });
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(26.0).strong());
    ui.add_space(4.0);
}

fn choice(ui: &mut Ui, text: &str) -> egui::Response {
    marked_when_pointed_at(ui.add_sized(
        [WIDTH, 32.0],
        egui::Button::new(RichText::new(text).size(15.0)),
    ))
}

fn marked_when_pointed_at(row: egui::Response) -> egui::Response {
    if row.hovered()
        && row
            .ctx
            .input(|input| input.pointer.delta() != egui::Vec2::ZERO)
    {
        row.request_focus();
    }
    row
}

/// Each menu gives the button that has the focus at first.
fn main(ui: &mut Ui, game: &mut Game) -> egui::Response {
    title(ui, "Parapet");
    let mut entry = |title: &str, about: &str, best: Option<f32>| {
        let best = best
            .map(|best| format!("  ·  best {}", clock_text(best)))
            .unwrap_or_default();
        marked_when_pointed_at(ui.add(theme::entry(&format!("{title}{best}"), about, WIDTH)))
    };
    let about = if game.lobby.dial.is_some() {
        "Join its server again"
    } else {
        "The level that was opened"
    };
    let own = game
        .lobby
        .own
        .as_ref()
        .map(|own| entry(&own.name, about, game.lobby.own_best));
    let built_in = levels::ALL
        .iter()
        .zip(&game.lobby.bests)
        .map(|(level, best)| entry(level.title, level.about, *best));
    let built_in = Vec::from_iter(built_in);
    if own.as_ref().is_some_and(|own| own.clicked()) {
        game.play_own();
    }
    if let Some(index) = built_in.iter().position(|entry| entry.clicked()) {
        game.open(levels::ALL[index]);
        game.restart();
    }
    ui.add_space(8.0);
    let settings = choice(ui, "Settings");
    if settings.clicked() {
        game.lobby.menu = Some(Menu::Settings { in_play: false });
    }
    if choice(ui, "Quit").clicked() {
        game.exit.write(AppExit::Success);
    }
    own.into_iter().chain(built_in).next().unwrap_or(settings)
}

fn pause(ui: &mut Ui, game: &mut Game, is_online: bool) -> egui::Response {
    let (watch, finish) = (
        &game.play.stopwatch,
        game.play.course().filter(|course| course.is_finished()),
    );
    let is_finished = finish.is_some();
    let heading = if is_online {
        "Online, so not paused"
    } else {
        "Paused"
    };
    title(
        ui,
        &finish.map_or(heading.into(), |course| {
            format!("Finished in {}", clock_text(course.seconds()))
        }),
    );
    if is_finished {
        let before = watch.best.as_ref().map(|best| clock_text(best.seconds()));
        ui.label(match (watch.is_new_best, before) {
            (true, Some(before)) => format!("A new best. The last was {before}."),
            (true, None) => "Next time, race this run's ghost.".into(),
            (false, before) => before
                .map(|before| format!("The best is {before}."))
                .unwrap_or_default(),
        });
        egui::Grid::new("splits")
            .min_col_width(WIDTH / 2.0 - 6.0)
            .show(ui, |ui| {
                for (gate, (seconds, behind)) in (1..).zip(watch.splits()) {
                    ui.label(if gate < watch.splits().count() {
                        format!("Checkpoint {gate}")
                    } else {
                        "Finish".into()
                    });
                    ui.strong(split_text(seconds, behind));
                    ui.end_row();
                }
            });
        ui.add_space(4.0);
    }
    let resume = choice(ui, if is_finished { "Look around" } else { "Resume" });
    let restart = choice(
        ui,
        match (is_finished, is_online) {
            (true, _) => "Run again",
            (false, true) => "Respawn",
            (false, false) => "Restart",
        },
    );
    if resume.clicked() || (restart.clicked() && is_online) {
        (game.lobby.menu, game.play.respawn) = (None, restart.clicked());
    } else if restart.clicked() {
        game.restart();
    }
    if choice(ui, "Settings").clicked() {
        game.lobby.menu = Some(Menu::Settings { in_play: true });
    }
    if choice(
        ui,
        if is_online {
            "Leave the server"
        } else {
            "Main menu"
        },
    )
    .clicked()
    {
        game.go_home();
    }
    if is_finished { restart } else { resume }
}

fn settings(ui: &mut Ui, game: &mut Game) -> egui::Response {
    title(ui, "Settings");
    let back = theme::two_columns(ui, GUTTER, |left, right| {
        preferences::sound_and_view(left, &mut game.settings.play, game.document.profile(), true);
        preferences::controls(right, &mut game.settings.play, &mut game.rebinding);
        left.add_space(16.0);
        choice(left, "Back")
    });
    if back.clicked() {
        game.lobby.menu = Menu::back(game.lobby.menu);
    }
    back
}
