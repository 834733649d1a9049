//! `parapet check`: a level's problems.

use std::io::{self, Write};
use std::path::PathBuf;

use parapet_runtime::level::Level;
use parapet_runtime::printable;
use parapet_runtime::world::World;
use parapet_survey::problems::{self, Problem, Severity};
use serde_json::{Value, json};

use super::failure::Failure;
use super::options::{AbilityOptions, Options};
use super::output::{point_text, rounded_vector};
use super::progress;

/// Without `--json`, at most this many hints of one check are listed.
const MAX_LISTED_HINTS: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet check course.level.toml --without dash")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    abilities: AbilityOptions,
}

struct Report {
    /// The problems that the designer has not dismissed.
    problems: Vec<Problem>,
    dismissed: usize,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (level, profile) = options.load_level(&arguments.file)?;
    let profile = arguments.abilities.applied_to(&profile);
    let world = World::new(&level, &profile);
    let survey = progress::survey(&world, &profile);
    let found = progress::show("Searching", |monitor| {
        let reach = survey.reach_with(&level, &options.stepper, monitor);
        problems::find(&level, &survey, reach.as_ref(), monitor)
    });

    let report = Report::new(found);
    if arguments.json {
        writeln!(out, "{}", report.to_json(&level))?;
    } else {
        report.write_text(out)?;
    }
    if report.count(Severity::Error) > 0 {
        return Err(Failure::Findings);
    }
    Ok(())
}

impl Report {
    fn new(mut problems: Vec<Problem>) -> Self {
        let found = problems.len();
        problems.retain(|problem| !problem.dismissed);
        Self {
            dismissed: found - problems.len(),
            problems,
        }
    }

    fn count(&self, severity: Severity) -> usize {
        let severities = self.problems.iter().map(|problem| problem.severity);
        severities.filter(|other| *other == severity).count()
    }

    fn to_json(&self, level: &Level) -> Value {
        let problems = self.problems.iter();
        let problems: Vec<Value> = problems.map(|it| problem_json(it, level)).collect();
        json!({
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
            "hints": self.count(Severity::Hint),
            "dismissed": self.dismissed,
            "problems": problems,
        })
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let are_alike = |a: &Problem, b: &Problem| a.check == b.check && a.severity == b.severity;
        for group in self.problems.chunk_by(are_alike) {
            write_group(group, out)?;
        }
        writeln!(
            out,
            "Errors: {}, warnings: {}, hints: {}, dismissed: {}",
            self.count(Severity::Error),
            self.count(Severity::Warning),
            self.count(Severity::Hint),
            self.dismissed
        )
    }
}

fn problem_json(problem: &Problem, level: &Level) -> Value {
    let mut json = json!({
        "check": problem.check.name,
        "severity": problem.severity.name(),
        "at": rounded_vector(problem.at),
        "object": level.objects[&problem.object].name,
        "reason": problem.reason,
        "fix": problem.fix.as_ref().map(|fix| &fix.name),
        "dismiss": problem.key,
    });
    if let Some([from, to]) = problem.route {
        json["route"] = json!({"from": rounded_vector(from), "to": rounded_vector(to)});
    }
    json
}

/// Lists problems that have the same check and severity.
fn write_group(group: &[Problem], out: &mut impl Write) -> io::Result<()> {
    for (index, problem) in group.iter().enumerate() {
        let check = problem.check.name;
        if problem.severity == Severity::Hint && index == MAX_LISTED_HINTS {
            let unlisted = group.len() - index;
            return writeln!(out, "hint: {check}: {unlisted} more, which --json lists");
        }
        let severity = problem.severity.name();
        let at = point_text(problem.at);
        let reason = printable(&problem.reason);
        writeln!(out, "{severity}: {check} at {at}: {reason}")?;
        if let Some([from, to]) = problem.route.map(|ends| ends.map(point_text)) {
            writeln!(out, "  `parapet route` shows the way from {from} to {to}")?;
        }
    }
    Ok(())
}
