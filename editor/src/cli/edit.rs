//! `parapet [FILE]`: the editor.

use std::path::PathBuf;

use super::{Failure, Options, ViewOptions};
use crate::app::{self, Launch};
use crate::graphics;
use crate::panels::custom::CustomPanel;
use crate::viewport::Orbit;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The .glb, .gltf or .level.toml to open in the editor [default: the sample level]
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
    let profile = options.profile()?;
    if let Some(missing) = arguments
        .file
        .as_ref()
        .filter(|file| !file.exists() && crate::levels::named(file).is_none())
    {
        return Err(parapet_runtime::FileError::new(
            missing.display(),
            "no such file or command; see `parapet --help`",
        )
        .into());
    }
    let orbit = arguments
        .view
        .eye
        .map(|_| arguments.view.orbit(Orbit::default()))
        .transpose()
        .map_err(Failure::Other)?;
    let default_shading = graphics::check_driver().map_err(Failure::Other)?;
    let Arguments {
        file,
        view: ViewOptions { shading, .. },
        report,
    } = arguments;
    app::run(Launch {
        file,
        scale: options.scale,
        profile,
        profile_source: options.profile.clone(),
        orbit,
        shading,
        default_shading,
        report,
        panels,
    })
    .map_err(Failure::Other)
}
