//! The start screen: the built-in levels and the recent files. Anything done elsewhere closes it.

use std::path::{Path, PathBuf};

use bevy::prelude::{InRef, Local, Res, ResMut, Resource};
use bevy_egui::egui::{self, RichText, Ui};

use crate::dialogs::Dialogs;
use crate::document::Opening;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::widgets::theme;
use crate::workflows::leaving::Leaving;
use crate::{graphics, levels};

/// In points.
const COLUMN: f32 = 290.0;
const GUTTER: f32 = 20.0;
/// As many as fit beside the built-in levels.
const MOST_RECENT: usize = 4;

#[derive(Resource, Default)]
pub(crate) struct StartScreen {
    pub is_open: bool,
}

pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    mut buttons: Buttons,
    mut screen: ResMut<StartScreen>,
    mut settings: ResMut<Settings>,
    mut leaving: ResMut<Leaving>,
    mut was_open: Local<bool>,
) {
    // The click or the key that opened it must not close it.
    let has_just_opened = !std::mem::replace(&mut *was_open, screen.is_open);
    if !screen.is_open {
        return;
    }
    let area = egui::Area::new("start".into())
        .order(egui::Order::Foreground)
        .pivot(egui::Align2::CENTER_CENTER)
        .fixed_pos(viewport.rect.center())
        .fade_in(false);
    let card = area.show(&viewport.ctx, |ui| {
        let frame = egui::Frame::window(ui.style()).inner_margin(16);
        frame.show(ui, |ui| {
            show_card(ui, &mut buttons, &mut settings, &mut leaving);
        });
    });
    let is_dismissed = viewport
        .ctx
        .input(|input| is_used_elsewhere(input, card.response.rect));
    if is_dismissed && !has_just_opened {
        screen.is_open = false;
    }
}

/// Runs after the panel's actions have been taken, so that it sees what they asked for.
pub(super) fn close_once_chosen(
    leaving: Res<Leaving>,
    dialogs: Res<Dialogs>,
    mut screen: ResMut<StartScreen>,
) {
    if leaving.is_pending() || dialogs.is_open() {
        screen.is_open = false;
    }
}

fn is_used_elsewhere(input: &egui::InputState, card: egui::Rect) -> bool {
    let mut events = input.events.iter();
    let has_key = events.any(|event| matches!(event, egui::Event::Key { pressed: true, .. }));
    let pointer = input.pointer.interact_pos();
    let is_outside = pointer.is_some_and(|pointer| !card.contains(pointer));
    has_key || (input.pointer.any_pressed() && is_outside)
}

fn show_card(ui: &mut Ui, buttons: &mut Buttons, settings: &mut Settings, leaving: &mut Leaving) {
    ui.set_width(2.0 * COLUMN + GUTTER);
    ui.label(RichText::new("Parapet").size(26.0).strong());
    ui.label(
        "What is tinted is what the character can do. \
         Point at a wall to see why, and press F5 to play.",
    );
    ui.add_space(8.0);
    theme::two_columns(ui, GUTTER, |left, right| {
        left.strong("Levels");
        for level in levels::ALL {
            let entry = theme::entry(level.title, level.about, COLUMN);
            if left.add(entry).clicked() {
                *leaving = Leaving::Open(Opening::BuiltIn(level));
            }
        }
        right.strong("Your own");
        right.horizontal(|ui| {
            buttons.show(ui, buttons.actions.file.open, "Open a level, glTF or map…");
            buttons.show(ui, buttons.actions.file.new, "New level");
        });
        show_recent(right, &settings.recent, leaving);
    });
    ui.add_space(8.0);
    ui.checkbox(&mut settings.start_screen, "Show this when Parapet starts");
}

fn show_recent(ui: &mut Ui, recent: &[PathBuf], leaving: &mut Leaving) {
    if recent.is_empty() {
        ui.weak(if graphics::takes_dropped_files() {
            "Or drop a file on the window. Recent files will be listed here."
        } else {
            "Recent files will be listed here."
        });
    }
    for file in recent.iter().take(MOST_RECENT) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let folder = file.parent().and_then(Path::file_name).unwrap_or_default();
        let entry = ui.add(theme::entry(&name, &folder.to_string_lossy(), COLUMN));
        if entry.on_hover_text(file.display().to_string()).clicked() {
            *leaving = Leaving::Open(Opening::File(file.clone()));
        }
    }
}
