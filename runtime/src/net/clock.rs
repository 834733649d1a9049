//! Keeps a client's character just far enough ahead of the server for its input to arrive in time.

use super::wire::{PATIENCE, Truth, WINDOW};

/// Input is meant to arrive this many ticks early.
const MARGIN: f64 = 2.0;
/// Within this many ticks of that, nothing is changed. The server's patience covers it.
const SLACK: f64 = 6.0;
/// How much of each measurement is believed.
const TRUST: f64 = 0.2;
/// The clock that others are drawn by runs at most this much too fast or too slow.
const SLEW: f64 = 0.04;

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// Ticks since the client was made.
    pub ticks: u64,
    /// In ticks.
    pub round_trip: f64,
    /// The server's tick in news that arrives now, less `ticks`.
    lag: Option<f64>,
    /// The same, changing so slowly that what is drawn by it moves evenly.
    steady_lag: f64,
    adjusting: bool,
}

impl Clock {
    pub fn advance(&mut self) {
        let off = self.lag.unwrap_or_default() - self.steady_lag;
        self.steady_lag += if off.abs() > 2.0 * SLACK {
            off
        } else {
            off.clamp(-SLEW, SLEW)
        };
        self.ticks += 1;
    }

    pub fn hear(&mut self, truth: &Truth) {
        let round_trip = self.ticks.saturating_sub(truth.echo).min(WINDOW as u64) as f64;
        let lag = truth.now as f64 - self.ticks as f64;
        // After a stall, old measurements say nothing.
        let (old, trust) = self
            .lag
            .filter(|old| (lag - old).abs() < 2.0 * SLACK)
            .map_or((lag, 1.0), |old| (old, TRUST));
        self.lag = Some(old + (lag - old) * trust);
        self.round_trip += (round_trip - self.round_trip) * trust;
    }

    /// The server's tick in news that arrives now.
    pub fn heard(&self) -> f64 {
        self.ticks as f64 + self.steady_lag
    }

    fn behind(&self, tick: u64) -> f64 {
        self.ticks as f64 + self.lag.unwrap_or_default() + self.round_trip + MARGIN - tick as f64
    }

    /// How many ticks a character at `tick` is to be played without input, because it is too late for any.
    pub fn missed(&self, tick: u64, is_new: bool) -> usize {
        let behind = self.behind(tick);
        if is_new || behind > PATIENCE as f64 {
            (behind as usize).min(2 * WINDOW)
        } else {
            0
        }
    }

    /// How many ticks it is to be played now: one, or else none or two to get back in step.
    pub fn due(&mut self, tick: u64) -> usize {
        let behind = self.behind(tick);
        self.adjusting = behind.abs() > if self.adjusting { 1.0 } else { SLACK };
        match (self.adjusting && self.ticks.is_multiple_of(2), behind > 0.0) {
            (false, _) => 1,
            (true, true) => 2,
            (true, false) => 0,
        }
    }
}
