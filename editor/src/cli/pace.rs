//! Keeping to the tick rate without a window.

use std::time::{Duration, Instant};

use parapet_runtime::movement::TICK_RATE;

/// After a longer stall than this, the lost ticks are not made up.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// Paces a loop at one pass for each tick.
#[derive(Default)]
pub(super) struct Pace {
    /// When the last tick was due. Counting from that keeps oversleeping from adding up.
    last_due: Option<Instant>,
}

impl Pace {
    /// Sleeps until the next tick is due.
    pub fn wait(&mut self) {
        let now = Instant::now();
        let last_due = match self.last_due {
            Some(due) if now.saturating_duration_since(due) < MAX_CATCH_UP => due,
            _ => now,
        };
        let next_due = last_due + Duration::from_secs(1) / TICK_RATE;
        self.last_due = Some(next_due);
        std::thread::sleep(next_due.saturating_duration_since(now));
    }
}
