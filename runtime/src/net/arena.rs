//! What both ends must have alike, and the one tick that both play.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::NetError;
use super::command::Command;
use crate::course::{Course, Progress};
use crate::level::{Level, MAX_COORDINATE, Start};
use crate::movement::{Events, State, default_start, step};
use crate::profile::Profile;
use crate::world::World;

/// A level and a profile, ready to host or to join. A clone is cheap.
#[derive(Debug, Clone)]
pub struct Arena {
    pub(super) profile: Arc<Profile>,
    pub(super) world: World,
    pub(super) course: Course,
    start: Start,
    pub(super) level_hash: [u8; 32],
    pub(super) profile_hash: [u8; 32],
}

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
        let start = default_start(level, &profile, &world).ok_or(NetError::NoStart)?;
        let (level_hash, profile_hash) = (level.fingerprint(), profile.fingerprint());
        Ok(Self {
            course: Course::new(level, start),
            profile,
            world,
            start,
            level_hash,
            profile_hash,
        })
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

    pub(super) fn newcomer(&self, tick: u64) -> Avatar {
        let mut state = State::new(self.start.position, self.start.yaw);
        state.tick = tick;
        Avatar {
            state,
            progress: self.course.progress,
        }
    }

    pub(super) fn play(&self, avatar: &Avatar, command: Command) -> (Avatar, Events) {
        let (mut state, events) = step(&avatar.state, &command.input(), &self.profile, &self.world);
        let mut course = self.course.at(avatar.progress);
        if let Some(place) = course.follow(
            &state,
            &events,
            command.respawns(),
            &self.profile,
            &self.world,
        ) {
            state.teleport(place.position, place.yaw);
        }
        (
            Avatar {
                state,
                progress: course.progress,
            },
            events,
        )
    }
}

impl Avatar {
    /// Whether a step can be trusted with it, after it came from elsewhere.
    pub fn is_plausible(&self) -> bool {
        let is_bounded = |vector: glam::Vec3| vector.abs().max_element() <= 100.0 * MAX_COORDINATE;
        let has_no_nan = PartialEq::eq(self, self);
        has_no_nan
            && is_bounded(self.state.position)
            && is_bounded(self.state.velocity)
            && self.state.tick < 1 << 48
    }
}
