//! `parapet serve` on a free port of the loopback interface.

use std::io::{BufRead, BufReader, Lines};
use std::process::{ChildStdout, Stdio};

use crate::process::Owned;

/// A running server. Its methods panic when something goes wrong, as a test should.
pub struct Host {
    /// Where it listens.
    pub address: String,
    log: Lines<BufReader<ChildStdout>>,
    _process: Owned,
}

impl Host {
    /// Starts one, and waits until it listens.
    pub fn start(arguments: &[&str]) -> Self {
        let mut command = crate::parapet();
        command
            .args(["serve", "--bind", "127.0.0.1:0"])
            .args(arguments)
            .stdout(Stdio::piped());
        let mut process = Owned(command.spawn().expect("the server starts"));
        let log = BufReader::new(process.0.stdout.take().expect("it is piped")).lines();
        let mut host = Self {
            address: String::new(),
            log,
            _process: process,
        };
        host.address = host.next_line().trim_start_matches("Listening on ").into();
        host
    }

    /// Waits for the next line of its log.
    pub fn next_line(&mut self) -> String {
        self.log
            .next()
            .and_then(Result::ok)
            .expect("the server is running")
    }
}
