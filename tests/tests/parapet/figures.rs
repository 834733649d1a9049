//! A profile's own model, and play that fills the window.

use std::fs;
use std::path::Path;

use parapet_tests::{Editor, NamedBox, write_boxes};
use serde_json::{Value, json};

/// A blue pillar, which keeps its height in the clip `Idle` and shrinks to a third in `Crouch_Idle`.
fn write_model(path: &Path) {
    let body = NamedBox {
        name: "Body",
        min: [-20.0, 0.0, -20.0],
        max: [20.0, 180.0, 20.0],
    };
    write_boxes(path, &[body], [0.0; 3]).unwrap();
    let keys = [
        [0.0, 1.0].as_slice(),
        &[40.0, 180.0, 40.0].repeat(2),
        &[40.0, 60.0, 40.0].repeat(2),
    ];
    let bytes = Vec::from_iter(keys.concat().into_iter().flat_map(f32::to_le_bytes));
    fs::write(path.with_file_name("keys.bin"), &bytes).unwrap();

    let mut gltf: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    gltf["accessors"][0]["min"] = json!([-0.5, -0.5, -0.5]);
    gltf["accessors"][0]["max"] = json!([0.5, 0.5, 0.5]);
    let mut add = |list: &str, item: Value| gltf[list].as_array_mut().unwrap().push(item);
    add(
        "buffers",
        json!({"uri": "keys.bin", "byteLength": bytes.len()}),
    );
    add(
        "bufferViews",
        json!({"buffer": 1, "byteLength": bytes.len()}),
    );
    for (offset, kind) in [(0, "SCALAR"), (8, "VEC3"), (32, "VEC3")] {
        add(
            "accessors",
            json!({"bufferView": 1, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind}),
        );
    }
    let channels = json!([{"sampler": 0, "target": {"node": 0, "path": "scale"}}]);
    gltf["animations"] = json!([
        {"name": "Idle", "channels": channels, "samplers": [{"input": 1, "output": 2}]},
        {"name": "Crouch_Idle", "channels": channels, "samplers": [{"input": 1, "output": 3}]},
    ]);
    gltf["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}]);
    gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
    fs::write(path, gltf.to_string()).unwrap();
}

fn blue_pixels(editor: &Editor) -> usize {
    let is_blue = |[red, green, blue]: [u8; 3]| blue > 90 && red.max(green) < blue / 4;
    editor
        .screenshot()
        .pixels()
        .filter(|pixel| is_blue(pixel.0))
        .count()
}

/// Models and their pipelines take some frames to arrive.
#[track_caller]
fn wait_for_blue(editor: &mut Editor, is_enough: impl Fn(usize) -> bool) -> usize {
    let mut counts = (0..100).map(|_| {
        editor.frames(3);
        blue_pixels(editor)
    });
    counts.find(|count| is_enough(*count)).expect("the model")
}

#[test]
fn a_model_is_chosen_fitted_and_animated_and_play_fills_the_window() {
    let folder = tempfile::tempdir().unwrap();
    write_model(&folder.path().join("hero.gltf"));
    fs::write(
        folder.path().join("hero.toml"),
        "figure = { file = 'hero.gltf', clips.run = 'Idel' }",
    )
    .unwrap();
    let level = folder.path().join("a.level.toml");
    let text = "version = 2\nprofile = 'hero.toml'\nmarker = [{ kind = 'start' }]
        block = [{ size = [40, 1, 40], at = [0, -1, 0] }]";
    fs::write(&level, text).unwrap();

    let mut editor = Editor::start(&[level.to_str().unwrap(), "--shading", "solid"]);
    let report = editor.wait_for("the fault", |report| report["figure_faults"][0].is_string());
    assert!(
        report["figure_faults"][0]
            .as_str()
            .unwrap()
            .contains("the nearest is `Idle`")
    );

    editor.send("key F5");
    // A body of 0.4 by 1.8 m, from 3.4 m.
    let standing = wait_for_blue(&mut editor, |count| count > 18_000);
    assert!(standing < 36_000, "{standing}");
    assert_eq!(
        editor.report()["camera"]["rect"],
        json!([[0.0, 0.0], [1280.0, 720.0]])
    );
    editor.send("keydown c");
    wait_for_blue(&mut editor, |count| (3000..standing / 2).contains(&count));

    assert!(editor.send("keyup c key t")["camera"]["rect"][0][0].as_f64() > Some(100.0));
}

#[test]
fn a_jump_pad_is_aimed_by_dragging_its_target_and_is_then_a_problem_if_blocked() {
    let file = crate::level_file(
        "version = 2
        block = [{ size = [40, 1, 40], at = [0, -1, 0] }, { size = [1, 12, 3], at = [-4, 0, 0] }]
        marker = [{ kind = 'start', at = [9, 0, 9] }, { kind = 'jump-pad', to = [6, 0, 0] }]",
    );
    let view = [
        "--shading",
        "solid",
        "--eye",
        "0,14,16",
        "--target",
        "0,0,0",
    ];
    let mut editor = Editor::start(&[&[file.path().to_str().unwrap()], &view[..]].concat());
    let is_blocked = |report: &Value| report["problems"].to_string().contains("jump-pad-blocked");
    assert!(!is_blocked(&editor.settle()));
    editor.point_at([0.0, 0.1, 0.0]);
    assert_eq!(editor.send("click 1")["selection"]["name"], "Jump pad");
    editor.drag([6.0, 0.0, 0.0], [-8.0, 0.0, 1.0]);
    editor.wait_for("the problem", is_blocked);
    editor.send("key ctrl+z");
    editor.wait_for("the undo", |report| {
        !is_blocked(report) && report["unsaved"] == false
    });
}
