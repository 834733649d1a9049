//! Tints, files and play, in a real window.

use parapet_tests::Editor;

use crate::yard;

const VIEW: [&str; 6] = [
    "--eye",
    "-4,4,7",
    "--target",
    "-3,0,-1",
    "--shading",
    "solid",
];

fn open(path: &str) -> Editor {
    Editor::start(&[&[path], &VIEW[..]].concat())
}

/// The pixels of the viewport.
fn picture(editor: &Editor) -> image::RgbImage {
    let [[left, top], [right, bottom]]: [[f32; 2]; 2] =
        serde_json::from_value(editor.report()["camera"]["rect"].take()).unwrap();
    image::imageops::crop_imm(
        &editor.screenshot(),
        left as u32,
        top as u32,
        (right - left) as u32,
        (bottom - top) as u32,
    )
    .to_image()
}

fn color_at(editor: &Editor, point: [f32; 3]) -> [i32; 3] {
    let [x, y] = editor.pixel_of(point);
    editor.screenshot()[(x, y)].0.map(i32::from)
}

#[test]
fn a_designer_opens_toggles_drags_tags_plays_and_stops() {
    let (_folder, level) = yard();
    let mut editor = open(&level);
    let crate_face = [-2.0, 0.6, -1.0];
    let wall = [0.5, 2.5, 0.0];
    editor.send("mousemove 640 710");
    let tinted = picture(&editor);
    let [red, _, blue] = color_at(&editor, crate_face);
    assert!(red > blue + 80, "half cover is yellow");
    editor.send("key 1");
    let [red, _, blue] = color_at(&editor, crate_face);
    assert!((red - blue).abs() < 20, "and grey without its tint");
    editor.send("key 1");
    assert!(picture(&editor) == tinted);

    // Sunk in a platform, the crate is too low. Its tint follows before the button is let go.
    assert_eq!(editor.point_at(crate_face)["hover"]["cover"], "half");
    assert_eq!(editor.send("click 1")["selection"]["name"], "Crate");
    editor.point_at([-2.6, 0.9, -1.0]);
    editor.send("mousedown 1");
    editor.point_at([-4.0, 0.9, -1.0]);
    editor.point_at([-7.3, 0.9, -1.0]);
    editor.settle();
    let [red, green, _] = color_at(&editor, [-7.2, 0.8, -1.0]);
    assert!(red > green + 70, "too low is red");
    editor.send("mouseup 1");
    assert_eq!(editor.point_at([-7.2, 0.8, -1.0])["hover"]["cover"], "low");
    editor.send("key ctrl+z");

    assert_eq!(editor.point_at(wall)["hover"]["wall_run"], true);
    editor.send("click 1");
    editor.send("key n");
    assert_eq!(editor.settle()["hover"]["wall_run"], false);
    editor.send("key ctrl+z key Escape mousemove 640 710");
    editor.settle();
    assert!(picture(&editor) == tinted, "undo brings back every pixel");

    editor.send("key F5");
    editor.send("key e");
    editor.wait_for("half cover", |report| {
        report["play"]["mode"] == "cover" && report["play"]["crouched"] == true
    });
    editor.send("key e keydown d");
    editor.wait_for("the wall", |report| {
        report["play"]["at"][0].as_f64() > Some(0.1)
    });
    editor.send("keyup d keydown shift keydown w");
    editor.wait_for("a sprint", |report| {
        report["play"]["speed"].as_f64() > Some(8.0)
    });
    editor.send("key space");
    editor.wait_for("a wall-run", |report| Editor::has_used(report, "wall_run"));
    editor.send("keyup w keyup shift key Escape");
    editor.command("clear the route and trails");
    assert!(editor.send("mousemove 640 710")["play"].is_null());
    // Where two faces meet at the very same depth, a pixel goes to whichever Bevy happens to draw
    // first.
    let changed = picture(&editor)
        .pixels()
        .zip(tinted.pixels())
        .filter(|(now, before)| now != before)
        .count();
    assert!(
        changed < 10,
        "stopping brings back the picture, but {changed} pixels differ"
    );
}

#[test]
fn a_file_that_does_not_open_leaves_the_level_and_a_good_one_replaces_it() {
    let (folder, level) = yard();
    let broken = folder.path().join("broken.glb");
    std::fs::write(&broken, "glTF").unwrap();
    let mut editor = Editor::start(&VIEW);
    let report = editor.choose_file("ctrl+o", broken.to_str().unwrap());
    assert_eq!(report["level"], "Sample", "{report}");
    let error = report["error"].as_str().unwrap();
    assert!(error.contains("broken.glb: the file's header"), "{report}");
    editor.send("key Escape");
    let report = editor.choose_file("ctrl+o", &level);
    assert!(
        report["level"] == "yard.gltf" && report["error"].is_null(),
        "{report}"
    );
}

#[test]
fn edits_to_an_import_are_asked_about_saved_exported_and_there_on_reopening() {
    let (folder, level) = yard();
    let saved = folder.path().join("yard.level.toml");
    let wall = [0.5, 2.5, 0.0];
    let mut editor = open(&level);
    editor.point_at(wall);
    editor.send("click 1");
    assert_eq!(editor.send("key n")["unsaved"], true);
    assert_eq!(editor.send("key ctrl+q")["asking"], true);
    assert_eq!(editor.send("key Escape")["asking"], false);
    // Naming the model itself saves a level file beside it.
    assert_eq!(editor.choose_file("ctrl+s", &level)["unsaved"], false);
    let exported = folder.path().join("out.glb");
    editor.choose_file("ctrl+e", exported.with_extension("").to_str().unwrap());
    drop(editor);
    let mut editor = open(exported.to_str().unwrap());
    assert_eq!(editor.point_at(wall)["hover"]["wall_run"], false);
    drop(editor);
    let mut editor = open(saved.to_str().unwrap());
    assert_eq!(editor.point_at(wall)["hover"]["wall_run"], false);
    assert_eq!(editor.point_at([-2.0, 0.6, -1.0])["hover"]["cover"], "half");
}

#[test]
fn a_designer_asks_for_a_route_and_arcs_and_resumes_a_playtest() {
    let (_folder, level) = yard();
    let mut editor = open(&level);
    editor.send("key y");
    for end in [[-3.0, 0.0, 1.5], [-2.0, 1.2, -1.6]] {
        editor.point_at(end);
        editor.send("click 1");
    }
    let route = editor.settle()["route"].take();
    assert!(route.as_array().unwrap().contains(&"fall".into()));
    editor.send("key j");
    assert_eq!(editor.point_at([-2.0, 1.2, -1.1])["arcs"][0], true);

    editor.send("key Escape key F5");
    editor.send("keydown s");
    editor.wait_for("a walk", |report| {
        report["play"]["at"][2].as_f64() > Some(1.0)
    });
    editor.send("keyup s");
    let end =
        editor.wait_for("a halt", |report| report["play"]["speed"] == 0.0)["play"]["at"].take();
    assert_eq!(editor.send("key Escape")["playtest"], end);
    assert_eq!(editor.command("resume the playtest")["play"]["at"], end);
}
