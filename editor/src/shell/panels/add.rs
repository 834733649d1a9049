//! Buttons for all that can be drawn or placed, in groups.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, RichText, Ui};

use super::add_classes::Classes;
use crate::actions::LabelledAction;
use crate::shell::buttons::Buttons;
use crate::tools::Shelf;

/// Between buttons, in points.
const GAP: f32 = 2.0;
/// The longest label fits in a button of this many points.
const LEAST_WIDTH: f32 = 64.0;
pub(super) const TEXT_SIZE: f32 = 12.0;
const BUTTON_HEIGHT: f32 = 20.0;

pub(super) fn show(InMut(ui): InMut<Ui>, mut buttons: Buttons, mut classes: Classes) {
    let actions = Res::clone(&buttons.actions);
    let spacing = ui.spacing_mut();
    spacing.item_spacing = egui::Vec2::splat(GAP);
    spacing.button_padding = egui::Vec2::ZERO;
    let blocks = [actions.add.drawn.clone(), actions.tools_on(Shelf::Blocks)].concat();
    classes.show(ui);
    show_group(ui, &mut buttons, "Rooms", &actions.tools_on(Shelf::Rooms));
    show_group(
        ui,
        &mut buttons,
        "Openings and clips",
        &actions.tools_on(Shelf::Openings),
    );
    show_group(ui, &mut buttons, "Blocks", &blocks);
    show_group(ui, &mut buttons, "Markers and props", &actions.add.placed);
    if !classes.has_game() {
        show_heading(ui, "Entities");
        buttons.show_named(ui, actions.add.game);
    }
}

fn show_group(ui: &mut Ui, buttons: &mut Buttons, title: &str, actions: &[LabelledAction]) {
    show_heading(ui, title);
    show_grid(ui, LEAST_WIDTH, actions, |ui, labelled, size| {
        let text = RichText::new(labelled.label).size(TEXT_SIZE);
        // The two spacers centre the text.
        let centred = (egui::Atom::grow(), text, egui::Atom::grow());
        let button = egui::Button::new(centred).gap(0.0).min_size(size);
        buttons.show_styled(ui, labelled.action, button);
    });
}

pub(super) fn show_heading(ui: &mut Ui, title: &str) {
    ui.weak(RichText::new(title).size(TEXT_SIZE));
}

/// Fills the panel's width with as many columns as fit. `show_button` is given each button's size.
pub(super) fn show_grid<T>(
    ui: &mut Ui,
    least_width: f32,
    items: &[T],
    mut show_button: impl FnMut(&mut Ui, &T, egui::Vec2),
) {
    let room = ui.available_width() + GAP;
    let columns = (room / (least_width + GAP)).floor().max(1.0);
    let size = egui::vec2((room / columns - GAP).floor(), BUTTON_HEIGHT);
    for row in items.chunks(columns as usize) {
        ui.horizontal(|ui| {
            for item in row {
                show_button(ui, item, size);
            }
        });
    }
    ui.add_space(GAP);
}
