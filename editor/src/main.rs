//! The `parapet` binary.

fn main() -> std::process::ExitCode {
    parapet_editor::Editor::new().run()
}
