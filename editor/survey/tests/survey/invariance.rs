//! Changes of a level that must change no class.

use glam::{Affine3A, Vec3};
use parapet_runtime::level::Level;
use proptest::prelude::*;

use crate::scenes::{merged, random_level, settled_points, subdivided, transformed};
use crate::{seeded_cases, survey};

/// Checks that the points of a random level that are clear of any edge have the same classes after
/// a change, which moves them by `map`.
fn keeps_classes(
    seed: u64,
    map: Affine3A,
    change: impl Fn(&Level) -> Level,
) -> Result<(), TestCaseError> {
    let level = random_level(seed);
    let before = survey(&level);
    let after = survey(&change(&level));
    let points = settled_points(&before, seed);
    let tinted = points
        .iter()
        .filter(|(hit, _)| before.read(hit) != Default::default());
    prop_assert!(tinted.count() > 20, "too few tinted points");
    for (hit, _) in points {
        let there = after.surface_at(
            map.transform_point3(hit.point),
            map.transform_vector3(hit.normal),
        );
        prop_assert_eq!(
            there.map(|hit| after.read(&hit)),
            Some(before.read(&hit)),
            "at {}: {:?} became {:?}",
            hit.point,
            before.rules().assess(&hit).reasons(),
            there.map(|hit| after.rules().assess(&hit).reasons())
        );
    }
    Ok(())
}

fn mirror() -> Affine3A {
    Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn turning_and_moving_change_no_class(
        seed: u64,
        angle in 0.0f32..6.3,
        shift in [-900.0f32..900.0, -90.0f32..90.0, -900.0f32..900.0],
    ) {
        let map = Affine3A::from_translation(shift.into()) * Affine3A::from_rotation_y(angle);
        keeps_classes(seed, map, |level| transformed(level, map))?;
    }

    #[test]
    fn mirroring_changes_no_class(seed: u64) {
        keeps_classes(seed, mirror(), |level| transformed(level, mirror()))?;
    }

    #[test]
    fn subdividing_changes_no_class(seed: u64) {
        keeps_classes(seed, Affine3A::IDENTITY, |level| subdivided(&subdivided(level)))?;
    }

    #[test]
    fn merging_changes_no_class(seed: u64) {
        keeps_classes(seed, Affine3A::IDENTITY, merged)?;
    }
}
