//! Telling whether two profiles play alike.

use super::{FieldValue, Profile, SECTIONS_OUTSIDE_PLAY};

impl Profile {
    /// A hash of where it differs from the default, the same on every system and as fields are
    /// added.
    ///
    /// The view and the editor's hints don't bear on play, and are left out.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> [u8; 32] {
        let own = self.clone().play_settings();
        let usual = Self::default().play_settings();
        let mut hasher = blake3::Hasher::new();
        for (own, usual) in own.iter().zip(&usual) {
            if own != usual {
                hasher.update(own.as_bytes());
            }
        }
        hasher.finalize().into()
    }

    /// Each field that bears on play, as `section.field=value;`.
    fn play_settings(mut self) -> Vec<String> {
        let mut settings = Vec::new();
        for section in self.sections() {
            if SECTIONS_OUTSIDE_PLAY.contains(&section.name) {
                continue;
            }
            for field in section.fields {
                let value = match field.value {
                    FieldValue::Number { value, .. } => value.to_string(),
                    FieldValue::Switch(value) => value.to_string(),
                };
                settings.push(format!("{}.{}={value};", section.name, field.name));
            }
        }
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_usual(text: &str) -> bool {
        let profile = Profile::from_toml("", text).unwrap();
        profile.fingerprint() == Profile::default().fingerprint()
    }

    #[test]
    fn only_what_bears_on_play_changes_the_fingerprint() {
        assert!(is_usual("camera.distance = 5"));
        assert!(is_usual("hints.low_to = 0.8"));
        assert!(!is_usual("walk.speed = 6"));
    }
}
