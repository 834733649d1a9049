//! The figure's pose for each posture. The numbers were chosen by eye.

use bevy::prelude::*;
use parapet_runtime::math::{flat, turn_between, yaw_of};
use parapet_runtime::movement::{Act, Posture, State};
use parapet_runtime::plugin::figures::{MOST_AIM_TURN, hand_over_hand, hands_of, turn_to_aim};

use super::gait::Gait;
use super::pose::{HIP_HEIGHT, Pose, SIDES};
use super::skeleton::MODEL_HEIGHT;

/// A foot on a ladder moves on once in this many metres.
const LADDER_STRIDE: f32 = 0.9;

/// All that a pose follows from.
pub(super) struct Subject<'a> {
    pub posture: &'a Posture,
    /// The body's, when standing.
    pub height: f32,
    /// The unit direction of the view, if that is known.
    pub aim: Option<Vec3>,
    /// How far through a stride it is, from 0 to 1.
    pub phase: f32,
}

impl Subject<'_> {
    /// A point of the world in the space of a pose that is turned by `turn`.
    fn local(&self, point: Vec3, turn: f32) -> Vec3 {
        let rotation = Quat::from_rotation_y(-(self.posture.facing + turn).to_radians());
        rotation * (point - self.posture.position) * MODEL_HEIGHT / self.height
    }

    /// In the model's own scale, so that a small character takes more steps.
    pub fn speed(&self) -> f32 {
        flat(self.posture.velocity).length() * MODEL_HEIGHT / self.height
    }

    fn gait(&self) -> Gait {
        Gait {
            speed: self.speed(),
            phase: self.phase,
        }
    }

    /// How far above the feet the hands' hold is.
    fn grip_height(&self) -> Option<f32> {
        Some(self.local(self.posture.grip?, 0.0).y)
    }

    pub fn pose(&self) -> Pose {
        let mut pose = self.free_pose();
        if let Some(aim) = self.aim.filter(|_| self.posture.aims_on_foot()) {
            pose.turn = turn_to_aim(self.posture, aim);
            pose.twist = turn_between(self.posture.facing + pose.turn, yaw_of(aim));
            pose.head_turn = pose.twist;
        }
        let hands = hands_of(self.posture, self.height, self.aim);
        for (own, held) in pose.hands.iter_mut().zip(hands) {
            *own = held.map_or(*own, |held| self.local(held, pose.turn));
        }
        pose
    }

    /// The pose, but for hands that hold something.
    fn free_pose(&self) -> Pose {
        let posture = self.posture;
        match posture.act {
            Act::Slide => sliding(),
            Act::Dash => dashing(),
            Act::WallRun { wall_on_left, .. } => Pose::on_wall(self.gait(), wall_on_left),
            Act::Climb { .. } => mantling(self.grip_height().unwrap_or_default()),
            Act::Vault => vaulting(self.grip_height().unwrap_or_default()),
            Act::Hurdle { progress, .. } => hurdling(progress),
            Act::Hang { .. } => Pose::hanging(),
            Act::Ladder { .. } => self.on_ladder(),
            Act::Zipline { .. } => riding(),
            Act::Grapple { .. } if !posture.grounded => swinging(),
            Act::Cover {
                peeking: true,
                lean,
                ..
            } => self.peeking(lean),
            Act::Cover { attends_left, .. } => self.in_cover(attends_left),
            _ if posture.grounded => self.on_foot(),
            _ if posture.crouched => Gait::STILL.crouched(),
            _ => rising().toward(falling(), (0.5 - posture.velocity.y / 8.0).clamp(0.0, 1.0)),
        }
    }

    fn on_foot(&self) -> Pose {
        if self.posture.crouched {
            self.gait().crouched()
        } else {
            self.gait().upright()
        }
    }

    fn in_cover(&self, attends_left: bool) -> Pose {
        let turn = self.posture.figure_turn();
        let toward_side = if attends_left { 90.0 } else { -90.0 };
        if !self.posture.is_at_rest() {
            return Pose {
                turn,
                ..self.on_foot()
            };
        }
        Pose {
            turn,
            head_turn: turn_between(turn, toward_side),
            ..back_to_wall(self.posture.crouched)
        }
    }

    /// The eye goes about 0.55 m to the side: a step, and the rest from the waist.
    fn peeking(&self, lean: f32) -> Pose {
        let facing = self.posture.facing;
        let aim = self
            .aim
            .map_or(0.0, |aim| turn_between(facing, yaw_of(aim)));
        let mut pose = if self.posture.crouched {
            Pose::new(0.4, 22.0)
        } else {
            Pose::new(HIP_HEIGHT - 0.06, 6.0)
        };
        pose = pose.with_ankles([0.0, 0.08], [0.0, -0.12]);
        pose.hips.x = 0.26 * lean;
        pose.lean_right = 24.0 * lean;
        pose.twist = aim.clamp(-MOST_AIM_TURN, MOST_AIM_TURN);
        pose.head_turn = pose.twist;
        for (ankle, side) in pose.ankles.iter_mut().zip(SIDES) {
            ankle.x += 0.3 * lean * f32::from(side * lean > 0.0) + 0.05 * side;
        }
        pose
    }

    fn on_ladder(&self) -> Pose {
        let climbed = self.posture.position.y * MODEL_HEIGHT / self.height / LADDER_STRIDE;
        let foot = |side: f32| {
            [
                0.26 + LADDER_STRIDE * hand_over_hand(climbed - side / 4.0),
                0.22,
            ]
        };
        // As the top comes below the shoulders, the body bends over it.
        let below_shoulders = self
            .grip_height()
            .map_or(0.0, |top| (1.2 - top).clamp(0.0, 1.0));
        let mut pose = Pose::new(
            HIP_HEIGHT - 0.4 * below_shoulders,
            6.0 + 50.0 * below_shoulders,
        );
        pose.hips.z = 0.02;
        pose.with_ankles(foot(-1.0), foot(1.0))
    }
}

