//! How a character looks from outside: enough to draw it, and far less than its state.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Act, State};

/// What it takes to place and pose a figure.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Posture {
    /// The feet, in metres.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Which way the body faces, in degrees: 0 is −Z and 90 is −X.
    pub facing: f32,
    /// Whether the body is at its crouched height.
    pub crouched: bool,
    /// Whether the feet are on the ground.
    pub grounded: bool,
    /// Its mode, with what shows of that.
    pub act: Act,
}

impl From<&State> for Posture {
    fn from(state: &State) -> Self {
        Self {
            position: state.position,
            velocity: state.velocity,
            facing: state.facing,
            crouched: state.crouched,
            grounded: state.is_grounded(),
            act: Act::from(&state.mode),
        }
    }
}
