//! Buttons for all that can be drawn or placed.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Ui};

use crate::actions::LabelledAction;
use crate::shell::buttons::Buttons;

/// Between buttons, in points.
const GAP: f32 = 3.0;

pub(super) fn show(InMut(ui): InMut<Ui>, mut buttons: Buttons) {
    let actions = Res::clone(&buttons.actions);
    ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
    ui.weak("Drag to draw");
    show_in_pairs(ui, &mut buttons, &actions.add.drawn);
    ui.weak("Click to place");
    show_in_pairs(ui, &mut buttons, &actions.add.placed);
}

fn show_in_pairs(ui: &mut Ui, buttons: &mut Buttons, actions: &[LabelledAction]) {
    let size = egui::vec2((ui.available_width() - GAP) / 2.0, 0.0);
    for pair in actions.chunks(2) {
        ui.horizontal(|ui| {
            for labelled in pair {
                let button = egui::Button::new(labelled.label).truncate().min_size(size);
                buttons.show_styled(ui, labelled.action, button);
            }
        });
    }
}
