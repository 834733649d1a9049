use std::collections::BTreeSet;
use std::process::Command;

use parapet_tests::parapet;
use serde_json::Value;

use crate::commands::{lines, refusal};
use crate::yard;

#[test]
fn an_exported_level_surveys_like_its_source_with_or_without_its_tints() {
    let (folder, level) = yard();
    let survey = |file: &str| {
        let mut report = lines(parapet().args(["survey", file, "--json"])).remove(0);
        report["ms"].take();
        report
    };
    let sizes = [&[][..], &["--tints"]].map(|flags| {
        let out = folder.path().join("out.glb");
        lines(
            parapet()
                .args(["export", &level, "--out"])
                .arg(&out)
                .args(flags),
        );
        assert_eq!(survey(out.to_str().unwrap()), survey(&level));
        out.metadata().unwrap().len()
    });
    assert!(sizes[1] > sizes[0]);
}

#[test]
fn the_ending_chooses_the_format_and_a_source_is_never_written_over() {
    let (folder, level) = yard();
    let export = |from: &str, to: &str| {
        let mut command = parapet();
        command
            .current_dir(&folder)
            .args(["export", from, "--out", to]);
        command
    };
    lines(&mut export(&level, "ai.JSON"));
    let json: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("ai.JSON")).unwrap()).unwrap();
    assert_eq!(
        json["cover"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["class"] == "half")
            .count(),
        4
    );
    assert!(refusal(&mut export(&level, "a.fbx")).contains("a.fbx: its name must end in .glb"));
    lines(&mut export(&level, "a.glb"));
    assert!(refusal(&mut export("a.glb", "./a.glb")).contains("the level is made from this file"));
}

#[test]
fn shells_get_completions() {
    let script = String::from_utf8(
        parapet()
            .args(["completions", "fish"])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    assert!(script.contains("export") && script.contains("-l tints"));
}

#[test]
fn the_runtime_brings_in_a_renderer_only_with_its_feature() {
    let renders = |features: &str| {
        let mut tree = Command::new(env!("CARGO"));
        tree.current_dir(env!("CARGO_MANIFEST_DIR"));
        let output = tree
            .args("tree -p parapet-runtime -e normal --prefix none --frozen --features".split(' '))
            .arg(features)
            .output();
        let crates = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(crates.contains("avian3d "));
        crates.lines().any(|line| {
            ["bevy_render ", "wgpu ", "winit "]
                .iter()
                .any(|name| line.starts_with(name))
        })
    };
    assert!(!renders("plugin") && renders("render"));
}

#[test]
fn running_and_testing_resolve_the_same_features_and_so_share_one_build() {
    let features = |edges: &str| {
        let mut tree = Command::new(env!("CARGO"));
        tree.current_dir(env!("CARGO_MANIFEST_DIR"));
        tree.args("tree --workspace --prefix none --frozen".split(' '));
        let output = tree
            .args(["--edges", edges, "--format", "{p} {f}"])
            .output();
        let lines = String::from_utf8(output.unwrap().stdout).unwrap();
        BTreeSet::from_iter(lines.lines().map(|line| line.replace(" (*)", "")))
    };
    let running = features("normal");
    let testing = features("normal,dev");
    assert!(running.iter().any(|line| line.starts_with("bevy_ecs ")));
    assert_eq!(Vec::from_iter(running.difference(&testing)), [""; 0]);
}
