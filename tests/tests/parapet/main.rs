//! The real binary.

#[cfg(target_os = "linux")]
mod authoring;
mod commands;
mod custom_mode;
#[cfg(target_os = "linux")]
mod cuts;
mod dependencies;
mod export;
#[cfg(target_os = "linux")]
mod fights;
mod figures;
mod layers;
mod levels;
mod manual;
mod network;
mod overwriting;
#[cfg(target_os = "linux")]
mod placing;
#[cfg(target_os = "linux")]
mod player;
mod profiles;
#[cfg(target_os = "linux")]
mod rooms;
#[cfg(target_os = "linux")]
mod shell;
#[cfg(target_os = "linux")]
mod snapshots;
mod tactics;
#[cfg(target_os = "linux")]
mod views;
#[cfg(target_os = "linux")]
mod window;

use parapet_tests::NamedBox;
use tempfile::{NamedTempFile, TempDir};

/// A folder with `yard.gltf`: a floor, a crate of half cover before the start, and a long wall to
/// its right.
fn yard() -> (TempDir, String) {
    let folder = tempfile::Builder::new()
        .prefix("my levels ")
        .tempdir()
        .unwrap();
    let path = folder.path().join("yard.gltf");
    let named = |name, min, max| NamedBox { name, min, max };
    let boxes = [
        named("Floor", [-10.0, -1.0, -200.0], [10.0, 0.0, 10.0]),
        named("Crate", [-3.0, 0.0, -2.2], [-0.6, 1.2, -1.0]),
        named("Platform", [-8.0, 0.0, -6.0], [-5.0, 0.5, 2.0]),
        named("Wall", [0.5, 0.0, -200.0], [1.0, 4.0, 4.0]),
    ];
    parapet_tests::write_boxes(&path, &boxes, [-1.0, 0.0, 0.0]).unwrap();
    (folder, path.to_str().unwrap().into())
}

/// A level file with this text.
fn level_file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".level.toml").unwrap();
    std::fs::write(&file, text).unwrap();
    file
}
