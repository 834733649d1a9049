//! `parapet verify`.

use std::io::Write;
use std::path::PathBuf;

use parapet_runtime::world::World;
use parapet_survey::Survey;
use parapet_survey::verify::{Miss, Tally, Verdict, verify};
use serde_json::{Map, Value, json};

use super::{Failure, Options, rounded, triple};
use crate::background::{MEND_IMPORT, SAMPLES, describe};
use crate::palette::sentence;

/// Without `--json`, this many disagreements are listed.
const LISTED: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet verify arena.glb --samples 500 --json")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// How many spots are tried for each of cover, wall-run and ledge, half of them tinted
    #[arg(long, value_name = "N", default_value_t = SAMPLES, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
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
    let profile = options.profile()?;
    let level = options.level(&arguments.file)?;
    level.check_whole(arguments.file.display(), MEND_IMPORT)?;
    let world = World::new(&level, &profile);
    let survey = super::progress::survey(&world, &profile);
    let verdict = super::progress::watched("Trying", |watch| {
        verify(
            &survey,
            &world,
            &profile,
            arguments.samples as usize,
            arguments.seed,
            watch,
        )
    });
    if arguments.json {
        writeln!(out, "{}", report(&verdict, &survey))?;
    } else {
        summarise(&verdict, out)?;
    }
    if verdict.passes() {
        Ok(())
    } else {
        Err(Failure::Findings)
    }
}

fn report(verdict: &Verdict, survey: &Survey) -> Value {
    let counts = |tally: &Tally| json!({"tried": tally.tried, "agreed": tally.agreed, "untried": tally.untried});
    let mut report = Map::new();
    for (tried, [tinted, untinted]) in &verdict.tallies {
        let mut class = json!({"tinted": counts(tinted), "untinted": counts(untinted)});
        class["tinted"]["first_try"] = json!(tinted.first_try().map(rounded));
        class["untinted"]["near_misses"] = json!(untinted.near_misses);
        report.insert(tried.name().into(), class);
    }
    report.insert(
        "misses".into(),
        verdict
            .misses
            .iter()
            .map(|miss| script(miss, survey))
            .collect(),
    );
    report.into()
}

fn summarise(verdict: &Verdict, out: &mut impl Write) -> std::io::Result<()> {
    for (tried, [tinted, untinted]) in &verdict.tallies {
        let name = sentence(tried.name());
        let first_try = tinted
            .first_try()
            .map(|share| format!("  {:.1} % at the first try", 100.0 * share));
        writeln!(
            out,
            "{:<20}{}{}",
            format!("{name}, tinted"),
            agreement(tinted),
            first_try.unwrap_or_default()
        )?;
        writeln!(
            out,
            "{:<20}{}",
            format!("{name}, untinted"),
            agreement(untinted)
        )?;
    }
    for miss in verdict.misses.iter().take(LISTED) {
        let at = miss.point;
        writeln!(
            out,
            "At {:.2},{:.2},{:.2}: {}",
            at.x,
            at.y,
            at.z,
            describe(miss)
        )?;
    }
    if !verdict.misses.is_empty() {
        writeln!(out, "--json gives a script that replays each disagreement.")?;
    }
    if !verdict.proves_anything() {
        writeln!(out, "The level has no wall to try, so nothing is proven.")?;
    }
    Ok(())
}

fn agreement(tally: &Tally) -> String {
    let untried = if tally.untried > 0 {
        format!(", {} untried", tally.untried)
    } else {
        String::new()
    };
    let short = if tally.falls_short() {
        "  falls short"
    } else {
        ""
    };
    match tally.agreement() {
        Some(share) => format!(
            "{:>6.1} % agree  ({} of {}{untried}){short}",
            100.0 * share,
            tally.agreed,
            tally.tried
        ),
        None => format!("  no spot was tried{untried}{short}"),
    }
}

fn script(miss: &Miss, survey: &Survey) -> Value {
    let reasons = survey
        .surface_at(miss.point, miss.normal)
        .map(|hit| survey.rules().assess(&hit).reasons());
    let mut script = miss.script.to_value();
    script["note"] = json!({
        "class": miss.tried.name(),
        "tinted": miss.tinted,
        "at": triple(miss.point),
        "normal": triple(miss.normal),
        "reason": reasons.as_ref().map(|reasons| &reasons[miss.tried as usize]),
    });
    script
}
