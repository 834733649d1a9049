//! `verify`: it passes a true survey, and notices a false one.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Script, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::verify::Verdict;
use parapet_survey::{Overlay, Survey};

use crate::scenes::random_level;
use crate::{blocks, survey, survey_for, verdict};

/// With the default character, for both the survey and the trials.
fn honest_verdict(level: &Level) -> Verdict {
    verdict(&survey(level), level, &Profile::default())
}

/// Without the sample's ladder, which is one site rather than many samples.
fn on_walls(mut verdict: Verdict) -> Verdict {
    verdict.tallies.retain(|tallies| tallies.name != "ladder");
    verdict
}

#[test]
fn the_character_can_do_what_is_tinted_and_nothing_else() {
    for level in [Level::sample().unwrap(), random_level(1), random_level(2)] {
        let found = honest_verdict(&level);
        let misses = Vec::from_iter(found.misses.iter().map(|miss| (miss.point, miss.normal)));
        let text = level.to_toml("".as_ref()).unwrap();
        assert!(found.passes(), "{:?} {misses:?}\n{text}", found.tallies);
        for tally in on_walls(found).all_tallies() {
            assert_eq!(tally.tried + tally.untried, 200, "{text}");
        }
    }
}

#[test]
fn a_survey_that_promises_too_much_or_too_little_fails_with_scripts_that_replay() {
    let level = Level::sample().unwrap();
    let able = Profile::default();
    let mut unable = Profile::default();
    unable.cover.enabled = false;
    unable.wall_run.enabled = false;
    unable.ledge.enabled = false;

    let too_much = on_walls(verdict(&survey(&level), &level, &unable));
    assert!(!too_much.passes());
    for tallies in &too_much.tallies {
        assert_eq!(tallies.tinted.agreed, 0);
        assert!(!tallies.untinted.falls_short());
    }

    let world = World::new(&level, &able);
    let too_little = on_walls(verdict(&Survey::new(&world, &unable), &level, &able));
    assert!(
        too_little
            .tallies
            .iter()
            .all(|it| it.untinted.falls_short())
    );
    for miss in too_little.misses {
        let mode = parapet_survey::json_key(miss.name).replace("ledge", "climb");
        let script = Script::from_json("", &miss.script.to_json()).unwrap();
        let mut state = script.first_state(Vec3::default);
        let enters_mode = script.inputs().any(|input| {
            (state, _) = step(&state, &input, &able, &world);
            state.mode.name() == mode
        });
        assert!(enters_mode, "{miss:?}");
    }
}

#[test]
fn verify_notices_a_threshold_that_is_shifted_for_the_survey_alone() {
    // Each small block is between a true threshold and a shifted one, and is lost beside the large
    // one.
    let level = blocks(
        "{ size = [30, 9, 20], at = [0, 0, -15] }, { size = [1.5, 0.95, 1], at = [-8, 0, 5] },
         { size = [2.3, 3, 0.2], at = [0, 0, 5] }, { size = [1.5, 1.1, 1], at = [8, 0, 5] }",
    );
    assert!(honest_verdict(&level).passes());
    let shifts: [(Overlay, fn(&mut Profile)); 3] = [
        (Overlay::Cover, |profile| profile.cover.half_height = 1.0),
        (Overlay::WallRun, |profile| {
            profile.wall_run.min_length = 2.5
        }),
        (Overlay::Ledge, |profile| profile.ledge.min_drop = 1.2),
    ];
    for (overlay, shift) in shifts {
        let mut shifted = Profile::default();
        shift(&mut shifted);
        let found = verdict(&survey_for(&level, &shifted), &level, &Profile::default());
        for tallies in found.tallies {
            let is_shifted = tallies.name == overlay.spec().name;
            assert_eq!(
                tallies.untinted.falls_short(),
                is_shifted,
                "{overlay:?}: {tallies:?}"
            );
        }
    }
}

#[test]
fn half_the_untinted_samples_are_near_misses_and_most_tints_work_at_the_first_try() {
    for tallies in on_walls(honest_verdict(&Level::sample().unwrap())).tallies {
        assert_eq!(tallies.untinted.near_misses, 100, "{tallies:?}");
        assert!(tallies.tinted.first_try() >= Some(0.95), "{tallies:?}");
    }
}

#[test]
fn a_level_with_nothing_to_try_proves_nothing() {
    let found = honest_verdict(&Level::default());
    assert!(!found.passes());
    assert!(found.all_tallies().all(|tally| tally.agreement().is_none()));
}
