//! Child processes that a test can't leave behind.

use std::process::{Child, Command};

/// A process that ends with its owner.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        if !matches!(self.0.try_wait(), Ok(None)) {
            return;
        }
        // A polite signal first lets Xvfb remove its socket.
        let signalled = Command::new("kill").arg(self.0.id().to_string()).status();
        if !signalled.is_ok_and(|status| status.success()) {
            let _ = self.0.kill();
        }
        let _ = self.0.wait();
    }
}
