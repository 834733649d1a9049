//! Client-side prediction and rollback, for any transport.
//!
//! A client plays its own character ahead of the server with [`Prediction::predict`], which records
//! each input by its tick. It sends those inputs however it likes. When the server's state for some
//! tick comes back, [`Prediction::reconcile`] compares it with what was predicted for that tick. If
//! they differ, it takes the server's state and replays the inputs since.
//!
//! [`State`] and [`Input`] can be serialized. The `net` feature is one transport that is built on
//! this module.
//!
//! ```
//! use parapet_runtime::glam::{Vec2, Vec3};
//! use parapet_runtime::movement::{Input, State, Stepper};
//! use parapet_runtime::prediction::Prediction;
//! use parapet_runtime::{level::Level, profile::Profile, world::World};
//!
//! // Both ends have the same level, profile and stepper.
//! let level = Level::from_toml("floor", "[[block]]\nsize = [40, 1, 40]\nat = [0, -1, 0]")?;
//! let profile = Profile::default();
//! let world = World::new(&level, &profile);
//! let stepper = Stepper::default();
//! let step = |state: &State, input: &Input| stepper.step(state, input, &profile, &world);
//!
//! // The client walks for ten ticks, without waiting for the server.
//! let mut on_server = State::new(Vec3::ZERO, 0.0);
//! let mut client = Prediction::new(on_server);
//! for _ in 0..10 {
//!     client.predict(Input::new(Vec2::Y, 0.0, []), step);
//! }
//!
//! // The first four inputs reach the server, and its answer is what the client predicted.
//! let (_first_tick, inputs) = client.inputs_from(on_server.tick);
//! for input in inputs.take(4) {
//!     (on_server, _) = step(&on_server, input);
//! }
//! client.reconcile(on_server, step);
//! assert_eq!(client.corrections(), 0);
//!
//! // The server moves the character. The client rolls back, and replays its other six inputs.
//! on_server.position.x += 1.0;
//! client.reconcile(on_server, step);
//! assert_eq!(client.corrections(), 1);
//! assert_eq!(client.latest().tick, 10);
//! assert_eq!(client.latest().position.x, 1.0);
//!
//! // It is still drawn where it was, and eases over in the next ticks.
//! assert_eq!((client.latest().position + client.visual_offset()).x, 0.0);
//! # Ok::<(), parapet_runtime::FileError>(())
//! ```

use std::collections::VecDeque;

use glam::Vec3;

use crate::movement::{Input, State, TICK_RATE};

/// A prediction gets at most this many ticks ahead of the server. After four seconds of silence,
/// guessing on is pointless, and each rollback would cost more.
pub const MAX_TICKS_AHEAD: usize = 4 * TICK_RATE as usize;

/// This share of a correction is still hidden after each tick, so that nine tenths of it are shown
/// in a quarter of a second.
const OFFSET_DECAY: f32 = 0.85;
/// A correction of more metres than this is shown at once, rather than as a flight through walls.
const SNAP_DISTANCE: f32 = 4.0;

/// A client's own character: played ahead, checked against the server, and rolled back where they
/// differ.
///
/// `S` is all that is rolled back. A game that predicts more than movement, such as ammunition, can
/// use a type of its own that holds the [`State`]. `I` is the input of one tick, in whatever form
/// the server plays it, so quantize it before it is predicted.
///
/// The methods that play take a `step`, which must be pure and advance [`State::tick`] by one.
#[derive(Debug, Clone)]
pub struct Prediction<S = State, I = Input> {
    confirmed: S,
    /// Each tick since `confirmed`, oldest first.
    predicted: VecDeque<PredictedTick<S, I>>,
    visual_offset: Vec3,
    corrections: u32,
}

#[derive(Debug, Clone)]
struct PredictedTick<S, I> {
    input: I,
    result: S,
}

impl AsRef<State> for State {
    fn as_ref(&self) -> &State {
        self
    }
}

impl<S: AsRef<State> + PartialEq, I> Prediction<S, I> {
    /// Begins at a state that the server has sent.
    pub fn new(confirmed: S) -> Self {
        Self {
            confirmed,
            predicted: VecDeque::new(),
            visual_offset: Vec3::ZERO,
            corrections: 0,
        }
    }

    /// Forgets all but the count of corrections, as after reconnecting. The new state may be from
    /// any tick.
    pub fn restart(&mut self, confirmed: S) {
        *self = Self {
            corrections: self.corrections,
            ..Self::new(confirmed)
        };
    }

    /// The state after the latest input.
    pub fn latest(&self) -> &S {
        match self.predicted.back() {
            Some(tick) => &tick.result,
            None => &self.confirmed,
        }
    }

    /// The latest state from the server.
    pub fn confirmed(&self) -> &S {
        &self.confirmed
    }

    /// What to add to the latest position for drawing, in metres, so that a correction is smooth.
    pub fn visual_offset(&self) -> Vec3 {
        self.visual_offset
    }

    /// How often the server's state has differed from the prediction.
    pub fn corrections(&self) -> u32 {
        self.corrections
    }

    /// Plays one tick, and records its input. Returns what `step` gives besides the state, such as
    /// its events, or `None` without playing if it is [`MAX_TICKS_AHEAD`] already.
    pub fn predict<E>(&mut self, input: I, step: impl FnOnce(&S, &I) -> (S, E)) -> Option<E> {
        self.visual_offset *= OFFSET_DECAY;
        if self.predicted.len() >= MAX_TICKS_AHEAD {
            return None;
        }
        let (result, events) = step(self.latest(), &input);
        self.predicted.push_back(PredictedTick { input, result });
        Some(events)
    }

    /// Takes a state from the server, and rolls back to it unless it is what was predicted. The
    /// events of replayed ticks are dropped. A state that is older than the last is ignored.
    pub fn reconcile<E>(&mut self, authoritative: S, mut step: impl FnMut(&S, &I) -> (S, E)) {
        let tick = authoritative.as_ref().tick;
        let Some(elapsed) = tick.checked_sub(self.confirmed.as_ref().tick) else {
            return;
        };
        let drawn_at = self.latest().as_ref().position + self.visual_offset;
        let settled = elapsed.min(self.predicted.len() as u64) as usize;
        let last_settled = self.predicted.drain(..settled).next_back();
        let last_confirmed = std::mem::replace(&mut self.confirmed, authoritative);
        let guess = last_settled.map_or(last_confirmed, |settled| settled.result);
        if guess == self.confirmed {
            return;
        }

        let mut previous = &self.confirmed;
        for predicted in &mut self.predicted {
            (predicted.result, _) = step(previous, &predicted.input);
            previous = &predicted.result;
        }
        // A client that has fallen behind guessed nothing about this tick, and so was not wrong.
        if guess.as_ref().tick == tick {
            self.corrections += 1;
        }
        let offset = drawn_at - self.latest().as_ref().position;
        self.visual_offset = if offset.length() < SNAP_DISTANCE {
            offset
        } else {
            Vec3::ZERO
        };
    }

    /// The recorded inputs from `tick` on, to send to a server that has all before that.
    ///
    /// An input's tick is that of the state that it is played on. The number that is returned is
    /// the tick of the first, which is the nearest to `tick` that is still recorded.
    pub fn inputs_from(&self, tick: u64) -> (u64, impl Iterator<Item = &I>) {
        let oldest = self.confirmed.as_ref().tick;
        let skipped = tick.saturating_sub(oldest).min(self.predicted.len() as u64);
        let ticks = self.predicted.iter().skip(skipped as usize);
        (oldest + skipped, ticks.map(|tick| &tick.input))
    }
}
