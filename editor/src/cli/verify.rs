//! `parapet verify`.

use std::io::Write;
use std::path::PathBuf;

use parapet_runtime::world::World;
use parapet_survey::Survey;
use parapet_survey::verify::{Miss, Tally, verify};
use serde_json::{Map, Value, json};

use super::{Failure, Options, triple};
use crate::background::{SAMPLES, describe};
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
    let world = World::new(&options.level(&arguments.file)?, &profile);
    let survey = Survey::new(&world, &profile);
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
        let tally = |tally: &Tally| json!({"tried": tally.tried, "agreed": tally.agreed, "untried": tally.untried});
        let class = |(tried, [tinted, untinted]): &(parapet_survey::verify::Move, [Tally; 2])| {
            (
                tried.name().to_owned(),
                json!({"tinted": tally(tinted), "untinted": tally(untinted)}),
            )
        };
        let mut report: Map<String, Value> = verdict.tallies.iter().map(class).collect();
        report.insert(
            "misses".into(),
            verdict
                .misses
                .iter()
                .map(|miss| script(miss, &survey))
                .collect(),
        );
        writeln!(out, "{}", Value::from(report))?;
    } else {
        for (tried, both) in &verdict.tallies {
            for (tally, kind) in both.iter().zip(["tinted", "untinted"]) {
                let (name, share) = (
                    format!("{}, {kind}", sentence(tried.name())),
                    100.0 * tally.agreement(),
                );
                let untried = if tally.untried > 0 {
                    format!(", {} untried", tally.untried)
                } else {
                    String::new()
                };
                let short = if tally.passes() { "" } else { "  falls short" };
                writeln!(
                    out,
                    "{name:<20}{share:>6.1} % agree  ({} of {}{untried}){short}",
                    tally.agreed, tally.tried
                )?;
            }
        }
        for miss in verdict.misses.iter().take(LISTED) {
            writeln!(
                out,
                "At {:.2},{:.2},{:.2}: {}",
                miss.point.x,
                miss.point.y,
                miss.point.z,
                describe(miss)
            )?;
        }
        if !verdict.misses.is_empty() {
            writeln!(out, "--json gives a script that replays each disagreement.")?;
        }
    }
    if verdict.passes() {
        Ok(())
    } else {
        Err(Failure::Findings)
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
