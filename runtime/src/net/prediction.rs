//! A client's own character: played ahead, checked against the server, and rolled back where they differ.

use std::collections::VecDeque;

use glam::Vec3;

use super::arena::{Arena, Avatar};
use super::command::Command;
use super::wire::WINDOW;
use crate::movement::Events;

/// This share of a correction is still hidden after each tick, so that nine tenths are shown in a quarter second.
const FADE: f32 = 0.85;
/// A correction of more metres than this is shown at once, rather than as a flight through walls.
const SNAP: f32 = 4.0;

pub(super) struct Prediction {
    /// The server's latest word.
    pub confirmed: Avatar,
    /// Each command since, with what came of it.
    ahead: VecDeque<(Command, Avatar)>,
    /// What to add to the position for drawing.
    pub offset: Vec3,
    pub corrections: u32,
}

impl Prediction {
    pub fn new(confirmed: Avatar, corrections: u32) -> Self {
        Self {
            confirmed,
            ahead: VecDeque::new(),
            offset: Vec3::ZERO,
            corrections,
        }
    }

    pub fn latest(&self) -> &Avatar {
        self.ahead
            .back()
            .map_or(&self.confirmed, |(_, avatar)| avatar)
    }

    /// Plays a tick, unless the server has been silent for so long that guessing on is pointless.
    pub fn play(&mut self, arena: &Arena, command: Command) -> Events {
        self.offset *= FADE;
        if self.ahead.len() >= 2 * WINDOW {
            return Events::default();
        }
        let (avatar, events) = arena.play(self.latest(), command);
        self.ahead.push_back((command, avatar));
        events
    }

    pub fn confirm(&mut self, arena: &Arena, truth: Avatar) {
        let shown = self.latest().state.position + self.offset;
        let settled = (truth.state.tick.saturating_sub(self.confirmed.state.tick) as usize)
            .min(self.ahead.len());
        let guess = self
            .ahead
            .drain(..settled)
            .next_back()
            .map_or(self.confirmed, |(_, avatar)| avatar);
        self.confirmed = truth;
        if guess != truth {
            let mut latest = truth;
            for (command, avatar) in &mut self.ahead {
                latest = arena.play(&latest, *command).0;
                *avatar = latest;
            }
            // A client that stalled guessed nothing about this tick, and so was not wrong.
            self.corrections += u32::from(guess.state.tick == truth.state.tick);
            self.offset = Some(shown - latest.state.position)
                .filter(|it| it.length() < SNAP)
                .unwrap_or_default();
        }
    }

    /// The commands from a tick on, and the tick of the first.
    pub fn commands_from(&self, tick: u64) -> (u64, Vec<Command>) {
        let first = tick.clamp(self.confirmed.state.tick, self.latest().state.tick);
        let rest = self
            .ahead
            .iter()
            .skip((first - self.confirmed.state.tick) as usize);
        (
            first,
            rest.take(WINDOW).map(|(command, _)| *command).collect(),
        )
    }
}
