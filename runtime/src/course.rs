//! A level's checkpoints and finish, and one character's progress through them.

use std::sync::Arc;

use glam::Vec3;

use crate::level::{Gate, Level, Start};
use crate::math::{TOLERANCE, flat};
use crate::movement::{Event, State, TICK_SECONDS};
use crate::profile::Profile;
use crate::world::World;

/// A character is lost when it has fallen this many metres below the level.
const ABYSS: f32 = 12.0;

/// One run through a level's checkpoints to its finish.
#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    /// The checkpoints in order, and then the finishes. Any one gate passes its stage.
    stages: Arc<[Vec<Gate>]>,
    checkpoints: usize,
    pub(crate) progress: Progress,
}

/// The part of a run that changes.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Progress {
    passed: usize,
    start: Start,
    respawn: Start,
    respawns: u32,
    seconds: f32,
    /// Where the feet were after the last tick.
    feet: Vec3,
}

impl Progress {
    fn new(start: Start) -> Self {
        Self {
            passed: 0,
            start,
            respawn: start,
            respawns: 0,
            seconds: 0.0,
            feet: start.position,
        }
    }
}

impl Course {
    /// Begins a run at `start`.
    pub fn new(level: &Level, start: Start) -> Self {
        let stages = Gate::stages(level);
        Self {
            checkpoints: stages
                .iter()
                .filter(|stage| stage[0].order.is_some())
                .count(),
            stages: stages.into(),
            progress: Progress::new(start),
        }
    }

    #[cfg(feature = "net-core")]
    pub(crate) fn at(&self, progress: Progress) -> Self {
        Self {
            progress,
            ..self.clone()
        }
    }

    #[cfg(feature = "net-core")]
    pub(crate) fn restarted(&self, start: Start) -> Self {
        self.at(Progress::new(start))
    }

    /// Follows the character through a tick of `seconds`. Returns whether it passed a checkpoint or the finish.
    #[doc(hidden)]
    pub fn advance(&mut self, state: &State, profile: &Profile, seconds: f32) -> bool {
        let path = [
            std::mem::replace(&mut self.progress.feet, state.position),
            state.position,
        ];
        let has_not_set_off =
            self.progress.seconds == 0.0 && flat(path[1] - path[0]).length() < TOLERANCE;
        if self.is_finished() || has_not_set_off {
            return false;
        }
        self.progress.seconds += seconds;
        let mut next = self.stages.get(self.progress.passed).into_iter().flatten();
        let Some(gate) =
            next.find(|gate| gate.volume.is_touched(path, &profile.body, state.crouched))
        else {
            return false;
        };
        if self.progress.passed < self.checkpoints {
            self.progress.respawn = gate.place;
        }
        self.progress.passed += 1;
        true
    }

    /// Follows the character through a tick, and gives the place to respawn at, if that is due.
    ///
    /// It is after a hazard, a crush or a fall out of the level, or if the player asks. To ask after the finish starts a new run.
    pub fn follow(
        &mut self,
        state: &State,
        events: &[Event],
        is_asked: bool,
        profile: &Profile,
        world: &World,
    ) -> Option<Start> {
        self.advance(state, profile, TICK_SECONDS);
        if is_asked && self.is_finished() {
            self.progress = Progress {
                respawns: self.progress.respawns,
                ..Progress::new(self.progress.start)
            };
        }
        let has_fallen =
            state.position.y < world.bounds().min.y.min(self.progress.respawn.position.y) - ABYSS;
        (is_asked || has_fallen || events.iter().any(Event::is_fatal)).then(|| self.respawn())
    }

    /// Gives the place to put the character after a mishap: the last checkpoint, or else the start, where the clock restarts.
    pub fn respawn(&mut self) -> Start {
        if self.progress.passed == 0 {
            self.progress.seconds = 0.0;
        }
        self.progress.respawns = self.progress.respawns.wrapping_add(1);
        self.progress.feet = self.progress.respawn.position;
        self.progress.respawn
    }

    /// How often the character has respawned.
    pub fn respawns(&self) -> u32 {
        self.progress.respawns
    }

    /// Whether the level has any checkpoint or finish.
    pub fn has_gates(&self) -> bool {
        !self.stages.is_empty()
    }

    /// How many checkpoints have been passed, and how many there are.
    pub fn checkpoints(&self) -> (usize, usize) {
        (self.progress.passed.min(self.checkpoints), self.checkpoints)
    }

    /// Where the gates are that count next. There are none if the level has no course, or it is done.
    pub fn next_gates(&self) -> impl Iterator<Item = Vec3> {
        self.stages
            .get(self.progress.passed)
            .into_iter()
            .flatten()
            .map(|gate| gate.place.position)
    }

    /// Whether the finish has been reached, after all checkpoints.
    pub fn is_finished(&self) -> bool {
        self.progress.passed > self.checkpoints
    }

    /// The time so far. It starts with the first move, and stops at the finish.
    pub fn seconds(&self) -> f32 {
        self.progress.seconds
    }
}
