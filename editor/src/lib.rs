//! The Parapet editor and its command line. This is the only crate with a window or egui.
//!
//! As a library, it is the same program with panels and movement modes of your own:
//!
//! ```no_run
//! use parapet_editor::{Editor, PanelContext, egui};
//!
//! fn census(ui: &mut egui::Ui, editor: &mut PanelContext) {
//!     ui.label(format!("{} objects", editor.level().objects.len()));
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Editor::new().panel("Census", census).run()
//! }
//! ```

mod actions;
mod app;
mod background;
mod cli;
mod colors;
mod dialogs;
mod disk;
mod document;
mod graphics;
mod icons;
mod job;
mod levels;
mod notices;
mod one_shot;
mod play;
mod report;
mod requests;
mod settings;
mod shell;
mod standalone;
#[cfg(test)]
mod testing;
mod text;
mod tools;
mod viewport;
mod widgets;
mod workflows;

pub use bevy_egui::egui;
pub use parapet_runtime as runtime;
use parapet_runtime::movement::{CustomMode, Stepper};
use shell::custom::CustomPanel;
pub use shell::custom::PanelContext;

/// The program, before it runs.
#[derive(Default)]
pub struct Editor {
    panels: Vec<CustomPanel>,
    stepper: Stepper,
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
        let show = Box::new(show);
        self.panels.insert(0, CustomPanel { title, show });
        self
    }

    /// Gives the character a game's own movement mode: in play, on a server, in routes and the
    /// problems that follow from them, and in `simulate`.
    ///
    /// Where two could start, the one that was added first does.
    #[must_use]
    pub fn mode(mut self, mode: impl CustomMode) -> Self {
        self.stepper.add_mode(mode);
        self
    }

    /// Runs the command that the process was started with. With none, that is the editor.
    pub fn run(self) -> std::process::ExitCode {
        cli::run(self.panels, self.stepper)
    }
}

// These compile the manual's examples. They are in this crate since it has every feature of the
// runtime switched on.
#[cfg(doctest)]
#[doc = include_str!("../../docs/extending.md")]
struct ExtendingPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/games.md")]
#[doc = include_str!("../../docs/tactics.md")]
struct GamesPage;
