//! Building and saving a level, in a real window.

use parapet_tests::Editor;
use serde_json::Value;

use crate::{level_file, yard};

const VIEW: [&str; 6] = ["--eye", "5,9,16", "--target", "0,0,0", "--shading", "solid"];

/// Of the selection, to the millimetre.
fn size(report: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| (report["selection"]["size"][axis].as_f64().unwrap() * 1e3).round() / 1e3)
}

fn open(path: &std::path::Path) -> Editor {
    Editor::start(&[&[path.to_str().unwrap()], &VIEW[..]].concat())
}

#[test]
fn a_designer_builds_a_floor_cover_and_a_wall_pulls_undoes_saves_reopens_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("arena.level.toml");
    let cover_face = [-0.5, 0.6, 3.0];
    let wall_face = [-5.0, 2.5, -5.0];
    let mut editor = Editor::start(&VIEW);
    editor.send("key ctrl+n");
    assert_eq!(editor.settle()["objects"], 0);

    editor.drag([-6.0, 0.0, -8.0], [5.0, 0.0, 6.0]);
    assert_eq!(size(&editor.send("click 1")), [11.0, 0.5, 14.0]);
    editor.drag([-1.0, 0.0, 2.0], [1.0, 0.0, 3.0]);
    assert_eq!(size(&editor.send("click 1")), [2.0, 1.15, 1.0]);
    editor.drag([-5.5, 0.0, -7.5], [-5.0, 0.0, 5.5]);
    editor.type_text("4");
    assert_eq!(size(&editor.send("key Return")), [0.5, 4.0, 13.0]);
    editor.send("key Escape");
    editor.settle();
    assert_eq!(editor.point_at(wall_face)["hover"]["wall_run"], true);
    assert_eq!(editor.point_at(cover_face)["hover"]["cover"], "half");

    editor.send("click 1 key r");
    assert_eq!(
        size(&editor.drag([0.0, 1.15, 2.5], [0.0, 1.95, 2.5])),
        [2.0, 2.0, 1.0]
    );
    editor.settle();
    assert_eq!(editor.point_at(cover_face)["hover"]["cover"], "full");
    editor.send("key ctrl+z");
    assert_eq!(editor.settle()["hover"]["cover"], "half");

    editor.command("place the start");
    editor.point_at([0.0, 0.0, 4.0]);
    editor.send("click 1");
    editor.command("place a finish");
    editor.point_at([-4.0, 0.0, -3.0]);
    editor.send("click 1");
    assert_eq!(
        editor.choose_file("ctrl+s", saved.to_str().unwrap())["unsaved"],
        false
    );
    drop(editor);

    let mut editor = open(&saved);
    assert_eq!(editor.report()["objects"], 5);
    editor.send("key F5");
    // Slow motion keeps the run-up on this small floor, however slowly the keys arrive.
    editor.send("key m key e");
    editor.wait_for("half cover", |report| {
        report["play"]["mode"] == "cover" && report["play"]["crouched"] == true
    });
    editor.send("key e keydown a");
    editor.wait_for("the wall", |report| {
        report["play"]["at"][0].as_f64().is_some_and(|x| x < -4.6)
    });
    editor.send("keyup a keydown shift keydown w");
    editor.wait_for("a sprint", |report| {
        report["play"]["speed"].as_f64() > Some(8.0)
    });
    editor.send("key space");
    editor.wait_for("a wall-run", |report| {
        Editor::has_used(report, "wall_run") && report["play"]["finished"] == true
    });
}

#[test]
fn a_level_that_was_never_saved_comes_back_after_the_editor_is_killed() {
    let mut editor = Editor::start(&VIEW);
    editor.send("key ctrl+n");
    editor.settle();
    editor.drag([-2.0, 0.0, -1.0], [3.0, 0.0, 2.0]);
    editor.send("click 1");
    editor.settle();
    assert_eq!(editor.kill_and_restart(&VIEW)["asking"], true);
    editor.send("key Return");
    editor.wait_for("the level", |report| report["level"] == "Untitled");
    let report = editor.send("key ctrl+a");
    assert_eq!(size(&report), [5.0, 0.5, 3.0]);
    assert_eq!(report["unsaved"], true);
    assert_eq!(
        editor.kill_and_restart(&VIEW)["asking"],
        true,
        "it is kept until it is saved"
    );
}

