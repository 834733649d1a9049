//! Doors and clips, in a real window.

use parapet_tests::Editor;
use serde_json::{Value, json};

/// A wall across the view, and a box in front of it.
const YARD: &str = "version = 2
block = [
    { name = 'Ground', size = [20, 1, 20], at = [0, -1, 0] },
    { name = 'Wall', size = [10, 3, 0.5], at = [0, 0, -3.25] },
    { name = 'Box', size = [2, 2, 2], at = [-4, 0, 2] },
]";

fn open(folder: &tempfile::TempDir) -> Editor {
    let path = folder.path().join("yard.level.toml");
    std::fs::write(&path, YARD).unwrap();
    let view = ["--eye", "0,5,11", "--target", "0,1,0", "--shading", "solid"];
    Editor::start(&[&[path.to_str().unwrap()], &view[..]].concat())
}

fn middle(report: &Value) -> &Value {
    &report["selection"]["middle"]
}

#[test]
fn a_door_takes_one_click_is_picked_by_its_outline_and_slides_along_its_wall() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = open(&folder);
    editor.send("key d");
    editor.point_at([2.0, 1.5, -3.0]);
    let report = editor.send("click 1");
    assert_eq!(report["selection"]["name"], "Door 1");
    assert_eq!(middle(&report), &json!([2.0, 1.125, -3.25]));

    editor.send("key Escape");
    assert!(editor.send("key Escape")["selection"].is_null());
    editor.point_at([2.0, 1.5, -3.0]);
    assert_eq!(editor.send("click 1")["selection"]["name"], "Ground");
    editor.point_at([1.25, 1.5, -3.0]);
    assert_eq!(editor.send("click 1")["selection"]["name"], "Door 1");

    let report = editor.drag([1.5, 0.5, -3.0], [-2.5, 1.5, -3.0]);
    assert_eq!(middle(&report), &json!([-2.0, 1.125, -3.25]));
    let report = editor.send("key ctrl+z");
    assert_eq!(middle(&report), &json!([2.0, 1.125, -3.25]));
}

#[test]
fn two_clicks_clip_a_box_tab_chooses_the_side_that_goes_and_shift_keeps_both() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = open(&folder);
    editor.send("key x");
    for point in [[-4.5, 1.5, 3.0], [-3.5, 1.5, 3.0]] {
        editor.point_at(point);
        editor.send("click 1");
    }
    editor.send("key Tab");
    editor.send("key Return");
    editor.send("key ctrl+s");
    assert_eq!(editor.settle()["unsaved"], false);
    let text = std::fs::read_to_string(folder.path().join("yard.level.toml")).unwrap();
    assert!(
        text.contains("{ at = [-0.5, 1.5, 1], normal = [0, -1, 0] }"),
        "{text}"
    );

    for point in [[1.0, 1.0, -3.0], [1.0, 2.0, -3.0]] {
        editor.point_at(point);
        editor.send("click 1");
    }
    editor.send("keydown shift");
    editor.send("key Return");
    assert_eq!(editor.send("keyup shift")["objects"], 4);
}
