//! The figure's pose for each mode. Angles are in degrees, and the figure faces −Z.

use bevy::prelude::*;
use parapet_runtime::movement::{Act, Posture};

/// Joint angles, left before right.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Pose {
    /// The torso's lean: forward, and to the right.
    pub lean: Vec2,
    /// The whole body's tilt to the right, about its hips.
    pub tilt: f32,
    /// Each thigh's swing forward, and its knee's bend.
    pub legs: [Vec2; 2],
    /// Each arm's swing forward, its spread outward, and its elbow's bend.
    pub arms: [Vec3; 2],
}

impl Pose {
    /// At a point of a stride's cycle, in radians, with an effort from 0 for standing to 1 for a sprint.
    fn striding(phase: f32, effort: f32) -> Self {
        let phases = [phase, phase + std::f32::consts::PI];
        Self {
            lean: Vec2::new(2.0 + 16.0 * effort, 0.0),
            tilt: 0.0,
            legs: phases.map(|phase| {
                Vec2::new(
                    4.0 + effort * (14.0 + 46.0 * phase.sin()),
                    8.0 + effort * (22.0 + 78.0 * phase.cos().max(0.0)),
                )
            }),
            arms: phases
                .map(|phase| Vec3::new(-52.0 * effort * phase.sin(), 7.0, 14.0 + 76.0 * effort)),
        }
    }

    fn crouching(phase: f32, effort: f32) -> Self {
        let legs = [1.0, -1.0]
            .map(|side| Vec2::new(98.0 + side * (8.0 + 26.0 * effort * phase.sin()), 146.0));
        Self {
            lean: Vec2::new(48.0, 0.0),
            tilt: 0.0,
            legs,
            arms: [Vec3::new(62.0, 14.0, 75.0); 2],
        }
    }

    /// Facing cover with the hands up, leaning from −1 at the left to 1 at the right.
    pub fn in_cover(crouched: bool, lean: f32) -> Self {
        let (base, hands) = (
            if crouched {
                Self::crouching(0.0, 0.0)
            } else {
                Self::striding(0.0, 0.1)
            },
            Vec3::new(30.0, 22.0, 115.0),
        );
        let forward = if crouched { 24.0 } else { 2.0 };
        Self {
            lean: Vec2::new(forward, 30.0 * lean),
            tilt: 14.0 * lean,
            arms: [hands; 2],
            ..base
        }
    }

    /// Running with the feet on a wall, and the near hand out to it.
    pub fn on_wall(phase: f32, wall_on_left: bool) -> Self {
        let mut pose = Self::striding(phase, 1.0);
        pose.tilt = if wall_on_left { 20.0 } else { -20.0 };
        pose.arms[usize::from(!wall_on_left)] = Vec3::new(15.0, 62.0, 25.0);
        pose
    }

    pub fn hanging() -> Self {
        Self {
            legs: [Vec2::new(45.0, 75.0), Vec2::new(5.0, 15.0)],
            arms: [Vec3::new(140.0, 8.0, 20.0); 2],
            ..default()
        }
    }

    /// The pose for a posture, at a point of the stride's cycle.
    pub(super) fn of(posture: &Posture, phase: f32) -> Self {
        let effort = (posture.velocity.xz().length() / 8.0).min(1.0).sqrt();
        let on_foot = if posture.crouched {
            Self::crouching(phase, effort)
        } else {
            Self::striding(phase, effort)
        };
        let with = |lean: f32, legs: [(f32, f32); 2], arms: [(f32, f32, f32); 2]| Self {
            lean: Vec2::new(lean, 0.0),
            tilt: 0.0,
            legs: legs.map(Vec2::from),
            arms: arms.map(Vec3::from),
        };
        match posture.act {
            Act::Fall if posture.crouched => Self::crouching(0.0, 0.0),
            Act::Fall if posture.velocity.y > 0.0 => with(
                8.0,
                [(62.0, 95.0), (-12.0, 30.0)],
                [(-35.0, 25.0, 40.0), (60.0, 20.0, 70.0)],
            ),
            Act::Fall => with(4.0, [(32.0, 45.0), (2.0, 35.0)], [(15.0, 62.0, 35.0); 2]),
            Act::Slide => with(
                -48.0,
                [(84.0, 6.0), (100.0, 130.0)],
                [(-35.0, 40.0, 10.0), (65.0, 20.0, 50.0)],
            ),
            Act::Dash => with(46.0, [(48.0, 85.0), (-42.0, 22.0)], [(-62.0, 14.0, 8.0); 2]),
            Act::WallRun { wall_on_left, .. } => Self::on_wall(phase, wall_on_left),
            Act::Vault => with(
                42.0,
                [(100.0, 120.0), (80.0, 105.0)],
                [(25.0, 12.0, 8.0), (40.0, 55.0, 30.0)],
            ),
            Act::Climb { progress, .. } => Self::hanging().toward(
                with(
                    50.0,
                    [(105.0, 140.0), (55.0, 110.0)],
                    [(25.0, 14.0, 10.0); 2],
                ),
                (progress * 1.6).min(1.0),
            ),
            Act::Grapple { .. } if !posture.grounded => with(
                -6.0,
                [(38.0, 42.0), (14.0, 55.0)],
                [(20.0, 45.0, 40.0), (168.0, 0.0, 8.0)],
            ),
            Act::Cover { lean, .. } => Self {
                legs: on_foot
                    .toward(Self::in_cover(posture.crouched, 0.0), 0.5)
                    .legs,
                ..Self::in_cover(posture.crouched, lean)
            },
            _ => on_foot,
        }
    }

    pub(super) fn toward(self, other: Self, share: f32) -> Self {
        Self {
            lean: self.lean.lerp(other.lean, share),
            tilt: self.tilt.lerp(other.tilt, share),
            legs: [0, 1].map(|side| self.legs[side].lerp(other.legs[side], share)),
            arms: [0, 1].map(|side| self.arms[side].lerp(other.arms[side], share)),
        }
    }
}