#[test]
fn an_import_reloads_when_it_changes_and_stays_while_it_is_broken() {
    let (_folder, level) = yard();
    let good = std::fs::read_to_string(&level).unwrap();
    let mut editor = open(level.as_ref());
    let wall = [0.75, 2.5, 0.0];
    std::fs::write(&level, &good[..good.len() / 2]).unwrap();
    editor.wait_for("a warning", |report| report["warnings"] == 1);
    assert!(!editor.point_at(wall)["hover"].is_null());
    std::fs::write(&level, good.replace("\"Crate\"", "\"Barrel\"")).unwrap();
    editor.wait_for("the new export", |report| report["warnings"] == 0);
    editor.point_at([-2.6, 0.6, -1.0]);
    let report = editor.send("click 1");
    assert!(
        report["selection"]["name"] == "Barrel" && report["unsaved"] == false,
        "{report}"
    );
}

#[test]
fn a_file_that_has_changed_on_disk_is_not_saved_over_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.level.toml");
    std::fs::write(&path, "[[block]]\nsize = [1, 1, 1]").unwrap();
    let mut editor = open(&path);
    editor.send("key ctrl+a key Delete");
    std::fs::write(&path, "version = 2").unwrap();
    assert_eq!(editor.send("key ctrl+s")["asking"], true);
    assert_eq!(editor.send("key Escape")["unsaved"], true);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "version = 2");
}

#[test]
fn a_level_that_is_imported_into_an_empty_one_keeps_its_place() {
    let (_folder, yard) = yard();
    let mut editor = Editor::start(&VIEW);
    editor.send("key ctrl+n");
    editor.settle();
    editor.choose_file("ctrl+i", &yard);
    let report = editor.wait_for("the import", |report| report["objects"] == 1);
    let middle: glam::Vec3 = serde_json::from_value(report["selection"]["middle"].clone()).unwrap();
    assert!(
        middle.abs_diff_eq(glam::vec3(0.0, 1.5, -95.0), 1e-3),
        "{middle}"
    );
}

#[test]
fn the_route_tool_takes_a_marker_for_what_it_is_and_a_ring_turns_when_seen_edge_on() {
    let file = level_file(
        "marker = [{ kind = 'start', at = [0, 0, 6] }, { kind = 'finish', at = [-4, 1, 0] }]
        block = [{ size = [40, 1, 40], at = [0, -1, 0] }, { size = [2, 1, 2], at = [-4, 0, 0] },
            { size = [2, 4, 1], at = [3, 0, 0] }]",
    );
    let mut editor = Editor::start(&[
        file.path().to_str().unwrap(),
        "--eye",
        "3,2,14",
        "--target",
        "3,2,0",
    ]);
    editor.send("key y");
    for dot in [[0.0, 0.0, 6.0], [-4.0, 2.5, 0.0]] {
        editor.point_at(dot);
        editor.send("click 1");
    }
    let route = editor.settle()["route"].take();
    assert!(route.as_array().unwrap().contains(&"fall".into()));

    editor.send("key e");
    editor.point_at([3.5, 3.5, 0.5]);
    editor.send("click 1");
    editor.drag([3.0, 2.8, 0.0], [3.0, 0.95, 0.0]);
    editor.send("key w");
    assert_eq!(
        editor.point_at([3.5, 2.2, 2.0])["hover"]["at"][2]
            .as_f64()
            .map(f64::round),
        Some(2.0)
    );
}

#[test]
fn an_idle_editor_asks_for_no_frames_and_quitting_asks_about_a_deleted_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.level.toml");
    std::fs::write(&path, "[[block]]\nsize = [8, 1, 8]").unwrap();
    let mut editor = open(&path);
    editor.wait_for("sleep", |report| report["wants_redraw"] == false);

    std::fs::remove_file(&path).unwrap();
    assert_eq!(editor.send("key ctrl+q")["asking"], true);
}
