//! A gamepad works the menus by standing in for the keys that do.

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::{EguiInput, PrimaryEguiContext};

use super::Lobby;
use crate::play::Rebinding;

/// The first works in play too.
const KEYS: [(GamepadButton, Key); 7] = [
    (GamepadButton::Start, Key::Escape),
    (GamepadButton::East, Key::Escape),
    (GamepadButton::South, Key::Enter),
    (GamepadButton::DPadUp, Key::ArrowUp),
    (GamepadButton::DPadDown, Key::ArrowDown),
    (GamepadButton::DPadLeft, Key::ArrowLeft),
    (GamepadButton::DPadRight, Key::ArrowRight),
];

pub(super) fn as_keys(
    (lobby, rebinding): (Res<Lobby>, Res<Rebinding>),
    pads: Query<&Gamepad>,
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
) {
    let heeded = KEYS
        .into_iter()
        .take(if lobby.menu.is_some() { KEYS.len() } else { 1 });
    for (_, key) in heeded.filter(|(button, _)| {
        rebinding.asked.is_none() && pads.iter().any(|pad| pad.just_pressed(*button))
    }) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        input.events.extend([true, false].map(event));
    }
}
