//! Buttons that take actions.

use bevy_egui::egui::{self, Ui};

use crate::actions::{self, Action};
use crate::model::Model;
use crate::settings::Preferences;

/// The action's key as it is written, which is empty if it has none.
pub(super) fn key_text(ui: &Ui, action: &Action, preferences: &Preferences) -> String {
    if let Some(control) = action.control {
        return preferences.key_name(control);
    }
    let Some(shortcut) = action.key else {
        return String::new();
    };
    let text = ui.ctx().format_shortcut(&shortcut);
    // Shortcuts on marks go by their place on the keyboard.
    let key = shortcut.logical_key;
    match preferences.label_for_mark(key.symbol_or_name()) {
        Some(label) => text
            .replace(key.symbol_or_name(), key.name())
            .replace(key.name(), &label),
        None => text,
    }
}

/// A button for the action of this name.
pub(super) fn button(ui: &mut Ui, model: &mut Model, name: &str, label: &str) {
    let Some(action) = actions::named(name) else {
        return;
    };
    let button = egui::Button::new(label).selected(action.is_on.is_some_and(|is_on| is_on(model)));
    let tip = format!("{name}  {}", key_text(ui, action, &model.settings.play));
    if ui
        .add_enabled(action.is_possible(model), button)
        .on_hover_text(tip)
        .clicked()
    {
        action.take(model);
    }
}
