//! What both ends must have alike, and the one tick that both play.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::NetError;
use super::command::Command;
use crate::course::{Course, Progress};
use crate::level::{Level, MAX_COORDINATE, Start};
use crate::movement::{Events, State, Stepper, default_start};
use crate::profile::Profile;
use crate::world::World;

/// A state from elsewhere is refused if its position or velocity is beyond this on any axis.
const LARGEST_PLAUSIBLE: f32 = 100.0 * MAX_COORDINATE;
/// It is also refused from this tick on, which leaves room to count on without overflow.
const LAST_PLAUSIBLE_TICK: u64 = 1 << 48;

/// A level, a profile and a game's own modes, ready to host or to join. A clone is cheap.
#[derive(Debug, Clone)]
pub struct Arena {
    pub(super) profile: Arc<Profile>,
    pub(super) world: World,
    pub(super) stepper: Stepper,
    pub(super) course: Course,
    start: Start,
    pub(super) level_fingerprint: [u8; 32],
    pub(super) profile_fingerprint: [u8; 32],
}

// An arena never changes, and a mode is only called through `&self`, so a panic can't leave one
// half done. The compiler can't tell that of a `dyn CustomMode`.
impl UnwindSafe for Arena {}
impl RefUnwindSafe for Arena {}

/// All of one player that matters next tick.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Avatar {
    pub state: State,
    pub progress: Progress,
}

impl Arena {
    /// Players begin at the level's start, or where the editor would put them if it has none.
    pub fn new(level: &Level, profile: impl Into<Arc<Profile>>) -> Result<Self, NetError> {
        let profile = profile.into();
        let world = World::new(level, &profile);
        Self::in_world(level, profile, world)
    }

    /// The same for a caller that has already built the world of this level and profile.
    #[doc(hidden)]
    pub fn in_world(
        level: &Level,
        profile: impl Into<Arc<Profile>>,
        world: World,
    ) -> Result<Self, NetError> {
        let profile = profile.into();
        let start = default_start(level, &profile, &world).ok_or(NetError::NoStart)?;
        Ok(Self {
            level_fingerprint: level.fingerprint(),
            profile_fingerprint: profile.fingerprint(),
            profile,
            world,
            stepper: Stepper::default(),
            course: Course::new(level, start),
            start,
        })
    }

    /// The same arena with a game's own modes, which are predicted and rolled back like the rest.
    ///
    /// A server refuses a client whose modes have other names, or are in another order.
    #[must_use]
    pub fn with_stepper(self, stepper: Stepper) -> Self {
        Self { stepper, ..self }
    }

    /// The same arena with players beginning somewhere else. Only the server's choice counts.
    #[doc(hidden)]
    #[must_use]
    pub fn starting_at(self, start: Start) -> Self {
        Self {
            course: self.course.restarted(start),
            start,
            ..self
        }
    }

    pub(super) fn spawn(&self, tick: u64) -> Avatar {
        let mut state = State::new(self.start.position, self.start.yaw);
        state.tick = tick;
        Avatar {
            state,
            progress: self.course.progress,
        }
    }

    /// Plays one tick: the step, and then checkpoints and respawning.
    pub(super) fn play(&self, avatar: &Avatar, command: &Command) -> (Avatar, Events) {
        let Self { profile, world, .. } = self;
        let input = command.input();
        let (mut state, events) = self.stepper.step(&avatar.state, &input, profile, world);
        let mut course = self.course.at(avatar.progress);
        if let Some(respawn) = course.follow(&state, &events, command.respawns(), profile, world) {
            state.teleport(respawn.position, respawn.yaw);
        }
        let progress = course.progress;
        (Avatar { state, progress }, events)
    }
}

impl Avatar {
    /// Whether a step can be trusted with it, after it came from elsewhere.
    pub fn is_plausible(&self) -> bool {
        let is_bounded = |vector: Vec3| vector.abs().max_element() <= LARGEST_PLAUSIBLE;
        // Only NaN differs from itself.
        let has_no_nan = PartialEq::eq(self, self);
        has_no_nan
            && is_bounded(self.state.position)
            && is_bounded(self.state.velocity)
            && is_bounded(Vec3::splat(self.state.speed_multiplier()))
            && self.state.tick < LAST_PLAUSIBLE_TICK
    }
}

impl AsRef<State> for Avatar {
    fn as_ref(&self) -> &State {
        &self.state
    }
}
