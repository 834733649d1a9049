//! Measuring the motion of what a game moves by writing its `Transform`.

use bevy::prelude::*;

use crate::movement::{TICK_RATE, TICK_SECONDS};
use crate::world::Velocity;

/// Something is at rest after this many ticks without moving. It is more than a slow frame, since
/// a game may move it only once in each.
const TICKS_TO_REST: u32 = TICK_RATE / 4;
/// A smaller change, in metres or radians, is rounding: physics writes back the poses that it reads.
const STILL: f32 = 2e-5;
/// A faster move, in metres a second, is a teleport, and carries no one along.
const TELEPORT_SPEED: f32 = 100.0;

/// Where something was last seen, and how it came there.
#[derive(Component, Clone, Copy)]
pub(super) struct Track {
    pub pose: Transform,
    pub velocity: Velocity,
    ticks_still: u32,
}

/// Whether two poses differ by no more than rounding.
pub(super) fn is_same_pose(a: &Transform, b: &Transform) -> bool {
    a.compute_affine().abs_diff_eq(b.compute_affine(), STILL)
}

impl Track {
    pub fn at_rest(pose: Transform) -> Self {
        Self {
            pose,
            velocity: Velocity::default(),
            ticks_still: TICKS_TO_REST,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.ticks_still < TICKS_TO_REST
    }

    /// Takes the pose that it has after some ticks. Returns whether it has moved or come to rest.
    pub fn follow(&mut self, pose: Transform, ticks: u32) -> bool {
        if !pose.is_finite() || is_same_pose(&pose, &self.pose) {
            let was_moving = self.is_moving();
            self.velocity = Velocity::default();
            self.ticks_still = self.ticks_still.saturating_add(ticks);
            return was_moving && !self.is_moving();
        }
        let velocity = velocity_between(&self.pose, &pose, ticks as f32 * TICK_SECONDS);
        *self = Self::at_rest(pose);
        if velocity.linear.length() <= TELEPORT_SPEED {
            self.velocity = velocity;
            self.ticks_still = 0;
        }
        true
    }
}

fn velocity_between(from: &Transform, to: &Transform, seconds: f32) -> Velocity {
    let turn = to.rotation * from.rotation.inverse();
    let shorter_turn = if turn.w < 0.0 { -turn } else { turn };
    Velocity {
        linear: (to.translation - from.translation) / seconds,
        spin: shorter_turn.to_scaled_axis() / seconds,
    }
}
