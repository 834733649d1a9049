//! The survey's tests, and what they share.

mod art;
mod classes;
mod course;
mod dense;
mod edits;
mod export;
mod exposure;
mod followers;
mod invariance;
mod leaps;
mod legibility;
mod moves;
mod problems;
mod proof;
mod quake;
mod relevance;
mod reopened;
mod rides;
mod rooms;
mod routes;
mod scenes;
mod skirmish;
mod stairs;
mod tactics;
mod views;

use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::tactics::{Baker, Battlefield};
use parapet_survey::verify::{Verdict, verify};
use parapet_survey::{ProgressMonitor, Survey, Tint};
use proptest::test_runner::{Config, RngSeed};

fn survey(level: &Level) -> Survey {
    survey_for(level, &Profile::default())
}

fn survey_for(level: &Level, profile: &Profile) -> Survey {
    Survey::new(&World::new(level, profile), profile)
}

fn bake(level: &Level) -> Battlefield {
    bake_for(level, &Profile::default())
}

fn bake_for(level: &Level, profile: &Profile) -> Battlefield {
    let monitor = ProgressMonitor::default();
    let baked = Baker::default().bake(level, &survey_for(level, profile), &[], &monitor);
    baked.unwrap()
}

/// The JSON for a game's AI.
fn exported(level: &Level, profile: &Profile) -> String {
    survey_for(level, profile).to_json(level, bake_for(level, profile).tactics())
}

/// A floor of 60 m, with blocks and markers that are given as inline tables.
fn field(blocks: &str, markers: &str) -> Level {
    let floor = "{ size = [60, 1, 60], at = [0, -1, 0], tags = ['NoClimb'] }";
    let text = format!("version = 2\nblock = [{floor}, {blocks}]\nmarker = [{markers}]");
    Level::from_toml("field", &text).unwrap()
}

/// A level of some blocks, given as inline tables, on a large floor.
fn blocks(text: &str) -> Level {
    let floor = "{ size = [60, 1, 60], at = [0, -1, 0], tags = ['NoClimb'] }";
    Level::from_toml("test", &format!("block = [{floor}, {text}]")).unwrap()
}

fn tints(survey: &Survey) -> Vec<&Tint> {
    survey.tints().collect()
}

/// What a character with this profile makes of 400 samples for each move.
fn verdict(survey: &Survey, level: &Level, profile: &Profile) -> Verdict {
    let world = World::new(level, profile);
    verify(survey, &world, profile, 400, 1, &ProgressMonitor::default())
}

/// A few cases, and the same ones on every run.
fn seeded_cases() -> Config {
    Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}
