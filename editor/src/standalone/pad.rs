//! A gamepad works the menus by standing in for the keys that do.

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::{EguiInput, PrimaryEguiContext};

use super::lobby::Lobby;
use crate::play::Rebinding;

/// The key that each button stands for.
const KEYS: [(GamepadButton, Key); 7] = [
    (GamepadButton::Start, Key::Escape),
    (GamepadButton::East, Key::Escape),
    (GamepadButton::South, Key::Enter),
    (GamepadButton::DPadUp, Key::ArrowUp),
    (GamepadButton::DPadDown, Key::ArrowDown),
    (GamepadButton::DPadLeft, Key::ArrowLeft),
    (GamepadButton::DPadRight, Key::ArrowRight),
];

pub(super) fn press_menu_keys(
    lobby: Res<Lobby>,
    rebinding: Res<Rebinding>,
    pads: Query<&Gamepad>,
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
) {
    // The next press is to be a binding.
    if rebinding.asked.is_some() {
        return;
    }
    for (button, key) in KEYS {
        // With no menu up, all buttons but Start are the character's.
        let is_for_menus = lobby.menu.is_some() || button == GamepadButton::Start;
        if is_for_menus && pads.iter().any(|pad| pad.just_pressed(button)) {
            input.events.push(key_event(key, true));
            input.events.push(key_event(key, false));
        }
    }
}

fn key_event(key: Key, pressed: bool) -> Event {
    Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    }
}
