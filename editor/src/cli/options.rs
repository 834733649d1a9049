//! The flags that several commands take.

use super::values::{point, scale};
use super::{Failure, tell};
use crate::settings::Shading;
use crate::viewport::Orbit;
use bevy::math::Vec3;
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::{Ability, Profile};
use std::path::{Path, PathBuf};

/// What every command takes.
#[derive(clap::Args)]
pub(super) struct Options {
    /// The character: default, parkour, tactical, or a profile file
    #[arg(
        long,
        global = true,
        value_name = "NAME|FILE",
        default_value = "default"
    )]
    pub profile: PathBuf,
    /// Multiplies every length, for a file that is not in metres
    #[arg(long, global = true, value_name = "F", default_value = "1", value_parser = scale, allow_hyphen_values = true)]
    pub scale: f32,
    /// How many threads survey [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// What the editor and `render` both take.
#[derive(clap::Args)]
pub(super) struct ViewOptions {
    /// Where the camera is [default: where it sees the whole level]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    pub eye: Option<Vec3>,
    /// What it looks at [default: the middle of the level]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    target: Option<Vec3>,
    /// How the level is drawn [default: lit, or solid with no graphics card]
    #[arg(long, ignore_case = true)]
    pub shading: Option<Shading>,
}

/// What `play` and `serve` both take.
#[derive(clap::Args)]
pub(super) struct Secret {
    /// Only those who give the same text can join [default: the variable PARAPET_SECRET, or none]
    #[arg(long, value_name = "TEXT")]
    secret: Option<String>,
}

/// What `check` and `route` both take.
#[derive(clap::Args)]
pub(super) struct Weaker {
    /// Switches abilities off: any of jump, double-jump, dash, slide, climb, wall-run and grapple
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Ability::parse)]
    pub without: Vec<Ability>,
}

impl Options {
    pub fn start_threads(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global()
            .map_err(|error| Failure::Other(format!("can't start threads: {error}")))
    }

    pub fn profile(&self) -> Result<Profile, FileError> {
        Profile::load(&self.profile)
    }

    /// Refuses to write `out` if the run reads it: as the level in `file`, as something that uses, or as the profile.
    pub fn check_out(&self, out: &Path, file: &Path, level: &Level) -> Result<(), FileError> {
        crate::disk::check_not_a_source(out, level, [file, &self.profile])
    }

    /// Opens a level, and prints its warnings.
    pub fn level(&self, file: &Path) -> Result<Level, FileError> {
        if let Some(built_in) = crate::levels::named(file) {
            return built_in.level(&self.profile()?, self.scale);
        }
        let loaded = Level::open(file, self.scale)?;
        loaded
            .warnings
            .iter()
            .for_each(|warning| tell(format_args!("warning: {warning}")));
        Ok(loaded.level)
    }
}

impl Secret {
    pub fn text(&self) -> String {
        let variable =
            || std::env::var_os("PARAPET_SECRET").map(|text| text.to_string_lossy().into_owned());
        self.secret.clone().or_else(variable).unwrap_or_default()
    }
}

impl Weaker {
    pub fn profile(&self, options: &Options) -> Result<Profile, FileError> {
        Ok(Ability::remove(
            self.without.iter().copied(),
            &options.profile()?,
        ))
    }
}

impl ViewOptions {
    /// The view that was asked for. `framed` supplies what was not.
    pub fn orbit(&self, framed: Orbit) -> Result<Orbit, String> {
        match (self.eye, self.target.unwrap_or(framed.focus)) {
            (None, _) => Ok(framed),
            (Some(eye), target) if eye.distance(target) < 1e-3 => {
                Err("--eye and --target are the same point".into())
            }
            (Some(eye), target) => Ok(Orbit::looking(eye, target)),
        }
    }
}
