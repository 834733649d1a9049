//! An editor that is built with a game's own mode.

use std::process::{Command, Output};

use parapet_tests::{example, parapet};
use serde_json::Value;

use crate::level_file;

/// The island is too far from the tower for any leap of the built-in modes.
const TOWER_AND_ISLAND: &str = "
marker = [{ kind = 'start', at = [0, 10, 4] }]
block = [
    { size = [3, 1, 8], at = [0, 9, 4] },
    { size = [8, 1, 8], at = [0, 1, -48] },
]";

fn run(mut program: Command, arguments: &[&str]) -> Output {
    program.args(arguments).output().unwrap()
}

#[test]
fn its_routes_use_the_mode_and_its_simulate_replays_them() {
    let level = level_file(TOWER_AND_ISLAND);
    let level = level.path().to_str().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("route.json");
    let script = script.to_str().unwrap();
    let route = ["route", level, "--to", "0,2,-48", "--out", script];
    assert_eq!(run(parapet(), &route).status.code(), Some(1));
    let found = run(example("glide_editor"), &route);
    assert!(String::from_utf8_lossy(&found.stdout).contains("glide"));

    let played = run(
        example("glide_editor"),
        &["simulate", level, "--script", script],
    );
    let ticks = String::from_utf8(played.stdout).unwrap();
    assert!(ticks.contains(r#""mode":"glide""#));
    let last: Value = serde_json::from_str(ticks.lines().last().unwrap()).unwrap();
    assert_eq!(last["mode"], "walk");
    assert!(last["position"][2].as_f64().unwrap() < -44.0);
}

#[test]
fn the_glide_example_glides_in_a_game_and_online_with_no_correction() {
    let printed = String::from_utf8(run(example("glide"), &[]).stdout).unwrap();
    assert!(printed.contains("Glider: fall to glide"), "{printed}");
    assert!(!printed.contains("Faller: fall to glide"), "{printed}");
    assert!(printed.contains("Online: fall to glide"), "{printed}");
    assert!(printed.contains("Online: 0 corrections"), "{printed}");
}
