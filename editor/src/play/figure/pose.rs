//! The figure's pose for each mode. Joint angles are in degrees, and were chosen by eye.

use std::f32::consts::PI;

use bevy::prelude::*;
use parapet_runtime::movement::{Act, Posture};

/// The limbs swing their furthest from this speed, in metres a second.
const FULL_EFFORT_SPEED: f32 = 8.0;
/// The pose of a climb runs this many times as fast as the climb, so the knees are up before the
/// top.
const CLIMB_POSE_RATE: f32 = 1.6;

/// With all its angles at zero, the figure stands straight with its arms down.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Pose {
    /// The torso's lean from the hips.
    pub(super) lean_forward: f32,
    pub(super) lean_right: f32,
    /// The whole body's tilt to the right, about its hips.
    pub(super) tilt: f32,
    pub(super) legs: Pair<Leg>,
    pub(super) arms: Pair<Arm>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Pair<T> {
    pub left: T,
    pub right: T,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Leg {
    /// Of the thigh, forward.
    pub swing: f32,
    /// The bend of the knee.
    pub knee: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Arm {
    /// Of the upper arm, forward.
    pub swing: f32,
    /// Outward from the body.
    pub spread: f32,
    /// The bend of the elbow.
    pub elbow: f32,
}

const fn pair<T>(left: T, right: T) -> Pair<T> {
    Pair { left, right }
}

const fn both<T: Copy>(limb: T) -> Pair<T> {
    pair(limb, limb)
}

const fn leg(swing: f32, knee: f32) -> Leg {
    Leg { swing, knee }
}

const fn arm(swing: f32, spread: f32, elbow: f32) -> Arm {
    Arm {
        swing,
        spread,
        elbow,
    }
}

const RISING: Pose = Pose::new(
    8.0,
    pair(leg(62.0, 95.0), leg(-12.0, 30.0)),
    pair(arm(-35.0, 25.0, 40.0), arm(60.0, 20.0, 70.0)),
);
const FALLING: Pose = Pose::new(
    4.0,
    pair(leg(32.0, 45.0), leg(2.0, 35.0)),
    both(arm(15.0, 62.0, 35.0)),
);
const SLIDING: Pose = Pose::new(
    -48.0,
    pair(leg(84.0, 6.0), leg(100.0, 130.0)),
    pair(arm(-35.0, 40.0, 10.0), arm(65.0, 20.0, 50.0)),
);
const DASHING: Pose = Pose::new(
    46.0,
    pair(leg(48.0, 85.0), leg(-42.0, 22.0)),
    both(arm(-62.0, 14.0, 8.0)),
);
const VAULTING: Pose = Pose::new(
    42.0,
    pair(leg(100.0, 120.0), leg(80.0, 105.0)),
    pair(arm(25.0, 12.0, 8.0), arm(40.0, 55.0, 30.0)),
);
/// At the top of a climb, pushing down on the ledge.
const MANTLING: Pose = Pose::new(
    50.0,
    pair(leg(105.0, 140.0), leg(55.0, 110.0)),
    both(arm(25.0, 14.0, 10.0)),
);
/// On the rope, by the right hand.
const SWINGING: Pose = Pose::new(
    -6.0,
    pair(leg(38.0, 42.0), leg(14.0, 55.0)),
    pair(arm(20.0, 45.0, 40.0), arm(168.0, 0.0, 8.0)),
);

impl Pose {
    /// The pose for a posture. `phase` is the point of the stride's cycle, in radians.
    pub(in crate::play) fn of(posture: &Posture, phase: f32) -> Self {
        match posture.act {
            Act::Fall if posture.crouched => Self::crouching(0.0, 0.0),
            Act::Fall if posture.velocity.y > 0.0 => RISING,
            Act::Fall => FALLING,
            Act::Slide => SLIDING,
            Act::Dash => DASHING,
            Act::WallRun { wall_on_left, .. } => Self::on_wall(phase, wall_on_left),
            Act::Vault => VAULTING,
            Act::Climb { progress, .. } => {
                let share = (progress * CLIMB_POSE_RATE).min(1.0);
                Self::hanging().toward(MANTLING, share)
            }
            Act::Grapple { .. } if !posture.grounded => SWINGING,
            Act::Cover { lean, .. } => {
                let mut pose = Self::in_cover(posture.crouched, lean);
                // Half of a stride makes a shuffle along the wall.
                pose.legs = Self::on_foot(posture, phase).toward(pose, 0.5).legs;
                pose
            }
            _ => Self::on_foot(posture, phase),
        }
    }

    /// Facing cover with the hands up, leaning from −1 at the left to 1 at the right.
    pub fn in_cover(crouched: bool, lean: f32) -> Self {
        let stance = if crouched {
            Self::crouching(0.0, 0.0)
        } else {
            Self::striding(0.0, 0.1)
        };
        Self {
            lean_forward: if crouched { 24.0 } else { 2.0 },
            lean_right: 30.0 * lean,
            tilt: 14.0 * lean,
            legs: stance.legs,
            arms: both(arm(30.0, 22.0, 115.0)),
        }
    }

    /// Running with the feet on a wall, and the near hand out to it.
    pub fn on_wall(phase: f32, wall_on_left: bool) -> Self {
        let mut pose = Self::striding(phase, 1.0);
        let reaching = arm(15.0, 62.0, 25.0);
        if wall_on_left {
            pose.tilt = 20.0;
            pose.arms.left = reaching;
        } else {
            pose.tilt = -20.0;
            pose.arms.right = reaching;
        }
        pose
    }

    /// From a ledge, by both hands.
    pub fn hanging() -> Self {
        let legs = pair(leg(45.0, 75.0), leg(5.0, 15.0));
        Self::new(0.0, legs, both(arm(140.0, 8.0, 20.0)))
    }

    /// The pose that is `share` of the way from this one to another.
    pub(super) fn toward(self, other: Self, share: f32) -> Self {
        Self {
            lean_forward: self.lean_forward.lerp(other.lean_forward, share),
            lean_right: self.lean_right.lerp(other.lean_right, share),
            tilt: self.tilt.lerp(other.tilt, share),
            legs: Pair {
                left: self.legs.left.toward(other.legs.left, share),
                right: self.legs.right.toward(other.legs.right, share),
            },
            arms: Pair {
                left: self.arms.left.toward(other.arms.left, share),
                right: self.arms.right.toward(other.arms.right, share),
            },
        }
    }

    /// A pose with no lean or tilt to either side.
    const fn new(lean_forward: f32, legs: Pair<Leg>, arms: Pair<Arm>) -> Self {
        Self {
            lean_forward,
            lean_right: 0.0,
            tilt: 0.0,
            legs,
            arms,
        }
    }

    fn on_foot(posture: &Posture, phase: f32) -> Self {
        let speed = posture.velocity.xz().length();
        // The root gives even a slow walk a clear swing.
        let effort = (speed / FULL_EFFORT_SPEED).min(1.0).sqrt();
        if posture.crouched {
            Self::crouching(phase, effort)
        } else {
            Self::striding(phase, effort)
        }
    }

    /// `effort` is from 0 for standing to 1 for a sprint. The sides are half a cycle apart.
    fn striding(phase: f32, effort: f32) -> Self {
        let opposite = phase + PI;
        let legs = pair(
            Leg::striding(phase, effort),
            Leg::striding(opposite, effort),
        );
        let arms = pair(
            Arm::striding(phase, effort),
            Arm::striding(opposite, effort),
        );
        Self::new(2.0 + 16.0 * effort, legs, arms)
    }

    fn crouching(phase: f32, effort: f32) -> Self {
        let step = 8.0 + 26.0 * effort * phase.sin();
        let legs = pair(leg(98.0 + step, 146.0), leg(98.0 - step, 146.0));
        Self::new(48.0, legs, both(arm(62.0, 14.0, 75.0)))
    }
}

impl Leg {
    /// The knee bends most while the leg is swinging forward.
    fn striding(phase: f32, effort: f32) -> Self {
        Self {
            swing: 4.0 + effort * (14.0 + 46.0 * phase.sin()),
            knee: 8.0 + effort * (22.0 + 78.0 * phase.cos().max(0.0)),
        }
    }

    fn toward(self, other: Self, share: f32) -> Self {
        Self {
            swing: self.swing.lerp(other.swing, share),
            knee: self.knee.lerp(other.knee, share),
        }
    }
}

impl Arm {
    /// An arm swings against the leg on its side.
    fn striding(phase: f32, effort: f32) -> Self {
        Self {
            swing: -52.0 * effort * phase.sin(),
            spread: 7.0,
            elbow: 14.0 + 76.0 * effort,
        }
    }

    fn toward(self, other: Self, share: f32) -> Self {
        Self {
            swing: self.swing.lerp(other.swing, share),
            spread: self.spread.lerp(other.spread, share),
            elbow: self.elbow.lerp(other.elbow, share),
        }
    }
}
