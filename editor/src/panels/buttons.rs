//! Buttons that take actions.

use bevy_egui::egui::{self, Ui};

use crate::actions::{self, Action};
use crate::model::Model;
use crate::settings::Preferences;

/// The action's key as it is written, which is empty if it has none.
pub(super) fn key_text(ui: &Ui, action: &Action, preferences: &Preferences) -> String {
    let own = action.key.map(|key| {
        ui.ctx()
            .format_shortcut(&key)
            .replace("OpenBracket", "[")
            .replace("CloseBracket", "]")
    });
    own.or(action
        .control
        .map(|control| preferences.bound(control).key_name()))
        .unwrap_or_default()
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
