//! Keys that take actions.
//!
//! They are read from Bevy rather than egui, which gives each key the modifiers of the frame's end,
//! and so loses a quick Ctrl+Z on a slow frame.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Key, Modifiers};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::{EguiInput, PrimaryEguiContext};

use super::popups;
use crate::actions::{self, Action};
use crate::model::Model;
use crate::settings::{self, Bound, Control, Preferences};

/// Keys that act again and again while they are held.
const REPEATING: [KeyCode; 4] = [
    KeyCode::ArrowLeft,
    KeyCode::ArrowRight,
    KeyCode::ArrowUp,
    KeyCode::ArrowDown,
];

/// The keys that went down in this frame, each with the modifiers that were down then.
#[derive(Resource, Default)]
pub(super) struct Presses {
    keys: Vec<(Key, Modifiers)>,
    down: ButtonInput<KeyCode>,
}

pub(super) fn gather(
    mut events: MessageReader<KeyboardInput>,
    now: Res<ButtonInput<KeyCode>>,
    mut presses: ResMut<Presses>,
) {
    let Presses { keys, down } = &mut *presses;
    keys.clear();
    for event in events
        .read()
        .filter(|event| !event.repeat || REPEATING.contains(&event.key_code))
    {
        if !event.state.is_pressed() {
            down.release(event.key_code);
            continue;
        }
        down.press(event.key_code);
        let [alt, ctrl, shift, meta] = [
            [KeyCode::AltLeft, KeyCode::AltRight],
            [KeyCode::ControlLeft, KeyCode::ControlRight],
            [KeyCode::ShiftLeft, KeyCode::ShiftRight],
            [KeyCode::SuperLeft, KeyCode::SuperRight],
        ]
        .map(|pair| down.any_pressed(pair));
        let mac_cmd = meta && cfg!(target_os = "macos");
        let modifiers = Modifiers {
            alt,
            ctrl,
            shift,
            mac_cmd,
            command: if cfg!(target_os = "macos") {
                meta
            } else {
                ctrl
            },
        };
        // A letter goes by what it types. Any other key goes by its place, since Shift for sprinting changes what 1 types.
        let letter =
            bevy_to_egui_key(&event.logical_key).filter(|key| (Key::A..=Key::Z).contains(key));
        keys.extend(
            letter
                .or_else(|| bevy_to_egui_physical_key(&event.key_code))
                .map(|key| (key, modifiers)),
        );
    }
    // Losing the focus releases keys without an event.
    down.clone_from(&now);
}

/// Gives egui's text fields the modifiers that each key really had, and no letter for a Ctrl chord.
pub(super) fn mend_chords(
    presses: Res<Presses>,
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
) {
    for (chord, held) in presses
        .keys
        .iter()
        .filter(|(_, modifiers)| modifiers.command && !modifiers.alt)
    {
        let is_bare = |event: &Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if key == chord && !modifiers.command);
        if let Some(Event::Key { modifiers, .. }) =
            input.events.iter_mut().find(|event| is_bare(event))
        {
            *modifiers = *held;
            let letter = input.events.iter().position(
                |it| matches!(it, Event::Text(text) if text.eq_ignore_ascii_case(chord.name())),
            );
            letter
                .into_iter()
                .for_each(|index| _ = input.events.remove(index));
        }
    }
}

/// Whether a key that is pressed stands for that of a shortcut. A Mac's delete key is the others' Backspace.
fn is_for(pressed: Key, wanted: Key) -> bool {
    pressed == wanted || (pressed == Key::Backspace && wanted == Key::Delete)
}

fn key_of(bound: Bound) -> Option<Key> {
    if let settings::Key::Keyboard(code) = bound.key {
        bevy_to_egui_physical_key(&code)
    } else {
        None
    }
}

/// Whether the player has given a key to the character, which then has it in play.
fn is_rebound(key: Key, preferences: &Preferences) -> bool {
    Control::all().any(|it| {
        key_of(preferences.bound(it)) == Some(key) && key_of(it.default_bound()) != Some(key)
    })
}

#[derive(Default)]
pub(super) struct Keyboard {
    was_busy: bool,
    /// An action that waits some frames for a text field to hand in what was typed.
    waiting: Option<(&'static Action, u8)>,
}

impl Keyboard {
    pub fn take(&mut self, context: &egui::Context, model: &mut Model, presses: &Presses) {
        match self.waiting.take() {
            Some((action, 0)) => action.take(model),
            other => self.waiting = other.map(|(action, frames)| (action, frames - 1)),
        }
        let typing = context.egui_wants_keyboard_input();
        let busy = popups::is_modal(model)
            || egui::Popup::is_any_open(context)
            || model.tools.flying
            || model.tools.is_dragging();
        // Esc leaves a text field before this sees it, and should do nothing more.
        let was_busy = std::mem::replace(&mut self.was_busy, busy || typing);
        for (key, modifiers) in presses
            .keys
            .iter()
            .filter(|(key, _)| !(busy || was_busy && *key == Key::Escape))
        {
            if model.play.has_mouse()
                && !modifiers.command
                && is_rebound(*key, &model.settings.play)
            {
                continue;
            }
            // Play hears its controls only while it has the mouse.
            let is_like = |action: &&Action| {
                action
                    .control
                    .is_some_and(|it| key_of(model.settings.play.bound(it)) == Some(*key))
            };
            let is_unheard = !model.play.has_mouse() && !typing && !modifiers.command;
            if let Some(action) = actions::all()
                .filter(is_like)
                .find(|it| is_unheard && it.is_possible(model))
            {
                action.take(model);
                continue;
            }
            let matches = |shortcut: egui::KeyboardShortcut| {
                is_for(*key, shortcut.logical_key)
                    && modifiers.matches_logically(shortcut.modifiers)
            };
            let bound = actions::all().filter(|action| action.key.is_some_and(matches));
            // Ctrl+Shift+Z with nothing to redo must not fall through to Ctrl+Z.
            let closest = bound
                .clone()
                .filter_map(|action| action.key)
                .max_by_key(|key| (key.modifiers.command, key.modifiers.shift));
            match bound
                .filter(|action| action.key == closest)
                .find(|action| action.is_possible(model))
            {
                Some(action) if !typing => action.take(model),
                Some(action)
                    if (modifiers.command && [Key::S, Key::Q].contains(key)) || *key == Key::F5 =>
                {
                    context.memory_mut(|memory| {
                        memory
                            .focused()
                            .into_iter()
                            .for_each(|field| memory.surrender_focus(field))
                    });
                    self.waiting = Some((action, 1));
                }
                _ => {}
            }
        }
    }
}
