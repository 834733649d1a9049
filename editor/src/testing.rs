//! Helpers for this crate's tests.

use proptest::test_runner::{Config, RngSeed};

/// Runs the same `cases` every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
