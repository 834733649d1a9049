//! The figure's capsules, and where a pose puts them. Lengths are in metres.
//!
//! The figure faces −Z with its right hand at +X. It is built outward from the middle of the hips,
//! and then moved so that it stands on the origin.

use bevy::prelude::*;

use super::pose::{Arm, Leg, Pose};

/// The standing height that the lengths here add up to.
pub(super) const MODEL_HEIGHT: f32 = 1.8;
/// How far the shoulders are up the spine from the hips.
const SHOULDER_HEIGHT: f32 = 0.49;
/// The whole body moves sideways by this many metres for each degree that it leans that way.
const SHIFT_PER_DEGREE: f32 = 0.004;

const HIPS: Shape = Shape::new(0.115, 0.13, Paint::Limb);
const BELLY: Shape = Shape::new(0.125, 0.2, Paint::Suit);
const CHEST: Shape = Shape::new(0.155, 0.1, Paint::Suit);
const SHOULDERS: Shape = Shape::new(0.085, 0.3, Paint::Suit);
const HEAD: Shape = Shape::new(0.112, 0.04, Paint::Trim);
const VISOR: Shape = Shape::new(0.048, 0.1, Paint::Limb);
const BACKPACK: Shape = Shape::new(0.095, 0.16, Paint::Trim);
const THIGH: Shape = Shape::new(0.085, 0.43, Paint::Limb);
const SHIN: Shape = Shape::new(0.062, 0.43, Paint::Limb);
const FOOT: Shape = Shape::new(0.06, 0.13, Paint::Trim);
const UPPER_ARM: Shape = Shape::new(0.056, 0.28, Paint::Suit);
const FOREARM: Shape = Shape::new(0.046, 0.28, Paint::Limb);

/// The torso's seven, and five for each side.
const BONE_COUNT: usize = 17;

/// Which of a figure's colours a bone has.
#[derive(Clone, Copy)]
pub(super) enum Paint {
    Suit,
    Limb,
    Trim,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub radius: f32,
    /// Between the centres of the capsule's two ends.
    pub length: f32,
    pub paint: Paint,
}

/// A capsule in its place.
pub(super) struct Bone {
    pub shape: Shape,
    pub from: Vec3,
    pub to: Vec3,
}

impl Shape {
    const fn new(radius: f32, length: f32, paint: Paint) -> Self {
        Self {
            radius,
            length,
            paint,
        }
    }

    fn between(self, from: Vec3, to: Vec3) -> Bone {
        Bone {
            shape: self,
            from,
            to,
        }
    }

    /// Centred on a point, along a unit direction.
    fn centered(self, middle: Vec3, direction: Vec3) -> Bone {
        let half = direction * (self.length / 2.0);
        self.between(middle - half, middle + half)
    }

    /// Starting at a joint, along a unit direction.
    fn out_from(self, joint: Vec3, direction: Vec3) -> Bone {
        self.between(joint, joint + direction * self.length)
    }
}

/// The bones, always in the same order, with the lowest knee or ankle on the ground.
pub(super) fn bones(pose: &Pose) -> Vec<Bone> {
    let torso = roll_right(pose.lean_right) * swing_forward(-pose.lean_forward);
    let mut bones = Vec::with_capacity(BONE_COUNT);
    bones.extend(torso_bones(torso));

    let mut lowest_joint = 0.0f32;
    let left = (-1.0, pose.legs.left, pose.arms.left);
    let right = (1.0, pose.legs.right, pose.arms.right);
    for (side, leg, arm) in [left, right] {
        let [thigh, shin, foot] = leg_bones(leg, side);
        lowest_joint = lowest_joint.min(shin.to.y).min(thigh.to.y);
        bones.extend([thigh, shin, foot]);
        bones.extend(arm_bones(arm, side, torso));
    }

    // The hips go back as the torso leans forward, which keeps the body over its feet.
    let top_of_belly = torso * Vec3::Y * 0.3;
    let hips = Vec3::new(0.0, FOOT.radius - lowest_joint, -top_of_belly.z);
    let tilt = roll_right(pose.tilt);
    let shift = Vec3::X * pose.lean_right * SHIFT_PER_DEGREE;
    for bone in &mut bones {
        bone.from = hips + tilt * bone.from + shift;
        bone.to = hips + tilt * bone.to + shift;
    }
    bones
}

fn torso_bones(torso: Quat) -> [Bone; 7] {
    let spine = torso * Vec3::Y;
    let right = torso * Vec3::X;
    let behind = torso * Vec3::Z * 0.12;
    // The neck leans half as far as the torso, and the head itself stays level.
    let neck = Quat::IDENTITY.slerp(torso, 0.5) * Vec3::Y;
    let head = spine * 0.56 + neck * 0.17;
    let face = head + Vec3::new(0.0, 0.015, -0.075);
    [
        HIPS.centered(Vec3::ZERO, Vec3::X),
        BELLY.between(spine * 0.1, spine * 0.3),
        CHEST.between(spine * 0.32, spine * 0.42),
        SHOULDERS.centered(spine * SHOULDER_HEIGHT, right),
        HEAD.centered(head, Vec3::Y),
        VISOR.centered(face, right),
        BACKPACK.between(spine * 0.27 + behind, spine * 0.43 + behind),
    ]
}

/// `side` is −1 for the left and 1 for the right.
fn leg_bones(leg: Leg, side: f32) -> [Bone; 3] {
    let hip = Vec3::X * 0.1 * side;
    let shin_angle = leg.swing - leg.knee;
    // The ankle takes up most of the shin's angle, so the foot stays nearly level.
    let foot_angle = shin_angle / 4.0;
    let thigh = THIGH.out_from(hip, swing_forward(leg.swing) * Vec3::NEG_Y);
    let shin = SHIN.out_from(thigh.to, swing_forward(shin_angle) * Vec3::NEG_Y);
    let foot = FOOT.out_from(shin.to, swing_forward(foot_angle) * Vec3::NEG_Z);
    [thigh, shin, foot]
}

/// `side` is −1 for the left and 1 for the right.
fn arm_bones(arm: Arm, side: f32, torso: Quat) -> [Bone; 2] {
    let shoulder = torso * Vec3::Y * SHOULDER_HEIGHT + torso * Vec3::X * 0.21 * side;
    let spread = roll_right(-arm.spread * side);
    let upper_direction = spread * swing_forward(arm.swing) * Vec3::NEG_Y;
    let lower_direction = spread * swing_forward(arm.swing + arm.elbow) * Vec3::NEG_Y;
    let upper_arm = UPPER_ARM.out_from(shoulder, upper_direction);
    let forearm = FOREARM.out_from(upper_arm.to, lower_direction);
    [upper_arm, forearm]
}

/// Swings what hangs down toward the front, and so what stands up toward the back.
fn swing_forward(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

/// Rolls what stands up toward the right, and so what hangs down toward the left.
fn roll_right(degrees: f32) -> Quat {
    Quat::from_rotation_z(-degrees.to_radians())
}
