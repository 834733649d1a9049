//! Keys that take actions.

use bevy::prelude::World;
use bevy_egui::egui::{self, Key, KeyboardShortcut};
use bevy_egui::helpers::bevy_to_egui_physical_key;

use super::popups;
use super::presses::{Press, Presses};
use crate::actions::{ActionId, Actions};
use crate::play::Play;
use crate::settings::{self, Control, ControlBinding, Preferences, Settings};
use crate::tools::{Flight, Toolbox};

/// A text field hands in what was typed within this many frames of losing the focus.
const HANDOVER_FRAMES: u8 = 2;

#[derive(Default)]
pub(super) struct Keyboard {
    /// Whether something else had the keys in the last frame.
    was_busy: bool,
    waiting: Option<Waiting>,
}

/// An action that waits for a text field to hand in what was typed.
struct Waiting {
    action: ActionId,
    frames_left: u8,
}

impl Keyboard {
    pub fn take_actions(&mut self, world: &mut World, context: &egui::Context) {
        self.count_down(world);
        if world.resource::<Toolbox>().is_dragging() {
            // Tab is the gesture's. egui would give the focus to a button, for Enter to press.
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let is_typing = context.egui_wants_keyboard_input();
        let is_busy = popups::is_modal(world)
            || egui::Popup::is_any_open(context)
            || world.resource::<Flight>().is_on
            || world.resource::<Toolbox>().is_dragging();
        let was_busy = std::mem::replace(&mut self.was_busy, is_busy || is_typing);
        if is_busy {
            return;
        }
        for press in world.resource::<Presses>().0.clone() {
            // Esc has left a text field before this sees it, and should do nothing more.
            if was_busy && press.key == Key::Escape {
                continue;
            }
            let Some(action) = action_for(world, press) else {
                continue;
            };
            if !is_typing {
                action.take(world);
            } else if works_while_typing(world.resource(), action) {
                leave_text_field(context);
                self.waiting = Some(Waiting {
                    action,
                    frames_left: HANDOVER_FRAMES,
                });
            }
        }
    }

    fn count_down(&mut self, world: &mut World) {
        let Some(mut waiting) = self.waiting.take() else {
            return;
        };
        waiting.frames_left -= 1;
        if waiting.frames_left == 0 {
            waiting.action.take(world);
        } else {
            self.waiting = Some(waiting);
        }
    }
}

fn works_while_typing(actions: &Actions, action: ActionId) -> bool {
    let file = &actions.file;
    [file.save, file.save_as, file.quit, actions.play.start].contains(&action)
}

fn leave_text_field(context: &egui::Context) {
    context.memory_mut(|memory| {
        if let Some(field) = memory.focused() {
            memory.surrender_focus(field);
        }
    });
}

/// The action that a key takes now.
fn action_for(world: &World, press: Press) -> Option<ActionId> {
    if !press.modifiers.command {
        let preferences = &world.resource::<Settings>().play;
        if world.resource::<Play>().has_mouse() {
            if is_given_to_character(press.key, preferences) {
                return None;
            }
        } else if let Some(action) = action_of_control(world, press.key, preferences) {
            return Some(action);
        }
    }
    action_of_shortcut(world, press)
}

/// Play hears its controls only while it has the mouse. At other times their actions stand in.
fn action_of_control(world: &World, key: Key, preferences: &Preferences) -> Option<ActionId> {
    let (id, _) = world.resource::<Actions>().iter().find(|(_, action)| {
        let bound = action.control.map(|control| preferences.bound(control));
        bound.and_then(key_of) == Some(key) && action.is_possible(world)
    })?;
    Some(id)
}

fn action_of_shortcut(world: &World, press: Press) -> Option<ActionId> {
    let mut actions = world.resource::<Actions>().iter();
    // Only the closest match counts: Ctrl+Shift+Z with nothing to redo must not undo.
    let shortcut = actions
        .clone()
        .filter_map(|(_, action)| action.key)
        .filter(|shortcut| is_match(press, *shortcut))
        .max_by_key(|shortcut| (shortcut.modifiers.command, shortcut.modifiers.shift))?;
    let (id, _) =
        actions.find(|(_, action)| action.key == Some(shortcut) && action.is_possible(world))?;
    Some(id)
}

/// Backspace stands for Delete too, since that is the key that a Mac calls delete.
fn is_match(press: Press, shortcut: KeyboardShortcut) -> bool {
    let wanted = shortcut.logical_key;
    let is_key = press.key == wanted || (press.key == Key::Backspace && wanted == Key::Delete);
    is_key && press.modifiers.matches_logically(shortcut.modifiers)
}

fn key_of(bound: ControlBinding) -> Option<Key> {
    match bound.key {
        settings::Key::Keyboard(code) => bevy_to_egui_physical_key(&code),
        _ => None,
    }
}

/// Whether the player has bound a control to a key, which the character then has in play.
fn is_given_to_character(key: Key, preferences: &Preferences) -> bool {
    Control::all().any(|control| {
        let is_bound = key_of(preferences.bound(control)) == Some(key);
        is_bound && key_of(control.default_bound()) != Some(key)
    })
}
