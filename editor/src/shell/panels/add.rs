//! Buttons for all that can be drawn or placed, in groups.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Align2, Color32, FontId, RichText, Ui};

use super::add_classes::Classes;
use crate::actions::LabelledAction;
use crate::shell::buttons::Buttons;
use crate::tools::Shelf;

/// Between buttons, in points.
const GAP: f32 = 2.0;
/// Sizes are in points.
const LEAST_TILE: egui::Vec2 = egui::vec2(48.0, 35.0);
const TILE_ICON_SIZE: f32 = 18.0;
const TILE_TEXT_SIZE: f32 = 10.5;
pub(super) const TEXT_SIZE: f32 = 12.0;

pub(super) fn show(InMut(ui): InMut<Ui>, mut buttons: Buttons, mut classes: Classes) {
    let actions = Res::clone(&buttons.actions);
    let spacing = ui.spacing_mut();
    spacing.item_spacing = egui::Vec2::splat(GAP);
    spacing.button_padding = egui::Vec2::ZERO;
    let blocks = [actions.add.drawn.clone(), actions.tools_on(Shelf::Blocks)].concat();
    classes.show(ui);
    let rooms = [Shelf::Rooms, Shelf::Openings].map(|shelf| actions.tools_on(shelf));
    show_group(ui, &mut buttons, "Rooms and openings", &rooms.concat());
    show_group(ui, &mut buttons, "Blocks", &blocks);
    show_group(ui, &mut buttons, "Markers and props", &actions.add.placed);
    if !classes.has_game() {
        show_heading(ui, "Entities");
        buttons.show_named(ui, actions.add.game);
    }
}

fn show_group(ui: &mut Ui, buttons: &mut Buttons, title: &str, actions: &[LabelledAction]) {
    show_heading(ui, title);
    show_grid(ui, LEAST_TILE, actions, |ui, labelled, size| {
        let is_on = buttons.state(labelled.action).is_on;
        let blank = egui::Button::new("").frame_when_inactive(is_on);
        let tile = buttons.show_styled(ui, labelled.action, blank.min_size(size));
        let icon = buttons.actions.get(labelled.action).icon;
        paint_tile(ui, &tile, icon, labelled.label);
    });
}

/// An icon over a label. A long label is set smaller, so that it stays whole.
fn paint_tile(ui: &Ui, tile: &egui::Response, icon: &str, label: &str) {
    let painter = ui.painter();
    let (icon_color, label_color) = if tile.enabled() {
        (ui.visuals().strong_text_color(), ui.visuals().text_color())
    } else {
        (Color32::DARK_GRAY, Color32::DARK_GRAY)
    };
    let inside = tile.rect.shrink2(egui::vec2(0.0, 2.0));
    let icon_font = FontId::proportional(TILE_ICON_SIZE);
    painter.text(
        inside.center_top(),
        Align2::CENTER_TOP,
        icon,
        icon_font,
        icon_color,
    );

    let mut font = FontId::proportional(TILE_TEXT_SIZE);
    let width = painter
        .layout_no_wrap(label.into(), font.clone(), label_color)
        .size()
        .x;
    font.size *= (inside.width() / width).min(1.0);
    painter.text(
        inside.center_bottom(),
        Align2::CENTER_BOTTOM,
        label,
        font,
        label_color,
    );
}

pub(super) fn show_heading(ui: &mut Ui, title: &str) {
    ui.weak(RichText::new(title).size(TEXT_SIZE));
}

/// Fills the panel's width with as many columns as fit. `show_button` is given each button's size.
pub(super) fn show_grid<T>(
    ui: &mut Ui,
    least: egui::Vec2,
    items: &[T],
    mut show_button: impl FnMut(&mut Ui, &T, egui::Vec2),
) {
    let room = ui.available_width() + GAP;
    let columns = (room / (least.x + GAP)).floor().max(1.0);
    let size = egui::vec2((room / columns - GAP).floor(), least.y);
    for row in items.chunks(columns as usize) {
        ui.horizontal(|ui| {
            for item in row {
                show_button(ui, item, size);
            }
        });
    }
    ui.add_space(GAP);
}
