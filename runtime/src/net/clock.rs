//! Keeps a client's character just far enough ahead of the server for its input to arrive in time.

use super::wire::{AuthoritativeState, INPUT_WINDOW, MAX_INPUT_DELAY};
use crate::prediction::MAX_TICKS_AHEAD;

/// Input is meant to arrive this many ticks early.
const MARGIN: f64 = 2.0;
/// Within this many ticks of that, nothing is changed. The server's wait for late input covers it.
const SLACK: f64 = 6.0;
/// Once the client is adjusting, it goes on until it is within this many ticks.
const IN_STEP: f64 = 1.0;
/// A change of this many ticks is a stall, and is taken at once rather than smoothed.
const STALL: f64 = 2.0 * SLACK;
/// The weight of each new measurement in a running average.
const SMOOTHING: f64 = 0.2;
/// The clock that other players are drawn by runs at most this share too fast or too slow.
const MAX_SLEW: f64 = 0.04;

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// Ticks since the client was made.
    pub ticks: u64,
    /// In ticks.
    pub round_trip: f64,
    /// The server's tick in a message that arrives now, less `ticks`.
    offset: Option<f64>,
    /// The same, changing so slowly that what is drawn by it moves evenly.
    steady_offset: f64,
    is_adjusting: bool,
}

impl Clock {
    pub fn advance(&mut self) {
        let error = self.offset.unwrap_or_default() - self.steady_offset;
        if error.abs() > STALL {
            self.steady_offset += error;
        } else {
            self.steady_offset += error.clamp(-MAX_SLEW, MAX_SLEW);
        }
        self.ticks += 1;
    }

    /// Measures the round trip and the server's clock by a message that has just arrived.
    pub fn measure(&mut self, message: &AuthoritativeState) {
        let round_trip = self.ticks.saturating_sub(message.echo);
        let round_trip = round_trip.min(INPUT_WINDOW as u64) as f64;
        let offset = message.server_tick as f64 - self.ticks as f64;
        match &mut self.offset {
            Some(average) if (offset - *average).abs() < STALL => {
                *average += (offset - *average) * SMOOTHING;
                self.round_trip += (round_trip - self.round_trip) * SMOOTHING;
            }
            // At first and after a stall, earlier measurements say nothing.
            _ => {
                self.offset = Some(offset);
                self.round_trip = round_trip;
            }
        }
    }

    /// The server's tick in a message that arrives now, smoothed for drawing.
    pub fn steady_server_tick(&self) -> f64 {
        self.ticks as f64 + self.steady_offset
    }

    /// How many ticks a character at `tick` is behind where it should be.
    fn lateness(&self, tick: u64) -> f64 {
        let server_tick = self.ticks as f64 + self.offset.unwrap_or_default();
        server_tick + self.round_trip + MARGIN - tick as f64
    }

    /// For how many ticks a character at `tick` is to be played without input, because it is too
    /// late for any.
    pub fn ticks_missed(&self, tick: u64, is_new_connection: bool) -> usize {
        let lateness = self.lateness(tick);
        if is_new_connection || lateness > MAX_INPUT_DELAY as f64 {
            (lateness as usize).min(MAX_TICKS_AHEAD)
        } else {
            0
        }
    }

    /// How many ticks it is to be played now. That is one, but to get back in step it is none or
    /// two on every other tick.
    pub fn ticks_due(&mut self, tick: u64) -> usize {
        let lateness = self.lateness(tick);
        let tolerance = if self.is_adjusting { IN_STEP } else { SLACK };
        self.is_adjusting = lateness.abs() > tolerance;
        if !(self.is_adjusting && self.ticks.is_multiple_of(2)) {
            1
        } else if lateness > 0.0 {
            2
        } else {
            0
        }
    }
}
