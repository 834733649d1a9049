//! Where a figure's hands go when they hold something. Lengths are in shares of its height.

use glam::Vec3;

use crate::math::{facing, turn_between, yaw_of};
use crate::movement::{Act, Posture};

/// A figure that peeks turns at most this many degrees from its wall toward its aim.
pub const MOST_AIM_TURN: f32 = 70.0;
/// From the middle of the body to each hand, on a ledge or a ladder.
const HALF_SPAN: f32 = 0.12;
const SHOULDER_HEIGHT: f32 = 0.79;
const CROUCHED_SHOULDER_HEIGHT: f32 = 0.42;
/// From the middle of the shoulders to a hand that is held out.
const ARM_REACH: f32 = 0.3;
/// Along a ledge, each hand moves on once in this distance.
const LEDGE_STRIDE: f32 = 0.3;
/// The same on a ladder.
const LADDER_STRIDE: f32 = 0.5;
/// The hands climb a ladder at about this height, and this far before the body.
const LADDER_HANDS: f32 = 0.86;
const LADDER_AHEAD: f32 = 0.2;
/// A hand or a foot that climbs keeps its hold for this share of a stride.
const HELD_SHARE: f32 = 0.6;
/// The hands let go of a ledge when this much of the climb is done.
const CLIMB_RELEASE: f32 = 0.8;

/// How far a hand is from where it would be if it slid along with the body, which has come
/// `travelled` strides. It stays on its hold, and then goes quickly to the next. In strides.
pub fn hand_over_hand(travelled: f32) -> f32 {
    let phase = travelled.rem_euclid(1.0);
    let moved = ((phase - HELD_SHARE) / (1.0 - HELD_SHARE)).max(0.0);
    HELD_SHARE / 2.0 - phase + moved
}

/// How many degrees to the left a figure that aims on foot is turned. At rest it faces its aim. On
/// the move its legs keep to their way for as long as the shoulders can make up the difference.
pub fn turn_to_aim(posture: &Posture, aim: Vec3) -> f32 {
    let turn = turn_between(posture.facing, yaw_of(aim));
    if posture.is_at_rest() {
        turn
    } else {
        turn - turn.clamp(-MOST_AIM_TURN, MOST_AIM_TURN)
    }
}

/// The places in the world for the left and the right hand, where they hold something or aim.
pub fn hands_of(posture: &Posture, height: f32, aim: Option<Vec3>) -> [Option<Vec3>; 2] {
    let feet = posture.position;
    let forward = facing(posture.facing);
    let right = forward.cross(Vec3::Y);
    let shoulder_height = if posture.crouched {
        CROUCHED_SHOULDER_HEIGHT
    } else {
        SHOULDER_HEIGHT
    };
    let shoulders = feet + Vec3::Y * shoulder_height * height;
    [-1.0, 1.0].map(|side: f32| {
        let aside = right * side * HALF_SPAN * height;
        // The two hands are half a stride apart.
        let shift = |travelled: f32, stride: f32| {
            hand_over_hand(travelled / (stride * height) + side / 4.0) * stride * height
        };
        match (posture.act, posture.grip) {
            (Act::Hang, Some(lip)) => {
                // Measured on a world axis, since the facing wavers by more than a far origin allows.
                let axis = right.abs().max_position();
                Some(lip + aside + right / right[axis] * shift(feet[axis], LEDGE_STRIDE))
            }
            (Act::Climb { progress }, Some(lip)) if progress < CLIMB_RELEASE => Some(lip + aside),
            (Act::Vault | Act::Hurdle { .. }, Some(lip)) if side < 0.0 => {
                (lip.distance(shoulders) < 2.0 * ARM_REACH * height).then_some(lip + aside)
            }
            (Act::Zipline, Some(cable)) => Some(cable + aside / 4.0),
            (Act::Ladder, top) => {
                let rung = feet.y + LADDER_HANDS * height + shift(feet.y, LADDER_STRIDE);
                let ahead = feet + aside + forward * LADDER_AHEAD * height;
                Some(ahead.with_y(top.map_or(rung, |top| rung.min(top.y))))
            }
            (Act::Grapple { anchor }, _) if side > 0.0 || !posture.grounded => {
                let reach = if side > 0.0 { 1.0 } else { 0.75 } * ARM_REACH * height;
                Some(shoulders + (anchor - shoulders).normalize_or(Vec3::Y) * reach)
            }
            (
                Act::Cover {
                    peeking: true,
                    lean,
                    ..
                },
                _,
            ) => {
                let leaning = right * lean * shoulder_height * height / 3.0;
                Some(shoulders + leaning + aim.unwrap_or(forward) * ARM_REACH * height)
            }
            _ if posture.aims_on_foot() => {
                Some(shoulders + aim.unwrap_or(forward) * ARM_REACH * height)
            }
            _ => None,
        }
    })
}

/// Where an elbow or a knee is, between a root and a goal, with two bones of these lengths. It
/// bends toward `pole`. A goal that is out of reach straightens the limb.
pub fn middle_joint(root: Vec3, goal: Vec3, [upper, lower]: [f32; 2], pole: Vec3) -> Vec3 {
    let direction = (goal - root).normalize_or(Vec3::NEG_Y);
    let distance = root.distance(goal).min(upper + lower).max(f32::EPSILON);
    // By the law of cosines.
    let along = ((upper * upper - lower * lower) / distance + distance) / 2.0;
    let along = along.max(-upper).min(upper);
    let outward = pole.reject_from_normalized(direction);
    let outward = outward.normalize_or(direction.any_orthonormal_vector());
    root + direction * along + outward * (upper * upper - along * along).sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_hand_stays_on_its_hold_and_never_jumps() {
        let hand = |travelled: f32| travelled + hand_over_hand(travelled);
        assert!((hand(3.05) - hand(3.55)).abs() < 1e-4);
        for step in 0..300 {
            let travelled = step as f32 / 100.0 - 1.0;
            assert!((hand(travelled + 0.01) - hand(travelled)).abs() < 0.03);
        }
    }

    #[test]
    fn a_figure_that_aims_on_foot_points_its_hands_and_turns_no_more_than_it_must() {
        let mut posture = Posture::from(&crate::movement::State::new(Vec3::ZERO, 0.0));
        assert_eq!(hands_of(&posture, 1.8, Some(Vec3::NEG_X)), [None; 2]);
        posture.is_aiming = true;
        let [left, _] = hands_of(&posture, 1.8, Some(Vec3::NEG_X));
        assert!(left.unwrap().x < -0.4);
        assert!((turn_to_aim(&posture, Vec3::NEG_X) - 90.0).abs() < 1e-3);
        posture.velocity = Vec3::NEG_Z * 5.0;
        assert!((turn_to_aim(&posture, Vec3::NEG_X) - 20.0).abs() < 1e-3);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn the_bones_keep_their_lengths(goal in [-1.0f32..1.0, -1.0f32..1.0, -1.0f32..1.0]) {
            let goal = Vec3::from(goal);
            let joint = middle_joint(Vec3::ZERO, goal, [0.5, 0.4], Vec3::Z);
            prop_assert!((joint.length() - 0.5).abs() < 1e-3);
            if (0.1..0.9).contains(&goal.length()) {
                prop_assert!((joint.distance(goal) - 0.4).abs() < 1e-3);
            }
        }
    }
}
