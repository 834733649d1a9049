//! The player's keys in words, for prompts and hints.

use parapet_runtime::movement::Button;

use crate::settings::{Control, Preferences};

/// Names the player's own bindings, on the device that was used last.
#[derive(Clone, Copy)]
pub(super) struct KeyNames<'a> {
    pub preferences: &'a Preferences,
    pub on_pad: bool,
}

impl KeyNames<'_> {
    /// A control's key in brackets, such as `[Space]`.
    pub fn control(self, control: Control) -> String {
        let name = if self.on_pad {
            self.preferences.bound(control).pad_name()
        } else {
            self.preferences.key_name(control)
        };
        format!("[{name}]")
    }

    pub fn button(self, button: Button) -> String {
        self.control(Control::Button(button))
    }

    /// All the ways to walk as one, such as `[WASD]` or `[Up Left Down Right]`.
    pub fn walking(self) -> String {
        if self.on_pad {
            return self.control(Control::Forward);
        }
        let names = Control::WALKING.map(|control| self.preferences.key_name(control));
        let are_letters = names.iter().all(|name| name.chars().count() == 1);
        let separator = if are_letters { "" } else { " " };
        format!("[{}]", names.join(separator))
    }

    /// Replaces each control's name in braces, such as `{jump}`, with its key.
    pub fn fill_in(self, text: &str) -> String {
        let mut text = text.replace("{move}", &self.walking());
        for control in Control::all() {
            let placeholder = format!("{{{}}}", control.name());
            text = text.replace(&placeholder, &self.control(control));
        }
        text
    }
}

/// The first word in braces that names no control, and so would be shown as it is.
pub(crate) fn stray_braces(text: &str) -> Option<String> {
    let keys = KeyNames {
        preferences: &Preferences::default(),
        on_pad: false,
    };
    for after_brace in keys.fill_in(text).split('{').skip(1) {
        if let Some((word, _)) = after_brace.split_once('}') {
            return Some(format!("{{{word}}}"));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_names_the_keys_of_the_device_in_use_and_leaves_other_braces_alone() {
        let hint = "{move}, {jump} {x} {";
        let mut keys = KeyNames {
            preferences: &Preferences::default(),
            on_pad: false,
        };
        assert_eq!(keys.fill_in(hint), "[WASD], [Space] {x} {");
        keys.on_pad = true;
        assert_eq!(keys.fill_in(hint), "[Left stick], [A] {x} {");

        assert_eq!(stray_braces("{move} {jmup}").as_deref(), Some("{jmup}"));
        assert_eq!(stray_braces("{jump} {"), None);
    }
}
