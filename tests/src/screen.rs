//! An X server and a home folder of a test's own. Needs `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::process::Owned;

/// A screen of 1280×720. Its methods panic when something goes wrong, as a test should.
pub struct Screen {
    _server: Owned,
    display: String,
    home: TempDir,
}

impl Screen {
    /// Starts the server, and waits until it takes clients.
    pub fn start() -> Self {
        let home = tempfile::tempdir().expect("a temporary folder");
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(' '));
        command.arg("-fbdir").arg(home.path());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Owned(command.spawn().expect("Xvfb is installed"));
        let mut output = BufReader::new(server.0.stdout.as_mut().expect("it is piped"));
        let mut number = String::new();
        output
            .read_line(&mut number)
            .expect("Xvfb names its display");
        Self {
            _server: server,
            display: format!(":{}", number.trim()),
            home,
        }
    }

    /// A command that runs the binary on this screen.
    pub fn parapet(&self) -> Command {
        let mut command = crate::parapet();
        command.env("DISPLAY", &self.display);
        for folder in ["CACHE_HOME", "CONFIG_HOME", "DATA_HOME", "RUNTIME_DIR"] {
            command.env(format!("XDG_{folder}"), self.home.path());
        }
        // With no session bus there is no file dialog, whatever desktop the tests are run from.
        command.env_remove("DBUS_SESSION_BUS_ADDRESS");
        command
    }

    /// Runs `xdotool` with these words.
    pub fn xdotool<'a>(&self, words: impl IntoIterator<Item = &'a str>) {
        let mut command = Command::new("xdotool");
        let status = command.args(words).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success());
    }

    /// Waits for Parapet's window, and gives it the keyboard as a window manager would.
    pub fn focus_window(&self) {
        self.xdotool(
            "search --sync --onlyvisible --name Parapet windowmove 0 0 windowfocus".split(' '),
        );
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }
}
