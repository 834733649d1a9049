//! The survey against itself under changes that must not matter, and against the rules at single points.

mod art;
mod course;
mod dense;
mod export;
mod problems;
mod routes;
mod scenes;

use glam::{Affine3A, Vec3};
use parapet_runtime::level::{Block, Kind, Level, Marker, Motion, Object, Shape, Shuttle, Tag};
use parapet_runtime::movement::{Script, step};
use parapet_runtime::profile::{FieldValue, Profile};
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::World;
use parapet_survey::verify::{Move, Verdict, verify};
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
        let level = random_level(seed);
        let before = survey(&level);
        let after = survey(&change(&level, map));
        let points = settled_points(&before, seed);
        let tinted = points
            .iter()
            .filter(|(hit, _)| before.read(hit) != Default::default());
        assert!(tinted.count() > 20, "too few tinted points");
        compared += points.len();
        for (hit, _) in points {
            let there = after.surface_at(
                map.transform_point3(hit.point),
                map.transform_vector3(hit.normal),
            );
            if there.map(|hit| after.read(&hit)) != Some(before.read(&hit)) {
                differences.push((seed, hit.point, before.rules().assess(&hit).reasons()));
            }
        }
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
            .all(|(_, [tinted, untinted])| tinted.agreed == 0 && !untinted.falls_short())
    );
    let world = World::new(&level, &honest);
    let modest = verdict(&Survey::new(&world, &unable), &level, &honest);
    assert!(
        !boastful.passes()
            && modest
                .tallies
                .iter()
                .all(|(_, [_, untinted])| untinted.falls_short())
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

#[test]
fn every_number_of_the_profile_either_retints_or_changes_no_tint() {
    // A plinth, whose class depends on the height at which the body leans on the wall behind it.
    let plinth = "{ size = [3, 0.5, 0.6] }, { size = [3, 1.2, 0.4], at = [0, 0, -0.05] }, { size = [3, 2, 0.2], at = [0, 0, -0.1] }";
    let level = blocks(&format!(
        "{plinth}, {{ size = [2.2, 1.6, 0.35], at = [6, 0, 0], tags = ['Grapple'] }}"
    ));
    let count = Profile::default()
        .sections()
        .iter()
        .map(|section| section.fields.len())
        .sum();
    let mut retinted = 0;
    for index in 0..count {
        let mut profile = Profile::default();
        let field = profile
            .sections()
            .into_iter()
            .flat_map(|section| section.fields)
            .nth(index)
            .unwrap();
        let name = field.name;
        match field.value {
            FieldValue::Number { value, range, .. } => *value = (*value * 0.6).max(*range.start()),
            FieldValue::Switch(on) => *on = !*on,
            _ => unreachable!(),
        }
        let world = World::new(&level, &profile);
        let mut live = survey(&level);
        live.retarget(&world, &profile);
        retinted += usize::from(live.stale_tiles() > 0);
        live.refresh(Vec3::ZERO, usize::MAX);
        assert!(
            tints(&live) == tints(&Survey::new(&World::new(&level, &profile), &profile)),
            "{name}"
        );
    }
    assert!((15..30).contains(&retinted), "{retinted}");
}

#[test]
fn markers_and_what_moves_are_edited_without_retinting_and_play_as_in_a_fresh_world() {
    let profile = Profile::default();
    let mut level = Level::from_toml(
        "test",
        "block = [{ size = [30, 1, 30], at = [0, -1, 0] }, { size = [3, 2, 1] }]
         marker = [{ kind = 'start', at = [0, 0, 5] }, { kind = 'hazard', size = [1, 1, 1], at = [4, 0, 5] }]",
    )
    .unwrap();
    for motion in [
        Motion::Shuttle(Shuttle::new(Vec3::Y, 2.0)),
        Motion::Prop(20.0),
    ] {
        let mut object = Object::block("Mover", Block::new(Shape::Box, Vec3::ONE));
        object.motion = motion;
        object.placement.at = Vec3::new(-4.0, 0.0, 2.0 * level.objects.len() as f32 - 6.0);
        level.add(object);
    }
    let mut world = World::new(&level, &profile);
    let mut live = Survey::new(&world, &profile);
    let is_fixed_block =
        |object: &Object| matches!(object.kind(), Kind::Block(_)) && object.motion == Motion::Fixed;
    for id in Vec::from_iter(
        level
            .objects
            .iter()
            .filter(|(_, object)| !is_fixed_block(object))
            .map(|(id, _)| *id),
    ) {
        level.objects.get_mut(&id).unwrap().placement.at.x += 2.0;
        let before = world.clone();
        world = world.edited(&level, &profile, &[id]);
        live.retarget(&world, &profile);
        assert_eq!(live.stale_tiles(), 0);
        assert_eq!(
            world
                .play_differences(&World::new(&level, &profile))
                .count(),
            0
        );
        let is_start = *level.objects[&id].kind() == Kind::Marker(Marker::Start);
        assert_eq!(
            world.play_differences(&before).count(),
            if is_start { 0 } else { 2 }
        );
    }
}

#[test]
fn a_start_that_is_dragged_into_a_closed_shell_makes_it_a_room_and_no_longer_once_it_leaves() {
    let profile = Profile::default();
    let mut level = blocks("{ size = [6, 3, 6] }");
    let start = level.add(Object::marker("Start", Marker::Start));
    let mut world = World::new(&level, &profile);
    for x in [10.0, 12.0, 1.0, 0.0, 10.0] {
        level.objects.get_mut(&start).unwrap().placement.at.x = x;
        world = world.edited(&level, &profile, &[start]);
        assert_eq!(
            world.has_room(Vec3::Y * 0.1, &profile.body, false),
            x < 3.0,
            "at {x}"
        );
    }
}

#[test]
fn verify_notices_a_threshold_that_is_shifted_for_the_survey_alone() {
    // Each small block is between a true threshold and a shifted one, and is lost beside the large one.
    let level = blocks(
        "{ size = [30, 9, 20], at = [0, 0, -15] }, { size = [1.5, 0.95, 1], at = [-8, 0, 5] },
         { size = [2.3, 3, 0.2], at = [0, 0, 5] }, { size = [1.5, 1.1, 1], at = [8, 0, 5] }",
    );
    let honest = Profile::default();
    assert!(verdict(&survey(&level), &level, &honest).passes());
    let shifts: [(Move, fn(&mut Profile)); 3] = [
        (Move::Cover, |profile| profile.cover.half_height = 1.0),
        (Move::WallRun, |profile| profile.wall_run.min_length = 2.5),
        (Move::Ledge, |profile| profile.ledge.min_drop = 1.2),
    ];
    for (tried, shift) in shifts {
        let mut shifted = honest.clone();
        shift(&mut shifted);
        let found = verdict(
            &Survey::new(&World::new(&level, &shifted), &shifted),
            &level,
            &honest,
        );
        for (class, [_, untinted]) in found.tallies {
            assert_eq!(
                untinted.falls_short(),
                class == tried,
                "{tried:?}: {class:?} {untinted:?}"
            );
        }
    }
}

#[test]
fn half_the_untinted_spots_are_near_misses_and_most_tints_work_at_the_first_try() {
    let level = Level::sample().unwrap();
    for (tried, [tinted, untinted]) in verdict(&survey(&level), &level, &Profile::default()).tallies
    {
        assert_eq!(untinted.near_misses, 100, "{tried:?}");
        assert!(tinted.first_try() >= Some(0.95), "{tried:?} {tinted:?}");
    }
}

#[test]
fn a_level_with_nothing_to_try_proves_nothing() {
    let level = Level::default();
    let found = verdict(&survey(&level), &level, &Profile::default());
    assert!(!found.passes());
    assert!(
        found
            .tallies
            .iter()
            .flat_map(|(_, both)| both)
            .all(|tally| tally.agreement().is_none())
    );
}
