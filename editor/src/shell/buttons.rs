//! Buttons that take actions.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use crate::actions::{Action, ActionId, Actions, LabelledAction};
use crate::settings::{Preferences, Settings};

/// How an action is shown in this frame.
pub(super) struct ActionState {
    pub is_possible: bool,
    pub is_on: bool,
    /// Its key as it is written, which is empty if it has none.
    pub key: String,
}

/// Worked out once a frame, so that a panel can show an action without borrowing what that reads.
#[derive(Resource)]
pub(super) struct ActionStates(Vec<ActionState>);

/// What a panel needs to show actions and to take them.
#[derive(SystemParam)]
pub(super) struct Buttons<'w, 's> {
    pub actions: Res<'w, Actions>,
    states: Res<'w, ActionStates>,
    commands: Commands<'w, 's>,
}

pub(super) fn refresh_states(world: &mut World, context: &egui::Context) {
    let preferences = &world.resource::<Settings>().play;
    let mut states = Vec::new();
    for (_, action) in world.resource::<Actions>().iter() {
        states.push(ActionState {
            is_possible: action.is_possible(world),
            is_on: action.is_on(world),
            key: key_text(context, action, preferences),
        });
    }
    world.insert_resource(ActionStates(states));
}

fn key_text(context: &egui::Context, action: &Action, preferences: &Preferences) -> String {
    if let Some(control) = action.control {
        return preferences.key_name(control);
    }
    let Some(shortcut) = action.key else {
        return String::new();
    };
    let text = context.format_shortcut(&shortcut);
    // Shortcuts on marks go by their place on the keyboard.
    let key = shortcut.logical_key;
    match preferences.label_for_mark(key.symbol_or_name()) {
        Some(label) => text
            .replace(key.symbol_or_name(), key.name())
            .replace(key.name(), &label),
        None => text,
    }
}

impl Buttons<'_, '_> {
    pub fn name(&self, action: ActionId) -> &str {
        &self.actions.get(action).name
    }

    pub fn state(&self, action: ActionId) -> &ActionState {
        &self.states.0[action.index()]
    }

    /// Takes an action as soon as the panel's system has returned.
    pub fn take(&mut self, action: ActionId) {
        self.commands
            .queue(move |world: &mut World| action.take(world));
    }

    /// A button with a label of its own. Its tooltip has the action's name and key.
    pub fn show(&mut self, ui: &mut Ui, action: ActionId, label: &str) {
        self.show_styled(ui, action, egui::Button::new(label));
    }

    /// A button with the action's name.
    pub fn show_named(&mut self, ui: &mut Ui, action: ActionId) {
        let button = egui::Button::new(self.name(action));
        self.show_styled(ui, action, button);
    }

    pub fn show_each(&mut self, ui: &mut Ui, actions: &[LabelledAction]) {
        for labelled in actions {
            self.show(ui, labelled.action, labelled.label);
        }
    }

    pub fn show_styled(&mut self, ui: &mut Ui, action: ActionId, button: egui::Button) {
        let state = self.state(action);
        let tip = format!("{}  {}", self.name(action), state.key);
        let response = ui.add_enabled(state.is_possible, button.selected(state.is_on));
        if response.on_hover_text(tip).clicked() {
            self.take(action);
        }
    }
}
