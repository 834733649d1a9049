//! `parapet survey`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use parapet_runtime::world::World;
use serde_json::json;

use super::{Failure, Options, rounded, triple};
use crate::background::narrowed;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet survey arena.glb --json")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// Leaves out sealed space, and all else that is not reached from the start
    #[arg(long)]
    reached: bool,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let profile = options.profile()?;
    let started = Instant::now();
    let level = options.level(&arguments.file)?;
    let imported = Instant::now();
    let world = World::new(&level, &profile);
    let totals = narrowed(
        super::progress::survey(&world, &profile),
        &level,
        arguments.reached,
    )
    .totals();
    let [import_ms, survey_ms] =
        [imported - started, imported.elapsed()].map(|time| time.as_secs_f64() * 1e3);
    let measures = world.measure();
    if arguments.json {
        let report = json!({
            "triangles": measures.triangles,
            "area": measures.area,
            "bounds": measures.bounds.map(|bounds| json!({"min": bounds.min.as_dvec3().to_array(), "max": bounds.max.as_dvec3().to_array()})),
            "cover_m": {"full": rounded(totals.full_cover), "half": rounded(totals.half_cover), "low": rounded(totals.low_cover)},
            "wall_run_m2": rounded(totals.wall_run),
            "ledge_m": rounded(totals.ledge),
            "ms": {"import": rounded(import_ms), "survey": rounded(survey_ms)},
        });
        return Ok(writeln!(out, "{report}")?);
    }
    let [x, y, z] = triple(
        measures
            .bounds
            .map(|bounds| bounds.size())
            .unwrap_or_default(),
    );
    writeln!(
        out,
        "{} triangles, {:.0} m², {x:.1} × {y:.1} × {z:.1} m",
        measures.triangles, measures.area
    )?;
    let rows = [
        ("Full cover", totals.full_cover, "m"),
        ("Half cover", totals.half_cover, "m"),
        ("Too low", totals.low_cover, "m"),
        ("Runnable wall", totals.wall_run, "m²"),
        ("Ledge", totals.ledge, "m"),
    ];
    for (name, amount, unit) in rows {
        writeln!(out, "{name:<14}{amount:>10.1} {unit}")?;
    }
    Ok(writeln!(
        out,
        "Imported in {import_ms:.0} ms, surveyed in {survey_ms:.0} ms"
    )?)
}
