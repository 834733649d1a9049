//! `climb`: up, then forward, onto a ledge or over half cover.
//!
//! ```text
//!   corner o------o end
//!          |   .--------  lip
//!          |   |
//!    start o   |
//! ```
//!
//! `ledge` and `vault` each choose such a path. This file follows it.

mod ledge;
mod vault;

use glam::Vec3;
pub(super) use ledge::{climb_onto, try_start};
use serde::{Deserialize, Serialize};
pub(super) use vault::{sample_top, try_vault};

use super::Mode;
use crate::movement::Tick;

/// A climb can be made if a dry run ends this near its goal, in metres.
const ARRIVED: f32 = 0.08;
/// Allows for rounding in a height, in metres, and in the progress.
const ROUNDING: f32 = 1e-4;

/// The state of a climb or a vault.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Climb {
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// The edge that it goes over.
    pub lip: Vec3,
    /// How much of it is done, from 0 to 1.
    pub progress: f32,
    /// Whether it is a vault out of cover.
    pub vault: bool,
    path: Path,
    /// In metres a second. Above 0 it ends in the air beyond the wall, and otherwise on top.
    exit_speed: f32,
}

/// Where the feet go.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Path {
    start: Vec3,
    /// In front of the wall, and level with its top.
    corner: Vec3,
    end: Vec3,
}

impl Climb {
    /// Where the feet should be, at a steady speed along the path.
    fn feet(&self) -> Vec3 {
        let Path { start, corner, end } = self.path;
        let up = start.distance(corner);
        let forward = corner.distance(end);
        let along = (up + forward) * self.progress;
        if along < up {
            start.lerp(corner, along / up)
        } else {
            corner.move_towards(end, along - up)
        }
    }

    fn is_rising(&self) -> bool {
        self.feet().y < self.path.corner.y - ROUNDING
    }

    fn ends_in_the_air(&self) -> bool {
        self.exit_speed > 0.0
    }
}

/// Starts a climb, if a dry run gets to its end.
fn begin(tick: &mut Tick, climb: Climb) -> bool {
    if !tick.dry_run(|tick| reaches_end(tick, &climb)) {
        return false;
    }
    tick.state.crouched = true;
    tick.state.ground = None;
    tick.state.jump_buffer = 0.0;
    tick.switch(Mode::Climb(climb));
    true
}

fn reaches_end(tick: &mut Tick, climb: &Climb) -> bool {
    let Path { corner, end, .. } = climb.path;
    tick.state.crouched = true;
    // Twice each, since the first slide may be turned aside.
    for goal in [corner, corner, end, end] {
        tick.slide(goal - tick.state.position);
    }
    tick.state.position.distance(end) <= ARRIVED
        && (climb.ends_in_the_air() || tick.snap_to_ground(tick.profile.body.step_height))
}

pub(super) fn update(tick: &mut Tick, mut climb: Climb) {
    let duration = if climb.vault {
        tick.profile.cover.vault_time
    } else {
        tick.profile.ledge.climb_time
    };
    let start = tick.state.position;
    let was_rising = climb.is_rising();
    climb.progress = (climb.progress + tick.seconds / duration).min(1.0);
    // Go by way of the corner, since cutting it would catch on the lip.
    if was_rising && !climb.is_rising() {
        tick.slide(climb.path.corner - tick.state.position);
    }
    tick.slide(climb.feet() - tick.state.position);
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.face(-climb.out);
    tick.state.mode = Mode::Climb(climb);

    if climb.progress >= 1.0 - ROUNDING {
        tick.state.velocity = -climb.out * climb.exit_speed;
        let reach = if climb.ends_in_the_air() {
            0.0
        } else {
            tick.profile.body.step_height
        };
        tick.snap_to_ground(reach);
        tick.walk_or_fall();
    }
}
