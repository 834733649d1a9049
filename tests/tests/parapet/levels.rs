//! The built-in levels are sound, and their courses can be finished.

use glam::Vec3;
use parapet_runtime::course::Course;
use parapet_runtime::level::Level;
use parapet_runtime::movement::State;
use parapet_runtime::profile::Profile;
use parapet_tests::parapet;
use serde_json::{Value, json};

use crate::commands::lines;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn passes_check_and_verify(arguments: &[&str]) {
    let problems = lines(parapet().args(["check", "--json"]).args(arguments)).remove(0);
    assert_eq!(
        [&problems["errors"], &problems["warnings"]],
        [0, 0],
        "{problems}"
    );
    let verdict = lines(
        parapet()
            .args(["verify", "--json", "--samples", "600"])
            .args(arguments),
    )
    .remove(0);
    assert!(
        verdict["cover"]["tinted"]["agreed"].as_u64() > Some(250),
        "{verdict}"
    );
}

#[test]
fn each_built_in_level_passes_check_and_verify() {
    for level in [
        "sample",
        "tutorial",
        "parkour",
        "adventure",
        "arena",
        "outpost",
        "gym",
    ] {
        passes_check_and_verify(&[level]);
    }
}

#[test]
fn so_does_the_gym_of_any_profile() {
    let giant = tempfile::NamedTempFile::new().unwrap();
    let numbers = "body = { radius = 0.5, height = 2.6, crouch_height = 1.5, max_slope = 30 }\n\
        cover = { half_height = 1.4, full_height = 2.5, \
        recommended_half = 1.7, recommended_full = 2.9 }";
    std::fs::write(&giant, numbers).unwrap();
    for profile in [
        "parkour",
        "tactical",
        "adventure",
        giant.path().to_str().unwrap(),
    ] {
        passes_check_and_verify(&["gym", "--profile", profile]);
    }
}

/// The seconds in which a recorded run finishes its course with no mishap, having used these modes.
fn time_of(level: &str, run: &str, modes: &str) -> f32 {
    time_of_script(level, &format!("{ROOT}/runs/{run}.json"), modes)
}

fn time_of_script(level: &str, run: &str, modes: &str) -> f32 {
    let ticks = lines(parapet().args(["simulate", level, "--script", run]));
    let level = Level::open(format!("{ROOT}/../assets/levels/{level}.level.toml"), 1.0)
        .unwrap()
        .level;
    let mut course = Course::new(&level, level.start().unwrap());
    for tick in &ticks {
        let feet: Vec3 = serde_json::from_value(tick["position"].clone()).unwrap();
        course.advance(&State::new(feet, 0.0), &Profile::default(), 1.0 / 60.0);
        assert!(
            tick["events"]
                .as_array()
                .is_none_or(|events| !events.contains(&json!("touched_hazard")))
        );
    }
    assert!(
        course.is_finished(),
        "{run} passed {:?}",
        course.checkpoints()
    );
    let is_used = |mode: &str| ticks.iter().any(|tick: &Value| tick["mode"] == mode);
    assert_eq!(
        Vec::from_iter(modes.split(' ').filter(|mode| !is_used(mode))),
        [""; 0]
    );
    course.seconds()
}

#[test]
fn a_recorded_run_finishes_each_course_and_the_posts_are_the_quicker_way() {
    time_of(
        "tutorial",
        "tutorial",
        "slide dash climb cover wall_run grapple",
    );
    time_of("arena", "arena", "cover");
    time_of("adventure", "adventure", "hurdle ladder hang cover zipline");
    assert!(
        time_of("parkour", "parkour-posts", "wall_run")
            < time_of("parkour", "parkour", "slide wall_run grapple")
    );
}

#[test]
fn a_route_round_a_course_finishes_it() {
    let folder = tempfile::tempdir().unwrap();
    let lap = folder.path().join("lap.json").display().to_string();
    for (level, modes) in [
        ("tutorial", "climb"),
        ("parkour", "wall_run"),
        ("adventure", "ladder hang zipline"),
        ("arena", "walk"),
        ("outpost", "walk"),
    ] {
        let routed = parapet().args(["route", level, "--out", &lap]).output();
        assert!(routed.unwrap().status.success(), "{level}");
        time_of_script(level, &lap, modes);
    }
}

#[test]
fn no_lesson_of_the_tutorial_can_be_skipped() {
    for (moves, checkpoint) in [
        ("jump,dash", 1),
        ("double-jump", 3),
        ("climb", 4),
        ("dash", 5),
        ("wall-run", 7),
        ("grapple", 9),
    ] {
        let mut route = parapet();
        let stopped = route.args(["route", "tutorial", "--without", moves]);
        let stopped = stopped.output().unwrap();
        assert_eq!(stopped.status.code(), Some(1), "{moves}");
        let message = String::from_utf8_lossy(&stopped.stderr);
        let expected = format!("No route was found to checkpoint {checkpoint}.");
        assert!(message.starts_with(&expected), "{moves}: {message}");
    }
}

#[test]
fn nor_can_the_tutorials_later_wall_runs() {
    let is_routed = |from: &str, to: &str, without: &str| {
        let mut route = parapet();
        route.args(["route", "tutorial", "--from", from, "--to", to]);
        let output = route.args(["--without", without]).output().unwrap();
        output.status.success()
    };
    for (from, to) in [("0,6.2,-192", "0,4.6,-241"), ("0,4.6,-285", "0,6.1,-328")] {
        assert!(is_routed(from, to, "grapple"), "{from}");
        assert!(!is_routed(from, to, "wall-run"), "{from}");
    }
}
