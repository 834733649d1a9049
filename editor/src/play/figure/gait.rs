//! Strides. A foot that is on the ground goes backward exactly as fast as the body goes forward.

use std::f32::consts::{PI, TAU};

use super::pose::{HIP_HEIGHT, Pose};

/// A left and a right step together are this many metres long, plus so many for each m/s.
const BASE_STRIDE: f32 = 0.85;
const STRIDE_GROWTH: f32 = 0.36;
/// A leg can keep its foot on the ground for this many metres. A longer stride leaves the ground.
const LONGEST_CONTACT: f32 = 0.8;
/// A walk has each foot on the ground for this share of the stride.
const WALKING_DUTY: f32 = 0.6;
/// The limbs work their hardest from this speed, in metres a second.
const FULL_EFFORT_SPEED: f32 = 9.0;
/// Below this speed the strides fade into standing.
const FADE_SPEED: f32 = 0.6;

/// A speed, and how far through a stride the left foot is, from 0 as it comes down to 1.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    pub speed: f32,
    pub phase: f32,
}

impl Gait {
    pub const STILL: Self = Self {
        speed: 0.0,
        phase: 0.0,
    };

    /// In metres.
    pub fn stride(speed: f32) -> f32 {
        BASE_STRIDE + STRIDE_GROWTH * speed
    }

    fn effort(self) -> f32 {
        (self.speed / FULL_EFFORT_SPEED).min(1.0)
    }

    /// The share of the stride for which a foot is on the ground.
    fn duty(self) -> f32 {
        (LONGEST_CONTACT / Self::stride(self.speed)).min(WALKING_DUTY)
    }

    /// How far up and forward a foot is, that is `offset` of a stride behind the left one.
    fn foot(self, offset: f32, lift: f32) -> [f32; 2] {
        let phase = (self.phase + offset).rem_euclid(1.0);
        let duty = self.duty();
        let contact = duty * Self::stride(self.speed);
        if phase < duty {
            return [0.0, contact * (0.5 - phase / duty)];
        }
        // In the air it first trails, with the heel up, and reaches ahead before it comes down.
        let swing = (phase - duty) / (1.0 - duty);
        let overshoot = 0.3 * self.effort() * -(TAU * swing).sin();
        let forward = -contact / 2.0 * (PI * swing).cos() + overshoot;
        [lift * (PI * swing.powf(0.75)).sin(), forward]
    }

    /// From 1 with the left foot ahead to −1 with the right.
    fn sway(self) -> f32 {
        (TAU * (self.phase + 0.25 - self.duty() / 2.0)).cos()
    }

    fn faded(self, still: Pose, moving: Pose) -> Pose {
        still.toward(moving, (self.speed / FADE_SPEED).min(1.0))
    }

    pub fn upright(self) -> Pose {
        let effort = self.effort();
        // A run is lowest with a foot under it, and a walk highest.
        let since_mid_step = TAU * 2.0 * (self.phase - self.duty() / 2.0);
        let bob = (0.02 - 0.07 * effort.sqrt()) * since_mid_step.cos();
        let mut pose = Pose::new(HIP_HEIGHT - 0.06 + bob, 3.0 + 17.0 * effort);
        pose.hips.z = 0.0;
        pose.twist = 12.0 * effort.sqrt() * self.sway();

        let lift = 0.08 + 0.42 * effort;
        let bend = effort.sqrt();
        let hand = |swing: f32| {
            let up = -0.52 + bend * (0.24 + 0.1 * swing);
            [0.03, up, 0.12 * bend + (0.14 + 0.16 * bend) * swing]
        };
        let pose = pose
            .with_ankles(self.foot(0.0, lift), self.foot(0.5, lift))
            .with_hands(hand(-self.sway()), hand(self.sway()));
        self.faded(Pose::default(), pose)
    }

    pub fn crouched(self) -> Pose {
        const HAND: [f32; 3] = [-0.04, -0.22, 0.3];
        let still = Pose::new(0.36, 42.0)
            .with_ankles([0.0, 0.12], [0.02, -0.2])
            .with_hands(HAND, HAND);
        let moving = Pose::new(0.47, 58.0)
            .with_ankles(self.foot(0.0, 0.1), self.foot(0.5, 0.1))
            .with_hands(HAND, HAND);
        self.faded(still, moving)
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;

    use super::super::skeleton::ankles;
    use super::*;

    #[test]
    fn a_foot_on_the_ground_stays_where_it_is_at_any_speed() {
        for speed in [1.0, 2.5, 5.0, 9.0, 16.0] {
            let left_foot = |share_of_contact: f32| {
                let phase = share_of_contact * Gait { speed, phase: 0.0 }.duty();
                let [left, _] = ankles(&Gait { speed, phase }.upright());
                left + Vec3::NEG_Z * phase * Gait::stride(speed)
            };
            for share in [0.1, 0.3, 0.7, 0.9] {
                let slip = left_foot(share).distance(left_foot(0.5));
                assert!(slip < 0.02, "{slip} m at {speed} m/s");
            }
        }
    }
}
