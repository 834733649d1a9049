//! The Parapet editor and its command line. This is the only crate with a renderer, a window or egui.
//!
//! Each module uses only those after it: `cli`, `app`, `panels`, `actions`, `model`, `tools`, `play`,
//! `viewport`, `document`, and then the small ones that hold plain data.

mod actions;
mod app;
mod cli;
mod dialogs;
mod document;
mod graphics;
mod model;
mod palette;
mod panels;
mod pictures;
mod play;
mod report;
mod settings;
mod tools;
mod viewport;

pub use cli::run;
