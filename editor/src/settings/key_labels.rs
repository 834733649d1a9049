//! What is written on the user's keys.
//!
//! Controls are bound to places on the keyboard, which are named as on a US one. winit can't say what a place types
//! until it is pressed, so labels are learnt from presses, and kept with the settings.

use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;

use super::{Control, Key, Preferences, Settings};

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

/// The keys that layouts differ in, with what a US keyboard has on them. Digits are on all, if only with Shift.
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
    /// The key or the mouse button of a control.
    pub fn key_name(&self, control: Control) -> String {
        match self.bound(control).key {
            Key::Mouse(MouseButton::Other(number)) => format!("Mouse {number}"),
            Key::Mouse(button) => format!("{button:?} click"),
            Key::Keyboard(key) => self.label(key),
        }
    }

    /// What is written on a key.
    pub fn label(&self, key: KeyCode) -> String {
        let learnt = self.key_labels.get(&key).cloned();
        learnt
            .or_else(|| us_label(key))
            .unwrap_or_else(|| match key {
                KeyCode::ShiftLeft => "Shift".into(),
                KeyCode::ControlLeft => "Ctrl".into(),
                KeyCode::AltLeft => "Alt".into(),
                _ => format!("{key:?}").replace("Digit", "").replace("Arrow", ""),
            })
    }

    /// The place of a punctuation mark on a US keyboard, as this one labels it.
    pub fn label_for_mark(&self, mark: &str) -> Option<String> {
        let (key, _) = PUNCTUATION.into_iter().find(|(_, known)| *known == mark)?;
        Some(self.label(key))
    }

    fn learn_label(&mut self, key: KeyCode, typed: &str) {
        let Some(usual) = us_label(key) else {
            return;
        };
        // The capital of ß is two letters, and no keyboard shows those.
        let capital = Some(typed.to_uppercase()).filter(|capital| capital.chars().count() == 1);
        let label = capital.unwrap_or_else(|| typed.into());
        if label == usual {
            self.key_labels.remove(&key);
        } else {
            self.key_labels.insert(key, label);
        }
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

    #[test]
    fn prompts_follow_the_layout_that_is_typed_on_and_that_is_saved() {
        let mut preferences = Preferences::default();
        let walking = |preferences: &Preferences| {
            Control::WALKING.map(|it| preferences.key_name(it)).concat()
        };
        for (key, typed) in [
            (KeyCode::KeyW, "z"),
            (KeyCode::KeyA, "q"),
            (KeyCode::Digit1, "&"),
        ] {
            preferences.learn_label(key, typed);
        }
        let saved = toml::to_string(&preferences).unwrap();
        assert_eq!(walking(&toml::from_str(&saved).unwrap()), "ZQSD");
        assert_eq!(preferences.label(KeyCode::Digit1), "1");

        preferences.learn_label(KeyCode::KeyW, "w");
        preferences.learn_label(KeyCode::KeyA, "a");
        assert_eq!(preferences, Preferences::default());
    }
}
