//! A level's checkpoints and finish, and one character's progress through them.

use glam::Vec3;

use crate::level::{Level, Marker, Start, Volume};
use crate::movement::State;
use crate::profile::Profile;

/// One run through a level's checkpoints to its finish.
#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    /// The checkpoints in order, and then the finishes. Any one gate passes its stage.
    stages: Vec<Vec<(Volume, Start)>>,
    checkpoints: usize,
    passed: usize,
    respawn: Start,
    seconds: f32,
    /// Where the feet were after the last tick.
    feet: Vec3,
}

impl Course {
    /// Begins a run at `start`.
    pub fn new(level: &Level, start: Start) -> Self {
        let mut gates: Vec<_> = level
            .markers()
            .filter_map(|(_, marker, transform)| match marker {
                Marker::Checkpoint { order, size } => Some((order, size, transform)),
                Marker::Finish { size } => Some((u32::MAX, size, transform)),
                _ => None,
            })
            .collect();
        gates.sort_by_key(|(order, ..)| *order);
        let stages = || gates.chunk_by(|a, b| a.0 == b.0);
        let gate = |&(_, size, transform): &_| (Volume::new(transform, size), Start::of(transform));
        Self {
            stages: stages().map(|stage| stage.iter().map(gate).collect()).collect(),
            checkpoints: stages().filter(|stage| stage[0].0 != u32::MAX).count(),
            passed: 0,
            respawn: start,
            seconds: 0.0,
            feet: start.position,
        }
    }

    /// Follows the character through a tick of `seconds`. Returns whether it passed a checkpoint or the finish.
    pub fn advance(&mut self, state: &State, profile: &Profile, seconds: f32) -> bool {
        let path = [std::mem::replace(&mut self.feet, state.position), state.position];
        if self.is_finished() {
            return false;
        }
        self.seconds += seconds;
        let mut next = self.stages.get(self.passed).into_iter().flatten();
        let Some((_, place)) = next.find(|(volume, _)| volume.is_touched(path, &profile.body, state.crouched)) else {
            return false;
        };
        if self.passed < self.checkpoints {
            self.respawn = *place;
        }
        self.passed += 1;
        true
    }

    /// Gives the place to put the character after a mishap: the last checkpoint, or else the start, where the clock restarts.
    pub fn respawn(&mut self) -> Start {
        if self.passed == 0 {
            self.seconds = 0.0;
        }
        self.feet = self.respawn.position;
        self.respawn
    }

    /// How many checkpoints have been passed, and how many there are.
    pub fn checkpoints(&self) -> (usize, usize) {
        (self.passed.min(self.checkpoints), self.checkpoints)
    }

    /// Where the gates are that count next. There are none if the level has no course, or it is done.
    pub fn next_gates(&self) -> impl Iterator<Item = Vec3> {
        self.stages.get(self.passed).into_iter().flatten().map(|(_, place)| place.position)
    }

    /// Whether the finish has been reached, after all checkpoints.
    pub fn is_finished(&self) -> bool {
        self.passed > self.checkpoints
    }

    /// The time so far. It stops at the finish.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }
}
