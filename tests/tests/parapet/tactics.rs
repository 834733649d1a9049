//! `cover`, `skirmish`, `route --avoid`, and exporting floors, leaps and baked tactics.

use std::process::Output;

use parapet_tests::parapet;
use serde_json::{Value, json};

use crate::level_file;

pub const YARD: &str = "version = 2
    marker = [{ kind = 'start', team = 'blue', at = [0, 0, 8] },
        { kind = 'start', team = 'red', at = [0, 0, -8], yaw = 180 }]
    block = [{ size = [30, 1, 30], at = [0, -1, 0], tags = ['NoClimb'] },
        { name = 'Barrier', size = [4, 1.15, 0.6], at = [0, 0, 5] }]";

fn run(command: &str, level: &str, flags: &str) -> Output {
    let file = level_file(level);
    let mut parapet = parapet();
    parapet.arg(command).arg(file.path());
    parapet.args(flags.split_whitespace()).output().unwrap()
}

fn lines(output: &Output) -> Vec<Value> {
    let text = std::str::from_utf8(&output.stdout).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
    lines.collect()
}

#[track_caller]
fn assert_says(output: &Output, status: i32, words: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{said}");
    assert!(said.contains(words) && output.stdout.is_empty(), "{said}");
}

#[test]
fn cover_prints_a_line_for_each_spot_and_exits_with_1_if_there_is_none() {
    let spots = lines(&run("cover", YARD, "--near -5,0,7 --threat 0,0,-12"));
    let keys = Vec::from_iter(spots[0].as_object().unwrap().keys());
    assert_eq!(keys, ["stance", "class", "crouched", "fire", "path_m"]);
    assert_eq!(spots[0]["fire"], json!(["over", "left"]));
    assert_eq!(spots[0]["class"], "half");
    assert!((3.4..4.2).contains(&spots[0]["path_m"].as_f64().unwrap()));

    let flanked = run(
        "cover",
        YARD,
        "--near 0,0,7 --threat 0,0,-12 --threat 0,0,14",
    );
    assert_says(&flanked, 1, "No cover within 15 m");
    let too_far = run("cover", YARD, "--near -5,0,7 --threat 0,0,-12 --within 2");
    assert_says(&too_far, 1, "within 2 m");
    let off = run("cover", YARD, "--near 90,0,7 --threat 0,0,-12");
    assert_says(&off, 1, "no floor");
    let buried = run("cover", YARD, "--near 0,0,7 --threat 0,-5,-12");
    assert!(String::from_utf8_lossy(&buried.stderr).contains("is on no floor"));
    let standing = run("cover", YARD, "--near 0,0,7 --threat 0,0,-12");
    assert!(standing.stderr.is_empty());
    let negative = run("cover", YARD, "--near 0,0,7 --threat 0,0,0 --within -1");
    assert_says(&negative, 2, "a distance is from 0");
}

#[test]
fn skirmish_prints_the_same_json_on_any_threads_and_says_what_a_level_lacks() {
    let [one, three] = [1, 3].map(|threads| {
        let flags = format!("--json --bots 2 --rounds 5 --seed 9 --threads {threads}");
        run("skirmish", YARD, &flags)
    });
    assert_eq!(one.stdout, three.stdout);
    let report = &lines(&one)[0];
    let keys = Vec::from_iter(report.as_object().unwrap().keys().cloned()).join(" ");
    let documented = "rounds wins draws first_contact_s shots hits blocked_by_cover stuck deaths";
    assert_eq!(keys, documented);
    let count = |value: &Value| value.as_u64().unwrap();
    let wins = count(&report["wins"]["red"]) + count(&report["wins"]["blue"]);
    assert_eq!(wins + count(&report["draws"]), 5);
    let deaths = report["deaths"].as_array().unwrap();
    assert!((10..=20).contains(&deaths.len()));
    assert!(count(&report["hits"]) >= 5 * deaths.len() as u64);
    assert!(
        deaths
            .iter()
            .all(|it| it["team"].is_string() && it["from"] != it["at"])
    );

    let one_team = run("skirmish", &YARD.replace("red", "blue"), "");
    assert_says(
        &one_team,
        2,
        ".level.toml: a skirmish needs starts of two teams",
    );
    assert_says(&run("skirmish", YARD, "--bots 0"), 2, "1..=64");
}

#[test]
fn a_route_that_avoids_a_threat_goes_behind_a_wall_and_replays() {
    let level = YARD.replace("[4, 1.15, 0.6]", "[20, 3, 0.6]");
    let farthest_back = |avoid: &str| {
        let script = run(
            "route",
            &level,
            &format!("--from -12,0,3 --to 12,0,3 {avoid}"),
        );
        let file = level_file(std::str::from_utf8(&script.stdout).unwrap());
        let flags = format!("--script {}", file.path().display());
        let ticks = lines(&run("simulate", &level, &flags));
        assert!(ticks[ticks.len() - 1]["position"][0].as_f64() > Some(11.0));
        let depths = ticks
            .iter()
            .map(|tick| tick["position"][2].as_f64().unwrap());
        depths.fold(0.0, f64::max)
    };
    assert!(farthest_back("") < 4.5 && farthest_back("--avoid 0,0,-12") > 5.5);
}

#[test]
fn exports_have_floors_that_are_joined_by_walks_and_leaps() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str| {
        let path = folder.path().join(name);
        assert!(
            run("export", YARD, &format!("--out {}", path.display()))
                .status
                .success()
        );
        std::fs::read(path).unwrap()
    };
    assert!(export("a.tactics").starts_with(b"Parapet tactics\n"));
    let json: Value = serde_json::from_slice(&export("a.json")).unwrap();
    let floors = json["floors"].as_array().unwrap();
    let height = |id: &Value| {
        floors[id.as_u64().unwrap() as usize]["at"][1]
            .as_f64()
            .unwrap()
    };
    for floor in floors {
        let walks = floor["walks"].as_array().unwrap();
        assert!(
            walks
                .iter()
                .all(|it| (height(it) - height(&floor["id"])).abs() < 0.4)
        );
    }
    let leaps = json["leaps"].as_array().unwrap().iter();
    let rises = Vec::from_iter(leaps.map(|it| height(&it["to_floor"]) - height(&it["from_floor"])));
    assert!(rises.iter().any(|it| *it > 1.0) && rises.iter().any(|it| *it < -1.0));
}
