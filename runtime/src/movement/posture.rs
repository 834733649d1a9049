//! How a character looks from outside: enough to draw it, and far less than its state.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mode, Offer, State};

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

/// A [`Mode`] as others see it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Act {
    /// On the ground.
    Walk,
    /// In the air.
    Fall,
    /// Sliding.
    Slide,
    /// Dashing.
    Dash,
    /// Running along a wall.
    #[non_exhaustive]
    WallRun {
        /// Which side the wall is on.
        wall_on_left: bool,
    },
    /// Going up onto a ledge.
    #[non_exhaustive]
    Climb {
        /// From 0 to 1.
        progress: f32,
    },
    /// Going over half cover.
    Vault,
    /// On the rope.
    #[non_exhaustive]
    Grapple {
        /// Where the hook is, in the world.
        anchor: Vec3,
    },
    /// Against cover.
    #[non_exhaustive]
    Cover {
        /// From −1 at the left to 1 at the right.
        lean: f32,
    },
    /// Sprinting from one cover to the next.
    Crossing,
    /// In a mode that the game has added.
    #[non_exhaustive]
    Custom,
}

impl Act {
    /// The name of its mode, as [`Mode::name`] gives it. A game's own are all `custom`.
    #[doc(hidden)]
    pub fn mode_name(&self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Fall => "fall",
            Self::Slide => "slide",
            Self::Dash => "dash",
            Self::WallRun { .. } => "wall_run",
            Self::Climb { .. } | Self::Vault => "climb",
            Self::Grapple { .. } => "grapple",
            Self::Cover { .. } | Self::Crossing => "cover",
            Self::Custom => "custom",
        }
    }
}

impl From<&Mode> for Act {
    fn from(mode: &Mode) -> Self {
        match mode {
            Mode::Walk => Self::Walk,
            Mode::Fall => Self::Fall,
            Mode::Slide => Self::Slide,
            Mode::Dash(_) => Self::Dash,
            Mode::WallRun(run) => Self::WallRun {
                wall_on_left: run.wall_is_on_left(),
            },
            Mode::Climb(climb) if climb.vault => Self::Vault,
            Mode::Climb(climb) => Self::Climb {
                progress: climb.progress,
            },
            Mode::Grapple(rope) => Self::Grapple {
                anchor: rope.anchor,
            },
            Mode::Cover(cover)
                if cover
                    .travel
                    .is_some_and(|way| way.offer == Some(Offer::Sprint)) =>
            {
                Self::Crossing
            }
            Mode::Cover(cover) => Self::Cover { lean: cover.lean },
            Mode::Custom(_) => Self::Custom,
        }
    }
}

impl From<&State> for Posture {
    fn from(state: &State) -> Self {
        let State {
            position,
            velocity,
            facing,
            crouched,
            ..
        } = *state;
        Self {
            position,
            velocity,
            facing,
            crouched,
            grounded: state.is_grounded(),
            act: Act::from(&state.mode),
        }
    }
}
