//! Progress on standard error, where that is a terminal.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use parapet_survey::Watch;

const EVERY: Duration = Duration::from_millis(200);

pub(super) fn watched<T>(doing: &str, work: impl FnOnce(&Watch) -> T) -> T {
    let (watch, (_working, ended)) = (&Watch::default(), channel::<()>());
    std::thread::scope(|scope| {
        let (_working, mut terminal) = (_working, std::io::stderr());
        if terminal.is_terminal() {
            scope.spawn(move || {
                while ended.recv_timeout(EVERY) == Err(RecvTimeoutError::Timeout) {
                    let _ = write!(terminal, "\r{doing} {:3.0} %", 100.0 * watch.progress());
                }
                let _ = write!(terminal, "\r{:1$}\r", "", doing.len() + 6);
            });
        }
        work(watch)
    })
}
