//! Fitting ticks into the game's own fixed timestep.
//!
//! A tick is played as soon as any part of it is due, so the ticks are never behind the game's
//! clock, and are ahead of it by less than one. What is drawn lies that far back in the latest tick.
//!
//! ```text
//!   ticks         |-------|-------|-------|
//!   FixedUpdate   |----|----|----|----|
//!                                     <--->  lead
//! ```

use std::time::Duration;

use bevy::prelude::{Fixed, Time};

use crate::movement::TICK_RATE;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pace {
    /// How many ticks this run of `FixedUpdate` plays.
    pub ticks_due: u32,
    lead: Duration,
}

/// It is rounded as `Time::<Fixed>::from_hz` rounds, so at [`TICK_RATE`] there is never a lead.
pub(super) fn tick_length() -> Duration {
    Duration::from_secs_f64(f64::from(TICK_RATE).recip())
}

impl Pace {
    pub(super) fn advance(&mut self, timestep: Duration) {
        self.ticks_due = 0;
        while self.lead < timestep {
            self.lead += tick_length();
            self.ticks_due += 1;
        }
        self.lead -= timestep;
    }

    /// Where in the latest tick this frame is drawn, from 0 to 1. It is negative if the frame falls
    /// in an earlier tick.
    pub fn share_shown(&self, time: &Time<Fixed>) -> f32 {
        let left_of_timestep = time.timestep().saturating_sub(time.overstep());
        1.0 - (self.lead + left_of_timestep).div_duration_f32(tick_length())
    }

    /// How far the ticks are ahead of the game's clock, as a share of one.
    pub(super) fn lead(&self) -> f32 {
        self.lead.div_duration_f32(tick_length())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_at_any_rate_has_a_minute_of_ticks() {
        for rate in [7, 30, 50, 60, 64, 144] {
            let mut pace = Pace::default();
            let mut ticks = 0;
            for _ in 0..60 * rate {
                pace.advance(Duration::from_secs_f64(1.0 / f64::from(rate)));
                ticks += pace.ticks_due;
                assert!(rate != TICK_RATE || (pace.ticks_due == 1 && pace.lead() == 0.0));
                assert!(pace.lead() <= 1.0);
            }
            assert!(ticks.abs_diff(60 * TICK_RATE) <= 1, "{ticks} at {rate} Hz");
        }
    }
}
