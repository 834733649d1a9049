//! Drawing rooms and outlines, in a real window.

use glam::{Vec3, vec3};
use parapet_tests::Editor;
use serde_json::{Value, from_value};

use crate::level_file;

const VIEW: [&str; 6] = [
    "--eye",
    "2,22,14",
    "--target",
    "2,0,0",
    "--shading",
    "solid",
];

/// An editor whose gestures are counted. Moving the mouse is none.
struct Designer {
    editor: Editor,
    gestures: usize,
}

impl Designer {
    fn with_level(text: &str) -> Self {
        let file = level_file(&format!("version = 2\n{text}"));
        let editor = Editor::start(&[&[file.path().to_str().unwrap()], &VIEW[..]].concat());
        Self {
            editor,
            gestures: 0,
        }
    }

    fn press(&mut self, key: &str) -> Value {
        self.gestures += 1;
        self.editor.send(&format!("key {key}"))
    }

    fn click(&mut self, point: [f32; 3]) -> Value {
        self.gestures += 1;
        self.editor.point_at(point);
        self.editor.send("click 1")
    }

    fn double_click(&mut self, point: [f32; 3]) -> Value {
        self.gestures += 1;
        self.editor.point_at(point);
        self.editor.send("click --repeat 2 --delay 1 1")
    }

    fn drag(&mut self, from: [f32; 3], to: [f32; 3]) -> Value {
        self.gestures += 1;
        self.editor.drag(from, to)
    }
}

/// Asserts the name of the selection, and the corners of its box to a centimetre.
#[track_caller]
fn assert_selected(report: &Value, name: &str, min: Vec3, max: Vec3) {
    let selection = &report["selection"];
    assert_eq!(selection["name"], name, "{report}");
    let middle: Vec3 = from_value(selection["middle"].clone()).unwrap();
    let size: Vec3 = from_value(selection["size"].clone()).unwrap();
    let is_same = middle.abs_diff_eq(min.midpoint(max), 0.01) && size.abs_diff_eq(max - min, 0.01);
    assert!(is_same, "{selection} is not from {min} to {max}");
}

#[test]
fn a_room_with_a_door_and_a_window_is_a_drag_and_two_clicks() {
    let mut designer = Designer::with_level("");
    designer.editor.send("key v");
    designer.drag([-2.0, 0.0, -3.0], [6.0, 0.0, 3.0]);
    designer.editor.send("key d");
    designer.click([0.0, 1.0, -3.0]);
    designer.editor.send("key i");
    let report = designer.click([4.0, 1.5, -3.0]);
    assert_eq!(report["objects"], 3);
    assert_eq!(designer.gestures, 3, "besides the keys of the tools");
}

#[test]
fn a_room_is_one_drag_and_the_next_shares_its_wall() {
    let mut designer = Designer::with_level("");
    designer.press("v");
    let report = designer.drag([-6.0, 0.0, -3.0], [1.0, 0.0, 3.0]);
    assert_selected(
        &report,
        "Room 1",
        vec3(-6.0, 0.0, -3.0),
        vec3(1.0, 3.0, 3.0),
    );
    assert_eq!(designer.gestures, 2, "the tool and one drag");

    let editor = &mut designer.editor;
    editor.point_at([1.4, 0.0, 3.1]);
    editor.send("mousedown 1");
    editor.point_at([6.0, 0.0, -1.0]);
    editor.type_text("4");
    let report = editor.send("mouseup 1");
    assert_selected(&report, "Room 2", vec3(1.3, 0.0, -1.0), vec3(6.0, 4.0, 3.0));

    // A wall is pulled by its inner face.
    editor.send("key r");
    let report = editor.drag([6.0, 0.6, 2.0], [8.0, 0.6, 2.0]);
    assert_selected(&report, "Room 2", vec3(1.3, 0.0, -1.0), vec3(8.0, 4.0, 3.0));

    // The wall between them is in the model of the larger, but this side of it is the smaller's.
    editor.send("key q");
    assert_eq!(
        designer.click([-3.0, 0.0, 0.0])["selection"]["size"][0],
        7.0
    );
    let report = designer.click([1.3, 1.0, 0.5]);
    assert_selected(&report, "Room 2", vec3(1.3, 0.0, -1.0), vec3(8.0, 4.0, 3.0));
}

#[test]
fn a_corridor_that_bends_between_two_rooms_takes_five_gestures_and_is_walked_through() {
    let mut designer = Designer::with_level(
        "marker = [{ kind = 'start', at = [-6, 0, 3] }]
        block = [{ size = [6, 3, 6], at = [-6, 0, 3], walls = 0.3 },
            { size = [6, 3, 6], at = [9, 0, -2], walls = 0.3 }]",
    );
    designer.press("o");
    designer.click([-2.6, 0.0, 3.0]);
    designer.click([1.0, 0.0, 3.0]);
    designer.click([5.6, 0.0, -1.6]);
    let report = designer.press("Return");
    assert_eq!(designer.gestures, 5);
    assert_eq!(report["selection"]["name"], "Corridor 1");
    assert_eq!(report["objects"], 4);

    designer.press("y");
    designer.click([-6.0, 0.0, 3.0]);
    designer.click([10.0, 0.0, -2.0]);
    let route = designer.editor.settle()["route"].take();
    assert!(!route.as_array().unwrap().is_empty());
}

#[test]
fn a_wall_is_typed_a_crossed_ring_is_refused_and_points_are_moved_added_and_removed() {
    let mut designer = Designer::with_level("");
    designer.editor.command("wall tool");
    designer.click([-6.0, 0.0, 5.0]);
    designer.press("4 Tab 0 Return 9 Tab 9 0 Return BackSpace 2 Tab 9 0 Tab 1 Return");
    let report = designer.press("Return");
    assert_selected(
        &report,
        "Wall 1",
        vec3(-6.0, 0.0, 3.0),
        vec3(-1.85, 1.0, 5.15),
    );

    designer.press("o");
    for [x, z] in [[2.0, 0.0], [8.0, 0.0], [2.0, 4.0], [8.0, 4.0]] {
        designer.click([x, 0.0, z]);
    }
    assert_eq!(designer.press("Return")["objects"], 1);
    designer.press("BackSpace BackSpace");
    designer.click([8.0, 0.0, 4.0]);
    designer.click([2.0, 0.0, 4.0]);
    let report = designer.click([2.0, 0.0, 0.0]);
    let corner = vec3(2.0, 0.0, 0.0);
    assert_selected(&report, "Prism 1", corner, vec3(8.0, 1.15, 4.0));

    designer.press("q");
    let report = designer.drag([8.0, 1.15, 0.0], [10.0, 1.15, 0.0]);
    assert_selected(&report, "Prism 1", corner, vec3(10.0, 1.15, 4.0));
    let report = designer.drag([5.0, 1.15, 4.0], [5.0, 1.15, 7.0]);
    assert_selected(&report, "Prism 1", corner, vec3(10.0, 1.15, 7.0));
    let report = designer.double_click([10.0, 1.15, 0.0]);
    assert_selected(&report, "Prism 1", corner, vec3(8.0, 1.15, 7.0));
    let report = designer.press("ctrl+z ctrl+z");
    assert_selected(&report, "Prism 1", corner, vec3(10.0, 1.15, 4.0));
}
