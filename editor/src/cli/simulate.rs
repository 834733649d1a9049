//! `parapet simulate`.

use std::io::Write;
use std::path::PathBuf;

use parapet_runtime::movement::{Event, Mode, Script, default_start, seconds_at, step};
use parapet_runtime::profile::Ability;
use parapet_runtime::read_text;
use parapet_runtime::world::World;
use serde_json::json;

use super::{Failure, Options, rounded, triple};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet simulate arena.glb --script run.json")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// JSON like {"start": [0, 0, 5], "steps": [{"seconds": 1, "move": [0, 1], "hold": ["sprint"]}]}
    #[arg(long, value_name = "F")]
    script: PathBuf,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let profile = options.profile()?;
    let script = Script::from_json(
        &arguments.script.display().to_string(),
        &read_text(&arguments.script)?,
    )?;
    let profile = Ability::remove(script.without.iter().copied(), &profile);
    let level = options.level(&arguments.file)?;
    let world = World::new(&level, &profile);
    let mut state = script.first_state(|| {
        default_start(&level, &profile, &world)
            .map(|start| start.position)
            .unwrap_or_default()
    });
    for input in script.inputs() {
        let events;
        (state, events) = step(&state, &input, &profile, &world);
        let mut line = json!({
            "t": rounded(seconds_at(state.tick)),
            "position": triple(state.position),
            "velocity": triple(state.velocity),
            "mode": state.mode.name(),
            "crouched": state.crouched,
        });
        if matches!(state.mode, Mode::Cover(cover) if cover.lean != 0.0) {
            line["eye"] = json!(triple(state.eye(&profile)));
        }
        if !events.is_empty() {
            line["events"] = events.iter().map(Event::name).collect();
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}
