//! What others see of a mode.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mode, ModeInfo, Side};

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
        /// Whether the side that it attends to is its left, as it faces the cover.
        #[serde(default)]
        attends_left: bool,
        /// Whether it is looking out, round an edge or over the top.
        #[serde(default)]
        peeking: bool,
    },
    /// Sprinting from one cover to the next.
    Crossing,
    /// In a mode that the game has added.
    #[non_exhaustive]
    Custom,
    /// On a ladder.
    #[non_exhaustive]
    Ladder,
    /// Riding a zipline.
    #[non_exhaustive]
    Zipline,
    /// Going over half cover at a sprint.
    #[non_exhaustive]
    Hurdle {
        /// From 0 to 1.
        progress: f32,
    },
    /// Hanging from a ledge.
    #[non_exhaustive]
    Hang,
}

impl Act {
    /// The name of its mode, as [`Mode::name`] gives it. A game's own are all `custom`.
    #[doc(hidden)]
    pub fn mode_name(&self) -> &'static str {
        self.info().name
    }

    pub(super) fn info(&self) -> ModeInfo {
        match self {
            Self::Walk => ModeInfo::WALK,
            Self::Fall => ModeInfo::FALL,
            Self::Slide => ModeInfo::SLIDE,
            Self::Dash => ModeInfo::DASH,
            Self::WallRun { .. } => ModeInfo::WALL_RUN,
            Self::Climb { .. } | Self::Vault => ModeInfo::CLIMB,
            Self::Grapple { .. } => ModeInfo::GRAPPLE,
            Self::Cover { .. } | Self::Crossing => ModeInfo::COVER,
            Self::Custom => ModeInfo::UNKNOWN,
            Self::Ladder => ModeInfo::LADDER,
            Self::Zipline => ModeInfo::ZIPLINE,
            Self::Hurdle { .. } => ModeInfo::HURDLE,
            Self::Hang => ModeInfo::HANG,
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
            Mode::Cover(cover) if cover.is_sprinting_across() => Self::Crossing,
            Mode::Cover(cover) => Self::Cover {
                lean: cover.lean,
                attends_left: cover.edge.unwrap_or(cover.side) == Side::Left,
                peeking: cover.peek.is_some(),
            },
            Mode::Custom(_) => Self::Custom,
            Mode::Ladder(_) => Self::Ladder,
            Mode::Zipline(_) => Self::Zipline,
            Mode::Hurdle(hurdle) => Self::Hurdle {
                progress: hurdle.progress(),
            },
            Mode::Hang(_) => Self::Hang,
        }
    }
}
