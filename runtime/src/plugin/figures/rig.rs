//! What a model measures: its height, and how fast the ground goes by in each of its clips.

use std::collections::HashMap;

use bevy::animation::{AnimationTargetId, animated_field};
use bevy::camera::primitives::MeshAabb;
use bevy::math::Affine3A;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::math::flat;

/// A clip is measured at this many moments.
const MOMENTS: usize = 60;
/// A joint is on the ground within this share of the model's height above the lowest that any gets.
const ON_GROUND: f32 = 0.015;

/// A model that has loaded. Lengths are in its own units.
#[derive(Debug)]
pub(super) struct Rig {
    pub scene: Handle<WorldAsset>,
    pub graph: Handle<AnimationGraph>,
    pub clips: Vec<Clip>,
    pub height: f32,
}

#[derive(Debug)]
pub(super) struct Clip {
    pub name: String,
    pub node: AnimationNodeIndex,
    pub seconds: f32,
    pub travel: Travel,
}

/// How a clip moves over the ground.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Travel {
    /// How far the body gets from the first frame to the last, in a clip with root motion.
    pub drift: Vec3,
    /// How fast the body goes past a foot that is planted, for each second.
    pub speed: f32,
}

/// A model's nodes, each after its parent.
pub(super) struct Skeleton {
    joints: Vec<Joint>,
    index_of: HashMap<Entity, usize>,
}

struct Joint {
    parent: Option<usize>,
    rest: Transform,
    target: Option<AnimationTargetId>,
    /// Whether the body follows it: a skin's joint, or a rigid part.
    is_of_body: bool,
}

impl Skeleton {
    pub fn of(scene: &World) -> Self {
        let mut skeleton = Self {
            joints: Vec::new(),
            index_of: HashMap::new(),
        };
        let roots = scene.iter_entities().filter(|it| !it.contains::<ChildOf>());
        let mut pending: Vec<(Entity, Option<usize>)> = roots.map(|it| (it.id(), None)).collect();
        while let Some((entity, parent)) = pending.pop() {
            let Some(&rest) = scene.get::<Transform>(entity) else {
                continue;
            };
            let index = skeleton.joints.len();
            let is_mesh = scene.get::<Mesh3d>(entity).is_some();
            skeleton.index_of.insert(entity, index);
            skeleton.joints.push(Joint {
                parent,
                rest,
                target: scene.get::<AnimationTargetId>(entity).copied(),
                is_of_body: is_mesh && scene.get::<SkinnedMesh>(entity).is_none(),
            });
            let children = scene.get::<Children>(entity).into_iter().flatten();
            pending.extend(children.map(|child| (*child, Some(index))));
        }
        for skin in scene
            .iter_entities()
            .filter_map(|it| it.get::<SkinnedMesh>())
        {
            for index in skin
                .joints
                .iter()
                .filter_map(|it| skeleton.index_of.get(it))
            {
                skeleton.joints[*index].is_of_body = true;
            }
        }
        skeleton
    }

    /// From each joint's space to the model's, given each one's place in its parent.
    fn posed(&self, local: impl Fn(&Joint) -> Transform) -> Vec<Affine3A> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(self.joints.len());
        for joint in &self.joints {
            let parent = joint.parent.map_or(Affine3A::IDENTITY, |it| placed[it]);
            placed.push(parent * local(joint).compute_affine());
        }
        placed
    }

    /// The top of the meshes in the rest pose.
    pub fn height(
        &self,
        scene: &World,
        meshes: &Assets<Mesh>,
        bind_poses: &Assets<SkinnedMeshInverseBindposes>,
    ) -> f32 {
        let rest = self.posed(|joint| joint.rest);
        let tops = self.index_of.iter().filter_map(|(&entity, &index)| {
            let bounds = meshes.get(scene.get::<Mesh3d>(entity)?)?.compute_aabb()?;
            // A skinned mesh ignores its own node. At rest, all its joints move it alike.
            let to_model = match scene.get::<SkinnedMesh>(entity) {
                Some(skin) => {
                    let joint = rest[*self.index_of.get(skin.joints.first()?)?];
                    joint * Affine3A::from_mat4(*bind_poses.get(&skin.inverse_bindposes)?.first()?)
                }
                None => rest[index],
            };
            let upward = to_model.matrix3.row(1).abs();
            Some(to_model.transform_point3a(bounds.center).y + upward.dot(bounds.half_extents))
        });
        tops.fold(0.0, f32::max)
    }

    /// Where the body's joints are at a moment of a clip.
    fn body_at(&self, clip: &AnimationClip, seconds: f32) -> Vec<Vec3> {
        let placed = self.posed(|joint| joint.at(clip, seconds));
        let body = self
            .joints
            .iter()
            .zip(placed)
            .filter(|(it, _)| it.is_of_body);
        body.map(|(_, placed)| placed.translation.into()).collect()
    }

    pub fn travel_in(&self, clip: &AnimationClip, height: f32) -> Travel {
        let interval = clip.duration() / MOMENTS as f32;
        let frames = (0..=MOMENTS).map(|moment| self.body_at(clip, moment as f32 * interval));
        Travel::of(&Vec::from_iter(frames), interval, height)
    }
}

