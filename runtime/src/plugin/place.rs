//! Feet and yaw as a `Transform`. This is the one definition of that: with a bare position and yaw,
//! make a [`Start`] of them.

use bevy::prelude::Transform;

use crate::level::Start;
use crate::movement::Posture;

/// The feet are at its origin, and its forward is the way that the character faces.
impl From<Start> for Transform {
    fn from(start: Start) -> Self {
        Self::from_translation(start.position).with_rotation(start.rotation())
    }
}

/// The feet are at its origin, and its forward is the way that the body faces.
impl From<Posture> for Transform {
    fn from(posture: Posture) -> Self {
        Self::from(Start {
            position: posture.position,
            yaw: posture.facing,
        })
    }
}
