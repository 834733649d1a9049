//! Buttons for all that can be drawn or placed, in groups.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, RichText, Ui};

use super::add_classes::Classes;
use crate::actions::LabelledAction;
use crate::shell::buttons::Buttons;
use crate::tools::Shelf;

/// Between buttons, in points.
pub(super) const GAP: f32 = 2.0;
/// The longest label fits in a button of this many points.
const LEAST_WIDTH: f32 = 64.0;
pub(super) const TEXT_SIZE: f32 = 12.0;
pub(super) const BUTTON_HEIGHT: f32 = 20.0;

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
        ui.weak(RichText::new("Entities").size(TEXT_SIZE));
        buttons.show_named(ui, actions.add.game);
    }
}

fn show_group(ui: &mut Ui, buttons: &mut Buttons, title: &str, actions: &[LabelledAction]) {
    ui.weak(RichText::new(title).size(TEXT_SIZE));
    let room = ui.available_width() + GAP;
    let columns = (room / (LEAST_WIDTH + GAP)).floor().max(1.0);
    let size = egui::vec2((room / columns - GAP).floor(), BUTTON_HEIGHT);
    for row in actions.chunks(columns as usize) {
        ui.horizontal(|ui| {
            for labelled in row {
                let text = RichText::new(labelled.label).size(TEXT_SIZE);
                // The two spacers centre the text.
                let centred = (egui::Atom::grow(), text, egui::Atom::grow());
                let button = egui::Button::new(centred).gap(0.0).min_size(size);
                buttons.show_styled(ui, labelled.action, button);
            }
        });
    }
    ui.add_space(GAP);
}
