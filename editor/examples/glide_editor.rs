//! Parapet with a game's own movement mode. Keep jump held while falling to glide.
//!
//! It takes the same commands, so `route` crosses gaps by gliding, and `serve` hosts gliders.

#[path = "../../runtime/examples/glide/mode.rs"]
mod mode;

fn main() -> std::process::ExitCode {
    parapet_editor::Editor::new().mode(mode::Glide).run()
}
