//! `parapet probe`: what the tints show at each of some points, and why.

use std::io::Write;
use std::path::{Path, PathBuf};

use bevy::math::Vec3;
use parapet_runtime::level::MAX_COORDINATE;
use parapet_runtime::world::World;
use parapet_runtime::{FileError, read_text};
use parapet_survey::{Overlay, Survey};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::failure::Failure;
use super::options::Options;
use super::progress;

const NOT_AN_OBJECT: &str =
    r#"each line must be one object, as in {"at": [0, 1, 0], "normal": [0, 0, 1]}"#;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  parapet probe arena.glb --points points.jsonl")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// JSON Lines, each like {"at": [0, 0.6, 0], "normal": [0, 0, 1]}
    #[arg(long, value_name = "F")]
    points: PathBuf,
}

/// A point on a surface.
struct Probe {
    at: Vec3,
    /// It has unit length.
    normal: Vec3,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let probes = read_probes(&arguments.points)?;
    let (level, profile) = options.load_level(&arguments.file)?;
    let world = World::new(&level, &profile);
    let survey = progress::survey(&world, &profile);
    for probe in &probes {
        writeln!(out, "{}", reading_json(probe, &survey))?;
    }
    Ok(())
}

fn reading_json(probe: &Probe, survey: &Survey) -> Value {
    let hit = survey.surface_at(probe.at, probe.normal);
    let reading = hit.map(|hit| survey.read(&hit)).unwrap_or_default();
    let reasons = match hit {
        Some(hit) => survey.rules().assess(&hit).reasons().to_vec(),
        None => vec!["No surface within 0.1 m".into()],
    };
    let mut report = json!({});
    for overlay in Overlay::ALL.into_iter().filter(|it| it.is_verified()) {
        let class = reading.class_in(overlay);
        // An overlay of one class is a yes or a no.
        report[overlay.json_key()] = match overlay.classes() {
            [_] => json!(class.is_some()),
            _ => json!(class.map_or("none", |class| class.spec().name)),
        };
    }
    report["reasons"] = json!(reasons);
    report
}

/// Reads a file of JSON Lines. Blank lines are skipped.
fn read_probes(path: &Path) -> Result<Vec<Probe>, FileError> {
    let text = read_text(path)?;
    let mut probes = Vec::new();
    for (index, line) in text.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let number = index + 1;
        let json: Value = serde_json::from_str(line)
            .map_err(|error| FileError::from_json(path.display(), number, &error))?;
        let probe = read_probe(&json)
            .map_err(|cause| FileError::new(path.display(), cause).at(format!("line {number}")))?;
        probes.push(probe);
    }
    Ok(probes)
}

fn read_probe(json: &Value) -> Result<Probe, String> {
    let fields = json.as_object().ok_or(NOT_AN_OBJECT)?;
    let at = read_vector(fields, "at")?;
    let normal = read_vector(fields, "normal")?;
    let normal = normal.try_normalize().ok_or("`normal` has no direction")?;
    Ok(Probe { at, normal })
}

/// Reads a field of three numbers. The case of its name and spaces around that don't matter.
fn read_vector(fields: &Map<String, Value>, key: &str) -> Result<Vec3, String> {
    let is_key = |name: &str| name.trim().eq_ignore_ascii_case(key);
    let Some((_, value)) = fields.iter().find(|(name, _)| is_key(name)) else {
        return Err(format!("it has no `{key}`"));
    };
    if let Ok(vector) = Vec3::deserialize(value)
        && vector.abs().max_element() <= MAX_COORDINATE
    {
        return Ok(vector);
    }
    Err(format!(
        "`{key}` must be three numbers within ±{MAX_COORDINATE}"
    ))
}
