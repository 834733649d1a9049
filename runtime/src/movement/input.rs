//! What a player, a script or an AI asks for in one tick.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Button, Buttons};
use crate::math::{facing, sin_cos};

/// Each part of the movement is cut to this first, so that squaring it can't overflow.
const LARGEST_MOVEMENT: f32 = 1e6;

/// The input of one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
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
    /// Whether turning the view also turns a fast flight, as a player at a mouse expects. Without
    /// it, a script or an AI can look round in the air and still land where it was going.
    #[serde(default)]
    pub steers_in_air: bool,
}

impl Input {
    /// Input that moves by `movement` relative to a level view at `yaw`, with these buttons down.
    pub fn new(movement: Vec2, yaw: f32, held: impl IntoIterator<Item = Button>) -> Self {
        Self {
            movement,
            yaw,
            pitch: 0.0,
            held: held.into_iter().collect(),
            steers_in_air: false,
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
        let right = forward.cross(Vec3::Y);
        right * self.movement.x + forward * self.movement.y
    }

    /// The same input with every number finite and in its range.
    pub(crate) fn sane(&self) -> Self {
        let movement = self
            .movement
            .map(|part| finite_or_zero(part).clamp(-LARGEST_MOVEMENT, LARGEST_MOVEMENT));
        Self {
            movement: movement.clamp_length_max(1.0),
            yaw: finite_or_zero(self.yaw) % 360.0,
            pitch: finite_or_zero(self.pitch).clamp(-90.0, 90.0),
            ..*self
        }
    }
}

fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
