//! The commands that need no window.

use std::process::Command;

use parapet_tests::parapet;
use serde_json::{Value, json};

use crate::yard;

/// Each line of a successful command's output.
pub fn lines(command: &mut Command) -> Vec<Value> {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The message of a command that is refused.
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn survey_measures_the_level_with_any_threads_scale_and_profile() {
    let (_folder, level) = yard();
    let survey = |options: &[&str]| {
        let mut report =
            lines(parapet().args(["survey", &level, "--json"]).args(options)).remove(0);
        assert!(report["ms"].take()["survey"].is_number());
        report
    };
    let report = survey(&["--threads", "1"]);
    assert_eq!(report["triangles"], 48);
    assert_eq!(report["bounds"]["max"], json!([10.0, 4.0, 10.0]));
    assert!((report["cover_m"]["half"].as_f64().unwrap() - 7.2).abs() < 0.05);
    assert!(report["wall_run_m2"].as_f64().unwrap() > 1000.0);
    assert_eq!(survey(&["--threads", "3"]), report);
    assert_eq!(
        survey(&["--scale", "2"])["bounds"]["max"],
        json!([20.0, 8.0, 20.0])
    );
    assert_eq!(survey(&["--profile", "tactical"])["wall_run_m2"], 0.0);
}

#[test]
fn probe_answers_line_for_line_with_reasons() {
    let (folder, level) = yard();
    let points = folder.path().join("points.jsonl");
    // With a byte order mark, Windows line ends, a blank line and a key that means nothing.
    let text = concat!(
        "\u{feff}",
        r#"{"at": [-2, 0.6, -1], "normal": [0, 0, 2], "note": 1}"#,
        "\r\n\r\n",
        r#"{"at": [0.5, 1.5, -9], "normal": [-1, 0, 0]}"#,
        "\r\n",
        r#"{"at": [0, 50, 0], "normal": [0, 1, 0]}"#,
    );
    std::fs::write(&points, text).unwrap();
    let answers = lines(parapet().args(["probe", &level, "--points"]).arg(&points));
    let classes: Vec<_> = answers
        .iter()
        .map(|answer| json!([answer["cover"], answer["wall_run"], answer["ledge"]]))
        .collect();
    assert_eq!(
        classes,
        [
            json!(["half", false, false]),
            json!(["full", true, false]),
            json!(["none", false, false])
        ]
    );
    assert_eq!(
        answers[0]["reasons"][0],
        "Half cover: 1.20 m high, 0.50 m short of full"
    );
    std::fs::write(&points, format!("{text}\n{{\"at\": [1, 2]}}")).unwrap();
    assert!(
        refusal(parapet().args(["probe", &level, "--points"]).arg(&points))
            .contains("points.jsonl: line 5: `at` must be three numbers")
    );
}

#[test]
fn simulate_prints_each_tick_from_the_levels_start() {
    let (folder, level) = yard();
    let script = folder.path().join("script.json");
    std::fs::write(
        &script,
        r#"{"steps": [{"seconds": 0.5, "hold": ["cover"]}]}"#,
    )
    .unwrap();
    let ticks = lines(
        parapet()
            .args(["simulate", &level, "--script"])
            .arg(&script),
    );
    assert_eq!(ticks.len(), 30);
    assert_eq!(ticks[0]["t"], 0.0167);
    assert_eq!(ticks[0]["events"], json!(["mode_changed", "cover_entered"]));
    let last = json!({
        "t": 0.5,
        "position": [-1.0, 0.0, -0.63],
        "velocity": [0.0, 0.0, 0.0],
        "mode": "cover",
        "crouched": true,
    });
    assert_eq!(ticks[29], last);
}

#[test]
fn render_draws_the_tints_that_are_asked_for_with_no_display() {
    let (folder, level) = yard();
    let out = folder.path().join("picture.png");
    let middle = |overlays: &str| {
        let view = [
            "--eye",
            "-2,0.6,3",
            "--target",
            "-2,0.6,-1",
            "--size",
            "64x48",
            "--overlays",
            overlays,
        ];
        lines(
            parapet()
                .args(["render", &level, "--out"])
                .arg(&out)
                .arg("--own-colours")
                .args(view),
        );
        image::open(&out).unwrap().to_rgb8()[(32, 24)]
            .0
            .map(i32::from)
    };
    let plain = middle("none");
    let [red, _, blue] = middle("cover");
    assert!(
        (plain[0] - plain[2]).abs() < 20 && red > blue + 80,
        "grey, then yellow"
    );
    assert_eq!(middle("wall-run,ledge"), plain);
}

#[test]
fn bad_input_exits_2_and_names_the_file_and_the_cause() {
    let (folder, level) = yard();
    assert!(refusal(parapet().args(["survey", "gone.glb"])).contains("gone.glb: no such file"));
    assert!(
        refusal(parapet().args(["survey", &level, "--profile", "tactcal"]))
            .contains("the nearest is `tactical`")
    );
    assert!(
        refusal(parapet().args(["survey", &level, "--scale", "-1"]))
            .contains("a scale is a number")
    );
    assert!(
        refusal(parapet().args(["render", &level, "--out", "picture.txt"]))
            .contains("must end in .png")
    );
    assert!(refusal(parapet().args(["survey", "arna"])).contains("adventure, arena"));
    assert!(refusal(parapet().arg("survye")).contains("no such file or command"));
    std::fs::write(folder.path().join("yard.bin"), [0; 9]).unwrap();
    assert!(
        refusal(parapet().args(["survey", &level]))
            .contains("yard.gltf: buffer 0: it is cut short")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_or_driver_is_named_and_stops_nothing_else() {
    let (_folder, level) = yard();
    assert!(refusal(&mut parapet()).contains("no display"));
    assert!(refusal(parapet().env("DISPLAY", "nonsense")).contains("display"));
    let driverless = || {
        let mut command = parapet();
        command
            .env("VK_ICD_FILENAMES", "none.json")
            .env("VK_DRIVER_FILES", "none.json");
        command
    };
    assert!(
        refusal(driverless().args(["render", &level, "--out", "never.png"]))
            .contains("no graphics driver")
    );
    assert_eq!(
        lines(driverless().args(["survey", &level, "--json"]))[0]["triangles"],
        48
    );
}

#[test]
fn verify_counts_each_class_and_agrees_with_itself_for_a_seed() {
    let (_folder, level) = yard();
    let verify = || {
        lines(parapet().args(["verify", &level, "--samples", "40", "--seed", "7", "--json"]))
            .remove(0)
    };
    let report = verify();
    let tinted = json!({"tried": 20, "agreed": 20, "untried": 0, "first_try": 1.0});
    let untinted = json!({"tried": 20, "agreed": 20, "untried": 0, "near_misses": 10});
    for class in ["cover", "wall_run", "ledge"] {
        assert_eq!(
            report[class],
            json!({"tinted": tinted, "untinted": untinted})
        );
    }
    assert_eq!(report["misses"], json!([]));
    assert_eq!(verify(), report);
}

#[test]
fn a_route_replays_without_the_abilities_that_it_was_found_without() {
    let (folder, level) = yard();
    let route = |without: &str, out: &str| {
        let mut command = parapet();
        command.current_dir(&folder).args([
            "route",
            &level,
            "--from",
            "-6,0,8",
            "--to",
            "0.75,4,-9",
            "--without",
            without,
            "--out",
            out,
        ]);
        command
    };
    assert!(
        route("wall-run,dash", "way.json")
            .output()
            .unwrap()
            .status
            .success()
    );
    let ticks = lines(
        parapet()
            .current_dir(&folder)
            .args(["simulate", &level, "--script", "way.json"]),
    );
    let end: glam::Vec3 =
        serde_json::from_value(ticks[ticks.len() - 1]["position"].clone()).unwrap();
    assert!(
        end.distance(glam::vec3(0.75, 4.0, -9.0)) < 0.3
            && ticks.iter().all(|tick| tick["mode"] != "wall_run")
    );
    let none = route("jump", "none.json").output().unwrap();
    assert_eq!(none.status.code(), Some(1));
    assert!(!folder.path().join("none.json").exists());
    assert!(refusal(&mut route("dash", "yard.bin")).contains("the level is made from this file"));
}

#[test]
fn check_fails_on_an_error_until_that_is_dismissed() {
    let (folder, _) = yard();
    let check = |more: &str| {
        let text = format!(
            "[[import]]\nfile = 'yard.gltf'\n[[marker]]\nkind = 'finish'\nat = [0, 50, 0]\n{more}"
        );
        std::fs::write(folder.path().join("a.level.toml"), text).unwrap();
        let output = parapet()
            .current_dir(&folder)
            .args(["check", "a.level.toml", "--json"])
            .output()
            .unwrap();
        (
            output.status.code(),
            serde_json::from_slice::<Value>(&output.stdout).unwrap(),
        )
    };
    let (status, report) = check("");
    assert_eq!(status, Some(1));
    assert_eq!(report["problems"][0]["check"], "not-reached");

    let key = &report["problems"][0]["dismiss"];
    let (status, report) = check(&format!("dismissed = [{key}]"));
    assert_eq!(status, Some(0));
    assert_eq!(report["dismissed"], 1);
}
