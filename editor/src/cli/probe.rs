//! `parapet probe`.

use std::io::Write;
use std::path::{Path, PathBuf};

use bevy::math::Vec3;
use parapet_runtime::level::MAX_COORDINATE;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::World;
use parapet_runtime::{FileError, read_text};
use serde_json::{Value, json};

use super::{Failure, Options};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet probe arena.glb --points points.jsonl")]
pub(super) struct Arguments {
    /// A .glb, .gltf or .level.toml
    file: PathBuf,
    /// JSON Lines, each like {"at": [0, 0.6, 0], "normal": [0, 0, 1]}
    #[arg(long, value_name = "F")]
    points: PathBuf,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (profile, points) = (options.profile()?, read_points(&arguments.points)?);
    let survey = super::progress::survey(
        &World::new(&options.level(&arguments.file)?, &profile),
        &profile,
    );
    for (point, normal) in points {
        let hit = survey.surface_at(point, normal);
        let reading = hit.map(|hit| survey.read(&hit)).unwrap_or_default();
        let reasons = hit.map_or_else(
            || vec!["No surface within 0.1 m".into()],
            |hit| survey.rules().assess(&hit).reasons().to_vec(),
        );
        let cover = reading.cover.map_or("none", CoverClass::name);
        writeln!(
            out,
            "{}",
            json!({"cover": cover, "wall_run": reading.wall_run, "ledge": reading.ledge, "reasons": reasons})
        )?;
    }
    Ok(())
}

/// Each point with its unit normal. Blank lines are skipped.
fn read_points(path: &Path) -> Result<Vec<(Vec3, Vec3)>, FileError> {
    let text = read_text(path)?;
    let lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    let points = lines.map(|(number, line)| {
        let json: Value = serde_json::from_str(line)
            .map_err(|error| FileError::from_json(path.display(), number, &error))?;
        read_point(&json).map_err(|cause| {
            FileError::new(path.display(), cause).at(format_args!("line {number}"))
        })
    });
    points.collect()
}

fn read_point(json: &Value) -> Result<(Vec3, Vec3), String> {
    let vector = |key: &str| {
        let fields = json.as_object().ok_or(
            "each line must be one object, as in {\"at\": [0, 1, 0], \"normal\": [0, 0, 1]}",
        )?;
        let (_, value) = fields
            .iter()
            .find(|(name, _)| name.trim().eq_ignore_ascii_case(key))
            .ok_or(format!("it has no `{key}`"))?;
        let vector = serde_json::from_value::<Vec3>(value.clone())
            .ok()
            .filter(|vector| vector.abs().max_element() <= MAX_COORDINATE);
        vector.ok_or(format!(
            "`{key}` must be three numbers within ±{MAX_COORDINATE}"
        ))
    };
    Ok((
        vector("at")?,
        vector("normal")?
            .try_normalize()
            .ok_or("`normal` has no direction")?,
    ))
}
