//! The command line. Each command is one file.

mod check;
mod edit;
mod export;
mod options;
mod pace;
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
use std::process::ExitCode;

use bevy::math::Vec3;
use clap::{CommandFactory, Parser, Subcommand};
use options::{Options, Secret, ViewOptions, Weaker};
use parapet_runtime::{FileError, printable};
use values::{address, point};

use crate::panels::custom::CustomPanel;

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
    /// Finds a way between two points or round the course, and writes it as a script for `simulate`
    Route(route::Arguments),
    /// Writes the level as .glb, or its cover, wall-runs and ledges as .json
    Export(export::Arguments),
    /// Plays a level without the editor, alone or on a server
    Play(play::Arguments),
    /// Hosts a networked game; needs no display
    Serve(serve::Arguments),
    /// Prints a script that completes commands in a shell
    #[command(
        after_help = "Example:\n  parapet completions bash > ~/.local/share/bash-completion/completions/parapet"
    )]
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
    let Arguments {
        editor,
        command,
        options,
    } = Arguments::parse();
    let mut out = BufWriter::new(std::io::stdout());
    let outcome = options
        .start_threads()
        .and_then(|()| match (command, editor.file.clone()) {
            (Some(_), Some(file)) => Err(Failure::Other(format!(
                "put {} after the command's name",
                file.display()
            ))),
            (Some(Command::Survey(arguments)), _) => survey::run(&arguments, &options, &mut out),
            (Some(Command::Probe(arguments)), _) => probe::run(&arguments, &options, &mut out),
            (Some(Command::Simulate(arguments)), _) => {
                simulate::run(&arguments, &options, &mut out)
            }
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
    let _ = writeln!(std::io::stderr(), "{}", printable(&message.to_string()));
}

/// A number for JSON, rounded to a tenth of a millimetre.
fn rounded(value: impl Into<f64>) -> f64 {
    // Adding zero turns −0 into 0.
    (value.into() * 1e4).round() / 1e4 + 0.0
}

fn triple(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(rounded)
}
