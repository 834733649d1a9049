//! The real binary.

#[cfg(target_os = "linux")]
mod authoring;
mod commands;
mod export;
mod layers;
mod levels;
mod network;
mod overwriting;
#[cfg(target_os = "linux")]
mod player;
#[cfg(target_os = "linux")]
mod window;

use tempfile::TempDir;

/// A folder with `yard.gltf`: a floor, a crate of half cover before the start, and a long wall to its right.
fn yard() -> (TempDir, String) {
    let folder = tempfile::Builder::new()
        .prefix("my levels ")
        .tempdir()
        .unwrap();
    let path = folder.path().join("yard.gltf");
    let boxes = [
        ("Floor", [-10.0, -1.0, -200.0], [10.0, 0.0, 10.0]),
        ("Crate", [-3.0, 0.0, -2.2], [-0.6, 1.2, -1.0]),
        ("Platform", [-8.0, 0.0, -6.0], [-5.0, 0.5, 2.0]),
        ("Wall", [0.5, 0.0, -200.0], [1.0, 4.0, 4.0]),
    ];
    parapet_tests::write_boxes(&path, &boxes, [-1.0, 0.0, 0.0]).unwrap();
    (folder, path.to_str().unwrap().into())
}
