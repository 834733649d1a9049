//! Changes of a level that should change no class.

use glam::{Affine3A, Vec3};
use parapet_runtime::level::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::scenes::{merged, random_level, settled_points, subdivided, transformed};
use crate::survey;

/// How many points of a random level are clear of any edge, and those whose classes a change alters. It moves them by `map`.
fn compare(
    seed: u64,
    map: Affine3A,
    change: impl Fn(&Level, Affine3A) -> Level,
) -> (usize, Vec<String>) {
    let level = random_level(seed);
    let before = survey(&level);
    let after = survey(&change(&level, map));
    let points = settled_points(&before, seed);
    let tinted = points
        .iter()
        .filter(|(hit, _)| before.read(hit) != Default::default());
    assert!(tinted.count() > 20, "too few tinted points");
    let compared = points.len();
    let mut differences = Vec::new();
    for (hit, _) in points {
        let there = after.surface_at(
            map.transform_point3(hit.point),
            map.transform_vector3(hit.normal),
        );
        if there.map(|hit| after.read(&hit)) != Some(before.read(&hit)) {
            let reasons = before.rules().assess(&hit).reasons();
            differences.push(format!("seed {seed}, at {}: {reasons:?}", hit.point));
        }
    }
    (compared, differences)
}

/// Checks that points that are clear of any edge have the same classes after a change, which moves them by `map`.
///
/// Walls are read a column at a time, so a measurement within 2 cm of a threshold, or a patch of about the least
/// size, may go either way. That is allowed for one point in 500, over all the levels.
fn keeps_classes(
    map: impl Fn(&mut fastrand::Rng) -> Affine3A,
    change: impl Fn(&Level, Affine3A) -> Level,
) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut compared = 0;
    let mut differences = Vec::new();
    for _ in 0..32 {
        let seed = random.u64(..);
        let map = map(&mut random);
        let (points, differing) = compare(seed, map, &change);
        compared += points;
        differences.extend(differing);
    }
    assert!(
        differences.len() * 500 <= compared,
        "{} of {compared}: {differences:#?}",
        differences.len()
    );
}

#[test]
fn turning_and_moving_keep_the_classes() {
    let map = |random: &mut fastrand::Rng| {
        let shift = (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5)
            * Vec3::new(1800.0, 180.0, 1800.0);
        Affine3A::from_translation(shift) * Affine3A::from_rotation_y(6.3 * random.f32())
    };
    keeps_classes(map, transformed);
}

#[test]
fn mirroring_keeps_the_classes() {
    keeps_classes(
        |_| Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)),
        transformed,
    );
}

#[test]
fn subdividing_keeps_the_classes() {
    keeps_classes(
        |_| Affine3A::IDENTITY,
        |level, _| subdivided(&subdivided(level)),
    );
}

#[test]
fn merging_keeps_the_classes() {
    keeps_classes(|_| Affine3A::IDENTITY, |level, _| merged(level));
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn turning_and_moving_change_no_class(seed: u64, angle in 0.0f32..6.3, shift in [-900.0f32..900.0, -90.0f32..90.0, -900.0f32..900.0]) {
        let map = Affine3A::from_translation(shift.into()) * Affine3A::from_rotation_y(angle);
        let (_, differences) = compare(seed, map, transformed);
        prop_assert!(differences.is_empty(), "{differences:#?}");
    }
}
