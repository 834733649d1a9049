//! Progress and cancellation for long work.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Lets another thread see how far some work has come, and stop it.
#[derive(Debug, Default)]
pub struct ProgressMonitor {
    steps_done: AtomicUsize,
    steps_in_stage: AtomicUsize,
    stopped: AtomicBool,
}

impl ProgressMonitor {
    /// How much of the present stage is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let done = self.steps_done.load(Ordering::Relaxed);
        let all = self.steps_in_stage.load(Ordering::Relaxed).max(1);
        (done as f32 / all as f32).min(1.0)
    }

    /// Ends the work soon. What it returns is then incomplete.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    /// Whether [`ProgressMonitor::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Starts a stage of this many steps.
    pub(crate) fn begin(&self, steps: usize) {
        self.steps_done.store(0, Ordering::Relaxed);
        self.steps_in_stage.store(steps, Ordering::Relaxed);
    }

    /// Counts a step. Gives `None` if the work should end, so that `?` ends it.
    pub(crate) fn step(&self) -> Option<()> {
        self.steps_done.fetch_add(1, Ordering::Relaxed);
        (!self.is_stopped()).then_some(())
    }
}
