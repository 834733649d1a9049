//! `parapet check`.

use std::io::Write;
use std::path::PathBuf;

use parapet_runtime::printable;
use parapet_runtime::world::World;
use parapet_survey::problems::{Problem, Severity, find};
use serde_json::json;

use super::progress::watched;
use super::{Failure, Options, Weaker, triple};

/// Without `--json`, this many hints of one kind are listed.
const LISTED: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet check course.level.toml --without dash")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    weaker: Weaker,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (profile, level) = (
        arguments.weaker.profile(options)?,
        options.level(&arguments.file)?,
    );
    let survey = super::progress::survey(&World::new(&level, &profile), &profile);
    let all = watched("Searching", |watch| {
        find(&level, &survey, survey.reach(&level, watch).as_ref(), watch)
    });
    let (dismissed, problems): (Vec<Problem>, Vec<Problem>) =
        all.into_iter().partition(|problem| problem.dismissed);
    let count = |severity: Severity| {
        problems
            .iter()
            .filter(|problem| problem.severity == severity)
            .count()
    };
    let [errors, warnings, hints] = [Severity::Error, Severity::Warning, Severity::Hint].map(count);
    if arguments.json {
        let describe = |problem: &Problem| {
            json!({
                "check": problem.check.name, "severity": problem.severity.name(), "at": triple(problem.at), "object": level.objects[&problem.object].name,
                "reason": problem.reason, "fix": problem.fix.as_ref().map(|fix| &fix.name), "dismiss": problem.key,
            })
        };
        let listed = Vec::from_iter(problems.iter().map(describe));
        writeln!(
            out,
            "{}",
            json!({"errors": errors, "warnings": warnings, "hints": hints, "dismissed": dismissed.len(), "problems": listed})
        )?;
    } else {
        for group in problems.chunk_by(|a, b| (a.check, a.severity) == (b.check, b.severity)) {
            let shown = if group[0].severity == Severity::Hint {
                LISTED
            } else {
                group.len()
            };
            for Problem {
                severity,
                check,
                at,
                reason,
                ..
            } in group.iter().take(shown)
            {
                writeln!(
                    out,
                    "{}: {} at {:.2},{:.2},{:.2}: {}",
                    severity.name(),
                    check.name,
                    at.x,
                    at.y,
                    at.z,
                    printable(reason)
                )?;
            }
            if group.len() > shown {
                writeln!(
                    out,
                    "hint: {}: {} more, which --json lists",
                    group[0].check.name,
                    group.len() - shown
                )?;
            }
        }
        writeln!(
            out,
            "Errors: {errors}, warnings: {warnings}, hints: {hints}, dismissed: {}",
            dismissed.len()
        )?;
    }
    if errors == 0 {
        Ok(())
    } else {
        Err(Failure::Findings)
    }
}
