//! `parapet simulate`: plays a script, and prints one line of JSON for each tick.

use std::io::Write;
use std::path::{Path, PathBuf};

use parapet_runtime::movement::{Event, Mode, Script, State, default_start, seconds_at};
use parapet_runtime::profile::{Ability, Profile};
use parapet_runtime::world::World;
use parapet_runtime::{FileError, read_text};
use serde_json::{Value, json};

use super::failure::Failure;
use super::options::Options;
use super::output::{rounded, rounded_vector};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet simulate arena.glb --script run.json")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// JSON like {"start": [0, 0, 5],
    /// "steps": [{"seconds": 1, "move": [0, 1], "hold": ["sprint"]}]}
    #[arg(long, value_name = "F")]
    script: PathBuf,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let script = read_script(&arguments.script)?;
    let (level, profile) = options.load_level(&arguments.file)?;
    let profile = Ability::remove(script.without.iter().copied(), &profile);
    let world = World::new(&level, &profile);

    let mut state = script.first_state(|| {
        let spawn_point = default_start(&level, &profile, &world);
        spawn_point.map(|start| start.position).unwrap_or_default()
    });
    for input in script.inputs() {
        let (next, events) = options.stepper.step(&state, &input, &profile, &world);
        state = next;
        let mut line = state_json(&state, &profile);
        if !events.is_empty() {
            line["events"] = events.iter().map(Event::name).collect();
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn read_script(path: &Path) -> Result<Script, FileError> {
    let text = read_text(path)?;
    Script::from_json(&path.display().to_string(), &text)
}

fn state_json(state: &State, profile: &Profile) -> Value {
    let mut line = json!({
        "t": rounded(seconds_at(state.tick)),
        "position": rounded_vector(state.position),
        "velocity": rounded_vector(state.velocity),
        "mode": state.mode.name(),
        "crouched": state.crouched,
    });
    let is_peeking = matches!(state.mode, Mode::Cover(cover) if cover.lean != 0.0);
    if is_peeking {
        line["eye"] = json!(rounded_vector(state.eye(profile)));
    }
    line
}
