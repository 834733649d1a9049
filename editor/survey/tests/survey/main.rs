//! The survey against the rules at single points, and against a fresh survey after edits.

mod art;
mod course;
mod dense;
mod edits;
mod export;
mod exposure;
mod invariance;
mod leaps;
mod problems;
mod proof;
mod routes;
mod scenes;
mod stairs;

use glam::Vec3;
use parapet_runtime::level::{Level, Tag};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::World;
use parapet_survey::verify::{Verdict, verify};
use parapet_survey::{Class, Survey, Tint, Watch};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scenes::{random_level, settled_points};

fn survey(level: &Level) -> Survey {
    Survey::new(&World::new(level, &Profile::default()), &Profile::default())
}

fn blocks(text: &str) -> Level {
    Level::from_toml(
        "test",
        &format!("block = [{{ size = [60, 1, 60], at = [0, -1, 0], tags = ['NoClimb'] }}, {text}]"),
    )
    .unwrap()
}

fn tints(survey: &Survey) -> Vec<&Tint> {
    survey.tints().collect()
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn what_is_drawn_is_what_the_rules_say(seed: u64) {
        let survey = survey(&random_level(seed));
        for (hit, classes) in settled_points(&survey, seed) {
            let drawn = survey.read(&hit);
            prop_assert_eq!((drawn.cover, drawn.wall_run, drawn.ledge), classes, "at {}: {:?}", hit.point, survey.rules().assess(&hit).reasons());
        }
    }

    #[test]
    fn after_any_edits_the_live_survey_equals_a_fresh_one(seed: u64) {
        let (mut level, mut random, profile) = (random_level(seed), fastrand::Rng::with_seed(seed), Profile::default());
        let mut world = World::new(&level, &profile);
        let mut live = Survey::new(&world, &profile);
        for _ in 0..6 {
            let id = *random.choice(level.objects.keys()).unwrap();
            let object = level.objects.get_mut(&id).unwrap();
            match random.u8(..5) {
                0 => object.surface.tags.set(Tag::NoWallRun, true),
                1 => _ = level.objects.remove(&id),
                _ => object.placement.at += glam::Vec3::new(random.f32() * 6.0 - 3.0, 0.0, random.f32() - 0.5),
            }
            world = world.edited(&level, &profile, &[id]);
            live.retarget(&world, &profile);
            // Edits come faster than the survey finishes.
            live.refresh(Vec3::ZERO, random.usize(..4));
        }
        live.refresh(Vec3::ZERO, usize::MAX);
        prop_assert!(tints(&live) == tints(&survey(&level)));
    }
}

#[test]
fn totals_are_the_lengths_and_areas_of_a_plain_box() {
    let totals = survey(&blocks(
        "{ size = [10, 3, 4], yaw = 30 }, { size = [2, 1.2, 1], at = [20, 0, 0] }",
    ))
    .totals();
    let found = [
        totals.full_cover,
        totals.half_cover,
        totals.low_cover,
        totals.wall_run,
        totals.ledge,
    ];
    assert!(
        found
            .iter()
            .zip([28.0, 6.0, 0.0, 28.0 * 1.9, 34.0])
            .all(|(found, expected)| (found - expected).abs() < 0.1),
        "{found:?}"
    );
}

#[test]
fn a_face_that_is_modelled_twice_is_tinted_once() {
    let area = |text: &str| survey(&blocks(text)).totals().wall_run;
    assert!(
        (area("{ size = [6, 3, 1] }, { size = [3, 3, 1], at = [1, 0, 0] }")
            - area("{ size = [6, 3, 1] }"))
        .abs()
            < 0.01
    );
}

#[test]
fn what_a_tag_rules_out_is_hatched_but_an_opt_in_level_is_not() {
    let runs = |level: &Level| {
        tints(&survey(level))
            .iter()
            .filter(|tint| tint.class == Class::WallRun)
            .map(|tint| tint.barred)
            .collect::<Vec<_>>()
    };
    let hatched = runs(&blocks("{ size = [6, 3, 1], tags = ['NoWallRun'] }"));
    assert!(!hatched.is_empty() && hatched.iter().all(|barred| *barred));
    let mut level = blocks("{ size = [6, 3, 1] }");
    level.wall_run_opt_in = true;
    assert!(runs(&level).is_empty());
    level
        .objects
        .values_mut()
        .for_each(|object| object.surface.tags.set(Tag::WallRunnable, true));
    assert!(runs(&level).contains(&false));
}

#[test]
fn the_sample_shows_every_class() {
    let survey = survey(&Level::sample().unwrap());
    let covers = [CoverClass::Full, CoverClass::Half, CoverClass::Low].map(Class::Cover);
    for class in covers
        .into_iter()
        .chain([Class::WallRun, Class::Ledge, Class::Grapple])
    {
        assert!(
            tints(&survey)
                .iter()
                .any(|tint| tint.class == class && !tint.barred),
            "{class:?}"
        );
    }
    assert!(tints(&survey).iter().any(|tint| tint.barred));
}

fn verdict(survey: &Survey, level: &Level, profile: &Profile) -> Verdict {
    verify(
        survey,
        &World::new(level, profile),
        profile,
        400,
        1,
        &Watch::default(),
    )
}
