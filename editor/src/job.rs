//! Work in the background that can be followed and stopped, and whose failure reaches the user.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use bevy::platform::cell::SyncCell;
use bevy::prelude::Message;
use parapet_survey::ProgressMonitor;

/// Some work that is under way. Dropping it asks the work to stop.
///
/// Each job has a thread pool of its own, so the tints of an edit never queue behind a long search.
pub(crate) struct Job<T> {
    name: &'static str,
    monitor: Arc<ProgressMonitor>,
    outcome: SyncCell<Receiver<Result<T, JobError>>>,
}

/// Why a job gave no result. As a message, it is shown to the user.
#[derive(Message, Debug, Clone, thiserror::Error)]
#[error("{job} failed: {cause}. That is a fault in Parapet, so please report it.")]
pub(crate) struct JobError {
    job: &'static str,
    cause: String,
}

impl<T: Send + 'static> Job<T> {
    /// Starts work on one thread. `name` begins a sentence, as "Exporting" does.
    pub fn start(
        name: &'static str,
        work: impl FnOnce(&ProgressMonitor) -> T + Send + 'static,
    ) -> Self {
        Self::with_threads(name, 1, work)
    }

    /// Starts work whose parallel iterators get as many threads as the user allows.
    pub fn start_parallel(
        name: &'static str,
        work: impl FnOnce(&ProgressMonitor) -> T + Send + 'static,
    ) -> Self {
        Self::with_threads(name, rayon::current_num_threads(), work)
    }

    fn with_threads(
        name: &'static str,
        threads: usize,
        work: impl FnOnce(&ProgressMonitor) -> T + Send + 'static,
    ) -> Self {
        let (sender, outcome) = channel();
        let monitor = Arc::new(ProgressMonitor::default());
        let job = Self {
            name,
            monitor: monitor.clone(),
            outcome: SyncCell::new(outcome),
        };
        // A send fails only if the job has been dropped, and then no one wants the outcome.
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.spawn(move || {
                let outcome = catch_failure(name, || work(&monitor));
                let _ = sender.send(outcome);
            }),
            Err(error) => {
                let _ = sender.send(Err(JobError::new(name, error)));
            }
        }
        job
    }

    /// How much of the present stage is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.monitor.progress()
    }

    /// Asks the work to end soon. It still has an outcome.
    pub fn stop(&self) {
        self.monitor.stop();
    }

    pub fn is_stopped(&self) -> bool {
        self.monitor.is_stopped()
    }

    /// The outcome, if the work is over. It is given only once.
    pub fn poll(&mut self) -> Option<Result<T, JobError>> {
        match self.outcome.get().try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(error @ TryRecvError::Disconnected) => Some(Err(JobError::new(self.name, error))),
        }
    }

    /// Empties a slot whose job is over, and returns the outcome.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T, JobError>> {
        let outcome = slot.as_mut()?.poll()?;
        *slot = None;
        Some(outcome)
    }

    /// Blocks until the work is over.
    pub fn wait(mut self) -> Result<T, JobError> {
        let received = self.outcome.get().recv();
        received.map_err(|error| JobError::new(self.name, error))?
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.monitor.stop();
    }
}

impl JobError {
    fn new(job: &'static str, cause: impl ToString) -> Self {
        Self {
            job,
            cause: cause.to_string(),
        }
    }
}

/// Does some work on this thread, and turns a panic into an error.
pub(crate) fn catch_failure<T>(
    name: &'static str,
    work: impl FnOnce() -> T,
) -> Result<T, JobError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let literal = panic.downcast_ref::<&str>().copied();
        JobError::new(name, formatted.or(literal).unwrap_or("it gave no reason"))
    })
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_panic_on_any_of_its_threads_names_the_job_and_the_cause() {
        let job = Job::start_parallel("Counting", |_| {
            (0..64)
                .into_par_iter()
                .for_each(|number| assert!(number != 40, "no {number}"));
        });
        let message = job.wait().unwrap_err().to_string();
        assert!(message.starts_with("Counting failed: no 40."), "{message}");
    }

    #[test]
    fn dropping_a_job_stops_its_work() {
        let (sender, stopped) = channel();
        let job = Job::start("Waiting", move |monitor| {
            while !monitor.is_stopped() {
                std::thread::yield_now();
            }
            sender.send(()).unwrap();
        });
        drop(job);
        assert_eq!(stopped.recv(), Ok(()));
    }
}
