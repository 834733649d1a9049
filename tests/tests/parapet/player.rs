//! `parapet play`, alone and on a server, in a real window.

use parapet_tests::{Editor, Host};
use serde_json::Value;

use crate::level_file;

const SPRINT: &str = "marker = [{ kind = 'start' }, { kind = 'checkpoint', at = [0, 0, -3] },
    { kind = 'finish', at = [0, 0, -14] }]
block = [{ size = [20, 1, 200], at = [0, -1, 0] }]";

/// How many metres along −Z a reported position is.
fn depth(place: &Value) -> f64 {
    -place[2].as_f64().unwrap_or_default()
}

#[test]
fn a_playtester_pauses_rebinds_respawns_finishes_and_finds_both_kept_next_time() {
    let file = level_file(SPRINT);
    let arguments = ["play", file.path().to_str().unwrap()];
    let mut game = Editor::start(&arguments);
    assert_eq!(game.send("key Escape")["menu"], "Pause");
    for key in ["Down", "Down", "Return"] {
        game.send(&format!("key {key}"));
    }
    assert_eq!(game.send("mousemove 770 185 click 1")["asking"], true);
    game.send("key z");
    game.send("key Escape");
    assert_eq!(game.send("key Escape")["menu"], Value::Null);
    assert_eq!(depth(&game.send("keydown w")["play"]["at"]), 0.0);
    game.send("keyup w keydown z");
    game.wait_for("the checkpoint", |report| {
        depth(&report["play"]["at"]) > 4.0
    });
    game.send("keyup z key BackSpace");
    game.wait_for("the respawn", |report| {
        depth(&report["play"]["at"]) == 3.0 && report["play"]["speed"] == 0.0
    });
    game.send("keydown z");
    game.wait_for("the result", |report| {
        report["play"]["finished"] == true && report["menu"] == "Pause"
    });
    assert_eq!(
        game.send("keyup z key space")["play"]["finished"],
        true,
        "a jump chooses nothing"
    );

    let restarted = game.kill_and_restart(&arguments);
    assert!(restarted["play"]["best"].as_f64().unwrap() > 2.5);
    game.send("keydown z");
    game.wait_for("the new key to walk", |report| {
        depth(&report["play"]["at"]) > 1.0
    });
    for key in ["Escape", "Down", "Down", "Down", "Return"] {
        game.send(&format!("keyup z key {key}"));
    }
    assert_eq!(game.send("key Down")["menu"], "Main");
    assert_eq!(game.send("key Return")["level"], "Tutorial");
}

#[test]
fn a_player_joins_a_server_and_is_moved_by_it() {
    let host = Host::start(&["tutorial"]);
    let mut game = Editor::start(&["play", "tutorial", "--connect", &host.address]);
    game.send("keydown w");
    game.wait_for("the server to follow", |report| {
        depth(&report["play"]["server"]) > 2.0
    });
}

#[test]
fn a_designer_starts_from_the_start_screen_and_plays_over_a_bad_line_with_bots() {
    let mut editor = Editor::start(&[]);
    assert_eq!(editor.report()["start_screen"], true);
    editor.send("mousemove 980 270 click 1");
    editor.wait_for("the arena", |report| {
        report["level"] == "Cover arena" && report["start_screen"] == false
    });
    editor.settle();
    editor.command("play on a local server");
    editor.send("key F5");
    editor.wait_for("company", |report| report["play"]["others"] == 3);
    editor.send("keydown a");
    let report = editor.wait_for("the server to follow", |report| {
        report["play"]["server"][0]
            .as_f64()
            .is_some_and(|x| x < -2.0)
    });
    assert_eq!(report["play"]["corrections"], 0);
    editor.send("keyup a keydown d key o");
    editor.wait_for("a correction", |report| {
        report["play"]["corrections"].as_u64() > Some(0)
    });
    assert_eq!(editor.send("keyup d key Escape")["play"], Value::Null);
}
