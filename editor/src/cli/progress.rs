//! Progress on standard error, where that is a terminal.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{Survey, Watch};

const EVERY: Duration = Duration::from_millis(200);

pub(super) fn survey(world: &World, profile: &Profile) -> Survey {
    watched("Surveying", |watch| Survey::watched(world, profile, watch))
}

pub(super) fn watched<T>(doing: &str, work: impl FnOnce(&Watch) -> T) -> T {
    let watch = &Watch::default();
    std::thread::scope(|scope| {
        // Dropping the sender, however the work ends, is what stops the other thread.
        let (_working, ended) = channel::<()>();
        if std::io::stderr().is_terminal() {
            scope.spawn(move || show(doing, watch, &ended));
        }
        work(watch)
    })
}

/// Keeps one line current, and wipes it at the end. A terminal that has gone away is no reason to stop the work.
fn show(doing: &str, watch: &Watch, ended: &Receiver<()>) {
    let mut terminal = std::io::stderr();
    let mut line = String::new();
    while ended.recv_timeout(EVERY) == Err(RecvTimeoutError::Timeout) {
        line = format!("{doing} {:3.0} %", 100.0 * watch.progress());
        let _ = write!(terminal, "\r{line}");
    }
    let _ = write!(terminal, "\r{}\r", " ".repeat(line.len()));
}
