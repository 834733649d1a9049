//! Tests of the importer, on small files that are built here.

mod conventions;

use base64::Engine;
use glam::Vec3;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::file::FileError;
use crate::level::{Level, Loaded, Tag};
use crate::profile::Profile;
use crate::world::World;

/// A file whose one mesh is a square metre, drawn as a fan, under these nodes.
fn square(nodes: Value) -> Value {
    let corners = [
        [0.0f32, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [1.0, 1.0, 0.0],
        [0.0, 1.0, 0.0],
    ];
    let bytes: Vec<u8> = corners
        .as_flattened()
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect();
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    );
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
    let nodes = json!([
        {"scale": [2, 2, 2], "children": [1]},
        {"mesh": 0, "translation": [1, 0, 0]},
        {"mesh": 0},
    ]);
    let level = level(&square(nodes));
    let placed = level.placed_nodes();
    assert_eq!(area(&level), 5.0);
    assert_eq!(Vec3::from(placed[1].transform.translation), Vec3::X * 2.0);
    assert!(std::sync::Arc::ptr_eq(
        placed[1].node.mesh.as_ref().unwrap(),
        placed[2].node.mesh.as_ref().unwrap()
    ));
}

#[test]
fn tags_come_from_extras_in_any_spelling_and_children_may_switch_them_off() {
    let parent = json!({"extras": {"no_wall_run": 1, "tags": ["no cover"]}, "children": [1]});
    let level = level(&square(
        json!([parent, {"mesh": 0, "extras": {"NoCover": "false"}}]),
    ));
    let tags = level.placed_nodes()[1].primitive_tags().next().unwrap();
    assert!(tags.has(Tag::NoWallRun) && !tags.has(Tag::NoCover));
}

#[test]
fn names_mark_proxies_the_start_and_what_is_left_out() {
    let names = ["Wall.001", "UCX_Wall_01", "Fence-colonly", "Guide-noimp"]
        .map(|name| json!({"name": name, "mesh": 0}));
    let level = level(&square(
        names
            .into_iter()
            .chain([json!({"name": "playerstart.002", "translation": [1, 2, 3]})])
            .collect(),
    ));
    assert_eq!(area(&level), 2.0);
    assert_eq!(level.start().unwrap().position, Vec3::new(1.0, 2.0, 3.0));
    let nodes = level.placed_nodes();
    let proxies = nodes
        .iter()
        .filter(|placed| placed.tags().has(Tag::CollisionOnly));
    assert_eq!(proxies.count(), 2);
}

#[test]
fn a_missing_texture_is_a_warning_and_an_odd_animation_is_no_matter() {
    let mut json = square(json!([{"mesh": 0}]));
    json["images"] = json!([{"uri": "gone.png"}]);
    json["animations"] =
        json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}]);
    let loaded = open(json.to_string().as_bytes()).unwrap();
    assert_eq!(area(&loaded.level), 1.0);
    assert_eq!(loaded.warnings[0].cause, "\"gone.png\" is missing");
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
        refusal("/nodes/0/mesh", json!(7))
            .ends_with("node 0 \"Wall\": it refers to mesh 7, but the file has only 1")
    );
    assert!(refusal("/nodes/0/children", json!([0])).contains("its own ancestor"));
    assert!(refusal("/accessors/0/count", json!(4_000_000_000u64)).contains("don't fit"));
    assert!(
        refusal("/buffers/0/uri", json!("gone.bin")).contains("buffer 0: \"gone.bin\" is missing")
    );
    assert!(
        refusal("/buffers/0/uri", json!("http://127.0.0.1/a.bin")).contains("nothing is fetched")
    );
    assert!(
        open(b"version https://git-lfs.github.com/spec/v1")
            .unwrap_err()
            .cause
            .contains("Git LFS")
    );
    assert!(refusal("/asset/version", json!("1.0")).contains("glTF 1"));
}

#[test]
fn what_would_never_end_or_never_fit_is_refused_before_it_is_built() {
    let refusal = |json: Value| open(json.to_string().as_bytes()).unwrap_err().cause;
    let cycle = json!([{"children": [1]}, {"children": [0], "mesh": 0}]);
    assert!(refusal(square(cycle)).contains("cycle"));
    let chain = (1..2000).map(|next| json!({"children": [next]})).collect();
    assert!(refusal(square(chain)).contains("nested deeper"));
    let mut json = square((0..2000).map(|_| json!({"mesh": 0})).collect());
    let indices = accessor(
        &mut json,
        &[0; 30_000],
        json!({"componentType": 5121, "count": 30_000, "type": "SCALAR"}),
    );
    json["meshes"][0]["primitives"][0]["indices"] = indices.into();
    assert!(refusal(json.clone()).contains("limit of 50000000 triangles"));
    json["accessors"][0] = json!({"componentType": 5126, "count": 4_000_000, "type": "VEC3"});
    assert!(refusal(json).ends_with("claims 4000000 elements but has data for 0"));
    let mut json = square(json!([{"mesh": 0}]));
    json["buffers"][0]["uri"] = format!("data:;base64,{}", "/".repeat(64)).into();
    assert!(refusal(json).ends_with("vertex 0 is at [NaN, NaN, NaN], which is not a place"));
}

