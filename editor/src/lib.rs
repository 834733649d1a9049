//! The Parapet editor and its command line. This is the only crate with a window or egui.
//!
//! As a library, it is the same program with panels of your own:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     parapet_editor::Editor::new()
//!         .panel("Census", |ui, editor| _ = ui.label(format!("{} objects", editor.level().objects.len())))
//!         .run()
//! }
//! ```

mod actions;
mod app;
mod background;
mod cli;
mod dialogs;
mod disk;
mod document;
mod graphics;
mod job;
mod levels;
mod notices;
mod one_shot;
mod palette;
mod play;
mod player;
mod report;
mod requests;
mod settings;
mod shell;
mod text;
mod tools;
mod viewport;
mod widgets;
mod workflows;

pub use bevy_egui::egui;
pub use parapet_runtime as runtime;
use shell::custom::CustomPanel;
pub use shell::custom::PanelContext;

/// The program, before it runs.
#[derive(Default)]
pub struct Editor {
    panels: Vec<CustomPanel>,
}

impl Editor {
    /// Parapet as it ships.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a panel, which docks like the others. `show` is called on each frame that it is seen.
    ///
    /// It replaces any panel that has the same title.
    #[must_use]
    pub fn panel(
        mut self,
        title: &'static str,
        show: impl FnMut(&mut egui::Ui, &mut PanelContext) + Send + Sync + 'static,
    ) -> Self {
        self.panels.insert(
            0,
            CustomPanel {
                title,
                show: Box::new(show),
            },
        );
        self
    }

    /// Runs the command that the process was started with. With none, that is the editor.
    pub fn run(self) -> std::process::ExitCode {
        cli::run(self.panels)
    }
}
