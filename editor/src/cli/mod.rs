//! The command line. Each command is one file.

mod check;
mod edit;
mod export;
mod play;
mod probe;
mod progress;
mod render;
mod route;
mod serve;
mod simulate;
mod survey;
mod values;
mod verify;

use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy::math::Vec3;
use clap::{CommandFactory, Parser, Subcommand};
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::{Ability, Profile};
use values::{address, point, scale};

use crate::panels::custom::CustomPanel;
use crate::settings::Shading;
use crate::viewport::Orbit;

const EXAMPLES: &str = "Examples:
  parapet                                  open the sample level
  parapet arena.glb --profile tactical     open a level of your own
  parapet play                             play the tutorial and the courses
  parapet survey arena.glb                 how much cover is there?
  parapet verify arena.glb                 can the character do what is tinted?
  parapet check arena.glb                  what is wrong with it?
  parapet export arena.glb --out ai.json   cover, runs and ledges for a game's AI
  parapet render arena.glb --out arena.png --eye -8,2,5 --target 0,1,0

In place of a file, name a built-in level: sample, tutorial, parkour, arena or gym.";

/// A level editor that tints cover, runnable walls and ledges, and plays them in place.
#[derive(Parser)]
#[command(name = "parapet", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    editor: edit::Arguments,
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

/// What the editor and `render` both take.
#[derive(clap::Args)]
struct ViewOptions {
    /// Where the camera is [default: where it sees the whole level]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// What it looks at [default: the middle of the level]
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    target: Option<Vec3>,
    /// How the level is drawn [default: lit, or solid with no graphics card]
    #[arg(long, ignore_case = true)]
    shading: Option<Shading>,
}

/// What `play` and `serve` both take.
#[derive(clap::Args)]
struct Secret {
    /// Only those who give the same text can join [default: the variable PARAPET_SECRET, or none]
    #[arg(long, value_name = "TEXT")]
    secret: Option<String>,
}

/// What `check` and `route` both take.
#[derive(clap::Args)]
struct Weaker {
    /// Switches abilities off: any of jump, double-jump, dash, slide, climb, wall-run and grapple
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Ability::parse)]
    without: Vec<Ability>,
}

#[derive(Subcommand)]
enum Command {
    /// Classifies a level and prints totals
    Survey(survey::Arguments),
    /// Prints what the overlay shows at each of some points
    Probe(probe::Arguments),
    /// Saves a picture of a level with its tints; needs no display
    Render(render::Arguments),
    /// Plays scripted input and prints each tick
    Simulate(simulate::Arguments),
    /// Has the character try sampled spots, and prints how often the tint was right
    Verify(verify::Arguments),
    /// Lists the level's problems; the exit status is 1 if any is an error
    Check(check::Arguments),
    /// Finds a way between two points, and writes it as a script for `simulate`
    Route(route::Arguments),
    /// Writes the level as .glb, or its cover, wall-runs and ledges as .json
    Export(export::Arguments),
    /// Plays a level without the editor, alone or on a server
    Play(play::Arguments),
    /// Hosts a networked game; needs no display
    Serve(serve::Arguments),
    /// Prints a script that completes commands in a shell
    #[command(after_help = "Example:\n  parapet completions bash > ~/.local/share/bash-completion/completions/parapet")]
    Completions {
        /// Which shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("can't write the output: {0}")]
    Output(#[from] std::io::Error),
    #[error(transparent)]
    Net(#[from] parapet_runtime::net::NetError),
    /// The output says what they are.
    #[error("there were findings")]
    Findings,
    #[error("{0}")]
    Other(String),
}

/// Runs the command that the process was started with.
pub(crate) fn run(panels: Vec<CustomPanel>) -> ExitCode {
    let Arguments { editor, command, options } = Arguments::parse();
    let mut out = BufWriter::new(std::io::stdout());
    let outcome = options.start_threads().and_then(|()| match (command, editor.file.clone()) {
        (Some(_), Some(file)) => Err(Failure::Other(format!("put {} after the command's name", file.display()))),
        (Some(Command::Survey(arguments)), _) => survey::run(&arguments, &options, &mut out),
        (Some(Command::Probe(arguments)), _) => probe::run(&arguments, &options, &mut out),
        (Some(Command::Simulate(arguments)), _) => simulate::run(&arguments, &options, &mut out),
        (Some(Command::Verify(arguments)), _) => verify::run(&arguments, &options, &mut out),
        (Some(Command::Render(arguments)), _) => render::run(&arguments, &options),
        (Some(Command::Check(arguments)), _) => check::run(&arguments, &options, &mut out),
        (Some(Command::Route(arguments)), _) => route::run(&arguments, &options, &mut out),
        (Some(Command::Export(arguments)), _) => export::run(&arguments, &options),
        (Some(Command::Play(arguments)), _) => play::run(arguments, &options),
        (Some(Command::Serve(arguments)), _) => serve::run(&arguments, &options, &mut out),
        (Some(Command::Completions { shell }), _) => {
            // The generator would panic on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "parapet", &mut script);
            Ok(out.write_all(&script)?)
        }
        (None, _) => edit::run(editor, &options, panels),
    });
    match out.flush().map_err(Failure::from).and(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Findings) => ExitCode::from(1),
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
        if let Some(built_in) = crate::levels::named(file) {
            return built_in.level(&self.profile()?, self.scale);
        }
        let loaded = Level::open(file, self.scale)?;
        loaded.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        Ok(loaded.level)
    }
}

impl Secret {
    fn text(&self) -> String {
        let variable = || std::env::var_os("PARAPET_SECRET").map(|text| text.to_string_lossy().into_owned());
        self.secret.clone().or_else(variable).unwrap_or_default()
    }
}

impl Weaker {
    fn profile(&self, options: &Options) -> Result<Profile, FileError> {
        Ok(Ability::remove(self.without.iter().copied(), &options.profile()?))
    }
}

impl ViewOptions {
    /// The view that was asked for. `framed` supplies what was not.
    fn orbit(&self, framed: Orbit) -> Result<Orbit, String> {
        match (self.eye, self.target.unwrap_or(framed.focus)) {
            (None, _) => Ok(framed),
            (Some(eye), target) if eye.distance(target) < 1e-3 => Err("--eye and --target are the same point".into()),
            (Some(eye), target) => Ok(Orbit::looking(eye, target)),
        }
    }
}

/// A number for JSON, rounded to a tenth of a millimetre.
fn rounded(value: impl Into<f64>) -> f64 {
    // Adding zero turns −0 into 0.
    (value.into() * 1e4).round() / 1e4 + 0.0
}

fn triple(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(rounded)
}
