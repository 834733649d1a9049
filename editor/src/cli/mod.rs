//! The command line. Each command is one file.

mod probe;
mod simulate;
mod survey;

use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy::math::Vec3;
use clap::{Parser, Subcommand};
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;

const EXAMPLES: &str = "Examples:
  parapet                                  open the sample level
  parapet arena.glb --profile tactical     open a level of your own
  parapet survey arena.glb                 how much cover is there?
  parapet render arena.glb --out arena.png --eye -8,2,5 --target 0,1,0";

/// A level editor that tints cover, runnable walls and ledges, and plays them in place.
#[derive(Parser)]
#[command(name = "parapet", version, after_help = EXAMPLES)]
struct Arguments {
    /// The .glb, .gltf or .level.toml to open in the editor [default: the sample level]
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

/// What every command takes.
#[derive(clap::Args)]
struct Options {
    /// The character: default, parkour, tactical, or a profile file
    #[arg(long, global = true, value_name = "NAME|FILE", default_value = "default")]
    profile: PathBuf,
    /// Multiplies every length, for a file that is not in metres
    #[arg(long, global = true, value_name = "F", default_value = "1", value_parser = scale, allow_hyphen_values = true)]
    scale: f32,
    /// How many threads survey [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Classifies a level and prints totals
    Survey(survey::Arguments),
    /// Prints what the overlay shows at each of some points
    Probe(probe::Arguments),
    /// Plays scripted input and prints each tick
    Simulate(simulate::Arguments),
}

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("can't write the output: {0}")]
    Output(#[from] std::io::Error),
    #[error("{0}")]
    Other(String),
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Arguments { file, command, options } = Arguments::parse();
    let mut out = BufWriter::new(std::io::stdout());
    let outcome = options.start_threads().and_then(|()| match (command, file) {
        (Some(_), Some(file)) => Err(Failure::Other(format!("put {} after the command's name", file.display()))),
        (Some(Command::Survey(arguments)), _) => survey::run(&arguments, &options, &mut out),
        (Some(Command::Probe(arguments)), _) => probe::run(&arguments, &options, &mut out),
        (Some(Command::Simulate(arguments)), _) => simulate::run(&arguments, &options, &mut out),
        (None, _file) => Ok(()),
    });
    match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            tell(format_args!("error: {failure}"));
            ExitCode::from(2)
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it doesn't panic if that is closed.
fn tell(message: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

impl Options {
    fn start_threads(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|error| Failure::Other(format!("can't start threads: {error}")))
    }

    fn profile(&self) -> Result<Profile, FileError> {
        Profile::load(&self.profile)
    }

    /// Opens a level, and prints its warnings.
    fn level(&self, file: &Path) -> Result<Level, FileError> {
        let loaded = Level::open(file, self.scale)?;
        loaded.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        Ok(loaded.level)
    }
}

fn scale(text: &str) -> Result<f32, String> {
    let factor = text.trim().parse().ok().filter(|factor| (1e-6..=1e6).contains(factor));
    factor.ok_or_else(|| "a scale is a number from 0.000001 to 1000000, such as 0.01 for centimetres".into())
}

/// A number for JSON, rounded to a tenth of a millimetre.
fn rounded(value: impl Into<f64>) -> f64 {
    // Adding zero turns −0 into 0.
    (value.into() * 1e4).round() / 1e4 + 0.0
}

fn triple(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(rounded)
}