impl Joint {
    fn at(&self, clip: &AnimationClip, seconds: f32) -> Transform {
        let Some(target) = self.target else {
            return self.rest;
        };
        let translation =
            clip.sample_clamped(animated_field!(Transform::translation), target, seconds);
        let rotation = clip.sample_clamped(animated_field!(Transform::rotation), target, seconds);
        let scale = clip.sample_clamped(animated_field!(Transform::scale), target, seconds);
        Transform {
            translation: translation.unwrap_or(self.rest.translation),
            rotation: rotation.unwrap_or(self.rest.rotation),
            scale: scale.unwrap_or(self.rest.scale),
        }
    }
}

impl Travel {
    /// From the places of the same joints in frames that are `interval` seconds apart.
    fn of(frames: &[Vec<Vec3>], interval: f32, height: f32) -> Self {
        let (Some(first), Some(last)) = (frames.first(), frames.last()) else {
            return Self::default();
        };
        if first.is_empty() || interval <= 0.0 {
            return Self::default();
        }
        let moved = first.iter().zip(last).map(|(from, to)| flat(*to - *from));
        let drift = moved.sum::<Vec3>() / first.len() as f32;
        let drift_per_frame = drift / (frames.len() - 1) as f32;

        // A root joint lies on the ground too, but a foot is one that lifts.
        let tolerance = ON_GROUND * height;
        let lowest_of = |joint: usize| frames.iter().map(|it| it[joint].y).fold(f32::MAX, f32::min);
        let lifts = |joint: &usize| {
            let lowest = lowest_of(*joint);
            frames.iter().any(|it| it[*joint].y > lowest + tolerance)
        };
        let lifting: Vec<usize> = (0..first.len()).filter(lifts).collect();
        let ground = lifting
            .iter()
            .map(|it| lowest_of(*it))
            .fold(f32::MAX, f32::min)
            + tolerance;

        let mut speeds = Vec::new();
        for pair in frames.windows(2) {
            for &joint in &lifting {
                let from = pair[0][joint];
                let to = pair[1][joint];
                if from.y <= ground && to.y <= ground {
                    speeds.push((flat(to - from) - drift_per_frame).length() / interval);
                }
            }
        }
        speeds.sort_by(f32::total_cmp);
        let speed = speeds.get(speeds.len() / 2).copied().unwrap_or_default();
        Self { drift, speed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A second of a root, hips and a foot that is planted for the first half, at 3 m/s.
    fn stride(root_speed: f32) -> Vec<Vec<Vec3>> {
        let frames = (0..=MOMENTS).map(|moment| {
            let seconds = moment as f32 / MOMENTS as f32;
            let foot = if seconds <= 0.5 {
                Vec3::new(0.1, 0.05, 0.75 - 3.0 * seconds)
            } else {
                let lift = (seconds - 0.5) * (1.0 - seconds) * 4.0;
                Vec3::new(0.1, 0.05 + lift, 3.0 * seconds - 2.25)
            };
            let joints = [Vec3::ZERO, Vec3::Y, foot];
            Vec::from(joints.map(|joint| joint + Vec3::Z * root_speed * seconds))
        });
        frames.collect()
    }

    #[test]
    fn the_speed_is_that_of_the_planted_foot_in_place_and_with_root_motion() {
        for root_speed in [0.0, 3.0] {
            let travel = Travel::of(&stride(root_speed), 1.0 / MOMENTS as f32, 1.8);
            assert!((travel.speed - 3.0).abs() < 0.01, "{travel:?}");
            assert!(
                travel.drift.abs_diff_eq(Vec3::Z * root_speed, 0.01),
                "{travel:?}"
            );
        }
    }

    #[test]
    fn a_pose_of_one_frame_goes_nowhere() {
        assert_eq!(Travel::of(&stride(0.0), 0.0, 1.8), Travel::default());
    }
}
