//! `parapet verify`: whether the character can do what is tinted, and nothing that is not.

use std::io::{self, Write};
use std::path::PathBuf;

use parapet_runtime::world::World;
use parapet_survey::verify::{Miss, Tally, Verdict, verify};
use parapet_survey::{Overlay, Survey, json_key};
use serde_json::{Map, Value, json};

use super::failure::Failure;
use super::options::Options;
use super::output::{point_text, rounded, rounded_vector};
use super::progress;
use crate::background::{MEND_IMPORT, SAMPLES};
use crate::text::sentence;

/// Without `--json`, at most this many disagreements are listed.
const MAX_LISTED_MISSES: usize = 10;
const MAX_SAMPLES: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet verify arena.glb --samples 500 --json")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// How many spots are tried for each of cover, wall-run and ledge, half of them tinted, and at
    /// most for each other move
    #[arg(long, value_name = "N", default_value_t = SAMPLES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_SAMPLES))]
    samples: u32,
    /// Chooses the spots
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// Prints one JSON object, with a script for each disagreement
    #[arg(long)]
    json: bool,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (level, profile) = options.load_level(&arguments.file)?;
    level.check_imports_present(arguments.file.display(), MEND_IMPORT)?;
    let world = World::new(&level, &profile);
    let survey = progress::survey(&world, &profile);
    let samples = arguments.samples as usize;
    let verdict = progress::show("Trying", |monitor| {
        verify(&survey, &world, &profile, samples, arguments.seed, monitor)
    });

    if arguments.json {
        writeln!(out, "{}", verdict_json(&verdict, &survey))?;
    } else {
        write_text(&verdict, out)?;
    }
    if !verdict.passes() {
        return Err(Failure::Findings);
    }
    Ok(())
}

fn verdict_json(verdict: &Verdict, survey: &Survey) -> Value {
    let mut report = Map::new();
    for tallies in &verdict.tallies {
        let tinted = &tallies.tinted;
        let untinted = &tallies.untinted;
        let mut class = json!({
            "tinted": tally_json(tinted),
            "untinted": tally_json(untinted),
        });
        class["tinted"]["first_try"] = json!(tinted.first_try().map(rounded));
        class["untinted"]["near_misses"] = json!(untinted.near_misses);
        report.insert(json_key(tallies.name), class);
    }
    let misses = verdict.misses.iter().map(|miss| miss_json(miss, survey));
    report.insert("misses".into(), misses.collect());
    report.into()
}

fn tally_json(tally: &Tally) -> Value {
    json!({
        "tried": tally.tried,
        "agreed": tally.agreed,
        "untried": tally.untried,
    })
}

/// A script for `simulate` that replays a disagreement, with a note of what the rules said there.
fn miss_json(miss: &Miss, survey: &Survey) -> Value {
    let hit = survey.surface_at(miss.point, miss.normal);
    let assessment = hit.map(|hit| survey.rules().assess(&hit));
    let explain = Overlay::named(miss.name).and_then(|overlay| overlay.spec().explain);
    let reason = match (explain, assessment) {
        (Some(explain), Some(assessment)) => Some(explain(&assessment).sentence),
        _ => None,
    };
    let mut script = miss.script.to_value();
    script["note"] = json!({
        "class": json_key(miss.name),
        "tinted": miss.tinted,
        "at": rounded_vector(miss.point),
        "normal": rounded_vector(miss.normal),
        "reason": reason,
    });
    script
}

fn write_text(verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
    for tallies in &verdict.tallies {
        let tinted = &tallies.tinted;
        let untinted = &tallies.untinted;
        let name = sentence(tallies.name);
        write_tally(&format!("{name}, tinted"), tinted, out)?;
        if let Some(share) = tinted.first_try() {
            write!(out, "  {:.1} % at the first try", 100.0 * share)?;
        }
        writeln!(out)?;
        write_tally(&format!("{name}, untinted"), untinted, out)?;
        writeln!(out)?;
    }
    for miss in verdict.misses.iter().take(MAX_LISTED_MISSES) {
        writeln!(out, "At {}: {}", point_text(miss.point), miss.description)?;
    }
    if !verdict.misses.is_empty() {
        writeln!(out, "--json gives a script that replays each disagreement.")?;
    }
    if !verdict.proves_anything() {
        writeln!(out, "The level has no wall to try, so nothing is proven.")?;
    }
    Ok(())
}

/// Writes how often the character agreed with the tint, and leaves the line open.
fn write_tally(heading: &str, tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{heading:<20}")?;
    let untried = if tally.untried > 0 {
        format!(", {} untried", tally.untried)
    } else {
        String::new()
    };
    if let Some(share) = tally.agreement() {
        write!(out, "{:>6.1} % agree", 100.0 * share)?;
        write!(out, "  ({} of {}{untried})", tally.agreed, tally.tried)?;
    } else {
        write!(out, "  no spot was tried{untried}")?;
    }
    if tally.falls_short() {
        write!(out, "  falls short")?;
    }
    Ok(())
}
