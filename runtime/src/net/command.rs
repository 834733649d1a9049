//! One tick of input in 56 bits. Every pattern of bits is an input that a player could give.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::movement::{Button, Input};

/// Steps from the middle to the end of each axis of movement, and from level to straight up.
const MOVE_STEPS: f32 = 127.0;
const PITCH_STEPS: f32 = 2047.0;
const YAW_STEPS: f32 = 65536.0;
/// Where the fields start, in bits. Right and forward come first, with 8 each.
const YAW: u32 = 16;
const PITCH: u32 = 32;
const BUTTONS: u32 = 44;
const RESPAWN: u32 = 55;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Command(pub [u8; 7]);

impl Command {
    pub fn new(input: &Input, respawn: bool) -> Self {
        let input = input.sane();
        let axis = |value: f32| u64::from((value * MOVE_STEPS).round() as i8 as u8);
        let yaw = u64::from((input.yaw / 360.0 * YAW_STEPS).round() as i32 as u16);
        let pitch = ((input.pitch / 90.0 * PITCH_STEPS).round() + PITCH_STEPS) as u64;
        let buttons: u64 = Button::all()
            .map(|button| u64::from(input.held.has(button)) << button as u32)
            .sum();
        let movement = axis(input.movement.x) | axis(input.movement.y) << 8;
        let bits = movement
            | yaw << YAW
            | pitch << PITCH
            | buttons << BUTTONS
            | u64::from(respawn) << RESPAWN;
        Self(std::array::from_fn(|byte| bits.to_le_bytes()[byte]))
    }

    /// Hands off everything. Both ends play this where they have no input.
    pub fn idle(yaw: f32) -> Self {
        Self::new(&Input::new(Vec2::ZERO, yaw, []), false)
    }

    pub fn input(self) -> Input {
        let bits = self.bits();
        let movement = Vec2::new((bits as i8).into(), ((bits >> 8) as i8).into()) / MOVE_STEPS;
        let held = Button::all().filter(|button| bits >> (BUTTONS + *button as u32) & 1 == 1);
        let mut input = Input::new(
            movement,
            f32::from((bits >> YAW) as u16) / YAW_STEPS * 360.0,
            held,
        );
        input.pitch = ((bits >> PITCH & ((1 << (BUTTONS - PITCH)) - 1)) as f32 - PITCH_STEPS)
            / PITCH_STEPS
            * 90.0;
        input.sane()
    }

    pub fn respawns(self) -> bool {
        self.bits() >> RESPAWN & 1 == 1
    }

    fn bits(self) -> u64 {
        self.0
            .iter()
            .rev()
            .fold(0, |bits, byte| bits << 8 | u64::from(*byte))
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
            movement in [-1.0f32..=1.0, -1.0f32..=1.0], yaw in -720.0f32..720.0, pitch in -90.0f32..=90.0,
            buttons in any::<u16>(), respawn in any::<bool>(),
        ) {
            let held = Button::all().filter(|button| buttons >> *button as u32 & 1 == 1);
            let mut input = Input::new(Vec2::from(movement).clamp_length_max(1.0), yaw, held);
            input.pitch = pitch;
            let bytes = postcard::to_allocvec(&Command::new(&input, respawn)).unwrap();
            prop_assert!(bytes.len() * 8 <= 64);
            let command: Command = postcard::from_bytes(&bytes).unwrap();
            let back = command.input();
            prop_assert_eq!((back.held, command.respawns()), (input.held, respawn));
            prop_assert!(back.movement.distance(input.movement) < 0.006);
            prop_assert!(turn_between(back.yaw, yaw).abs() < 0.003 && (back.pitch - pitch).abs() < 0.023);
        }

        #[test]
        fn any_bits_are_an_input_that_a_player_could_give(bytes in any::<[u8; 7]>()) {
            let input = Command(bytes).input();
            prop_assert!(input.movement.length() <= 1.000001 && input.pitch.abs() <= 90.0 && input.yaw.abs() <= 360.0);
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
