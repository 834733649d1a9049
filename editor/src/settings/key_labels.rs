//! What is written on the user's keys.
//!
//! Controls are bound to physical keys, which are named as on a US keyboard. winit can't say what a
//! key types until it is pressed, so labels are learnt from presses, and kept with the settings.

use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;

use super::Settings;
use super::controls::{Control, Key};
use super::preferences::Preferences;

/// With any of these down, a key may not type what is written on it.
const MODIFIERS: [KeyCode; 8] = [
    KeyCode::ShiftLeft,
    KeyCode::ShiftRight,
    KeyCode::AltLeft,
    KeyCode::AltRight,
    KeyCode::ControlLeft,
    KeyCode::ControlRight,
    KeyCode::SuperLeft,
    KeyCode::SuperRight,
];

/// The keys besides the letters that differ between layouts, with their US labels. The digits are
/// left out: they are on the same keys in every layout, if only with Shift.
const PUNCTUATION: [(KeyCode, &str); 11] = [
    (KeyCode::Backquote, "`"),
    (KeyCode::Minus, "-"),
    (KeyCode::Equal, "="),
    (KeyCode::BracketLeft, "["),
    (KeyCode::BracketRight, "]"),
    (KeyCode::Backslash, "\\"),
    (KeyCode::Semicolon, ";"),
    (KeyCode::Quote, "'"),
    (KeyCode::Comma, ","),
    (KeyCode::Period, "."),
    (KeyCode::Slash, "/"),
];

impl Preferences {
    /// The name of a control's key or mouse button.
    pub fn key_name(&self, control: Control) -> String {
        match self.bound(control).key {
            Key::Mouse(MouseButton::Other(number)) => format!("Mouse {number}"),
            Key::Mouse(button) => format!("{button:?} click"),
            Key::Keyboard(key) => self.label(key),
        }
    }

    /// What is written on a key.
    pub fn label(&self, key: KeyCode) -> String {
        if let Some(learnt) = self.key_labels.get(&key) {
            return learnt.clone();
        }
        if let Some(label) = us_label(key) {
            return label;
        }
        match key {
            KeyCode::ShiftLeft => "Shift".into(),
            KeyCode::ControlLeft => "Ctrl".into(),
            KeyCode::AltLeft => "Alt".into(),
            _ => format!("{key:?}").replace("Digit", "").replace("Arrow", ""),
        }
    }

    /// What is written on the key that has this punctuation mark on a US keyboard.
    pub fn label_for_mark(&self, mark: &str) -> Option<String> {
        let (key, _) = PUNCTUATION.into_iter().find(|(_, known)| *known == mark)?;
        Some(self.label(key))
    }

    /// Notes what a key has typed. Only labels that differ from a US keyboard's are kept.
    fn learn_label(&mut self, key: KeyCode, typed: &str) {
        let Some(usual) = us_label(key) else {
            return;
        };
        let label = keycap(typed);
        if label == usual {
            self.key_labels.remove(&key);
        } else {
            self.key_labels.insert(key, label);
        }
    }
}

/// A typed character as its key shows it: as a capital, unless that is two letters, as for ß.
fn keycap(typed: &str) -> String {
    let capital = typed.to_uppercase();
    if capital.chars().count() == 1 {
        capital
    } else {
        typed.into()
    }
}

/// The letter or the mark on a key of a US keyboard.
fn us_label(key: KeyCode) -> Option<String> {
    if let Some((_, mark)) = PUNCTUATION.into_iter().find(|(known, _)| *known == key) {
        return Some(mark.into());
    }
    let name = format!("{key:?}");
    name.strip_prefix("Key").map(String::from)
}

/// The system that learns labels from key presses.
pub(crate) fn learn_key_labels(
    mut presses: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
    mut settings: ResMut<Settings>,
) {
    let is_modified = keys.any_pressed(MODIFIERS) || keys.any_just_released(MODIFIERS);
    for press in presses.read() {
        if let keyboard::Key::Character(typed) = &press.logical_key
            && press.state.is_pressed()
            && !is_modified
        {
            settings.play.learn_label(press.key_code, typed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walking_keys(preferences: &Preferences) -> String {
        let names = Control::WALKING.map(|control| preferences.key_name(control));
        names.concat()
    }

    #[test]
    fn prompts_follow_the_layout_that_is_typed_on_and_that_is_saved() {
        let mut preferences = Preferences::default();
        for (key, typed) in [
            (KeyCode::KeyW, "z"),
            (KeyCode::KeyA, "q"),
            (KeyCode::Digit1, "&"),
        ] {
            preferences.learn_label(key, typed);
        }
        let saved = toml::to_string(&preferences).unwrap();
        assert_eq!(walking_keys(&toml::from_str(&saved).unwrap()), "ZQSD");
        assert_eq!(preferences.label(KeyCode::Digit1), "1");

        preferences.learn_label(KeyCode::KeyW, "w");
        preferences.learn_label(KeyCode::KeyA, "a");
        assert_eq!(preferences, Preferences::default());
    }
}
