//! The command line. Each command is one file, with its `Arguments` and its `run`.
//!
//! The doc comments on commands and their arguments are the text of `--help`.

// The commands.
mod check;
mod cover;
mod edit;
mod export;
mod play;
mod probe;
mod render;
mod route;
mod serve;
mod simulate;
mod skirmish;
mod survey;
mod verify;

// What they share.
mod failure;
mod options;
mod output;
mod pace;
mod progress;
mod screenshot;
mod values;

use std::io::{BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use parapet_runtime::movement::Stepper;

use self::failure::Failure;
use self::options::Options;
use self::output::print_to_stderr;
use crate::shell::custom::CustomPanel;

/// The exit status of a command that ran, and found something wrong with the level.
const EXIT_FINDINGS: u8 = 1;
/// The exit status of one that could not run. clap gives the same for bad arguments.
const EXIT_FAILURE: u8 = 2;

const EXAMPLES: &str = "Examples:
  parapet                                  open the sample level
  parapet arena.glb --profile tactical     open a level of your own
  parapet play                             play the tutorial and the courses
  parapet survey arena.glb                 how much cover is there?
  parapet verify arena.glb                 can the character do what is tinted?
  parapet check arena.glb                  what is wrong with it?
  parapet skirmish arena                   which team wins on it?
  parapet export arena.glb --out ai.json   cover, runs and ledges for a game's AI
  parapet render arena.glb --out arena.png --eye -8,2,5 --target 0,1,0

In place of a file, name a built-in level: sample, tutorial, parkour, adventure, arena, outpost or gym.";

/// A level editor that tints cover, runnable walls and ledges, and plays them in place.
#[derive(Parser)]
#[command(name = "parapet", version, after_help = EXAMPLES)]
struct CommandLine {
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
    /// Lists the spots near a place that hide from some threats; the exit status is 1 if there is none
    Cover(cover::Arguments),
    /// Has bots of the level's teams fight, and prints who wins
    Skirmish(skirmish::Arguments),
    /// Writes the level as .glb, its cover, wall-runs and ledges as .json, or its .tactics
    Export(export::Arguments),
    /// Plays a level without the editor, alone or on a server
    Play(play::Arguments),
    /// Hosts a networked game; needs no display
    Serve(serve::Arguments),
    /// Prints a script that completes commands in a shell
    #[command(after_help = "Example:
  parapet completions bash > ~/.local/share/bash-completion/completions/parapet")]
    Completions {
        /// Which shell
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

/// Runs the command that the process was started with.
pub(crate) fn run(panels: Vec<CustomPanel>, stepper: Stepper) -> ExitCode {
    let mut command_line = CommandLine::parse();
    command_line.options.stepper = stepper;
    let mut out = BufWriter::new(std::io::stdout());
    let outcome = dispatch(command_line, panels, &mut out);
    // What a command has written is flushed even if it failed.
    match out.flush() {
        Ok(()) => exit_code(outcome),
        Err(error) => exit_code(Err(error.into())),
    }
}

fn dispatch(
    command_line: CommandLine,
    panels: Vec<CustomPanel>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let options = &command_line.options;
    options.start_threads()?;
    let Some(command) = command_line.command else {
        return edit::run(command_line.editor, options, panels);
    };
    if let Some(file) = &command_line.editor.file {
        let message = format!("put {} after the command's name", file.display());
        return Err(Failure::Other(message));
    }
    match command {
        Command::Survey(arguments) => survey::run(&arguments, options, out),
        Command::Probe(arguments) => probe::run(&arguments, options, out),
        Command::Render(arguments) => render::run(&arguments, options),
        Command::Simulate(arguments) => simulate::run(&arguments, options, out),
        Command::Verify(arguments) => verify::run(&arguments, options, out),
        Command::Check(arguments) => check::run(&arguments, options, out),
        Command::Route(arguments) => route::run(&arguments, options, out),
        Command::Cover(arguments) => cover::run(&arguments, options, out),
        Command::Skirmish(arguments) => skirmish::run(&arguments, options, out),
        Command::Export(arguments) => export::run(&arguments, options),
        Command::Play(arguments) => play::run(arguments, options),
        Command::Serve(arguments) => serve::run(&arguments, options, out),
        Command::Completions { shell } => write_completions(shell, out),
    }
}

fn write_completions(shell: Shell, out: &mut impl Write) -> Result<(), Failure> {
    // The generator would panic on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "parapet", &mut script);
    out.write_all(&script)?;
    Ok(())
}

/// The exit status for an outcome. It prints the error, if there is one.
fn exit_code(outcome: Result<(), Failure>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Findings) => ExitCode::from(EXIT_FINDINGS),
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            print_to_stderr(&format!("error: {failure}"));
            ExitCode::from(EXIT_FAILURE)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// clap names a group after each struct, and panics over a repeated name if its debug
    /// assertions are on. They are off in this workspace, but on in a crate that embeds the editor.
    #[test]
    fn no_command_has_two_argument_groups_of_one_name() {
        let root = CommandLine::command();
        for command in root.get_subcommands().chain([&root]) {
            let mut names = HashSet::new();
            for group in command.get_groups() {
                assert!(names.insert(group.get_id()), "{}", group.get_id());
            }
        }
    }
}
