//! What a player chooses: sound, view and controls. Play in the editor and `parapet play` share it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bevy::prelude::KeyCode;
use serde::{Deserialize, Serialize};

use super::{Bound, Control};

pub(crate) const VOLUME: RangeInclusive<f32> = 0.0..=1.0;
pub(crate) const SENSITIVITY: RangeInclusive<f32> = 0.1..=5.0;
pub(crate) const FIELD_OF_VIEW: RangeInclusive<f32> = 40.0..=110.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// Of everything, of the character's moves, and of checkpoints and the finish.
    pub volume: f32,
    pub movement_volume: f32,
    pub signal_volume: f32,
    /// Multiples of the runtime's own.
    pub mouse_sensitivity: f32,
    pub stick_sensitivity: f32,
    pub invert_look: bool,
    /// Vertical, in degrees. `None` leaves it to the profile.
    pub field_of_view: Option<f32>,
    pub less_motion: bool,
    pub first_person: bool,
    /// Whether the best run shows as a ghost.
    pub ghost: bool,
    /// Whether `parapet play` shows the tints.
    pub tints: bool,
    /// By the control's name, where it is not the default.
    pub bindings: BTreeMap<String, Bound>,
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
            ghost: true,
            tints: false,
            bindings: BTreeMap::new(),
            key_labels: BTreeMap::new(),
        }
    }
}

impl Preferences {
    pub fn bound(&self, control: Control) -> Bound {
        let usual = control.default_bound();
        self.bindings
            .get(control.name())
            .map_or(usual, |own| Bound {
                pad: own.pad.or(usual.pad),
                ..*own
            })
    }

    /// Whichever control had that key or button gets this one's old one, so that none is ever left without.
    pub fn bind(&mut self, control: Control, new: Bound) {
        let old = self.bound(control);
        for other in Control::all() {
            let Bound { key, pad } = self.bound(other);
            let (key, pad) = (
                if key == new.key { old.key } else { key },
                if pad == new.pad { old.pad } else { pad },
            );
            let bound = if other == control {
                new
            } else {
                Bound { key, pad }
            };
            self.bindings.remove(other.name());
            self.bindings
                .extend((bound != other.default_bound()).then(|| (other.name().into(), bound)));
        }
    }

    /// The first value that is out of its range, as a message.
    pub(super) fn fault(&self) -> Option<String> {
        let numbers = [
            ("volume", Some(self.volume), VOLUME),
            ("movement_volume", Some(self.movement_volume), VOLUME),
            ("signal_volume", Some(self.signal_volume), VOLUME),
            (
                "mouse_sensitivity",
                Some(self.mouse_sensitivity),
                SENSITIVITY,
            ),
            (
                "stick_sensitivity",
                Some(self.stick_sensitivity),
                SENSITIVITY,
            ),
            ("field_of_view", self.field_of_view, FIELD_OF_VIEW),
        ];
        let (name, _, range) = numbers
            .into_iter()
            .find(|(_, value, range)| value.is_some_and(|it| !range.contains(&it)))?;
        Some(format!(
            "`play.{name}` must be from {} to {}",
            range.start(),
            range.end()
        ))
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{GamepadButton, MouseButton};
    use parapet_runtime::movement::Button;

    use super::*;
    use crate::settings::Key;

    #[test]
    fn taking_another_controls_key_or_button_swaps_the_two_and_swapping_back_leaves_nothing_to_save()
     {
        let (mut chosen, [jump, peek]) = (
            Preferences::default(),
            [Button::Jump, Button::Peek].map(Control::Button),
        );
        chosen.bind(
            jump,
            Bound {
                key: Key::Mouse(MouseButton::Right),
                ..chosen.bound(jump)
            },
        );
        assert_eq!(
            [jump, peek].map(|it| chosen.key_name(it)),
            ["Right click", "Space"]
        );
        assert_eq!(
            [jump, peek].map(|it| chosen.bound(it).pad_name()),
            ["A", "LT"]
        );
        chosen.bind(
            peek,
            Bound {
                pad: Some(GamepadButton::South),
                ..chosen.bound(peek)
            },
        );
        assert_eq!(
            [jump, peek].map(|it| chosen.bound(it).pad_name()),
            ["LT", "A"]
        );
        chosen.bind(jump, jump.default_bound());
        assert_eq!(chosen, Preferences::default());
    }
}