/// Adds bytes as a buffer of their own, and returns the index of an accessor for them.
fn accessor(json: &mut Value, bytes: &[u8], mut accessor: Value) -> usize {
    let mut push = |list: &str, item: Value| {
        json[list].as_array_mut().unwrap().push(item);
        json[list].as_array().unwrap().len() - 1
    };
    let uri = format!(
        "data:;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    );
    let buffer = push("buffers", json!({"byteLength": bytes.len(), "uri": uri}));
    accessor["bufferView"] = push(
        "bufferViews",
        json!({"buffer": buffer, "byteLength": bytes.len()}),
    )
    .into();
    push("accessors", accessor)
}

fn corners(level: &Level) -> Vec<Vec3> {
    let placed = level
        .placed_nodes()
        .into_iter()
        .find(|placed| placed.node.mesh.is_some())
        .unwrap();
    let positions = &placed.node.mesh.as_ref().unwrap().primitives[0].positions;
    positions
        .iter()
        .map(|position| placed.transform.transform_point3(*position))
        .collect()
}

#[test]
fn a_skinned_mesh_stands_where_its_joints_rest_and_not_where_its_node_is() {
    let mut json = square(json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"translation": [0, 0, 2]},
        {},
    ]));
    json["skins"] = json!([{"joints": [2, 1]}]);
    for (name, bytes, normalized) in [
        ("JOINTS_0", [0, 1, 0, 0], false),
        ("WEIGHTS_0", [51, 204, 0, 0], true),
    ] {
        let shape =
            json!({"componentType": 5121, "count": 4, "type": "VEC4", "normalized": normalized});
        json["meshes"][0]["primitives"][0]["attributes"][name] =
            accessor(&mut json, &bytes.repeat(4), shape).into();
    }
    assert!(corners(&level(&json))[2].abs_diff_eq(Vec3::new(1.0, 1.0, 1.6), 1e-4));
}

#[test]
fn a_primitive_keeps_only_the_vertices_that_it_uses() {
    let mut json = square(json!([{"mesh": 0}]));
    let indices = accessor(
        &mut json,
        &[3, 1, 2],
        json!({"componentType": 5121, "count": 3, "type": "SCALAR"}),
    );
    json["meshes"][0]["primitives"][0]["indices"] = indices.into();
    let level = level(&json);
    assert_eq!(
        corners(&level),
        [Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::Y]
    );
    assert_eq!(area(&level), 0.5);
}

#[test]
fn an_unknown_extension_and_a_texture_of_another_format_are_warnings() {
    let mut json = square(json!([{"mesh": 0, "extras": {"parapet": {"kind": "finnish"}}}]));
    json["materials"] = json!([{"extensions": {"ACME_fur": {}, "KHR_materials_unlit": {}}}]);
    json["images"] = json!([{"uri": "data:;base64,AAAA", "name": "Moss"}]);
    let loaded = open(json.to_string().as_bytes()).unwrap();
    let [extension, image, note] = &loaded.warnings[..] else {
        panic!("{:?}", loaded.warnings)
    };
    assert!(
        extension.cause.contains("ACME_fur")
            && image.cause == "\"Moss\" is not a PNG, JPEG or WebP picture"
    );
    assert!(note.cause.ends_with("the nearest is `finish`") && area(&loaded.level) == 1.0);
}

#[test]
fn a_buffer_is_found_however_its_path_is_spelled() {
    let folder = tempfile::tempdir().unwrap();
    let mut json = square(json!([{"mesh": 0}]));
    std::fs::create_dir(folder.path().join("My Art")).unwrap();
    std::fs::write(folder.path().join("My Art/é.bin"), [0; 48]).unwrap();
    for uri in ["My Art/é.bin", "My%20Art/%C3%A9.bin", ".\\my art\\É.BIN"] {
        json["buffers"][0]["uri"] = uri.into();
        std::fs::write(folder.path().join("a.glb"), format!("\u{feff}{json}")).unwrap();
        assert_eq!(
            corners(&Level::open(folder.path().join("a.glb"), 1.0).unwrap().level).len(),
            4
        );
    }
}

static BINARY: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
    let text = "marker = [{ kind = 'light' }]
        block = [{ size = [1, 2, 3], yaw = 9, mass = 4, tags = ['Hazard'] }]";
    Level::from_toml("", text)
        .unwrap()
        .to_glb("".as_ref())
        .unwrap()
});

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_damaged_file_opens_with_finite_geometry_or_is_refused(seed: u64) {
        let parent = json!({"children": [1], "scale": [1, 2, 3]});
        let whole = square(json!([parent, {"mesh": 0, "rotation": [0, 1, 0, 0]}]));
        for bytes in [whole.to_string().as_bytes(), &BINARY] {
            match open(&crate::testing::damage(bytes, seed)) {
                Ok(loaded) => prop_assert!(area(&loaded.level).is_finite()),
                Err(error) => prop_assert!(!error.cause.is_empty()),
            }
        }
    }
}
