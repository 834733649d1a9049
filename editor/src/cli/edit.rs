//! `parapet [FILE]`: the editor.

use std::path::PathBuf;
use std::sync::Arc;

use parapet_runtime::FileError;

use super::failure::Failure;
use super::options::{Options, ViewOptions};
use crate::app::{self, Launch};
use crate::shell::custom::CustomPanel;
use crate::viewport::Orbit;
use crate::{graphics, levels};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The .glb, .gltf, .map or .level.toml to open in the editor [default: the sample level]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    view: ViewOptions,
    /// Keeps the editor's state in this file, and draws without pause. For tests and benchmarks
    #[arg(long, hide = true)]
    report: Option<PathBuf>,
}

pub(super) fn run(
    arguments: Arguments,
    options: &Options,
    panels: Vec<CustomPanel>,
) -> Result<(), Failure> {
    let profile = Arc::unwrap_or_clone(options.profile_choice()?.current);
    // A mistyped command is taken for a file's name, so the message covers both.
    if let Some(file) = &arguments.file
        && !file.exists()
        && levels::named(file).is_none()
    {
        let cause = "no such file or command; see `parapet --help`";
        return Err(FileError::new(file.display(), cause).into());
    }
    // With no --eye, the editor frames the level once that has opened.
    let orbit = if arguments.view.eye.is_some() {
        Some(arguments.view.orbit(Orbit::default())?)
    } else {
        None
    };
    let default_shading = graphics::check_driver().map_err(Failure::Other)?;
    let launch = Launch {
        file: arguments.file,
        scale: options.scale,
        profile,
        stepper: options.stepper.clone(),
        profile_source: options.profile.clone(),
        orbit,
        shading: arguments.view.shading,
        default_shading,
        report: arguments.report,
        panels,
    };
    app::run(launch).map_err(Failure::Other)
}