impl Pose {
    /// The pose of a recorded state, which has no stride of its own but by its tick.
    pub(in crate::play) fn recorded(state: &State, height: f32) -> Self {
        const STRIDES_PER_TICK: f32 = 0.035;
        let subject = Subject {
            posture: &Posture::from(state),
            height,
            aim: None,
            phase: (state.tick as f32 * STRIDES_PER_TICK).fract(),
        };
        subject.pose()
    }

    /// With its back to the cover that it faces.
    pub fn in_cover(crouched: bool) -> Self {
        Self {
            turn: 180.0,
            ..back_to_wall(crouched)
        }
    }

    /// In mid-stride, with a wall on its left.
    pub fn running_on_wall() -> Self {
        Self::on_wall(
            Gait {
                speed: 10.0,
                phase: 0.8,
            },
            true,
        )
    }

    /// Running with the feet on a wall, and the near hand out to it.
    fn on_wall(gait: Gait, wall_on_left: bool) -> Self {
        let mut pose = gait.upright();
        let near = usize::from(!wall_on_left);
        let side = SIDES[near];
        pose.tilt = -20.0 * side;
        pose.hands[near] = pose.shoulder(side) + Vec3::new(0.4 * side, -0.1, -0.15);
        pose
    }

    /// From a ledge, by both hands, with the toes against the wall.
    pub fn hanging() -> Self {
        const HAND: [f32; 3] = [0.0, 0.48, 0.22];
        let mut pose = Self::new(HIP_HEIGHT + 0.09, 0.0);
        pose.hips.z = -0.14;
        pose.with_ankles([0.3, 0.18], [0.14, 0.1])
            .with_hands(HAND, HAND)
    }
}

fn back_to_wall(crouched: bool) -> Pose {
    // The hands are together before the chest, at the ready.
    const HAND: [f32; 3] = [-0.16, -0.12, 0.28];
    let mut pose = if crouched {
        Pose::new(0.24, 12.0).with_ankles([0.0, 0.3], [0.0, 0.18])
    } else {
        Pose::new(HIP_HEIGHT - 0.07, 0.0).with_ankles([0.0, 0.14], [0.0, 0.02])
    };
    pose.hips.z = 0.12;
    pose.with_hands(HAND, HAND)
}

fn rising() -> Pose {
    Pose::new(HIP_HEIGHT, 8.0)
        .with_ankles([0.42, 0.18], [0.08, -0.26])
        .with_hands([0.12, -0.34, -0.26], [0.08, 0.04, 0.36])
}

fn falling() -> Pose {
    const HAND: [f32; 3] = [0.42, -0.1, 0.12];
    Pose::new(HIP_HEIGHT, 4.0)
        .with_ankles([0.1, 0.16], [0.14, -0.16])
        .with_hands(HAND, HAND)
}

fn sliding() -> Pose {
    let mut pose = Pose::new(0.17, -46.0);
    pose.hips.z = 0.0;
    pose.with_ankles([0.02, 0.82], [0.0, 0.36])
        .with_hands([0.24, -0.42, -0.14], [0.08, 0.0, 0.42])
}

fn dashing() -> Pose {
    const HAND: [f32; 3] = [0.1, -0.24, -0.48];
    Pose::new(0.76, 46.0)
        .with_ankles([0.18, 0.1], [0.14, -0.66])
        .with_hands(HAND, HAND)
}

fn swinging() -> Pose {
    Pose::new(HIP_HEIGHT, -6.0).with_ankles([0.16, 0.3], [0.16, -0.08])
}

/// On a zipline, with the knees drawn up.
fn riding() -> Pose {
    Pose::new(HIP_HEIGHT + 0.04, -10.0).with_ankles([0.42, 0.46], [0.34, 0.36])
}

/// Pulling up to a lip that is `lip` metres above the feet, pressing down on it, and tucking on top.
fn mantling(lip: f32) -> Pose {
    const HAND: [f32; 3] = [0.04, -0.36, 0.2];
    let pressed = (1.0 - lip / 1.3).clamp(0.0, 1.0);
    let hip_height = (HIP_HEIGHT - 0.55 * pressed).max(lip - 0.98);
    let mut pose = Pose::new(hip_height, 6.0 + 56.0 * pressed);
    pose.hips.z = -0.12 + 0.24 * pressed;
    let trailing = hip_height - 0.8 + 0.46 * pressed * pressed;
    pose.with_ankles([(trailing + 0.36).min(lip + 0.02), 0.14], [trailing, -0.05])
        .with_hands(HAND, HAND)
}

/// On one hand, with the legs swung to the other side as the feet come level with a `lip`.
fn vaulting(lip: f32) -> Pose {
    let over = (1.0 - lip).clamp(0.0, 1.0);
    let mut pose = Pose::new(0.62 - 0.3 * over, 30.0);
    pose.lean_right = -34.0 * over;
    pose = pose
        .with_ankles([0.06 * over, 0.3 * over], [0.12 * over, 0.14 * over])
        .with_hands([0.04, -0.44, 0.1], [0.36, 0.0, 0.2]);
    pose.ankles = pose.ankles.map(|ankle| ankle + Vec3::X * 0.42 * over);
    pose
}

/// The leading leg straight out, and the other folded behind.
fn hurdling(progress: f32) -> Pose {
    let clearing = Pose::new(0.26, 36.0)
        .with_ankles([0.08, 0.72], [0.1, -0.5])
        .with_hands([0.14, -0.26, -0.3], [0.0, -0.04, 0.5]);
    rising().toward(clearing, (progress * 2.2).min(1.0))
}
