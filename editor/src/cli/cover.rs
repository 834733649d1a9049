//! `parapet cover`: the runtime's cover query, as lines of JSON.

use std::io::Write;
use std::path::PathBuf;

use bevy::math::Vec3;
use parapet_runtime::tactics::{CoverQuery, Spot};
use serde_json::{Value, json};

use super::failure::Failure;
use super::options::Options;
use super::output::{
    point_text, print_to_stderr, rounded, rounded_vector, warn_of_floorless_threats,
};
use super::progress;
use super::values::{distance, point};

#[derive(clap::Args)]
#[command(after_help = "Example:
  parapet cover arena --near 0,0,17 --threat -4,2,-15.5 --threat 15,0,-10")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// The feet of whoever needs cover
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true)]
    near: Vec3,
    /// The feet of someone to hide from; repeat it for each
    #[arg(long, value_name = "x,y,z", value_parser = point, allow_hyphen_values = true, required = true)]
    threat: Vec<Vec3>,
    /// The longest path to a spot
    #[arg(long, value_name = "METRES", value_parser = distance, allow_hyphen_values = true, default_value_t = CoverQuery::USUAL_RANGE)]
    within: f32,
}

pub(super) fn run(
    arguments: &Arguments,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let Arguments { near, within, .. } = *arguments;
    let (level, profile) = options.load_level(&arguments.file)?;
    let field = progress::bake(&level, &profile, &options.stepper, &[near])?;
    let tactics = field.tactics();
    let place = point_text(near);
    if tactics.network().floor_at(near, field.rules()).is_none() {
        let why = format!("There is no floor with room for the character at {place}.");
        print_to_stderr(&why);
        return Err(Failure::Findings);
    }

    warn_of_floorless_threats(&arguments.threat, field.rules());
    let query = CoverQuery::new(near, arguments.threat.clone()).within(within);
    let spots: Vec<Spot> = tactics.cover(&query, field.rules()).collect();
    if spots.is_empty() {
        let why = format!("No cover within {within} m of {place} hides from every threat.");
        print_to_stderr(&why);
        return Err(Failure::Findings);
    }
    for spot in &spots {
        writeln!(out, "{}", to_json(spot))?;
    }
    Ok(())
}

fn to_json(spot: &Spot) -> Value {
    json!({
        "stance": rounded_vector(spot.stance),
        "class": spot.class.name(),
        "crouched": spot.crouched,
        "fire": Vec::from_iter(spot.fire().iter().map(|peek| peek.name())),
        "path_m": rounded(spot.path_length),
    })
}
