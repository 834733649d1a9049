//! What the workspace's crates depend on.

use std::collections::BTreeSet;
use std::process::Command;

/// Each line that `cargo tree` prints, without its mark for a repeat.
fn cargo_tree(arguments: &[&str]) -> BTreeSet<String> {
    let mut tree = Command::new(env!("CARGO"));
    tree.current_dir(env!("CARGO_MANIFEST_DIR"));
    tree.args(["tree", "--prefix", "none", "--frozen"]);
    let output = tree.args(arguments).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(|line| line.replace(" (*)", "")).collect()
}

fn has_crate(tree: &BTreeSet<String>, name: &str) -> bool {
    tree.iter().any(|line| line.split(' ').next() == Some(name))
}

fn runtime_has_a_renderer(feature: &str) -> bool {
    let tree = cargo_tree(&[
        "-p",
        "parapet-runtime",
        "-e",
        "normal",
        "--features",
        feature,
    ]);
    assert!(has_crate(&tree, "avian3d"));
    let renderers = ["bevy_render", "wgpu", "winit"];
    renderers.iter().any(|name| has_crate(&tree, name))
}

#[test]
fn the_runtime_brings_in_a_renderer_only_with_its_feature() {
    assert!(!runtime_has_a_renderer("plugin"));
    assert!(runtime_has_a_renderer("render"));
}

#[test]
fn running_and_testing_resolve_the_same_features_and_so_share_one_build() {
    let features = |edges| cargo_tree(&["--workspace", "--edges", edges, "--format", "{p} {f}"]);
    let running = features("normal");
    let testing = features("normal,dev");
    assert!(has_crate(&running, "bevy_ecs"));
    assert_eq!(Vec::from_iter(running.difference(&testing)), [""; 0]);
}
