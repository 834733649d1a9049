//! Opponents, skirmishes and the sight view, in a real window.

use parapet_tests::Editor;
use serde_json::Value;

use crate::level_file;
use crate::tactics::YARD;

fn start(level: &tempfile::NamedTempFile) -> Editor {
    let view = [
        "--shading",
        "solid",
        "--eye",
        "0,22,20",
        "--target",
        "0,0,0",
    ];
    Editor::start(&[&[level.path().to_str().unwrap()], &view[..]].concat())
}

fn health(report: &Value, fighter: usize) -> f64 {
    let health = &report["combat"]["fighters"][fighter]["health"];
    health.as_f64().unwrap_or(f64::INFINITY)
}

#[test]
fn an_opponent_sees_and_shoots_the_player_who_can_shoot_it_down() {
    // With no cover, and this near, it stands its ground straight ahead.
    let open = YARD.replace("[0, 0, 5]", "[0, -5, 0]");
    let file = level_file(&open.replace("[0, 0, -8]", "[0, 0, 3]"));
    let mut editor = start(&file);
    editor.send("key F8");
    editor.send("key F5");
    editor.wait_for("a hit", |it| {
        it["combat"]["seen"] == 1 && health(it, 0) < 100.0
    });
    editor.wait_for("the next life", |it| {
        it["combat"]["seen"] == 0 && health(it, 0) == 100.0
    });
    editor.send("mousedown 1");
    editor.wait_for("it to fall", |it| health(it, 1) == 0.0);
    assert_eq!(editor.send("mouseup 1 key F8")["combat"], Value::Null);
}

#[test]
fn a_skirmish_is_fought_again_after_an_edit_and_sight_follows_the_pointer() {
    let file = level_file(YARD);
    let mut editor = start(&file);
    editor.send("key F9");
    let blue_wins = |report: &Value| report["wins"]["blue"].as_u64().unwrap();
    assert!(blue_wins(&editor.settle()) > 12);
    editor.point_at([-1.5, 1.15, 5.0]);
    editor.send("click 1");
    editor.drag([-1.5, 1.15, 5.0], [-1.5, 1.15, -5.0]);
    assert!(blue_wins(&editor.settle()) < 8);

    editor.command("sight");
    for x in [-9.0, 9.0] {
        editor.point_at([x, 0.0, 6.0]);
        editor.wait_for("the sightline", |report| {
            let [eye, end] = [0, 1].map(|it| report["sightline"][it][0].as_f64().unwrap_or(0.0));
            (eye - f64::from(x)).abs() < 0.5 && end * eye < 0.0
        });
    }
}
