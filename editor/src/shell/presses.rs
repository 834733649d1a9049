//! The keys that go down, each with the modifiers that it really had.
//!
//! They are read from Bevy rather than egui, which gives each key the modifiers of the frame's end,
//! and so loses a quick Ctrl+Z on a slow frame.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::{EguiInput, PrimaryEguiContext};

/// Keys that act again and again while they are held.
const REPEATING: [KeyCode; 4] = [
    KeyCode::ArrowLeft,
    KeyCode::ArrowRight,
    KeyCode::ArrowUp,
    KeyCode::ArrowDown,
];

#[derive(Debug, Clone, Copy)]
pub(super) struct Press {
    pub key: Key,
    pub modifiers: Modifiers,
}

/// Those of this frame, in order.
#[derive(Resource, Default)]
pub(super) struct Presses(pub Vec<Press>);

/// `down` follows the events one by one, whereas `down_at_end` has had them all.
pub(super) fn gather(
    mut events: MessageReader<KeyboardInput>,
    down_at_end: Res<ButtonInput<KeyCode>>,
    mut down: Local<ButtonInput<KeyCode>>,
    mut presses: ResMut<Presses>,
) {
    presses.0.clear();
    for event in events.read() {
        if event.repeat && !REPEATING.contains(&event.key_code) {
            continue;
        }
        if !event.state.is_pressed() {
            down.release(event.key_code);
            continue;
        }
        down.press(event.key_code);
        if let Some(key) = key_of(event) {
            let modifiers = modifiers_of(&down);
            presses.0.push(Press { key, modifiers });
        }
    }
    // Losing the focus releases keys without an event.
    down.clone_from(&down_at_end);
}

/// A letter goes by what it types. Any other key goes by its place, since the Shift that is held
/// for sprinting changes what 1 types.
fn key_of(event: &KeyboardInput) -> Option<Key> {
    match bevy_to_egui_key(&event.logical_key) {
        Some(letter) if (Key::A..=Key::Z).contains(&letter) => Some(letter),
        _ => bevy_to_egui_physical_key(&event.key_code),
    }
}

fn modifiers_of(down: &ButtonInput<KeyCode>) -> Modifiers {
    let is_mac = cfg!(target_os = "macos");
    let ctrl = down.any_pressed([KeyCode::ControlLeft, KeyCode::ControlRight]);
    let mac_cmd = is_mac && down.any_pressed([KeyCode::SuperLeft, KeyCode::SuperRight]);
    Modifiers {
        alt: down.any_pressed([KeyCode::AltLeft, KeyCode::AltRight]),
        ctrl,
        shift: down.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]),
        mac_cmd,
        command: if is_mac { mac_cmd } else { ctrl },
    }
}

/// Gives egui's text fields the modifiers that each key really had, and no letter for a Ctrl chord.
pub(super) fn mend_chords(
    presses: Res<Presses>,
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
) {
    for press in &presses.0 {
        // Ctrl with Alt is AltGr, which types.
        let is_chord = press.modifiers.command && !press.modifiers.alt;
        if is_chord && restore_modifiers(&mut input.events, *press) {
            remove_letter(&mut input.events, press.key);
        }
    }
}

/// Returns whether egui had the key without its Ctrl.
fn restore_modifiers(events: &mut [Event], press: Press) -> bool {
    for event in events {
        if let Event::Key {
            key,
            pressed: true,
            modifiers,
            ..
        } = event
            && *key == press.key
            && !modifiers.command
        {
            *modifiers = press.modifiers;
            return true;
        }
    }
    false
}

fn remove_letter(events: &mut Vec<Event>, key: Key) {
    let typed = events.iter().position(|event| match event {
        Event::Text(text) => text.eq_ignore_ascii_case(key.name()),
        _ => false,
    });
    if let Some(index) = typed {
        events.remove(index);
    }
}
