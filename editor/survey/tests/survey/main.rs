//! The survey against itself under changes that must not matter, and against the rules at single points.

mod course;
mod export;
mod problems;
mod routes;
mod scenes;

use glam::{Affine3A, Vec3};
use parapet_runtime::level::{Level, Tag};
use parapet_runtime::movement::{Script, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::World;
use parapet_survey::verify::{Verdict, verify};
use parapet_survey::{Class, Survey, Tint, Watch};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scenes::{merged, random_level, settled_points, subdivided, transformed};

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

/// Checks that each point that is clear of any edge has the same classes after a change, which moves it by `map`.
fn keeps_classes(
    seed: u64,
    map: Affine3A,
    change: impl Fn(&Level) -> Level,
) -> Result<(), TestCaseError> {
    let level = random_level(seed);
    let (before, after) = (survey(&level), survey(&change(&level)));
    let points = settled_points(&before, seed);
    prop_assert!(
        points
            .iter()
            .filter(|(hit, _)| before.read(hit) != Default::default())
            .count()
            > 20,
        "too few tinted points"
    );
    for (hit, _) in points {
        let there = after.surface_at(
            map.transform_point3(hit.point),
            map.transform_vector3(hit.normal),
        );
        prop_assert_eq!(
            there.map(|hit| after.read(&hit)),
            Some(before.read(&hit)),
            "at {}: {:?}",
            hit.point,
            before.rules().assess(&hit).reasons()
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn turning_and_moving_change_no_class(seed: u64, angle in 0.0f32..6.3, shift in [-900.0f32..900.0, -90.0f32..90.0, -900.0f32..900.0]) {
        let map = Affine3A::from_translation(shift.into()) * Affine3A::from_rotation_y(angle);
        keeps_classes(seed, map, |level| transformed(level, map))?;
    }

    #[test]
    fn mirroring_changes_no_class(seed: u64) {
        let map = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        keeps_classes(seed, map, |level| transformed(level, map))?;
    }

    #[test]
    fn subdividing_changes_no_class(seed: u64) {
        keeps_classes(seed, Affine3A::IDENTITY, |level| subdivided(&subdivided(level)))?;
    }

    #[test]
    fn merging_changes_no_class(seed: u64) {
        keeps_classes(seed, Affine3A::IDENTITY, merged)?;
    }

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
fn a_profile_retints_only_when_its_surface_numbers_change() {
    let level = blocks("{ size = [6, 1.5, 1] }");
    let (mut survey, mut profile) = (survey(&level), Profile::default());
    let world = survey.rules().world.clone();
    profile.walk.speed = 3.0;
    survey.retarget(&world, &profile);
    assert_eq!(survey.stale_tiles(), 0);
    profile.cover.full_height = 1.5;
    survey.retarget(&world, &profile);
    survey.refresh(Vec3::ZERO, usize::MAX);
    assert_eq!(
        survey
            .read(
                &survey
                    .surface_at(Vec3::new(0.0, 1.0, 0.5), Vec3::Z)
                    .unwrap()
            )
            .cover,
        Some(CoverClass::Full)
    );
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

#[test]
fn the_character_can_do_what_is_tinted_and_nothing_else() {
    for level in [Level::sample().unwrap(), random_level(1), random_level(2)] {
        let found = verdict(&survey(&level), &level, &Profile::default());
        assert!(
            found.passes()
                && found
                    .tallies
                    .iter()
                    .flat_map(|(_, both)| both)
                    .all(|it| it.tried + it.untried == 200),
            "{:?} {:?}\n{}",
            found.tallies,
            found
                .misses
                .iter()
                .map(|miss| (miss.point, miss.normal))
                .collect::<Vec<_>>(),
            level.to_toml("".as_ref()).unwrap()
        );
    }
}

#[test]
fn a_survey_that_promises_too_much_or_too_little_fails_with_scripts_that_replay() {
    let (level, honest, mut unable) = (
        Level::sample().unwrap(),
        Profile::default(),
        Profile::default(),
    );
    (
        unable.cover.enabled,
        unable.wall_run.enabled,
        unable.ledge.enabled,
    ) = (false, false, false);
    let boastful = verdict(&survey(&level), &level, &unable);
    assert!(
        boastful
            .tallies
            .iter()
            .all(|(_, [tinted, untinted])| tinted.agreed == 0 && untinted.passes())
    );
    let world = World::new(&level, &honest);
    let modest = verdict(&Survey::new(&world, &unable), &level, &honest);
    assert!(
        !boastful.passes()
            && modest
                .tallies
                .iter()
                .all(|(_, [_, untinted])| !untinted.passes())
    );
    for miss in modest.misses {
        let script = Script::from_json("", &miss.script.to_json()).unwrap();
        let (mut state, mode) = (
            script.first_state(Vec3::default),
            miss.tried.name().replace("ledge", "climb"),
        );
        assert!(script.inputs().any(|input| {
            state = step(&state, &input, &honest, &world).0;
            state.mode.name() == mode
        }));
    }
}
