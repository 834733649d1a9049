//! A pose of the built-in figure, as places for its hips, hands and feet.
//!
//! Lengths are in metres for a figure of the model's height, which faces −Z with its right hand at
//! +X. Angles are in degrees.

use bevy::prelude::*;
use parapet_runtime::math::turn_between;

/// The hips' height in a figure that stands straight.
pub(super) const HIP_HEIGHT: f32 = 0.91;
/// The ankle's height above the ground.
pub(super) const ANKLE_HEIGHT: f32 = 0.06;
/// How far the shoulders are up the spine from the hips, and each from the spine.
pub(super) const SHOULDER_HEIGHT: f32 = 0.49;
const SHOULDER_OFFSET: f32 = 0.21;
/// The sign of X for the left and the right, which is the order of each pair of limbs.
pub(super) const SIDES: [f32; 2] = [-1.0, 1.0];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    /// Of the whole figure, to the left. All the rest is within that turn.
    pub(super) turn: f32,
    /// Of the whole figure, to the right about its hips.
    pub(super) tilt: f32,
    pub(super) hips: Vec3,
    /// The torso's lean from the hips.
    pub(super) lean_forward: f32,
    pub(super) lean_right: f32,
    /// The shoulders' turn to the left, and the head's.
    pub(super) twist: f32,
    pub(super) head_turn: f32,
    pub(super) ankles: [Vec3; 2],
    pub(super) hands: [Vec3; 2],
}

impl Default for Pose {
    /// At ease.
    fn default() -> Self {
        Self::new(HIP_HEIGHT - 0.01, 2.0)
            .with_ankles([0.0, 0.03], [0.0, -0.05])
            .with_hands([0.05, -0.53, 0.04], [0.05, -0.53, 0.04])
    }
}

impl Pose {
    /// A torso with the hips at a height. They go back as it leans, to keep it over the feet.
    pub(super) fn new(hip_height: f32, lean_forward: f32) -> Self {
        const BALANCE: f32 = 0.3;
        Self {
            turn: 0.0,
            tilt: 0.0,
            hips: Vec3::new(0.0, hip_height, BALANCE * lean_forward.to_radians().sin()),
            lean_forward,
            lean_right: 0.0,
            twist: 0.0,
            head_turn: 0.0,
            ankles: [Vec3::ZERO; 2],
            hands: [Vec3::ZERO; 2],
        }
    }

    /// Puts each foot this far up and forward of where it would stand.
    pub(super) fn with_ankles(mut self, left: [f32; 2], right: [f32; 2]) -> Self {
        const STANCE: f32 = 0.12;
        for (index, [up, forward]) in [left, right].into_iter().enumerate() {
            self.ankles[index] = Vec3::new(SIDES[index] * STANCE, ANKLE_HEIGHT + up, -forward);
        }
        self
    }

    /// Puts each hand this far outward, up and forward of its shoulder.
    pub(super) fn with_hands(mut self, left: [f32; 3], right: [f32; 3]) -> Self {
        for (index, [outward, up, forward]) in [left, right].into_iter().enumerate() {
            let side = SIDES[index];
            self.hands[index] = self.shoulder(side) + Vec3::new(side * outward, up, -forward);
        }
        self
    }

    /// Lowers the hips and leans forward with them, keeping the feet where they are.
    pub(super) fn dipped(mut self, depth: f32) -> Self {
        const LEAN_PER_METRE: f32 = 80.0;
        let before = self.shoulder(0.0);
        self.hips += Vec3::new(0.0, -depth, depth / 3.0);
        self.lean_forward += LEAN_PER_METRE * depth;
        let moved = self.shoulder(0.0) - before + Vec3::new(0.0, 0.5, -0.6) * depth;
        self.hands = self.hands.map(|hand| hand + moved);
        self
    }

    /// From upright to how the torso is.
    pub(super) fn torso(&self) -> Quat {
        Quat::from_rotation_z(-self.lean_right.to_radians())
            * Quat::from_rotation_y(self.twist.to_radians())
            * Quat::from_rotation_x(-self.lean_forward.to_radians())
    }

    /// `side` is one of [`SIDES`], or 0 for between them.
    pub(super) fn shoulder(&self, side: f32) -> Vec3 {
        self.hips + self.torso() * Vec3::new(side * SHOULDER_OFFSET, SHOULDER_HEIGHT, 0.0)
    }

    /// The pose that is `share` of the way from this one to another.
    pub(super) fn toward(self, other: Self, share: f32) -> Self {
        Self {
            turn: self.turn + turn_between(self.turn, other.turn) * share,
            tilt: self.tilt.lerp(other.tilt, share),
            hips: self.hips.lerp(other.hips, share),
            lean_forward: self.lean_forward.lerp(other.lean_forward, share),
            lean_right: self.lean_right.lerp(other.lean_right, share),
            twist: self.twist.lerp(other.twist, share),
            head_turn: self.head_turn.lerp(other.head_turn, share),
            ankles: [0, 1].map(|side| self.ankles[side].lerp(other.ankles[side], share)),
            hands: [0, 1].map(|side| self.hands[side].lerp(other.hands[side], share)),
        }
    }
}
