//! Keeping to the tick rate without a window.

use std::time::{Duration, Instant};

use parapet_runtime::movement::TICK_RATE;

/// After a longer hold-up than this, the lost time is not made up.
const CATCH_UP: Duration = Duration::from_millis(250);

/// When the next tick is due.
#[derive(Default)]
pub(super) struct Pace(Option<Instant>);

impl Pace {
    pub fn wait(&mut self) {
        let now = Instant::now();
        let last = self
            .0
            .filter(|last| now.saturating_duration_since(*last) < CATCH_UP)
            .unwrap_or(now);
        std::thread::sleep(
            self.0
                .insert(last + Duration::from_secs(1) / TICK_RATE)
                .saturating_duration_since(now),
        );
    }
}
