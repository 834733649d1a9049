//! `parapet skirmish`: bots of the level's teams fight some rounds.

use std::io::Write;
use std::path::PathBuf;

use clap::value_parser;
use parapet_runtime::{FileError, printable};
use parapet_survey::skirmish::{NoSkirmish, Skirmish, Terms};
use parapet_survey::tactics::Team;

use super::failure::Failure;
use super::options::Options;
use super::output::point_text;
use super::progress;
use crate::background::MEND_IMPORT;

#[derive(clap::Args)]
#[command(
    after_help = "Each start needs a `team`, and there must be two teams or more.

Examples:
  parapet skirmish arena
  parapet skirmish yard.level.toml --bots 6 --rounds 100 --json"
)]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// How many bots each team has
    #[arg(long, value_name = "N", default_value_t = Terms::default().bots)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Terms::MAX_BOTS)))]
    bots: u32,
    /// How many rounds they fight
    #[arg(long, value_name = "N", default_value_t = Terms::default().rounds)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Terms::MAX_ROUNDS)))]
    rounds: u32,
    /// The same seed gives the same rounds
    #[arg(long, value_name = "S", default_value_t = Terms::default().seed)]
    seed: u64,
    /// Prints JSON, with every death
    #[arg(long)]
    json: bool,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let file = arguments.file.display();
    let refusal = |why: NoSkirmish| FileError::new(&file, why);
    let (level, profile) = options.load_level(&arguments.file)?;
    level.check_imports_present(&file, MEND_IMPORT)?;
    NoSkirmish::check_teams(&Team::all(&level)).map_err(refusal)?;
    let field = progress::bake(&level, &profile, &options.stepper, &[])?;
    let terms = Terms {
        bots: arguments.bots,
        rounds: arguments.rounds,
        seed: arguments.seed,
    };
    let fought = progress::show("Fighting", |monitor| {
        Skirmish::fight(&field, terms, monitor)
    });
    let skirmish = fought.map_err(refusal)?;
    if arguments.json {
        writeln!(out, "{}", skirmish.to_json())?;
    } else {
        write_summary(&skirmish, out)?;
    }
    Ok(())
}

fn write_summary(skirmish: &Skirmish, out: &mut impl Write) -> std::io::Result<()> {
    let mut rows = Vec::new();
    for (index, team) in skirmish.field.teams().iter().enumerate() {
        let label = format!("{} wins", printable(&team.name));
        rows.push((label, skirmish.wins(Some(index)).to_string()));
    }
    rows.push(("Draws".into(), skirmish.wins(None).to_string()));
    let figures = skirmish.figures(skirmish.cover_metres());
    rows.extend(figures.map(|(label, value)| (label.into(), value)));
    let width = rows.iter().map(|(label, _)| label.chars().count()).max();
    let width = width.unwrap_or_default();
    for (label, value) in rows {
        writeln!(out, "{label:width$}  {value}")?;
    }
    for feet in skirmish.rounds.iter().flat_map(|round| &round.stuck) {
        writeln!(out, "A bot was stuck at {}", point_text(*feet))?;
    }
    Ok(())
}
