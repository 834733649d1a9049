//! Snapping to vertices and moving the pivot, in a real window.

use glam::Vec3;
use parapet_tests::Editor;
use serde_json::{Value, from_value};

use crate::level_file;

const VIEW: [&str; 6] = ["--eye", "3,7,10", "--target", "0,0,0", "--shading", "solid"];
/// Both boxes are off the grid.
const LEVEL: &str = "block = [
    { size = [30, 1, 30], at = [0, -1, 0] },
    { size = [2, 1, 2], at = [-2.87, 0, 0.06] },
    { size = [1, 1, 1], at = [3.04, 0, 2.11] },
]";

#[track_caller]
fn assert_middle(report: &Value, expected: [f32; 3]) {
    let middle: Vec3 = from_value(report["selection"]["middle"].clone()).unwrap();
    assert!(middle.abs_diff_eq(expected.into(), 1e-4), "{middle}");
}

#[test]
fn a_corner_is_dragged_to_a_vertex_turned_about_it_and_drawn_from() {
    let file = level_file(LEVEL);
    let mut editor = Editor::start(&[&[file.path().to_str().unwrap()], &VIEW[..]].concat());
    editor.point_at([2.6, 0.06, 2.61]);
    editor.send("click 1 key shift+u");
    let vertex = [-1.87, 0.0, 1.06];
    let moved = editor.drag([2.6, 0.06, 2.61], [-1.8, 0.06, 1.1]);
    assert_middle(&moved, [-1.37, 0.5, 0.56]);

    editor.send("key shift+p");
    editor.point_at(vertex);
    editor.send("click 1");
    assert_middle(&editor.send("key t"), [-2.37, 0.5, 0.56]);

    editor.send("key Escape key b");
    editor.drag([-3.85, 1.0, -0.92], [-1.9, 1.0, 1.03]);
    editor.type_text("2");
    assert_middle(&editor.send("key Return"), [-2.87, 2.0, 0.06]);
}

#[test]
fn a_ladder_is_drawn_on_a_wall_in_one_drag_even_from_just_under_its_foot() {
    let file = level_file(
        "version = 2
        block = [{ size = [20, 1, 20], at = [0, -1, 0] }, { size = [4, 3, 2], at = [0, 0, -1] }]",
    );
    let mut editor = Editor::start(&[&[file.path().to_str().unwrap()], &VIEW[..]].concat());
    editor.command("ladder");
    editor.drag([0.5, 0.0, 0.06], [1.25, 2.5, 0.0]);
    let drawn = editor.point_at([1.0, 0.0, 3.0]);
    assert_middle(&drawn, [0.875, 1.25, 0.05]);
}
