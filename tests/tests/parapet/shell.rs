//! The tour, the menus and the outliner, in a real window.

use parapet_tests::Editor;

use crate::{level_file, yard};

fn open_yard() -> (tempfile::TempDir, Editor) {
    let (folder, level) = yard();
    let view = ["--eye", "-4,4,7", "--target", "-3,0,-1"];
    let editor = Editor::start(&[&[level.as_str(), "--shading", "solid"], &view[..]].concat());
    (folder, editor)
}

/// How many pixels have the colour of the selection's outline.
fn outline_pixels(editor: &Editor) -> usize {
    let is_orange = |[red, green, blue]: [u8; 3]| red > 245 && green.abs_diff(150) < 8 && blue < 55;
    let screen = editor.screenshot();
    screen.pixels().filter(|pixel| is_orange(pixel.0)).count()
}

#[test]
fn the_tour_leads_from_a_drawn_wall_to_cover_behind_it() {
    let mut editor = Editor::start(&["--shading", "solid"]);
    editor.send("mousemove 1020 174");
    editor.send("click 1");
    editor.wait_for("the tour", |report| report["level"] == "Tour");
    editor.settle();
    editor.send("key b");
    editor.drag([-2.0, 0.0, 3.0], [2.0, 0.0, 3.0]);
    editor.type_text("2");
    assert_eq!(editor.send("key Return")["selection"]["name"], "Wall 1");
    editor.settle();
    assert_eq!(editor.send("key F5")["toured"], false);
    editor.send("key e");
    editor.wait_for("the end of the tour", |report| report["toured"] == true);
}

#[test]
fn a_right_click_selects_and_outlines_and_its_menu_acts() {
    let (_folder, mut editor) = open_yard();
    assert_eq!(outline_pixels(&editor), 0);
    let [x, y] = editor.pixel_of([-2.6, 0.9, -1.0]);
    editor.send(&format!("mousemove {x} {y}"));
    assert_eq!(editor.send("click 3")["selection"]["name"], "Crate");
    editor.frames(10);
    assert!(outline_pixels(&editor) > 100);
    // Its first item is Cut.
    editor.send(&format!("mousemove {} {}", x + 40, y + 16));
    assert_eq!(editor.send("click 1")["unsaved"], true);
}

#[test]
fn a_click_on_the_axis_gizmo_looks_along_that_axis() {
    let (_folder, mut editor) = open_yard();
    editor.send("mousemove 975 104");
    let camera = editor.send("click 1")["camera"].take();
    assert!(camera["orthographic_height"].is_number(), "{camera}");
}

#[test]
fn a_row_that_is_dragged_onto_a_group_joins_it() {
    let level = level_file(
        "block = [{ name = 'Crate', size = [1, 1, 1] },\n\
         { name = 'Wall', size = [1, 1, 1], at = [3, 0, 0], group = 'House' }]",
    );
    let mut editor = Editor::start(&[level.path().to_str().unwrap(), "--shading", "solid"]);
    for words in ["mousemove 70 126", "mousedown 1", "mousemove 74 136"] {
        editor.send(words);
    }
    editor.send("mousemove 78 145");
    assert_eq!(editor.send("mouseup 1")["unsaved"], true);
    // The group is the first row now.
    editor.send("mousemove 70 126");
    assert_eq!(editor.send("click 1")["selection"]["count"], 2);
}
