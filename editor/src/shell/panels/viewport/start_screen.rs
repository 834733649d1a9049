//! The start screen: the built-in levels and the recent files. Anything done elsewhere closes it.

use std::path::{Path, PathBuf};

use bevy::prelude::{InRef, Local, Res, ResMut, Resource};
use bevy_egui::egui::{self, RichText, Ui};

use crate::dialogs::Dialogs;
use crate::document::Opening;
use crate::icons;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::thumbnails::{Subject, Thumbnails};
use crate::widgets::{mark, theme};
use crate::workflows::leaving::Leaving;
use crate::{graphics, levels};

/// Sizes are in points.
const WIDTH: f32 = 900.0;
const GAP: f32 = 8.0;
const MARK_SIZE: f32 = 46.0;
/// The height of a card's picture, as a share of its width.
const PICTURE_SHAPE: f32 = 0.525;
const CAPTION_HEIGHT: f32 = 42.0;
/// The screen scrolls once it comes within this much of the window's height.
const MARGIN: f32 = 50.0;
/// How many cards are in a row.
const BUILT_IN_COLUMNS: usize = 4;
const RECENT_COLUMNS: usize = 6;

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
    mut thumbnails: ResMut<Thumbnails>,
    mut was_open: Local<bool>,
) {
    // The click or the key that opened it must not close it.
    let has_just_opened = !std::mem::replace(&mut *was_open, screen.is_open);
    if !screen.is_open {
        return;
    }
    if has_just_opened {
        thumbnails.outdate_files();
    }
    let window = viewport.ctx.content_rect();
    let shade = egui::LayerId::new(egui::Order::Middle, "behind the start screen".into());
    let painter = viewport.ctx.layer_painter(shade);
    painter.rect_filled(window, 0.0, egui::Color32::from_black_alpha(170));
    let area = egui::Area::new("start".into())
        .order(egui::Order::Foreground)
        .pivot(egui::Align2::CENTER_CENTER)
        .fixed_pos(window.center())
        .fade_in(false);
    let card = area.show(&viewport.ctx, |ui| {
        theme::card().inner_margin(18).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let height = window.height() - MARGIN;
            let scroll = egui::ScrollArea::vertical().min_scrolled_height(height);
            scroll.max_height(height).show(ui, |ui| {
                show_heading(ui, &mut buttons, settings.has_toured);
                show_built_in(ui, &mut thumbnails, &mut leaving);
                show_recent(ui, &settings.recent, &mut thumbnails, &mut leaving);
                ui.checkbox(&mut settings.start_screen, "Show this when Parapet starts");
            });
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

fn show_heading(ui: &mut Ui, buttons: &mut Buttons, has_toured: bool) {
    ui.horizontal(|ui| {
        mark::show(ui, MARK_SIZE);
        ui.add_space(GAP);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(RichText::new("Parapet").size(28.0).strong());
            ui.weak("What is tinted is what the character can do.");
        });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let actions = Res::clone(&buttons.actions);
            ui.spacing_mut().button_padding = egui::vec2(10.0, 8.0);
            let mut tour = egui::Button::new((icons::COMPASS, "One-minute tour"));
            if !has_toured {
                tour = tour.fill(theme::ACCENT);
            }
            buttons.show_styled(ui, actions.help.tour, tour);
            let open = egui::Button::new((icons::FOLDER_OPEN, "Open…"));
            buttons.show_styled(ui, actions.file.open, open);
            let new = egui::Button::new((icons::FILE_PLUS, "New level"));
            buttons.show_styled(ui, actions.file.new, new);
        });
    });
}

fn show_built_in(ui: &mut Ui, thumbnails: &mut Thumbnails, leaving: &mut Leaving) {
    for row in levels::ALL.chunks(BUILT_IN_COLUMNS) {
        ui.horizontal(|ui| {
            for level in row {
                let (card, picture) = show_card(ui, BUILT_IN_COLUMNS, level.title, level.about);
                thumbnails.paint(ui, picture, &Subject::BuiltIn(level.name));
                if card.clicked() {
                    *leaving = Leaving::Open(Opening::BuiltIn(level));
                }
            }
        });
    }
}

fn show_recent(
    ui: &mut Ui,
    recent: &[PathBuf],
    thumbnails: &mut Thumbnails,
    leaving: &mut Leaving,
) {
    if recent.is_empty() {
        ui.weak(if graphics::takes_dropped_files() {
            "Drop a level, a glTF or a map on the window. Recent files will be shown here."
        } else {
            "Open a level, a glTF or a map. Recent files will be shown here."
        });
        return;
    }
    ui.weak("Recent");
    ui.horizontal(|ui| {
        for file in recent.iter().take(RECENT_COLUMNS) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let folder = file.parent().and_then(Path::file_name).unwrap_or_default();
            let (card, picture) = show_card(ui, RECENT_COLUMNS, &name, &folder.to_string_lossy());
            thumbnails.paint(ui, picture, &Subject::Level(file.clone()));
            if card.on_hover_text(file.display().to_string()).clicked() {
                *leaving = Leaving::Open(Opening::File(file.clone()));
            }
        }
    });
}

/// A button for a row of so many. Returns it, and the room for its picture.
fn show_card(
    ui: &mut Ui,
    columns: usize,
    title: &str,
    about: &str,
) -> (egui::Response, egui::Rect) {
    let width = ((WIDTH + GAP) / columns as f32 - GAP).floor();
    let size = egui::vec2(width, width * PICTURE_SHAPE + CAPTION_HEIGHT);
    let card = ui.add(egui::Button::new("").min_size(size));
    let (picture, caption) = card
        .rect
        .split_top_bottom_at_y(card.rect.bottom() - CAPTION_HEIGHT);
    theme::paint_caption(ui, caption.shrink2(egui::vec2(8.0, 5.0)), title, about);
    (card, picture.shrink(1.0))
}
