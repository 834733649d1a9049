//! What a player chooses: sound, view and controls. The editor and `parapet play` share it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bevy::prelude::KeyCode;
use serde::{Deserialize, Serialize};

use super::controls::{Control, ControlBinding};

/// From silent to full.
pub(crate) const VOLUME: RangeInclusive<f32> = 0.0..=1.0;
/// A multiple of the runtime's own sensitivity.
pub(crate) const SENSITIVITY: RangeInclusive<f32> = 0.1..=5.0;
/// Vertical, in degrees.
pub(crate) const FIELD_OF_VIEW: RangeInclusive<f32> = 40.0..=110.0;

/// The `[play]` table of the settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The master volume.
    pub volume: f32,
    /// The volume of the character's moves.
    pub movement_volume: f32,
    /// The volume of checkpoints and the finish.
    pub signal_volume: f32,
    pub mouse_sensitivity: f32,
    pub stick_sensitivity: f32,
    pub invert_look: bool,
    /// Vertical, in degrees. `None` leaves it to the profile.
    pub field_of_view: Option<f32>,
    pub less_motion: bool,
    pub first_person: bool,
    pub first_person_in_cover: bool,
    /// Whether play in the editor hides the panels while the character has the mouse.
    pub fills_window: bool,
    /// Whether the best run shows as a ghost.
    pub ghost: bool,
    /// Whether threats and other teams' starts become bots that fight the player. It is not kept,
    /// so that no course is begun under fire by surprise.
    #[serde(skip)]
    pub opponents: bool,
    /// Whether `parapet play` shows the tints.
    pub tints: bool,
    /// The bindings that differ from the defaults, by the control's name.
    pub bindings: BTreeMap<String, ControlBinding>,
    /// What is written on each key that has been seen to differ from a US keyboard's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub key_labels: BTreeMap<KeyCode, String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            volume: 0.7,
            movement_volume: 1.0,
            signal_volume: 1.0,
            mouse_sensitivity: 1.0,
            stick_sensitivity: 1.0,
            invert_look: false,
            field_of_view: None,
            less_motion: false,
            first_person: false,
            first_person_in_cover: false,
            fills_window: true,
            ghost: true,
            opponents: false,
            tints: false,
            bindings: BTreeMap::new(),
            key_labels: BTreeMap::new(),
        }
    }
}

impl Preferences {
    /// Switches between first and third person, for in cover or for outside it.
    pub fn switch_view(&mut self, is_in_cover: bool) {
        if is_in_cover {
            self.first_person_in_cover = !self.first_person_in_cover;
        } else {
            self.first_person = !self.first_person;
        }
    }

    /// What a control is bound to. A binding that names no gamepad button keeps the default one.
    pub fn bound(&self, control: Control) -> ControlBinding {
        let default = control.default_bound();
        let Some(chosen) = self.bindings.get(control.name()) else {
            return default;
        };
        ControlBinding {
            key: chosen.key,
            pad: chosen.pad.or(default.pad),
        }
    }

    /// Binds a control. Whichever other had that key or button gets this one's old one, so that no
    /// control is ever left unbound.
    pub fn bind(&mut self, control: Control, new: ControlBinding) {
        let old = self.bound(control);
        for other in Control::all().filter(|other| *other != control) {
            let mut bound = self.bound(other);
            if bound.key == new.key {
                bound.key = old.key;
            }
            if bound.pad == new.pad {
                bound.pad = old.pad;
            }
            self.set_bound(other, bound);
        }
        self.set_bound(control, new);
    }

    fn set_bound(&mut self, control: Control, bound: ControlBinding) {
        if bound == control.default_bound() {
            self.bindings.remove(control.name());
        } else {
            self.bindings.insert(control.name().into(), bound);
        }
    }

    /// Fails with a message about the first value that is out of its range.
    pub(super) fn check_ranges(&self) -> Result<(), String> {
        check_range("volume", self.volume, VOLUME)?;
        check_range("movement_volume", self.movement_volume, VOLUME)?;
        check_range("signal_volume", self.signal_volume, VOLUME)?;
        check_range("mouse_sensitivity", self.mouse_sensitivity, SENSITIVITY)?;
        check_range("stick_sensitivity", self.stick_sensitivity, SENSITIVITY)?;
        if let Some(degrees) = self.field_of_view {
            check_range("field_of_view", degrees, FIELD_OF_VIEW)?;
        }
        Ok(())
    }
}

fn check_range(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(format!("`play.{name}` must be from {least} to {most}"))
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{GamepadButton, MouseButton};
    use parapet_runtime::movement::Button;

    use super::*;
    use crate::settings::Key;

    #[test]
    fn taking_another_controls_binding_swaps_the_two_and_swapping_back_leaves_nothing_to_save() {
        let mut chosen = Preferences::default();
        let jump = Control::Button(Button::Jump);
        let peek = Control::Button(Button::Peek);

        let mut with_peeks_key = chosen.bound(jump);
        with_peeks_key.key = Key::Mouse(MouseButton::Right);
        chosen.bind(jump, with_peeks_key);
        assert_eq!(chosen.key_name(jump), "Right click");
        assert_eq!(chosen.key_name(peek), "Space");
        assert_eq!(chosen.bound(jump).pad_name(), "A");
        assert_eq!(chosen.bound(peek).pad_name(), "LT");

        let mut with_jumps_button = chosen.bound(peek);
        with_jumps_button.pad = Some(GamepadButton::South);
        chosen.bind(peek, with_jumps_button);
        assert_eq!(chosen.bound(jump).pad_name(), "LT");
        assert_eq!(chosen.bound(peek).pad_name(), "A");

        chosen.bind(jump, jump.default_bound());
        assert_eq!(chosen, Preferences::default());
    }
}
