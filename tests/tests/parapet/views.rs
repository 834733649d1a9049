//! The cutaway, storeys and the split view, in a real window.

use parapet_tests::Editor;
use serde_json::{Value, json};

use crate::level_file;

const VIEW: [&str; 6] = [
    "--eye",
    "3,13,15",
    "--target",
    "0,0,0",
    "--shading",
    "solid",
];

const HALL: &str = r#"
version = 2

[[block]]
name = "Hall"
size = [10, 3, 8]
walls = 0.25

[[block]]
name = "Crate"
size = [1, 1, 1]
at = [-2, 0, 1]

[[block]]
name = "Ground"
size = [14, 1, 12]
at = [0, -1.1, 0]
"#;

const LOFT: &str = r#"
[[block]]
name = "Loft"
size = [10, 3, 8]
at = [0, 3.25, 0]
walls = 0.25
"#;

const CRATE_TOP: [f32; 3] = [-2.3, 1.0, 1.3];

fn open(level: &tempfile::NamedTempFile) -> Editor {
    Editor::start(&[&[level.path().to_str().unwrap()], &VIEW[..]].concat())
}

fn click(editor: &mut Editor, point: [f32; 3]) -> Value {
    editor.send("key Escape");
    editor.point_at(point);
    editor.send("click 1")["selection"]["name"].take()
}

fn point_in_plan(editor: &mut Editor, point: [f32; 3]) -> Value {
    let [x, y] = editor.pixel_in("plan", point);
    editor.send(&format!("mousemove {x} {y}"))
}

fn drag_in_plan(editor: &mut Editor, from: [f32; 3], to: [f32; 3]) -> Value {
    point_in_plan(editor, from);
    editor.send("mousedown 1");
    point_in_plan(editor, to);
    editor.send("mouseup 1")
}

fn color_at(editor: &Editor, point: [f32; 3]) -> [u8; 3] {
    let [x, y] = editor.pixel_of(point);
    editor.screenshot()[(x, y)].0
}

fn is_magenta([red, green, _]: [u8; 3]) -> bool {
    red.saturating_sub(green) > 80
}

#[test]
fn the_cutaway_shows_and_picks_what_is_behind_a_near_wall_and_its_tints() {
    // From outside, the roof can be reached, so its tints are not faint.
    let start = "[[marker]]\nkind = 'start'\nat = [-6, -0.1, 5.2]\n";
    let level = level_file(&format!("{HALL}{start}"));
    let mut editor = open(&level);
    // The roof's edge is a ledge.
    let near_wall = [2.5, 3.17, 4.25];
    assert!(!is_magenta(color_at(&editor, near_wall)));
    let hover = editor.point_at(near_wall)["hover"]["at"].take();
    assert!(hover[1].as_f64().unwrap().abs() < 0.01, "{hover}");
    assert_eq!(click(&mut editor, CRATE_TOP), "Crate");

    assert_eq!(editor.send("key shift+c")["unsaved"], false);
    assert_eq!(click(&mut editor, CRATE_TOP), "Hall");
    editor.send("key Escape");
    assert!(is_magenta(color_at(&editor, near_wall)));
}

#[test]
fn a_window_goes_into_the_chosen_storey_even_over_one_below() {
    let below = "[[block]]\nsize = [1.5, 1.1, 0.25]\nat = [0, 1.15, 4.125]\ncut = true\n";
    let level = level_file(&format!("{HALL}{LOFT}{below}"));
    let mut editor = open(&level);
    assert_eq!(editor.send("key shift+Next")["storey"], 3.25);
    editor.send("key 0 key i");
    point_in_plan(&mut editor, [0.0, 3.25, 4.125]);
    let middle = editor.send("click 1")["selection"]["middle"].take();
    assert!(middle[1].as_f64() > Some(4.0), "{middle}");
}

#[test]
fn a_storey_hides_those_above_and_a_new_one_is_drawn_on_in_the_plan() {
    let level = level_file(&format!("{HALL}{LOFT}"));
    let mut editor = open(&level);
    assert_eq!(editor.report()["storeys"], json!([0.0, 3.25, 6.5]));
    assert_eq!(click(&mut editor, CRATE_TOP), "Loft");
    assert_eq!(editor.send("key shift+Next")["storey"], 3.25);
    assert_eq!(editor.send("key shift+Next")["storey"], 0.0);
    assert_eq!(click(&mut editor, CRATE_TOP), "Crate");

    // The crate is moved in the plan, by a drag that strays into the other pane.
    editor.send("key 0");
    point_in_plan(&mut editor, CRATE_TOP);
    editor.send("mousedown 1");
    editor.point_at([0.0, 0.0, 0.0]);
    point_in_plan(&mut editor, [0.7, 1.0, -0.7]);
    let moved = editor.send("mouseup 1");
    assert_eq!(moved["selection"]["middle"], json!([1.0, 0.5, -1.0]));

    // A slab goes on the new storey, although the loft's floor is what is under the mouse.
    editor.send("key Escape key shift+Prior");
    assert_eq!(editor.send("key shift+Prior")["storey"], 6.5);
    editor.send("key b");
    let drawn = drag_in_plan(&mut editor, [-3.0, 6.5, -3.0], [3.0, 6.5, 2.0]);
    assert_eq!(drawn["selection"]["middle"], json!([0.0, 6.25, -0.5]));

    editor.settle();
    editor.wait_for("sleep", |report| report["wants_redraw"] == false);
    let restarted = editor.kill_and_restart(&VIEW);
    assert!(restarted["plan"].is_object(), "the split is remembered");
}

#[test]
fn a_new_storey_is_traced_from_the_outline_of_the_room_below() {
    let level = level_file(&HALL.replace("walls = 0.25", "walls = 0.5"));
    let mut editor = open(&level);
    assert_eq!(editor.send("key shift+Next")["storey"], 0.0);
    assert_eq!(editor.send("key shift+Prior")["storey"], 3.5);
    editor.send("key v");
    let drawn = editor.drag([-5.0, 3.0, -4.0], [5.0, 3.0, 4.0]);
    assert_eq!(drawn["selection"]["middle"], json!([0.0, 5.0, 0.0]));
}

#[test]
fn the_divider_is_dragged_but_leaves_both_panes() {
    let level = level_file(HALL);
    let mut editor = open(&level);
    let plan_edge = |report: &Value| report["plan"]["rect"][1][0].as_f64().unwrap().round();
    editor.send("key 0");
    let before = plan_edge(&editor.settle());
    editor.send(&format!("mousemove {} 300", before + 2.0));
    editor.send("mousedown 1");
    editor.send(&format!("mousemove {} 300", before + 102.0));
    let moved = plan_edge(&editor.frames(2)) - before;
    assert!((moved - 100.0).abs() <= 2.0, "{moved}");

    editor.send("mousemove 0 300");
    let report = editor.send("mouseup 1");
    let plan_width = plan_edge(&report) - report["plan"]["rect"][0][0].as_f64().unwrap();
    assert!((50.0..200.0).contains(&plan_width), "{plan_width}");
    assert!(report["selection"]["name"].is_null());
}
