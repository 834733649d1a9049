//! Following long work from another thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Lets another thread see how far some work has come, and stop it.
#[derive(Debug, Default)]
pub struct Watch {
    done: AtomicUsize,
    all: AtomicUsize,
    stopped: AtomicBool,
}

impl Watch {
    /// How much of the present stage is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.done.load(Ordering::Relaxed) as f32 / self.all.load(Ordering::Relaxed).max(1) as f32)
            .min(1.0)
    }

    /// Ends the work soon. What it returns is then incomplete.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    /// Whether [`Watch::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn begin(&self, steps: usize) {
        self.done.store(0, Ordering::Relaxed);
        self.all.store(steps, Ordering::Relaxed);
    }

    /// Counts a step, unless the work should end.
    pub(crate) fn step(&self) -> Option<()> {
        self.done.fetch_add(1, Ordering::Relaxed);
        (!self.is_stopped()).then_some(())
    }
}
