//! Ladders, jump pads, ziplines, hurdles and hangs: as they are promised, tried and exported.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_survey::verify::{MoveTallies, Tally, Verdict};
use parapet_survey::{Class, moves};
use serde_json::{Value, json};

use crate::problems::problems;
use crate::scenes::random_level;
use crate::{survey_for, tints, verdict};

/// A tower with a ladder and a zipline, a fence, a deep crate, and a pad.
const YARD: &str = "version = 2
    block = [{ size = [80, 1, 80], at = [0, -1, 0], tags = ['NoClimb'] },
        { size = [4, 5, 4], at = [0, 0, -2] },
        { shape = 'ladder', size = [0.8, 5, 0.1], at = [0, 0, 0.05] },
        { size = [3, 1.15, 0.5], at = [10, 0, 0] }, { size = [3, 1.15, 3], at = [20, 0, 0] }, MORE]
    marker = [{ kind = 'start', at = [0, 0, 9] },
        { kind = 'zipline', at = [0, 7.8, -3], to = [0, 2.8, -30] },
        { kind = 'jump-pad', at = [-14, 0, -2], to = [0, 5, -2] }]";
const ACROSS_BOTH: &str =
    "{ size = [6, 12, 1], at = [0, 0, -15] }, { size = [1, 12, 6], at = [-8, 0, -2] }";

fn yard(more: &str) -> Level {
    Level::from_toml("yard", &YARD.replace("MORE", more)).unwrap()
}

fn adventure() -> Profile {
    Profile::load("adventure").unwrap()
}

fn tallies(verdict: &Verdict, name: &str) -> MoveTallies {
    *verdict.tallies.iter().find(|it| it.name == name).unwrap()
}

#[test]
fn each_move_works_where_it_is_promised_and_not_elsewhere() {
    let profile = adventure();
    let level = yard("");
    let found = verdict(&survey_for(&level, &profile), &level, &profile);
    assert!(found.passes(), "{:?}", found.tallies);
    for name in ["ladder", "jump-pad", "zipline", "hurdle", "hang"] {
        assert!(tallies(&found, name).tinted.agreed > 0, "{name}");
    }
    assert!(tallies(&found, "hurdle").untinted.agreed > 0);

    let verdicts = (1..=12).map(|seed| {
        let level = random_level(seed);
        verdict(&survey_for(&level, &profile), &level, &profile)
    });
    let verdicts = Vec::from_iter(verdicts);
    for found in &verdicts[..6] {
        assert!(found.misses.iter().all(|miss| miss.name != "hang"));
    }
    for name in ["hurdle", "hang"] {
        let mut unpromised = Tally::default();
        for found in &verdicts {
            let MoveTallies {
                tinted, untinted, ..
            } = tallies(found, name);
            assert_eq!(tinted.agreed, tinted.tried, "{name}");
            unpromised.tried += untinted.tried;
            unpromised.agreed += untinted.agreed;
        }
        assert!(!unpromised.falls_short(), "{name}: {unpromised:?}");
    }
}

#[test]
fn verify_notices_each_promise_that_the_character_cant_keep() {
    let level = yard("");
    let survey = survey_for(&level, &adventure());
    let mut unable = Profile::default();
    unable.ladder.enabled = false;
    unable.jump_pad.enabled = false;
    unable.zipline.enabled = false;
    let found = verdict(&survey, &level, &unable);
    for name in ["ladder", "jump-pad", "zipline", "hurdle", "hang"] {
        let tinted = tallies(&found, name).tinted;
        assert!(tinted.tried > 0 && tinted.agreed == 0, "{name}: {tinted:?}");
    }
}

#[test]
fn a_blocked_pad_or_zipline_is_a_problem_and_is_not_exported() {
    let blocked_checks = |level: &Level| {
        let names = problems(level).into_iter().map(|it| it.check.name);
        let mut names = Vec::from_iter(names.filter(|name| name.ends_with("-blocked")));
        names.sort();
        names
    };
    assert_eq!(blocked_checks(&yard("")), [""; 0]);
    let level = yard(ACROSS_BOTH);
    assert_eq!(
        blocked_checks(&level),
        ["jump-pad-blocked", "zipline-blocked"]
    );

    let json = exported(&level, &adventure());
    assert_eq!([&json["jump_pads"], &json["ziplines"]], [&json!([]); 2]);
    let found = verdict(&survey_for(&level, &adventure()), &level, &adventure());
    for name in ["jump-pad", "zipline"] {
        assert_eq!(tallies(&found, name).untinted.agreed, 1, "{name}");
    }
}

fn exported(level: &Level, profile: &Profile) -> Value {
    serde_json::from_str(&crate::exported(level, profile)).unwrap()
}

#[test]
fn the_export_has_each_with_its_ends() {
    let json = exported(&yard(""), &adventure());
    let ladder = json!({
        "from": [0.0, 0.0, 0.1], "to": [0.0, 5.0, 0.1], "normal": [0.0, 0.0, 1.0], "seconds": 2.0
    });
    assert_eq!(json["ladders"], json!([ladder]));
    assert_eq!(json["jump_pads"][0]["to"], json!([0.0, 5.0, -2.0]));
    assert_eq!(json["ziplines"][0]["to"], json!([0.0, 2.8, -30.0]));
    // Both sides of the fence, and none of the crate.
    assert_eq!(json["hurdles"].as_array().unwrap().len(), 2);
    assert_eq!(json["hangs"][0]["from"][1], 5.0);

    let released = exported(&yard(""), &Profile::default());
    assert_eq!([&released["hurdles"], &released["hangs"]], [&json!([]); 2]);
}

