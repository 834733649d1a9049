//! How a character looks from outside: enough to draw it, and far less than its state.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Act, Mode, State};
use crate::math::{flat, turn_between, yaw_of};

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
    /// What the hands are on, in the world: the edge that it climbs, vaults or hangs from, a
    /// zipline's cable, or the top of a ladder once that is in reach.
    #[serde(default)]
    pub grip: Option<Vec3>,
    /// Whether a figure on foot raises its arms along its aim, as one that peeks always does.
    /// Movement has no weapon, so this is for a game to set. It is not sent to other players.
    #[serde(skip)]
    pub is_aiming: bool,
}

/// At rest in cover, a figure is turned this many degrees from facing the wall. That puts its back
/// to it, with one shoulder a little forward.
const BACK_TO_WALL: f32 = 150.0;
/// Below this many metres a second, it counts as at rest.
const REST_SPEED: f32 = 0.4;

impl Posture {
    /// Whether it moves too slowly over the ground for a figure to take steps.
    #[doc(hidden)]
    pub fn is_at_rest(&self) -> bool {
        flat(self.velocity).length() <= REST_SPEED
    }

    /// Whether it aims, and is in no move that needs its arms.
    #[doc(hidden)]
    pub fn aims_on_foot(&self) -> bool {
        self.is_aiming && matches!(self.act, Act::Walk | Act::Fall)
    }

    /// How many degrees to the left of [`facing`](Self::facing) a figure is turned.
    ///
    /// A character in cover faces its wall. Its figure has its back to that instead, or its shoulder
    /// while it moves along it, and turns toward it only to peek.
    pub fn figure_turn(&self) -> f32 {
        let Act::Cover {
            attends_left,
            peeking: false,
            ..
        } = self.act
        else {
            return 0.0;
        };
        if !self.is_at_rest() {
            turn_between(self.facing, yaw_of(self.velocity))
        } else if attends_left {
            BACK_TO_WALL
        } else {
            -BACK_TO_WALL
        }
    }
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
            is_aiming: false,
            grip: match state.mode {
                Mode::Climb(climb) => Some(climb.lip),
                Mode::Hurdle(hurdle) => Some(hurdle.lip),
                Mode::Hang(hang) => Some(hang.lip),
                Mode::Ladder(ladder) => ladder.top,
                Mode::Zipline(ride) => Some(ride.nearest_to(state.position)),
                _ => None,
            },
        }
    }
}
