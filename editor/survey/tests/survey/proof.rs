//! `verify`: it passes a true survey, and notices a false one.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Script, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::Survey;
use parapet_survey::verify::Move;

use crate::{blocks, random_level, survey, verdict};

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
