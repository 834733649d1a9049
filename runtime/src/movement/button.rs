//! The buttons. Each is declared once, in the list below, with all that anything asks about it.

use serde::{Deserialize, Serialize};

use crate::file::lookup;
use crate::profile::Profile;

/// Makes [`Button`] and its look-ups from a list. A button's bit is its place in that list.
///
/// - `name` is its name in scripts and settings.
/// - `key` and `pad` are its default bindings. Only the `plugin` feature compiles them.
/// - `hinted` says whether a list of keys should show it, with a given profile.
/// - `chance` is how often random play holds it, from 0 to 1.
macro_rules! buttons {
    ($(
        $(#[$doc:meta])*
        $button:ident {
            name: $name:literal,
            key: $key:expr,
            pad: $pad:expr,
            hinted: $hinted:expr,
            chance: $chance:literal,
        }
    )*) => {
        /// Something that can be held down. A press is the first tick on which it is.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Button {
            $($(#[$doc])* $button,)*
        }

        const DECLARATIONS: &[Declaration] = &[$(
            Declaration {
                button: Button::$button,
                name: $name,
                hinted: $hinted,
                chance: $chance,
            },
        )*];

        #[cfg(feature = "plugin")]
        impl Button {
            /// Its default key or mouse button, and its default gamepad button.
            pub(crate) fn default_bindings(self) -> [bevy_enhanced_input::prelude::Binding; 2] {
                use bevy::prelude::{GamepadButton, KeyCode, MouseButton};
                match self {
                    $(Self::$button => [$key.into(), $pad.into()],)*
                }
            }
        }
    };
}

buttons! {
    /// Jumps, double jumps, wall jumps, and vaults half cover.
    Jump {
        name: "jump",
        key: KeyCode::Space,
        pad: GamepadButton::South,
        hinted: |profile| profile.jump.enabled,
        chance: 0.3,
    }
    /// Runs faster.
    Sprint {
        name: "sprint",
        key: KeyCode::ShiftLeft,
        pad: GamepadButton::LeftThumb,
        hinted: |_| true,
        chance: 0.7,
    }
    /// Crouches, or slides at speed.
    Crouch {
        name: "crouch",
        key: KeyCode::KeyC,
        pad: GamepadButton::East,
        hinted: |_| true,
        chance: 0.12,
    }
    /// Dashes.
    Dash {
        name: "dash",
        key: KeyCode::KeyQ,
        pad: GamepadButton::RightTrigger,
        hinted: |profile| profile.dash.enabled,
        chance: 0.08,
    }
    /// Takes cover, and leaves it.
    Cover {
        name: "cover",
        key: KeyCode::KeyE,
        pad: GamepadButton::West,
        hinted: |profile| profile.cover.enabled,
        chance: 0.2,
    }
    /// Goes round the corner or across the gap that is offered.
    Corner {
        name: "corner",
        key: KeyCode::KeyF,
        pad: GamepadButton::North,
        // It works only in cover, which has prompts of its own. So does peeking.
        hinted: |_| false,
        chance: 0.3,
    }
    /// Leans round an edge, or rises over half cover.
    Peek {
        name: "peek",
        key: MouseButton::Right,
        pad: GamepadButton::LeftTrigger2,
        hinted: |_| false,
        chance: 0.2,
    }
    /// Throws the hook, and holds on.
    Grapple {
        name: "grapple",
        key: MouseButton::Left,
        pad: GamepadButton::RightTrigger2,
        hinted: |profile| profile.grapple.enabled,
        chance: 0.3,
    }
    /// Shortens the rope.
    Reel {
        name: "reel",
        key: KeyCode::KeyR,
        pad: GamepadButton::LeftTrigger,
        hinted: |profile| profile.grapple.enabled && !profile.grapple.zip,
        chance: 0.4,
    }
    /// Bounces off the next thing that is hit.
    Bounce {
        name: "bounce",
        key: KeyCode::KeyB,
        pad: GamepadButton::DPadDown,
        hinted: |profile| profile.bounce.enabled,
        chance: 0.06,
    }
    /// Starts a wall-run, in a profile where that needs a button.
    WallRun {
        name: "wall_run",
        key: KeyCode::KeyX,
        pad: GamepadButton::RightThumb,
        hinted: |profile| profile.wall_run.enabled && profile.wall_run.needs_button,
        chance: 0.0,
    }
}

struct Declaration {
    button: Button,
    name: &'static str,
    hinted: fn(&Profile) -> bool,
    chance: f32,
}

impl Button {
    /// How many buttons there are.
    pub(crate) const COUNT: u32 = DECLARATIONS.len() as u32;

    /// Every button.
    pub fn all() -> impl Iterator<Item = Button> {
        DECLARATIONS.iter().map(|declared| declared.button)
    }

    /// Its name in scripts.
    pub fn name(self) -> &'static str {
        DECLARATIONS[self as usize].name
    }

    /// Whether a list of keys should show it, for a character with this profile.
    #[doc(hidden)]
    pub fn is_hinted(self, profile: &Profile) -> bool {
        (DECLARATIONS[self as usize].hinted)(profile)
    }

    pub(super) fn parse(name: &str) -> Result<Self, String> {
        let known: [(&str, Self); Self::COUNT as usize] =
            std::array::from_fn(|index| (DECLARATIONS[index].name, DECLARATIONS[index].button));
        lookup("button", name, &known)
    }

    fn mask(self) -> Bits {
        1 << self as u32
    }
}

type Bits = u16;

const _: () = assert!(
    Button::COUNT <= Bits::BITS,
    "there are more buttons than `Buttons` has bits"
);

/// A set of buttons.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(Bits);

impl Buttons {
    /// Whether the set holds `button`.
    pub fn has(self, button: Button) -> bool {
        self.0 & button.mask() != 0
    }

    /// Puts a button in the set, or takes it out.
    pub fn set(&mut self, button: Button, held: bool) {
        if held {
            self.0 |= button.mask();
        } else {
            self.0 &= !button.mask();
        }
    }

    /// The buttons in the set.
    pub fn iter(self) -> impl Iterator<Item = Button> {
        Button::all().filter(move |button| self.has(*button))
    }

    /// A set for bots and soak tests to hold. `random` gives numbers from 0 to 1.
    #[doc(hidden)]
    pub fn random(mut random: impl FnMut() -> f32) -> Self {
        DECLARATIONS
            .iter()
            .filter(|declared| declared.chance > 0.0 && random() < declared.chance)
            .map(|declared| declared.button)
            .collect()
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        let mut set = Self::default();
        for button in buttons {
            set.set(button, true);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_button_has_a_name_and_a_bit_of_its_own() {
        for button in Button::all() {
            assert_eq!(Button::parse(button.name()), Ok(button));
            let alone = Buttons::from_iter([button]);
            assert_eq!(Vec::from_iter(alone.iter()), [button]);
        }
    }
}
