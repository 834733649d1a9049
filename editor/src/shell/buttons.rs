//! Buttons that take actions.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, AtomExt, RichText, Ui};

use crate::actions::{Action, ActionId, Actions, LabelledAction};
use crate::icons;
use crate::settings::{Preferences, Settings};

/// Sizes are in points.
const MENU_ITEM_SIZE: egui::Vec2 = egui::vec2(230.0, 20.0);
pub(super) const MENU_ICON_SIZE: egui::Vec2 = egui::vec2(16.0, 14.0);
const ICON_SIZE: f32 = 18.0;
const ICON_BUTTON_SIZE: egui::Vec2 = egui::vec2(28.0, 26.0);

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

fn icon_button(icon: &str) -> egui::Button<'static> {
    let icon = RichText::new(icon).size(ICON_SIZE);
    let centred = (egui::Atom::grow(), icon, egui::Atom::grow());
    egui::Button::new(centred)
        .gap(0.0)
        .min_size(ICON_BUTTON_SIZE)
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

    /// A square button of the toolbar, with only the action's icon.
    pub fn show_icon(&mut self, ui: &mut Ui, action: ActionId) {
        let is_on = self.state(action).is_on;
        let button = icon_button(self.actions.get(action).icon).frame_when_inactive(is_on);
        self.show_styled(ui, action, button);
    }

    /// A row of a menu, with the action's icon and key, and a tick if it is on.
    pub fn show_menu_item(&mut self, ui: &mut Ui, action: ActionId) {
        let state = self.state(action);
        let icon = self.actions.get(action).icon.atom_size(MENU_ICON_SIZE);
        let tick = if state.is_on { icons::CHECK } else { "" };
        let item = egui::Button::new((icon, self.name(action), tick))
            .shortcut_text(&state.key)
            .min_size(MENU_ITEM_SIZE);
        if ui.add_enabled(state.is_possible, item).clicked() {
            self.take(action);
        }
    }

    pub fn show_styled(
        &mut self,
        ui: &mut Ui,
        action: ActionId,
        button: egui::Button,
    ) -> egui::Response {
        let state = self.state(action);
        let response = ui.add_enabled(state.is_possible, button.selected(state.is_on));
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.strong(self.name(action));
                ui.weak(&state.key);
            });
            let help = self.actions.get(action).help;
            if !help.is_empty() {
                ui.label(help);
            }
        };
        let response = response.on_hover_ui(tip).on_disabled_hover_ui(tip);
        if response.clicked() {
            self.take(action);
        }
        response
    }
}
