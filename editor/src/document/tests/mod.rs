//! The document's tests, and the level that they share.

mod cuts;
mod editing;
mod files;
mod groups;
mod ids;
mod painting;
mod placing;
mod prefabs;
mod profiles;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Level, Model, Object};
use parapet_runtime::world::World;
use tempfile::TempDir;

use super::{Document, Target};

/// All of a glTF but its nodes. Its one mesh is a triangle.
const TRIANGLE: &str = r#"
    "asset": {"version": "2.0"},
    "materials": [{"name": "Old \"brick\""}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{
        "byteLength": 36,
        "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAIA/"
    }]"#;
const SHED: &str =
    r#"{"name": "Shed", "rotation": [0, 0.6, 0, 0.8], "scale": [2, 0.5, -3], "children": [1]}"#;
const DOOR: &str = r#"{"name": "Door", "mesh": 0}"#;
const POST: &str = r#"{"name": "Post", "mesh": 0, "translation": [20, 0, 0]}"#;

/// Writes `kit.gltf` with these nodes.
fn export(folder: &TempDir, nodes: &[&str]) -> PathBuf {
    let path = folder.path().join("kit.gltf");
    let nodes = nodes.join(",");
    std::fs::write(&path, format!(r#"{{{TRIANGLE}, "nodes": [{nodes}]}}"#)).unwrap();
    path
}

/// The sample, and an import whose door is under a turned, scaled and mirrored parent.
pub(crate) fn with_import() -> (TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    let path = export(&folder, &[SHED, DOOR, POST]);
    let model = Model::import(&path, &mut Vec::new()).unwrap();
    let mut level = Level::sample().unwrap();
    level.add(Object::import(&path, Arc::new(model)));
    let mut document = Document::default();
    document.open("test".into(), level, World::default());
    (folder, document)
}

/// A document of a level with this text.
fn document_of(text: &str) -> Document {
    let level = Level::from_toml("", text).unwrap();
    let mut document = Document::default();
    document.open("test".into(), level, World::default());
    document
}

fn select_all_of(document: &mut Document, names: &[&str]) {
    let targets: Vec<Target> = names.iter().map(|it| find(document.level(), it)).collect();
    document.select(targets);
}

/// The object with this name or, failing that, the node.
fn find(level: &Level, name: &str) -> Target {
    for (id, object) in &level.objects {
        if object.name == name {
            return Target::from(*id);
        }
    }
    let nodes = level.placed_nodes();
    let node = nodes.iter().find(|node| node.name() == name).unwrap();
    Target::from(node.id)
}

fn select(document: &mut Document, name: &str) -> Target {
    let target = find(document.level(), name);
    document.select([target]);
    target
}

fn translate(document: &mut Document, by: Vec3) {
    document.transform("moving", Affine3A::from_translation(by));
}

fn selection_center(document: &Document) -> Vec3 {
    document.frame().unwrap().center()
}

/// Asserts that two points are within a millimetre along each axis.
#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(
        actual.abs_diff_eq(expected, 1e-3),
        "{actual} is not {expected}"
    );
}
