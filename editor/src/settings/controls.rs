//! What a player can bind, the default bindings, and their names.

use bevy::prelude::{GamepadButton, KeyCode, MouseButton};
use bevy_enhanced_input::prelude::Binding;
use parapet_runtime::movement::Button;
use parapet_runtime::plugin::default_bindings;
use serde::{Deserialize, Serialize};

/// Something that can be bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    Forward,
    Left,
    Back,
    Right,
    Button(Button),
    Respawn,
    View,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bound {
    pub key: Key,
    /// Walking has none, since that is the left stick's.
    pub pad: Option<GamepadButton>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a key such as \"KeyW\" or \"Space\", or a mouse button such as \"Left\""
)]
pub(crate) enum Key {
    Keyboard(KeyCode),
    Mouse(MouseButton),
}

impl Control {
    pub const WALKING: [Self; 4] = [Self::Forward, Self::Left, Self::Back, Self::Right];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::WALKING
            .into_iter()
            .chain(Button::all().map(Self::Button))
            .chain([Self::Respawn, Self::View])
    }

    /// Its name in the settings, and in a hint.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Left => "left",
            Self::Back => "back",
            Self::Right => "right",
            Self::Button(button) => button.name(),
            Self::Respawn => "respawn",
            Self::View => "view",
        }
    }

    pub fn default_bound(self) -> Bound {
        let plain = |key, pad| Bound {
            key: Key::Keyboard(key),
            pad,
        };
        match self {
            Self::Forward => plain(KeyCode::KeyW, None),
            Self::Left => plain(KeyCode::KeyA, None),
            Self::Back => plain(KeyCode::KeyS, None),
            Self::Right => plain(KeyCode::KeyD, None),
            Self::Respawn => plain(KeyCode::Backspace, Some(GamepadButton::Select)),
            Self::View => plain(KeyCode::KeyV, Some(GamepadButton::DPadUp)),
            Self::Button(button) => default_bindings(button).into_iter().fold(
                plain(KeyCode::Fn, None),
                |bound, binding| match binding {
                    Binding::Keyboard { key, .. } => Bound {
                        key: Key::Keyboard(key),
                        ..bound
                    },
                    Binding::MouseButton { button, .. } => Bound {
                        key: Key::Mouse(button),
                        ..bound
                    },
                    Binding::GamepadButton(pad) => Bound {
                        pad: Some(pad),
                        ..bound
                    },
                    _ => bound,
                },
            ),
        }
    }
}

impl Bound {
    /// As it is written on the commonest gamepads.
    pub fn pad_name(self) -> String {
        match self.pad {
            None => "Left stick".into(),
            Some(GamepadButton::South) => "A".into(),
            Some(GamepadButton::East) => "B".into(),
            Some(GamepadButton::West) => "X".into(),
            Some(GamepadButton::North) => "Y".into(),
            Some(GamepadButton::LeftTrigger) => "LB".into(),
            Some(GamepadButton::RightTrigger) => "RB".into(),
            Some(GamepadButton::LeftTrigger2) => "LT".into(),
            Some(GamepadButton::RightTrigger2) => "RT".into(),
            Some(GamepadButton::LeftThumb) => "Left stick click".into(),
            Some(GamepadButton::RightThumb) => "Right stick click".into(),
            Some(other) => format!("{other:?}").replace("DPad", "D-pad "),
        }
    }
}
