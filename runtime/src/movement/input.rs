//! What a player, a script or an AI asks for in one tick.

use glam::{Vec2, Vec3};

use crate::file::lookup;
use crate::math::{facing, sin_cos};

/// Something that can be held down. A press is the first tick on which it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// Jumps, double jumps, wall jumps, and vaults half cover.
    Jump,
    /// Runs faster.
    Sprint,
    /// Crouches, or slides at speed.
    Crouch,
    /// Dashes.
    Dash,
    /// Takes cover, and leaves it.
    Cover,
    /// Goes round the corner or across the gap that is offered.
    Corner,
    /// Leans round an edge, or rises over half cover.
    Peek,
    /// Throws the hook, and holds on.
    Grapple,
    /// Shortens the rope.
    Reel,
    /// Bounces off the next thing that is hit.
    Bounce,
    /// Starts a wall-run, in a profile where that needs a button.
    WallRun,
}

const NAMES: [(&str, Button); 11] = [
    ("jump", Button::Jump),
    ("sprint", Button::Sprint),
    ("crouch", Button::Crouch),
    ("dash", Button::Dash),
    ("cover", Button::Cover),
    ("corner", Button::Corner),
    ("peek", Button::Peek),
    ("grapple", Button::Grapple),
    ("reel", Button::Reel),
    ("bounce", Button::Bounce),
    ("wall_run", Button::WallRun),
];

impl Button {
    /// Every button.
    pub fn all() -> impl Iterator<Item = Button> {
        NAMES.into_iter().map(|(_, button)| button)
    }

    /// Its name in scripts.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    pub(super) fn parse(name: &str) -> Result<Self, String> {
        lookup("button", name, &NAMES)
    }
}

/// A set of buttons.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
pub struct Buttons(u16);

impl Buttons {
    /// Whether the set holds `button`.
    pub fn has(self, button: Button) -> bool {
        self.0 & 1 << button as u16 != 0
    }

    /// Puts a button in the set, or takes it out.
    pub fn set(&mut self, button: Button, held: bool) {
        self.0 = self.0 & !(1 << button as u16) | u16::from(held) << button as u16;
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        Self(
            buttons
                .into_iter()
                .fold(0, |bits, button| bits | 1 << button as u16),
        )
    }
}

/// The input of one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Right and forward, relative to the view. Beyond a length of 1 it is cut back.
    pub movement: Vec2,
    /// Where the view faces, in degrees: 0 is −Z and 90 is −X.
    pub yaw: f32,
    /// How far the view looks up, in degrees.
    pub pitch: f32,
    /// The buttons that are down.
    pub held: Buttons,
}

impl Input {
    /// Input that moves by `movement` relative to a level view at `yaw`, with these buttons down.
    pub fn new(movement: Vec2, yaw: f32, held: impl IntoIterator<Item = Button>) -> Self {
        Self {
            movement,
            yaw,
            pitch: 0.0,
            held: held.into_iter().collect(),
        }
    }

    /// The unit direction of the view.
    pub fn look(&self) -> Vec3 {
        let (sin, cos) = sin_cos(self.pitch);
        facing(self.yaw) * cos + Vec3::Y * sin
    }

    /// Where the input asks to go, in the world, at a length of up to 1.
    pub fn wish(&self) -> Vec3 {
        let forward = facing(self.yaw);
        forward.cross(Vec3::Y) * self.movement.x + forward * self.movement.y
    }

    /// The same input with every number finite and in its range.
    pub(crate) fn sane(&self) -> Self {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let movement = self
            .movement
            .map(|part| finite(part).clamp(-1e6, 1e6))
            .clamp_length_max(1.0);
        Self {
            movement,
            yaw: finite(self.yaw) % 360.0,
            pitch: finite(self.pitch).clamp(-90.0, 90.0),
            held: self.held,
        }
    }
}
