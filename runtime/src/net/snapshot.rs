//! Another player in a few bytes.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::PlayerId;
use crate::movement::{Act, Posture};

/// Positions are sent in steps of this many metres.
const POSITION_STEP: f32 = 1.0 / 256.0;
/// Velocities are sent in steps of this many metres a second.
const VELOCITY_STEP: f32 = 0.5;
/// A grip is sent in steps of this many metres from the feet.
const GRIP_STEP: f32 = 1.0 / 32.0;
/// A full turn of the facing has this many steps.
const FACING_STEPS: f32 = 256.0;

/// The bits of the flags.
const CROUCHED: u8 = 1;
const GROUNDED: u8 = 2;

/// A player's [`Posture`], quantized.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct RemoteSnapshot {
    pub id: PlayerId,
    /// How many ticks its character is behind the server.
    pub ticks_behind: u8,
    position: IVec3,
    velocity: [i8; 3],
    facing: u8,
    flags: u8,
    act: Act,
    grip: Option<[i8; 3]>,
}

impl RemoteSnapshot {
    pub fn new(id: PlayerId, ticks_behind: u64, posture: Posture) -> Self {
        let velocity = (posture.velocity / VELOCITY_STEP).round();
        let crouched = if posture.crouched { CROUCHED } else { 0 };
        let grounded = if posture.grounded { GROUNDED } else { 0 };
        let grip = posture
            .grip
            .map(|grip| ((grip - posture.position) / GRIP_STEP).round());
        Self {
            id,
            ticks_behind: ticks_behind.try_into().unwrap_or(u8::MAX),
            position: (posture.position / POSITION_STEP).round().as_ivec3(),
            velocity: velocity.to_array().map(|part| part as i8),
            // By way of a signed number, so that a negative angle wraps round.
            facing: (posture.facing / 360.0 * FACING_STEPS).round() as i32 as u8,
            flags: crouched | grounded,
            act: posture.act,
            grip: grip.map(|grip| grip.to_array().map(|part| part as i8)),
        }
    }

    pub fn posture(self) -> Posture {
        let position = self.position.as_vec3() * POSITION_STEP;
        let grip = self.grip.map(|grip| Vec3::from(grip.map(f32::from)));
        Posture {
            position,
            velocity: Vec3::from(self.velocity.map(f32::from)) * VELOCITY_STEP,
            facing: f32::from(self.facing) / FACING_STEPS * 360.0,
            crouched: self.flags & CROUCHED != 0,
            grounded: self.flags & GROUNDED != 0,
            act: self.act,
            grip: grip.map(|grip| position + grip * GRIP_STEP),
            is_aiming: false,
        }
    }
}
