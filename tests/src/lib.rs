//! Helpers for driving the real `parapet` binary, from the command line and in a window.

mod gltf;
mod host;
mod process;
mod screen;
mod snapshot;
mod window;

use std::path::PathBuf;
use std::process::Command;

pub use gltf::{NamedBox, write_boxes};
pub use host::Host;
pub use process::Owned;
pub use screen::Screen;
pub use snapshot::snapshot_mismatch;
pub use window::Editor;

/// A command that runs the binary that was built with this test, with no display.
pub fn parapet() -> Command {
    built("parapet")
}

/// The same for one of the examples.
pub fn example(name: &str) -> Command {
    built(&format!("examples/{name}"))
}

fn built(program: &str) -> Command {
    let test = std::env::current_exe().expect("the test knows its own path");
    let binary: PathBuf = test
        .ancestors()
        .nth(2)
        .expect("tests are built in `deps`")
        .join(format!("{program}{}", std::env::consts::EXE_SUFFIX));
    assert!(
        binary.exists(),
        "{} is not built; run `cargo build --workspace --all-targets`",
        binary.display()
    );
    let mut command = Command::new(binary);
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    command
}

/// The arguments that a benchmark was given. Paths in them are from the workspace, so this also
/// changes to that folder from the crate's, where cargo starts it.
pub fn bench_arguments() -> Vec<String> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).expect("the workspace");
    std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect()
}
