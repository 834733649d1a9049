use base64::Engine;
use glam::Vec3;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::FileError;
use crate::level::{Level, Loaded, Tag};
use crate::profile::Profile;
use crate::world::World;

/// A file whose one mesh is a square metre, drawn as a fan, under these nodes.
fn square(nodes: Value) -> Value {
    let corners = [[0.0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let bytes: Vec<u8> = corners.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
    json!({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 48, "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "nodes": nodes,
    })
}

fn open(bytes: &[u8]) -> Result<Loaded, FileError> {
    let file = tempfile::Builder::new().suffix(".gltf").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Level::open(file.path(), 1.0)
}

fn level(json: &Value) -> Level {
    open(json.to_string().as_bytes()).unwrap().level
}

fn area(level: &Level) -> f64 {
    World::new(level, &Profile::default()).measure().area
}

#[test]
fn instances_share_a_mesh_and_inherit_their_places() {
    let level = level(&square(
        json!([{"scale": [2, 2, 2], "children": [1]}, {"mesh": 0, "translation": [1, 0, 0]}, {"mesh": 0}]),
    ));
    let placed = level.placed_nodes();
    assert_eq!((area(&level), Vec3::from(placed[1].transform.translation)), (5.0, Vec3::X * 2.0));
    assert!(std::sync::Arc::ptr_eq(placed[1].node.mesh.as_ref().unwrap(), placed[2].node.mesh.as_ref().unwrap()));
}

#[test]
fn tags_come_from_extras_in_any_spelling_and_children_may_switch_them_off() {
    let parent = json!({"extras": {"no_wall_run": 1, "tags": ["no cover"]}, "children": [1]});
    let level = level(&square(json!([parent, {"mesh": 0, "extras": {"NoCover": "false"}}])));
    let tags = level.placed_nodes()[1].primitive_tags().next().unwrap();
    assert!(tags.has(Tag::NoWallRun) && !tags.has(Tag::NoCover));
}

#[test]
fn names_mark_proxies_the_start_and_what_is_left_out() {
    let names =
        ["Wall.001", "UCX_Wall_01", "Fence-colonly", "Guide-noimp"].map(|name| json!({"name": name, "mesh": 0}));
    let level = level(&square(
        names.into_iter().chain([json!({"name": "playerstart.002", "translation": [1, 2, 3]})]).collect(),
    ));
    assert_eq!((area(&level), level.start().unwrap().position), (2.0, Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(level.placed_nodes().iter().filter(|placed| placed.tags().has(Tag::CollisionOnly)).count(), 2);
}

#[test]
fn a_missing_texture_is_a_warning_and_an_odd_animation_is_no_matter() {
    let mut json = square(json!([{"mesh": 0}]));
    json["images"] = json!([{"uri": "gone.png"}]);
    json["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}]);
    let loaded = open(json.to_string().as_bytes()).unwrap();
    assert_eq!((area(&loaded.level), loaded.warnings[0].cause.as_str()), (1.0, "\"gone.png\" is missing"));
}

#[test]
fn a_broken_file_is_refused_with_the_place_and_the_cause() {
    let refusal = |pointer: &str, value: Value| {
        let mut json = square(json!([{"mesh": 0, "name": "Wall", "children": []}]));
        json["scenes"] = json!([{"nodes": [0]}]);
        *json.pointer_mut(pointer).unwrap() = value;
        open(json.to_string().as_bytes()).unwrap_err().to_string()
    };
    assert!(
        refusal("/nodes/0/mesh", json!(7)).ends_with("node 0 \"Wall\": it refers to mesh 7, but the file has only 1")
    );
    assert!(refusal("/nodes/0/children", json!([0])).contains("its own ancestor"));
    assert!(refusal("/accessors/0/count", json!(4_000_000_000u64)).contains("don't fit"));
    assert!(refusal("/buffers/0/uri", json!("gone.bin")).contains("buffer 0: \"gone.bin\" is missing"));
    assert!(refusal("/buffers/0/uri", json!("http://127.0.0.1/a.bin")).contains("nothing is fetched"));
    assert!(open(b"version https://git-lfs.github.com/spec/v1").unwrap_err().cause.contains("Git LFS"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_damaged_file_opens_with_finite_geometry_or_is_refused(seed: u64) {
        let whole = square(json!([{"children": [1], "scale": [1, 2, 3]}, {"mesh": 0, "rotation": [0, 1, 0, 0]}]));
        match open(&crate::testing::damage(whole.to_string().as_bytes(), seed)) {
            Ok(loaded) => prop_assert!(area(&loaded.level).is_finite()),
            Err(error) => prop_assert!(!error.cause.is_empty()),
        }
    }
}
