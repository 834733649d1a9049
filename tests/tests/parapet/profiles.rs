//! The commands use the profile that a level names.

use std::fs;
use std::process::Output;

use parapet_tests::parapet;
use serde_json::Value;
use tempfile::TempDir;

use crate::yard;

/// The yard, as a level that names a profile.
fn naming(profile: &str) -> TempDir {
    let (folder, _) = yard();
    let text = format!("version = 2\nprofile = '{profile}'\n[[import]]\nfile = 'yard.gltf'");
    fs::write(folder.path().join("a.level.toml"), text).unwrap();
    folder
}

fn run(folder: &TempDir, words: &str) -> Output {
    let mut command = parapet();
    command.current_dir(folder).args(words.split(' '));
    command.output().unwrap()
}

fn has_wall_runs(folder: &TempDir, flags: &str) -> bool {
    let output = run(folder, &format!("survey a.level.toml --json{flags}"));
    let totals: Value = serde_json::from_slice(&output.stdout).unwrap();
    totals["wall_run_m2"].as_f64().unwrap() > 0.0
}

#[test]
fn the_levels_profile_is_used_unless_the_flag_overrules_it() {
    let folder = naming("tactical");
    assert!(!has_wall_runs(&folder, ""));
    assert!(has_wall_runs(&folder, " --profile default"));
}

#[test]
fn a_missing_profile_stops_each_command_unless_the_flag_gives_another() {
    let folder = naming("gone.toml");
    for command in [
        "survey",
        "check",
        "verify",
        "route",
        "play",
        "serve",
        "export --out a.json",
        "render --out a.png",
    ] {
        let output = run(&folder, &format!("{command} a.level.toml"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{command}: {message}");
        assert!(message.contains("a.level.toml: line 2"), "{message}");
        assert!(message.contains("gone.toml"), "{message}");
    }
    assert!(has_wall_runs(&folder, " --profile default"));
}

#[test]
fn no_output_replaces_the_levels_profile_even_if_that_is_overruled() {
    let folder = naming("ours.json");
    let profile = folder.path().join("ours.json");
    fs::write(&profile, "version = 1").unwrap();
    for flags in ["", " --profile tactical"] {
        let words = format!("export a.level.toml --out ours.json{flags}");
        assert_eq!(run(&folder, &words).status.code(), Some(2));
        assert_eq!(fs::read_to_string(&profile).unwrap(), "version = 1");
    }
}
