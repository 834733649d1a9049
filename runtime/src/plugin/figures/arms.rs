//! Putting a model's hands on a ledge, a ladder or a rope, where its clip is only a stand-in.

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::models::Model;
use super::playback::Playback;
use super::{RiggedFigure, hands_of, middle_joint};
use crate::math::facing;
use crate::profile::ClipRole;

/// The arms take and leave a hold in this many seconds.
const REACH_SECONDS: f32 = 0.1;
/// An arm that bears the body is this share of its length from shoulder to wrist.
const STRAIGHT: f32 = 0.97;

/// A model's two arms. A rig whose joints are not named for hands has none, and is left alone.
#[derive(Component, Default)]
pub(super) struct Arms(Vec<Arm>);

struct Arm {
    shoulder: Entity,
    elbow: Entity,
    wrist: Entity,
    /// How far it has gone from its clip to its hold, from 0 to 1.
    weight: f32,
    /// That hold, from the feet.
    hold: Vec3,
    is_left: bool,
}

type Joints<'w, 's> = Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>)>;

impl Arms {
    /// The wrists are the joints that are named for a hand, and whose parents are not.
    pub fn among(nodes: &[Entity], joints: &Query<(&Name, &ChildOf), Without<Mesh3d>>) -> Self {
        let is_hand = |joint: Entity| joints.get(joint).is_ok_and(|(name, _)| is_hand_name(name));
        let parent = |joint: Entity| Some(joints.get(joint).ok()?.1.parent());
        let arms = nodes
            .iter()
            .filter(|it| is_hand(**it))
            .filter_map(|&wrist| {
                let elbow = parent(wrist).filter(|it| !is_hand(*it))?;
                Some(Arm {
                    shoulder: parent(elbow)?,
                    elbow,
                    wrist,
                    weight: 0.0,
                    hold: Vec3::ZERO,
                    is_left: false,
                })
            });
        let arms: Vec<Arm> = arms.collect();
        Self(if arms.len() == 2 { arms } else { Vec::new() })
    }
}

/// Rigs also have targets for inverse kinematics, and slots for weapons, that are named for hands.
fn is_hand_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_helper = ["ik", "handle", "slot"]
        .iter()
        .any(|word| name.contains(word));
    (name.contains("hand") || name.contains("wrist")) && !is_helper
}

/// From a joint's space to the world's, as this frame's clips have just left it.
fn placed(joint: Entity, joints: &Joints) -> Affine3A {
    let Ok((local, parent)) = joints.get(joint) else {
        return Affine3A::IDENTITY;
    };
    let outer = parent.map_or(Affine3A::IDENTITY, |it| placed(it.parent(), joints));
    outer * local.compute_affine()
}

fn place_of(joint: Entity, joints: &Joints) -> Vec3 {
    placed(joint, joints).translation.into()
}

/// Turns a joint so that its child is in the direction of a point in the world.
fn point_at(joint: Entity, child: Entity, goal: Vec3, joints: &mut Joints) {
    let inward = placed(joint, joints).inverse();
    let from = inward
        .transform_point3(place_of(child, joints))
        .try_normalize();
    let to = inward.transform_point3(goal).try_normalize();
    if let (Some(from), Some(to), Ok((mut local, _))) = (from, to, joints.get_mut(joint)) {
        local.rotation *= Quat::from_rotation_arc(from, to);
    }
}

impl Arm {
    /// How far the shoulder would have to move for the hand to get to its hold.
    fn shortfall(&self, feet: Vec3, joints: &Joints) -> Vec3 {
        let [shoulder, elbow, wrist] = self.places(joints);
        let length = STRAIGHT * (shoulder.distance(elbow) + elbow.distance(wrist));
        let to_hold = feet + self.hold - shoulder;
        (to_hold - to_hold.clamp_length_max(length)).clamp_length_max(length) * self.weight
    }

    fn places(&self, joints: &Joints) -> [Vec3; 3] {
        [self.shoulder, self.elbow, self.wrist].map(|joint| place_of(joint, joints))
    }

    fn bend(&self, feet: Vec3, pole: Vec3, joints: &mut Joints) {
        let [shoulder, elbow, wrist] = self.places(joints);
        let lengths = [shoulder.distance(elbow), elbow.distance(wrist)];
        let goal = wrist.lerp(feet + self.hold, self.weight);
        let pole = (elbow - shoulder.midpoint(wrist)).lerp(pole, self.weight);
        let bent = middle_joint(shoulder, goal, lengths, pole);
        point_at(self.shoulder, self.elbow, bent, joints);
        point_at(self.elbow, self.wrist, goal, joints);
    }
}

pub(super) fn reach(
    time: Res<Time>,
    figures: Query<&RiggedFigure>,
    mut models: Query<(Entity, &Model, &Playback, &mut Arms)>,
    mut joints: Joints,
) {
    for (entity, model, playback, mut arms) in &mut models {
        let parent = joints.get(entity).ok().and_then(|(_, parent)| parent);
        let Some(rigged) = parent.and_then(|it| figures.get(it.parent()).ok()) else {
            continue;
        };
        let ([first, second], Some(role)) = (arms.0.as_mut_slice(), playback.role) else {
            continue;
        };
        let posture = &rigged.posture;
        let right = facing(posture.facing).cross(Vec3::Y);
        let mut hands = [None; 2];
        let aims_over_clip = posture.aims_on_foot() && role != ClipRole::Aim;
        // With no clip playing, nothing would take back what the last frame did.
        if model
            .casting
            .of(role)
            .is_some_and(|cast| cast.shows != role || aims_over_clip)
        {
            hands = hands_of(posture, rigged.height, rigged.aim);
        }
        if hands != [None; 2] {
            let across = place_of(second.shoulder, &joints) - place_of(first.shoulder, &joints);
            first.is_left = across.dot(right) > 0.0;
            second.is_left = !first.is_left;
        }
        let change = rigged
            .frozen_at
            .map_or(time.delta_secs() / REACH_SECONDS, |_| 1.0);
        for arm in [&mut *first, &mut *second] {
            let [left_hand, right_hand] = hands;
            if let Some(hand) = if arm.is_left { left_hand } else { right_hand } {
                arm.hold = hand - posture.position;
                arm.weight = (arm.weight + change).min(1.0);
            } else {
                arm.weight = (arm.weight - change).max(0.0);
            }
        }
        // A body that is off the ground goes where its hands need it.
        if !posture.grounded {
            let [a, b] = [&*first, &*second].map(|it| it.shortfall(posture.position, &joints));
            let to_figure = Quat::from_rotation_y(-posture.facing.to_radians());
            if let Ok((mut root, _)) = joints.get_mut(entity) {
                root.translation += to_figure * a.midpoint(b);
            }
        }
        for arm in [first, second].into_iter().filter(|arm| arm.weight > 0.0) {
            let outward = if arm.is_left { -right } else { right };
            arm.bend(posture.position, outward - Vec3::Y, &mut joints);
        }
    }
}
