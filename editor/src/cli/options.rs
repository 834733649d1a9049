//! The flags that several commands take.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::math::Vec3;
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::movement::Stepper;
use parapet_runtime::profile::{Ability, Profile};

use super::failure::Failure;
use super::output::print_warnings;
use super::values::{point, scale};
use crate::disk::check_not_a_source;
use crate::document::{Opened, Opening, ProfileChoice};
use crate::levels;
use crate::settings::Shading;
use crate::viewport::Orbit;

const MAX_THREADS: i64 = 256;
/// rayon takes a count of zero to mean its default, which is one thread for each core.
const DEFAULT_THREADS: u16 = 0;
/// A camera that is within this many metres of its target has no direction to look in.
const MIN_EYE_DISTANCE: f32 = 1e-3;

/// What every command takes.
#[derive(clap::Args)]
pub(super) struct Options {
    /// The character: default, parkour, tactical, adventure, or a profile file [default: the level's own]
    #[arg(long, global = true, value_name = "NAME|FILE")]
    pub profile: Option<PathBuf>,
    /// Multiplies every length, for a file that is not in metres
    #[arg(long, global = true, value_name = "F", default_value = "1")]
    #[arg(value_parser = scale, allow_hyphen_values = true)]
    pub scale: f32,
    /// How many threads survey [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// No flag: the movement modes that the program was built with.
    #[arg(skip)]
    pub stepper: Stepper,
}

/// What the editor and `render` both take.
#[derive(clap::Args)]
pub(super) struct ViewOptions {
    /// Where the camera is [default: where it sees the whole level]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    pub eye: Option<Vec3>,
    /// What it looks at [default: the middle of the level]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "eye")]
    target: Option<Vec3>,
    /// How the level is drawn [default: lit, or solid with no graphics card]
    #[arg(long, ignore_case = true)]
    pub shading: Option<Shading>,
}

/// What `play` and `serve` both take.
#[derive(clap::Args)]
pub(super) struct SecretOption {
    /// Only those who give the same text can join [default: the variable PARAPET_SECRET, or none]
    #[arg(long, value_name = "TEXT")]
    secret: Option<String>,
}

/// What `check` and `route` both take.
#[derive(clap::Args)]
pub(super) struct AbilityOptions {
    /// Switches abilities off: any of jump, double-jump, dash, slide, climb, wall-run, grapple,
    /// ladder, jump-pad, zipline, hurdle and hang
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Ability::parse)]
    pub without: Vec<Ability>,
}

/// Adds the way round to an error about a level's own profile.
fn with_profile_advice(mut error: FileError) -> FileError {
    error.cause += ". Mend that, or give --profile";
    error
}

impl Options {
    /// Sets the size of rayon's global pool, which the editor's jobs also go by.
    pub fn start_threads(&self) -> Result<(), Failure> {
        let threads = self.threads.unwrap_or(DEFAULT_THREADS);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global()
            .map_err(|error| Failure::Other(format!("can't start threads: {error}")))
    }

    /// The modes to search with, if only the tints that are reached are wanted.
    pub fn reached_by(&self, only_reached: bool) -> Option<Stepper> {
        only_reached.then(|| self.stepper.clone())
    }

    /// The profile of `--profile`, which overrules a level's own.
    pub fn profile_choice(&self) -> Result<ProfileChoice, FileError> {
        let Some(name_or_path) = &self.profile else {
            return Ok(ProfileChoice::default());
        };
        Ok(ProfileChoice {
            current: Arc::new(Profile::load(name_or_path)?),
            overrules: true,
        })
    }

    /// Reads a level file or builds a built-in level, and prints its warnings. It comes with the
    /// profile to use for it.
    pub fn load_level(&self, file: &Path) -> Result<(Level, Profile), FileError> {
        let choice = self.profile_choice()?;
        let level = if let Some(built_in) = levels::named(file) {
            built_in.level(&choice.current, self.scale)?
        } else {
            let loaded = Level::open(file, self.scale).map_err(|it| with_level_advice(it, file))?;
            print_warnings(&loaded.warnings);
            loaded.level
        };
        let profile = choice.profile_for(&level).map_err(with_profile_advice)?;
        Ok((level, profile))
    }

    /// The same with its collision world and its textures, for the commands that draw.
    pub fn open_to_draw(&self, file: &Path) -> Result<Opened, FileError> {
        let choice = self.profile_choice()?;
        let opened = Opened::read(Opening::named(file), self.scale, &choice, |_progress| {})?;
        print_warnings(&opened.warnings);
        match opened.profile_error {
            Some(error) => Err(with_profile_advice(error)),
            None => Ok(opened),
        }
    }

    /// Refuses to write `out` if it is an input: the level's `file`, an import, or a profile.
    pub fn check_out(&self, out: &Path, file: &Path, level: &Level) -> Result<(), FileError> {
        check_not_a_source(
            out,
            level,
            self.profile.as_deref().into_iter().chain([file]),
        )
    }
}

/// A bare word that is no file may have been meant for a built-in level.
fn with_level_advice(mut error: FileError, file: &Path) -> FileError {
    if file.extension().is_none() && !file.exists() {
        let names = levels::ALL.map(|level| level.name).join(", ");
        error.cause += &format!("; the built-in levels are {names}");
    }
    error
}

impl ViewOptions {
    /// The view that was asked for. `framed` supplies what was not.
    pub fn orbit(&self, framed: Orbit) -> Result<Orbit, Failure> {
        let Some(eye) = self.eye else {
            return Ok(framed);
        };
        let target = self.target.unwrap_or(framed.focus);
        if eye.distance(target) < MIN_EYE_DISTANCE {
            let message = "--eye and --target are the same point";
            return Err(Failure::Other(message.into()));
        }
        Ok(Orbit::looking(eye, target))
    }
}

impl SecretOption {
    /// The secret, which is empty if there is none.
    pub fn text(&self) -> String {
        if let Some(secret) = &self.secret {
            return secret.clone();
        }
        let variable = std::env::var_os("PARAPET_SECRET").unwrap_or_default();
        variable.to_string_lossy().into_owned()
    }
}

impl AbilityOptions {
    /// A profile without the abilities that are switched off.
    pub fn applied_to(&self, profile: &Profile) -> Profile {
        Ability::remove(self.without.iter().copied(), profile)
    }
}
