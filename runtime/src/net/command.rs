//! One tick of input in a few bytes. Every pattern of bits is an input that a player could give.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::movement::{Button, Input};

/// Steps from the middle to the end of each axis of movement.
const MOVE_STEPS: f32 = 127.0;
/// Steps from level to straight up.
const PITCH_STEPS: f32 = 2047.0;
/// Steps in a full turn.
const YAW_STEPS: f32 = 65536.0;

/// Each field starts where the one before it ends, so none can overlap another.
const RIGHT: Field = Field { start: 0, width: 8 };
const FORWARD: Field = RIGHT.followed_by(8);
const YAW: Field = FORWARD.followed_by(16);
const PITCH: Field = YAW.followed_by(12);
const BUTTONS: Field = PITCH.followed_by(Button::COUNT);
const RESPAWN: Field = BUTTONS.followed_by(1);
const STEERS_IN_AIR: Field = RESPAWN.followed_by(1);
const BYTES: usize = STEERS_IN_AIR.end().div_ceil(8) as usize;

const _: () = assert!(
    STEERS_IN_AIR.end() <= u64::BITS,
    "there are more buttons than a command has bits for"
);

/// Some bits of a command.
#[derive(Clone, Copy)]
struct Field {
    start: u32,
    width: u32,
}

impl Field {
    const fn end(self) -> u32 {
        self.start + self.width
    }

    const fn followed_by(self, width: u32) -> Self {
        Self {
            start: self.end(),
            width,
        }
    }

    fn mask(self) -> u64 {
        (1 << self.width) - 1
    }

    /// A value in its place. One that is negative or too large wraps round.
    fn pack(self, value: i64) -> u64 {
        (value as u64 & self.mask()) << self.start
    }

    fn unpack(self, bits: u64) -> u64 {
        bits >> self.start & self.mask()
    }
}

/// An [`Input`], quantized, and whether the player asks to respawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Command(pub [u8; BYTES]);

impl Command {
    pub fn new(input: &Input, respawn: bool) -> Self {
        let input = input.sane();
        let movement = (input.movement * MOVE_STEPS).round();
        let yaw = (input.yaw / 360.0 * YAW_STEPS).round();
        let pitch = (input.pitch / 90.0 * PITCH_STEPS).round() + PITCH_STEPS;
        let buttons = input.held.iter().map(|button| 1 << button as u32).sum();
        let bits = RIGHT.pack(movement.x as i64)
            | FORWARD.pack(movement.y as i64)
            | YAW.pack(yaw as i64)
            | PITCH.pack(pitch as i64)
            | BUTTONS.pack(buttons)
            | RESPAWN.pack(respawn.into())
            | STEERS_IN_AIR.pack(input.steers_in_air.into());
        Self(std::array::from_fn(|byte| bits.to_le_bytes()[byte]))
    }

    /// Hands off everything. Both ends play this where they have no input.
    pub fn idle(yaw: f32) -> Self {
        Self::new(&Input::new(Vec2::ZERO, yaw, []), false)
    }

    pub fn input(self) -> Input {
        let bits = self.bits();
        let right = f32::from(RIGHT.unpack(bits) as i8);
        let forward = f32::from(FORWARD.unpack(bits) as i8);
        let buttons = BUTTONS.unpack(bits);
        let held = Button::all().filter(|button| buttons >> *button as u32 & 1 == 1);
        let input = Input {
            movement: Vec2::new(right, forward) / MOVE_STEPS,
            yaw: YAW.unpack(bits) as f32 / YAW_STEPS * 360.0,
            pitch: (PITCH.unpack(bits) as f32 - PITCH_STEPS) / PITCH_STEPS * 90.0,
            held: held.collect(),
            steers_in_air: STEERS_IN_AIR.unpack(bits) == 1,
        };
        input.sane()
    }

    pub fn respawns(self) -> bool {
        RESPAWN.unpack(self.bits()) == 1
    }

    fn bits(self) -> u64 {
        let mut bytes = [0; 8];
        bytes[..BYTES].copy_from_slice(&self.0);
        u64::from_le_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::turn_between;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn input_comes_back_from_at_most_64_bits(
            movement in [-1.0f32..=1.0, -1.0f32..=1.0],
            yaw in -720.0f32..720.0,
            pitch in -90.0f32..=90.0,
            buttons in any::<u16>(),
            respawn in any::<bool>(),
            steers_in_air in any::<bool>(),
        ) {
            let held = Button::all().filter(|button| buttons >> *button as u32 & 1 == 1);
            let mut input = Input::new(Vec2::from(movement).clamp_length_max(1.0), yaw, held);
            input.pitch = pitch;
            input.steers_in_air = steers_in_air;
            let bytes = postcard::to_allocvec(&Command::new(&input, respawn)).unwrap();
            prop_assert!(bytes.len() * 8 <= 64);
            let command: Command = postcard::from_bytes(&bytes).unwrap();
            let back = command.input();
            prop_assert_eq!((back.held, command.respawns()), (input.held, respawn));
            prop_assert_eq!(back.steers_in_air, steers_in_air);
            prop_assert!(back.movement.distance(input.movement) < 0.006);
            prop_assert!(turn_between(back.yaw, yaw).abs() < 0.003);
            prop_assert!((back.pitch - pitch).abs() < 0.023);
        }

        #[test]
        fn any_bits_are_an_input_that_a_player_could_give(bytes in any::<[u8; BYTES]>()) {
            let input = Command(bytes).input();
            prop_assert!(input.movement.length() <= 1.000001);
            prop_assert!(input.pitch.abs() <= 90.0 && input.yaw.abs() <= 360.0);
        }
    }

    #[test]
    fn rest_straight_ahead_and_right_angles_are_exact() {
        for input in [
            Input::default(),
            Input::new(Vec2::Y, 90.0, [Button::WallRun]),
            Input::new(-Vec2::X, 225.0, []),
        ] {
            assert_eq!(Command::new(&input, false).input(), input);
        }
    }
}
