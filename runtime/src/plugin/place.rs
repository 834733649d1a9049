//! Where a character stands, as a `Transform` with the feet at its origin.

use bevy::prelude::{Quat, Transform};

use crate::level::Start;
use crate::movement::Posture;

impl From<Start> for Transform {
    fn from(start: Start) -> Self {
        Self::from_translation(start.position)
            .with_rotation(Quat::from_rotation_y(start.yaw.to_radians()))
    }
}

impl From<Posture> for Transform {
    fn from(posture: Posture) -> Self {
        Start {
            position: posture.position,
            yaw: posture.facing,
        }
        .into()
    }
}
