//! The switches for looking closely at the level and at play.

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;

use crate::shell::buttons::Buttons;

pub(super) fn show(InMut(ui): InMut<Ui>, mut buttons: Buttons) {
    buttons.show_named(ui, buttons.actions.view.boxes);
    for action in buttons.actions.play.debugging {
        buttons.show_named(ui, action);
    }
}
