//! The survey's tests, and what they share.

mod art;
mod classes;
mod course;
mod dense;
mod edits;
mod export;
mod exposure;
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
mod stairs;

use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::verify::{Verdict, verify};
use parapet_survey::{ProgressMonitor, Survey, Tint};
use proptest::test_runner::{Config, RngSeed};

fn survey(level: &Level) -> Survey {
    survey_for(level, &Profile::default())
}

fn survey_for(level: &Level, profile: &Profile) -> Survey {
    Survey::new(&World::new(level, profile), profile)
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
