//! The figure's capsules, and where a pose puts them. Lengths are in metres.

use bevy::prelude::*;
use parapet_runtime::plugin::figures::middle_joint;

use super::pose::{ANKLE_HEIGHT, Pose, SHOULDER_HEIGHT, SIDES};

/// The standing height that the lengths here add up to.
pub(super) const MODEL_HEIGHT: f32 = 1.8;
/// How far each hip is from the middle.
const HIP_OFFSET: f32 = 0.1;

const HIPS: Shape = Shape::new(0.115, 0.13, Paint::Limb);
const BELLY: Shape = Shape::new(0.125, 0.2, Paint::Suit);
const CHEST: Shape = Shape::new(0.155, 0.1, Paint::Suit);
const SHOULDERS: Shape = Shape::new(0.085, 0.3, Paint::Suit);
const HEAD: Shape = Shape::new(0.112, 0.04, Paint::Trim);
const VISOR: Shape = Shape::new(0.048, 0.1, Paint::Limb);
const BACKPACK: Shape = Shape::new(0.095, 0.16, Paint::Trim);
const THIGH: Shape = Shape::new(0.085, 0.43, Paint::Limb);
const SHIN: Shape = Shape::new(0.062, 0.43, Paint::Limb);
const FOOT: Shape = Shape::new(ANKLE_HEIGHT, 0.13, Paint::Trim);
const UPPER_ARM: Shape = Shape::new(0.056, 0.28, Paint::Suit);
const FOREARM: Shape = Shape::new(0.046, 0.28, Paint::Limb);
const HAND: Shape = Shape::new(0.052, 0.02, Paint::Trim);

/// The torso's seven, and six for each side.
const BONE_COUNT: usize = 19;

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

/// The bones, always in the same order.
pub(super) fn bones(pose: &Pose) -> Vec<Bone> {
    let mut bones = Vec::with_capacity(BONE_COUNT);
    bones.extend(torso_bones(pose));
    for (index, side) in SIDES.into_iter().enumerate() {
        bones.extend(leg_bones(pose, pose.ankles[index], side));
        bones.extend(arm_bones(pose, pose.hands[index], side));
    }
    let tilt = Quat::from_rotation_z(-pose.tilt.to_radians());
    let turn = Quat::from_rotation_y(pose.turn.to_radians());
    for bone in &mut bones {
        bone.from = turn * (pose.hips + tilt * (bone.from - pose.hips));
        bone.to = turn * (pose.hips + tilt * (bone.to - pose.hips));
    }
    bones
}

/// Where the ankles really get to.
#[cfg(test)]
pub(super) fn ankles(pose: &Pose) -> [Vec3; 2] {
    [0, 1].map(|index| leg_bones(pose, pose.ankles[index], SIDES[index])[2].from)
}

fn torso_bones(pose: &Pose) -> [Bone; 7] {
    let torso = pose.torso();
    let up_spine = |height: f32| pose.hips + torso * Vec3::Y * height;
    let behind = torso * Vec3::Z * 0.12;
    // The neck leans half as far as the torso, and the head itself stays level.
    let neck = Quat::IDENTITY.slerp(torso, 0.5) * Vec3::Y;
    let head = up_spine(0.56) + neck * 0.17;
    let gaze = Quat::from_rotation_y(pose.head_turn.to_radians());
    let face = head + gaze * Vec3::new(0.0, 0.015, -0.075);
    [
        HIPS.centered(pose.hips, Vec3::X),
        BELLY.between(up_spine(0.1), up_spine(0.3)),
        CHEST.between(up_spine(0.32), up_spine(0.42)),
        SHOULDERS.centered(up_spine(SHOULDER_HEIGHT), torso * Vec3::X),
        HEAD.centered(head, Vec3::Y),
        VISOR.centered(face, gaze * Vec3::X),
        BACKPACK.between(up_spine(0.27) + behind, up_spine(0.43) + behind),
    ]
}

/// Two bones from a joint toward a goal, which bend toward `pole`.
fn limb([upper, lower]: [Shape; 2], root: Vec3, goal: Vec3, pole: Vec3) -> [Bone; 2] {
    let middle = middle_joint(root, goal, [upper.length, lower.length], pole);
    let onward = (goal - middle).normalize_or(Vec3::NEG_Y);
    [upper.between(root, middle), lower.out_from(middle, onward)]
}

fn leg_bones(pose: &Pose, ankle: Vec3, side: f32) -> [Bone; 3] {
    let hip = pose.hips + Vec3::X * HIP_OFFSET * side;
    // Forward, for a leg that hangs down, and a little outward.
    let knee_points = Vec3::X.cross(ankle - hip).normalize_or(Vec3::NEG_Z) + Vec3::X * 0.12 * side;
    let [thigh, shin] = limb([THIGH, SHIN], hip, ankle, knee_points);
    // A foot is flat on the ground, and in the air comes to be square to its shin.
    let lifted = ((shin.to.y - ANKLE_HEIGHT) / 0.15).clamp(0.0, 1.0);
    let square = Vec3::X.cross(shin.to - shin.from).normalize_or(Vec3::NEG_Z);
    let toes = Vec3::NEG_Z.lerp(square, lifted).normalize_or(Vec3::NEG_Z);
    let foot = FOOT.out_from(shin.to, toes);
    [thigh, shin, foot]
}

fn arm_bones(pose: &Pose, hand: Vec3, side: f32) -> [Bone; 3] {
    let elbow_points = pose.torso() * Vec3::new(0.5 * side, -0.5, 0.7);
    let [upper_arm, forearm] = limb(
        [UPPER_ARM, FOREARM],
        pose.shoulder(side),
        hand,
        elbow_points,
    );
    let hand = HAND.centered(forearm.to, Vec3::Y);
    [upper_arm, forearm, hand]
}
