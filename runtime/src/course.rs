//! A level's checkpoints and finish, and one character's progress through them.

use std::sync::Arc;

use glam::Vec3;

use crate::level::{Gate, Level, Start};
use crate::math::{TOLERANCE, flat};
use crate::movement::{Event, State, TICK_SECONDS};
use crate::profile::Profile;
use crate::world::{KILL_DEPTH, World};

/// One run through a level's checkpoints to its finish.
#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    /// The checkpoints in order, and then the finishes. Any one gate passes its stage.
    stages: Arc<[Vec<Gate>]>,
    /// How many of the stages are checkpoints.
    checkpoints: usize,
    pub(crate) progress: Progress,
    /// That of the state that was last followed.
    last_tick: Option<u64>,
}

/// The part of a run that changes.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Progress {
    passed: usize,
    start: Start,
    /// The last checkpoint passed, or else the start.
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
        // A stage is never empty, and a finish has no order.
        let checkpoints = stages.iter().filter(|stage| stage[0].order.is_some());
        Self {
            checkpoints: checkpoints.count(),
            stages: stages.into(),
            progress: Progress::new(start),
            last_tick: None,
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

    /// Follows the character through a tick of `seconds`. Returns whether it passed a checkpoint or
    /// the finish.
    #[doc(hidden)]
    pub fn advance(&mut self, state: &State, profile: &Profile, seconds: f32) -> bool {
        let from = self.progress.feet;
        let to = state.position;
        self.progress.feet = to;
        // Only horizontal motion starts the clock, so settling onto the floor doesn't.
        let is_waiting = self.progress.seconds == 0.0 && flat(to - from).length() < TOLERANCE;
        if self.is_finished() || is_waiting {
            return false;
        }
        self.progress.seconds += seconds;
        let is_touched = |gate: &&Gate| {
            gate.volume
                .is_touched([from, to], &profile.body, state.crouched)
        };
        let Some(gate) = self.next_stage().iter().find(is_touched) else {
            return false;
        };
        if self.progress.passed < self.checkpoints {
            self.progress.respawn = gate.place;
        }
        self.progress.passed += 1;
        true
    }

    /// The gates that count next, if any are left.
    fn next_stage(&self) -> &[Gate] {
        self.stages
            .get(self.progress.passed)
            .map_or(&[], Vec::as_slice)
    }

    /// Follows the character through a tick, and gives the place to respawn at, if that is due.
    ///
    /// It is after a hazard, a crush or a fall out of the level, or if the player asks. To ask
    /// after the finish starts a new run.
    pub fn follow(
        &mut self,
        state: &State,
        events: &[Event],
        is_asked: bool,
        profile: &Profile,
        world: &World,
    ) -> Option<Start> {
        let ticks = self.ticks_until(state);
        self.advance(state, profile, ticks as f32 * TICK_SECONDS);
        if is_asked && self.is_finished() {
            self.progress = Progress {
                respawns: self.progress.respawns,
                ..Progress::new(self.progress.start)
            };
        }
        // A spawn point may lie below all geometry, and must not count as a fall itself.
        let has_fallen = world.is_fallen_out(state.position)
            && state.position.y < self.progress.respawn.position.y - KILL_DEPTH;
        let has_died = events.iter().any(Event::is_fatal);
        if is_asked || has_fallen || has_died {
            return Some(self.respawn());
        }
        None
    }

    /// A game with a fixed timestep of its own may follow a state twice, or skip one.
    fn ticks_until(&mut self, state: &State) -> u64 {
        let last = self.last_tick.replace(state.tick);
        // A state that no step has made is at tick 0, and tells nothing.
        let elapsed = last.and_then(|last| state.tick.checked_sub(last));
        elapsed.filter(|_| state.tick > 0).unwrap_or(1)
    }

    /// Gives the place to put the character after a mishap: the last checkpoint, or else the start,
    /// where the clock restarts.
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

    /// Where the gates are that count next. There are none if the level has no course, or it is
    /// done.
    pub fn next_gates(&self) -> impl Iterator<Item = Vec3> {
        self.next_stage().iter().map(|gate| gate.place.position)
    }

    /// Whether the finish has been reached, after all checkpoints.
    pub fn is_finished(&self) -> bool {
        self.progress.passed > self.checkpoints
    }

    /// The time so far, in seconds. It starts with the first move, and stops at the finish.
    pub fn seconds(&self) -> f32 {
        self.progress.seconds
    }
}
