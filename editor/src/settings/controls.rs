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
    /// Switches between first and third person.
    View,
}

/// What one control is bound to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ControlBinding {
    pub key: Key,
    /// Walking has none, since that is the left stick's.
    pub pad: Option<GamepadButton>,
}

/// A key or a mouse button.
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

    /// Every control, in the order that menus list them.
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

    /// What it is bound to unless the player changes that.
    pub fn default_bound(self) -> ControlBinding {
        match self {
            Self::Forward => ControlBinding::keyboard(KeyCode::KeyW, None),
            Self::Left => ControlBinding::keyboard(KeyCode::KeyA, None),
            Self::Back => ControlBinding::keyboard(KeyCode::KeyS, None),
            Self::Right => ControlBinding::keyboard(KeyCode::KeyD, None),
            Self::Respawn => {
                ControlBinding::keyboard(KeyCode::Backspace, Some(GamepadButton::Select))
            }
            Self::View => ControlBinding::keyboard(KeyCode::KeyV, Some(GamepadButton::DPadUp)),
            Self::Button(button) => ControlBinding::runtime_default(button),
        }
    }
}

impl ControlBinding {
    fn keyboard(key: KeyCode, pad: Option<GamepadButton>) -> Self {
        Self {
            key: Key::Keyboard(key),
            pad,
        }
    }

    /// What the runtime binds a button to.
    fn runtime_default(button: Button) -> Self {
        // The runtime gives each button a key or a mouse button, which replaces this placeholder.
        let mut bound = Self::keyboard(KeyCode::Fn, None);
        for binding in default_bindings(button) {
            match binding {
                Binding::Keyboard { key, .. } => bound.key = Key::Keyboard(key),
                Binding::MouseButton { button, .. } => bound.key = Key::Mouse(button),
                Binding::GamepadButton(pad) => bound.pad = Some(pad),
                _ => {}
            }
        }
        bound
    }

    /// The gamepad button's name, as on an Xbox controller.
    pub fn pad_name(self) -> String {
        let Some(button) = self.pad else {
            return "Left stick".into();
        };
        let name = match button {
            GamepadButton::South => "A",
            GamepadButton::East => "B",
            GamepadButton::West => "X",
            GamepadButton::North => "Y",
            GamepadButton::LeftTrigger => "LB",
            GamepadButton::RightTrigger => "RB",
            GamepadButton::LeftTrigger2 => "LT",
            GamepadButton::RightTrigger2 => "RT",
            GamepadButton::LeftThumb => "Left stick click",
            GamepadButton::RightThumb => "Right stick click",
            other => return format!("{other:?}").replace("DPad", "D-pad "),
        };
        name.into()
    }
}
