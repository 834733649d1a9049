//! `parapet survey`: how much cover, runnable wall and ledge a level has.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parapet_runtime::world::{Bounds, Measures, World};
use parapet_survey::Totals;
use serde_json::{Value, json};

use super::failure::Failure;
use super::options::Options;
use super::output::{rounded, rounded_vector};
use super::progress;
use crate::background::narrowed;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet survey arena.glb --json")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// Leaves out sealed space, and all else that is not reached from the start
    #[arg(long)]
    reached: bool,
}

struct Report {
    geometry: Measures,
    totals: Totals,
    import_ms: f64,
    survey_ms: f64,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let started = Instant::now();
    let (level, profile) = options.load_level(&arguments.file)?;
    let imported = Instant::now();
    let world = World::new(&level, &profile);
    let survey = progress::survey(&world, &profile);
    let reached_by = options.reached_by(arguments.reached);
    let totals = narrowed(survey, &level, reached_by.as_ref()).totals();
    let surveyed = Instant::now();

    let report = Report {
        geometry: world.measure(),
        totals,
        import_ms: milliseconds(imported - started),
        survey_ms: milliseconds(surveyed - imported),
    };
    if arguments.json {
        writeln!(out, "{}", report.to_json())?;
    } else {
        report.write_text(out)?;
    }
    Ok(())
}

impl Report {
    fn to_json(&self) -> Value {
        let mut report = json!({
            "triangles": self.geometry.triangles,
            "area": self.geometry.area,
            "bounds": self.geometry.bounds.map(bounds_json),
        });
        for (key, total) in self.totals.to_json(rounded) {
            report[key] = total;
        }
        report["ms"] = json!({
            "import": rounded(self.import_ms),
            "survey": rounded(self.survey_ms),
        });
        report
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let size = self.geometry.bounds.map(Bounds::size).unwrap_or_default();
        let [x, y, z] = rounded_vector(size);
        writeln!(
            out,
            "{} triangles, {:.0} m², {x:.1} × {y:.1} × {z:.1} m",
            self.geometry.triangles, self.geometry.area
        )?;
        for total in self.totals.rows() {
            let name = total.class.spec().long_label;
            writeln!(out, "{name:<14}{:>10.1} {}", total.amount, total.unit)?;
        }
        writeln!(
            out,
            "Imported in {:.0} ms, surveyed in {:.0} ms",
            self.import_ms, self.survey_ms
        )
    }
}

fn bounds_json(bounds: Bounds) -> Value {
    json!({
        "min": bounds.min.as_dvec3().to_array(),
        "max": bounds.max.as_dvec3().to_array(),
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
