//! How the figure gets from one pose to the next: its stride, its landings and its cross-fades.

use std::mem::{Discriminant, discriminant};

use bevy::prelude::*;
use parapet_runtime::movement::{Act, Posture};

use super::gait::Gait;
use super::pose::Pose;
use super::poses::Subject;

/// One kind of pose gives way to the next in this many seconds.
const FADE_SECONDS: f32 = 0.15;
/// A frame with no time counts as this much of a fade. A single step should still show its pose.
const FADE_WHEN_PAUSED: f32 = 0.5;
/// A landing bends the knees by this many metres for each metre a second, up to a limit.
const DIP_PER_SPEED: f32 = 0.03;
const DEEPEST_DIP: f32 = 0.42;
/// It is over in this many seconds.
const LANDING_SECONDS: f32 = 0.4;

#[derive(Default)]
pub(super) struct Motion {
    /// How far through a stride it is, from 0 to 1.
    pub phase: f32,
    kind: Option<Kind>,
    /// The pose that is fading out, and how much of the fade is left, from 1 to 0.
    fading: Option<(Pose, f32)>,
    /// In metres a second, on the last frame in the air.
    fall_speed: f32,
    seconds_on_ground: f32,
}

/// A pose changes smoothly by itself for as long as this stays the same.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    act: Discriminant<Act>,
    is_crouched: bool,
    is_grounded: bool,
    is_aiming: bool,
    /// In cover, which way it is turned, to the nearest quarter turn or so.
    turn: i32,
}

impl Kind {
    fn of(posture: &Posture) -> Self {
        Self {
            act: discriminant(&posture.act),
            is_crouched: posture.crouched,
            is_grounded: posture.grounded,
            is_aiming: posture.aims_on_foot(),
            turn: (posture.figure_turn() / 80.0).round() as i32,
        }
    }
}

impl Motion {
    /// The pose that follows `shown` after `seconds`.
    pub fn next_pose(&mut self, shown: Pose, mut subject: Subject, seconds: f32) -> Pose {
        let posture = subject.posture;
        let speed = match posture.act {
            Act::Ladder { .. } => posture.velocity.length(),
            _ => subject.speed(),
        };
        self.phase = (self.phase + speed * seconds / Gait::stride(speed)).fract();
        subject.phase = self.phase;
        let pose = subject.pose().dipped(self.landing_dip(posture, seconds));

        let kind = Kind::of(posture);
        if self.kind.replace(kind).is_some_and(|old| old != kind) {
            self.fading = Some((shown, 1.0));
        }
        let Some((old, left)) = self.fading else {
            return pose;
        };
        let faded = if seconds > 0.0 {
            seconds / FADE_SECONDS
        } else {
            FADE_WHEN_PAUSED
        };
        let left = (left - faded).max(0.0);
        self.fading = (left > 0.0).then_some((old, left));
        pose.toward(old, EaseFunction::SmoothStep.sample_clamped(left))
    }

    /// How many metres the knees give. That comes quickly, and goes slowly.
    fn landing_dip(&mut self, posture: &Posture, seconds: f32) -> f32 {
        if !posture.grounded {
            self.fall_speed = (-posture.velocity.y).max(0.0);
            self.seconds_on_ground = 0.0;
            return 0.0;
        }
        self.seconds_on_ground += seconds;
        let share = self.seconds_on_ground / LANDING_SECONDS;
        if share >= 1.0 || posture.crouched {
            return 0.0;
        }
        let depth = (DIP_PER_SPEED * self.fall_speed).min(DEEPEST_DIP);
        depth * (std::f32::consts::PI * share.sqrt()).sin()
    }
}

#[cfg(test)]
mod tests {
    use parapet_runtime::movement::State;

    use super::*;

    /// The lowest that the hips get, and where they end, after a landing at this speed.
    fn hips_after_landing(speed: f32) -> [f32; 2] {
        let mut motion = Motion::default();
        let mut posture = Posture::from(&State::default());
        let mut pose = Pose::default();
        let mut lowest = f32::MAX;
        for frame in 0..60 {
            posture.grounded = frame > 0;
            posture.velocity.y = if posture.grounded { 0.0 } else { -speed };
            let subject = Subject {
                posture: &posture,
                height: 1.8,
                aim: None,
                phase: 0.0,
            };
            pose = motion.next_pose(pose, subject, 1.0 / 60.0);
            lowest = lowest.min(pose.hips.y);
        }
        [lowest, pose.hips.y]
    }

    #[test]
    fn a_harder_landing_bends_the_knees_more_and_the_figure_stands_up_again() {
        let standing = Pose::default().hips.y;
        let [soft, _] = hips_after_landing(3.0);
        let [hard, end] = hips_after_landing(12.0);
        assert!(hard < soft - 0.2 && soft < standing, "{soft} {hard}");
        assert_eq!(end, standing);
    }
}