#[test]
fn a_ladder_is_tinted_and_explained_only_where_it_can_be_climbed() {
    let level = yard("{ size = [2, 3, 2], at = [30, 0, 0], tags = ['Ladder'] }");
    let said_of = |profile: &Profile, from: Vec3, toward: Vec3| {
        let survey = survey_for(&level, profile);
        let hit = survey.rules().world.ray(from, toward, 9.0).unwrap();
        moves::explain(survey.rules(), &hit).remove(0).class
    };
    let mut profile = Profile::default();
    assert_eq!(
        said_of(&profile, Vec3::new(30.0, 1.0, 3.0), Vec3::NEG_Z),
        Some(Class::Ladder)
    );
    assert_eq!(
        said_of(&profile, Vec3::new(30.0, 5.0, 0.0), Vec3::NEG_Y),
        None
    );

    let is_tinted = |profile: &Profile| {
        let survey = survey_for(&level, profile);
        tints(&survey).iter().any(|it| it.class == Class::Ladder)
    };
    assert!(is_tinted(&profile));
    profile.ladder.enabled = false;
    assert!(!is_tinted(&profile));
}

#[test]
fn a_trip_says_what_is_in_its_way() {
    let pad = "{ kind = 'jump-pad', at = [0, 0, 0], to = [0, 0, -10] }";
    let cable = "{ kind = 'zipline', at = [0, 3, 0], to = [0, 2.5, -10] }";
    let fire = "{ kind = 'hazard', at = [0, 0, -5], size = [4, 9, 1] }";
    let other_pad = |at: &str| format!("{{ kind = 'jump-pad', at = {at}, to = [20, 0, 0] }}");
    for (markers, expected) in [
        (format!("{pad}, {fire}"), "Deadly"),
        (format!("{cable}, {fire}"), "Deadly"),
        (
            format!("{pad}, {}", other_pad("[0, 2.5, -7]")),
            "Blocked: another",
        ),
        (format!("{pad}, {}", other_pad("[0, 0, -10]")), "Throws"),
        (other_pad("[0, -0.2, 0]"), "Buried"),
    ] {
        let text = format!(
            "version = 2\nblock = [{{ size = [80, 1, 80], at = [0, -1, 0] }}]\nmarker = [{markers}]"
        );
        let level = Level::from_toml("", &text).unwrap();
        let (first, ..) = level.markers().next().unwrap();
        let trip = moves::trip_of(survey_for(&level, &adventure()).rules(), first).unwrap();
        assert!(
            trip.sentence.starts_with(expected),
            "{markers}: {}",
            trip.sentence
        );
    }
}

#[test]
fn a_leaning_ladder_and_a_narrow_one_are_each_exported_once() {
    let leaning = "{ size = [4, 5, 4], at = [-30, 0, -2] },
        { shape = 'ladder', size = [0.8, 5, 0.1], at = [-30, 0, 0.83], pitch = -9 }";
    let narrow = "{ size = [4, 5, 4], at = [-30, 0, -2] },
        { shape = 'ladder', size = [0.3, 5, 0.1], at = [-30, 0, 0.05] }";
    for more in [leaning, narrow] {
        let json = exported(&yard(more), &adventure());
        assert_eq!(
            json["ladders"].as_array().unwrap().len(),
            2,
            "{}",
            json["ladders"]
        );
    }
}

#[test]
fn a_ladder_through_a_floor_with_no_hatch_is_two_ladders() {
    let level = yard(
        "{ size = [4, 10, 4], at = [-30, 0, -2] }, { size = [4, 0.3, 3], at = [-30, 4.7, 1.5] },
        { shape = 'ladder', size = [0.8, 10, 0.1], at = [-30, 0, 0.05] }",
    );
    let json = exported(&level, &adventure());
    let ladders = json["ladders"].as_array().unwrap().iter();
    let heights = ladders
        .filter(|it| it["from"][0] == -30.0)
        .map(|it| ["from", "to"].map(|end| it[end][1].as_f64().unwrap()));
    let [[0.0, under], [over, 10.0]] = Vec::from_iter(heights)[..] else {
        panic!("{}", json["ladders"]);
    };
    assert!((4.3..=4.7).contains(&under), "{under}");
    assert!((5.0..=5.4).contains(&over), "{over}");

    let found = verdict(&survey_for(&level, &adventure()), &level, &adventure());
    let tinted = tallies(&found, "ladder").tinted;
    assert_eq!([tinted.tried, tinted.agreed], [3, 3]);
}

#[test]
fn a_pad_or_a_zipline_that_ends_over_nothing_is_a_warning() {
    let pad = "{ kind = 'jump-pad', at = [0, 0, 0], to = [0, 2, END] }";
    let cable = "{ kind = 'zipline', at = [0, 6, 0], to = [0, 4, END] }";
    for marker in [pad, cable] {
        for (end, warnings) in [("-10", 0), ("-30", 1)] {
            let marker = marker.replace("END", end);
            let text = format!(
                "version = 2\nblock = [{{ size = [40, 1, 40], at = [0, -1, 0] }}]\nmarker = [{marker}]"
            );
            let found = problems(&Level::from_toml("", &text).unwrap());
            let found = found.iter().filter(|it| it.check.name == "deadly-landing");
            assert_eq!(found.count(), warnings, "{marker}");
        }
    }
}
