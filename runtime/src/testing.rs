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

/// A copy of a file with a few bytes changed, dropped, doubled or cut off.
pub(crate) fn damage(bytes: &[u8], seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, bytes[at]),
            2 if bytes.len() > 1 => {
                bytes.remove(at);
            }
            3 => bytes[at] = random.u8(..),
            // Most often a digit, since the file then still parses and the damage gets further.
            _ => {
                if let Some(digit) = bytes[at..].iter_mut().find(|byte| byte.is_ascii_digit()) {
                    *digit = random.u8(b'0'..=b'9');
                }
            }
        }
    }
    bytes
}
