//! `parapet export`: the level as a .glb, its survey as JSON, or its baked tactics.

use std::path::{Path, PathBuf};

use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::world::World;
use parapet_survey::Survey;

use super::failure::Failure;
use super::options::Options;
use super::output::print_warnings;
use super::progress;
use crate::background::Export;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  parapet export arena.level.toml --out arena.glb --tints
  parapet export arena.level.toml --out arena.json --profile tactical
  parapet export arena.level.toml --out arena.tactics")]
pub(super) struct Arguments {
    /// A .glb, .gltf, .map or .level.toml
    file: PathBuf,
    /// A .glb for the whole level, a .json for its cover, wall-runs, ledges, floors and leaps, or a
    /// .tactics for a game's bots
    #[arg(long, value_name = "X.glb|X.json|X.tactics")]
    out: PathBuf,
    /// Adds the tints to a .glb as meshes, for review in any viewer
    #[arg(long)]
    tints: bool,
    /// Leaves out the tints in sealed space, and all others that are not reached from the start
    #[arg(long)]
    reached: bool,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<(), Failure> {
    let (level, profile) = options.load_level(&arguments.file)?;
    options.check_out(&arguments.out, &arguments.file, &level)?;
    print_warnings(&entity_warnings(&level, &arguments.file));
    let reached_by = options.reached_by(arguments.reached);
    let export = Export::new(&arguments.out, &level, arguments.tints, reached_by)?;
    progress::show("Exporting", |monitor| {
        let survey = || Survey::monitored(&World::new(&level, &profile), &profile, monitor);
        export.write(level.clone(), options.stepper.clone(), monitor, survey)
    })?;
    Ok(())
}

/// What doesn't fit the game's definitions is exported as it is, which a build script should hear.
fn entity_warnings(level: &Level, file: &Path) -> Vec<FileError> {
    let mut warnings = Vec::new();
    // Definitions that can't be read have a warning of their own.
    if level.game().is_none_or(|game| game.error().is_some()) {
        return warnings;
    }
    for (id, object) in level.objects.iter().filter(|(_, it)| !it.hidden) {
        for fault in level.entity_faults(*id) {
            let cause = format!("{:?} {}", object.name, fault.reason);
            warnings.push(FileError::new(file.display(), cause));
        }
    }
    warnings
}
