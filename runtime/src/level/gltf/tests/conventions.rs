//! Tests of what other tools mean by a file: their names, extensions and ways of writing.

use glam::Vec3;
use serde_json::{Value, json};

use super::{area, level, open, square};
use crate::level::{Level, Tag};
use crate::profile::Profile;
use crate::world::World;

/// A node with the square, this many metres along X.
fn at(x: f32, name: &str) -> Value {
    json!({"name": name, "mesh": 0, "translation": [x, 0, 0]})
}

/// A node with no mesh and one child.
fn holder(x: f32, name: &str, child: usize) -> Value {
    json!({"name": name, "translation": [x, 0, 0], "children": [child]})
}

fn collides_at(level: &Level, x: f32) -> bool {
    let world = World::new(level, &Profile::default());
    world
        .ray(Vec3::new(x + 0.5, 0.5, 1.0), Vec3::NEG_Z, 2.0)
        .is_some()
}

fn has_tag(level: &Level, node: usize, tag: Tag) -> bool {
    level.placed_nodes()[node]
        .primitive_tags()
        .all(|tags| tags.has(tag))
}

fn reopened(level: &Level) -> Level {
    open(&level.to_glb("a.glb".as_ref()).unwrap())
        .unwrap()
        .level
}

#[test]
fn a_hull_replaces_its_own_mesh_and_no_copy_of_that() {
    for (hull, replaced) in [
        ("UCX_Wall", 0),
        ("UCX_Wall_01", 0),
        ("UCX_Wall.001", 1),
        ("UBX_Wall_02.002", 2),
    ] {
        let nodes = json!([
            at(0.0, "Wall"),
            at(2.0, "Wall.001"),
            at(4.0, "Wall.002"),
            at(9.0, hull)
        ]);
        let level = level(&square(nodes));
        for copy in 0..3 {
            assert_eq!(
                collides_at(&level, 2.0 * copy as f32),
                copy != replaced,
                "{hull}"
            );
        }
    }
}

#[test]
fn godots_hints_count_in_each_spelling_and_not_for_children() {
    for name in [
        "a-colonly",
        "a_colonly",
        "a$colonly",
        "a-colonly2",
        "a-convcolonly.001",
    ] {
        let mut parent = at(0.0, name);
        parent["children"] = json!([1]);
        let level = level(&square(json!([parent, at(2.0, "Child")])));
        assert!(has_tag(&level, 0, Tag::CollisionOnly), "{name}");
        assert!(!has_tag(&level, 1, Tag::CollisionOnly), "{name}");
    }
    for name in ["a-occonly", "a_navmesh"] {
        let mut parent = at(0.0, name);
        parent["children"] = json!([1]);
        let level = level(&square(json!([parent, at(2.0, "Child")])));
        assert!(
            !collides_at(&level, 0.0) && collides_at(&level, 2.0),
            "{name}"
        );
    }
}

#[test]
fn only_the_finest_level_of_detail_counts() {
    let nodes = json!([
        at(0.0, "Rock_LOD1"),
        at(2.0, "Rock_LOD0"),
        at(4.0, "Tree_LOD2")
    ]);
    let level = level(&square(nodes));
    assert_eq!(
        [0.0, 2.0, 4.0].map(|x| collides_at(&level, x)),
        [false, true, true]
    );
}

#[test]
fn an_invisible_node_keeps_only_the_collision_that_was_asked_for() {
    let mut tagged = at(8.0, "Blocker");
    tagged["extras"] = json!({"CollisionOnly": true});
    let mut nodes = vec![
        at(0.0, "Spare wall"),
        at(2.0, "Fence-colonly"),
        at(4.0, "Gate-col"),
        at(6.0, "UCX_Rock"),
        tagged,
        holder(10.0, "Spare room", 7),
        holder(12.0, "Bounds", 8),
    ];
    for node in &mut nodes {
        node["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
    }
    nodes.extend([at(0.0, "Chair"), at(0.0, "Edge-colonly")]);
    let level = level(&square(nodes.into()));
    assert_eq!(
        [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0].map(|x| collides_at(&level, x)),
        [false, true, true, true, true, false, true]
    );
    assert!(has_tag(&level, 2, Tag::CollisionOnly));
}

#[test]
fn a_scenes_tags_are_inherited() {
    let mut json = square(json!([{"mesh": 0}]));
    json["scenes"] = json!([{"nodes": [0], "extras": {"NoCover": true}}]);
    assert!(has_tag(&level(&json), 0, Tag::NoCover));
}

#[test]
fn a_name_speaks_for_the_unnamed_child_that_an_optimiser_has_moved_its_mesh_to() {
    let mesh = json!({"mesh": 0});
    let holders = [
        holder(0.0, "Wall", 3),
        holder(2.0, "UCX_Wall", 4),
        holder(4.0, "PlayerStart", 5),
    ];
    let level = level(&square(holders.into_iter().chain(vec![mesh; 3]).collect()));
    assert_eq!(
        [0.0, 2.0, 4.0].map(|x| collides_at(&level, x)),
        [false, true, false]
    );
}

#[test]
fn a_nodes_weights_overrule_its_meshes_and_a_whole_number_may_have_a_point() {
    let mut json = square(json!([{"mesh": 0, "weights": [1.0]}, at(5.0, "Plain")]));
    // The target adds each position to itself.
    json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    json["accessors"][0]["count"] = json!(4.0);
    assert_eq!(area(&level(&json)), 4.0 + 1.0);
}

#[test]
fn a_primitive_that_cant_be_used_gets_a_warning() {
    let mut json = square(json!([at(0.0, "Wall")]));
    json["meshes"][0]["primitives"] =
        json!([{"attributes": {"POSITION": 0}, "mode": 6}, {"attributes": {}}]);
    let loaded = open(json.to_string().as_bytes()).unwrap();
    assert_eq!(loaded.warnings.len(), 1);
    assert_eq!(area(&loaded.level), 1.0);
}

#[test]
fn each_texture_keeps_its_own_transform_set_and_strength_through_an_export() {
    let slot =
        |transform: Value| json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let mut normal = slot(json!({"scale": [4, 4]}));
    normal["scale"] = json!(0.5);
    let mut json = square(json!([at(0.0, "Wall")]));
    json["images"] = json!([{"uri": "data:;base64,iVBORw0KGgo="}]);
    json["textures"] = json!([{"source": 0}]);
    json["materials"] = json!([{
        "pbrMetallicRoughness": {"baseColorTexture": slot(json!({"scale": [2, 2]}))},
        "normalTexture": normal,
        "occlusionTexture": {"index": 0, "strength": 0.25, "texCoord": 1},
    }]);
    let uvs = json!({"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"});
    json["accessors"].as_array_mut().unwrap().push(uvs);
    json["meshes"][0]["primitives"][0]["material"] = json!(0);
    json["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1});

    let level = reopened(&level(&json));
    let nodes = level.placed_nodes();
    let material = &nodes
        .iter()
        .find_map(|node| node.primitives().first())
        .unwrap()
        .material;
    let textures = Vec::from_iter(material.textures().into_iter().flatten());
    let scales = textures
        .iter()
        .map(|texture| material.uv_transform_of(texture).matrix2.x_axis.x);
    assert_eq!(Vec::from_iter(scales), [2.0, 4.0, 1.0]);
    assert_eq!(
        Vec::from_iter(textures.iter().map(|texture| texture.second_uv)),
        [false, false, true]
    );
    assert_eq!(
        [material.normal_scale, material.occlusion_strength],
        [0.5, 0.25]
    );
}

#[test]
fn an_export_keeps_every_start_and_names_that_only_look_like_hints() {
    let text = "marker = [{ kind = 'start' }, { kind = 'start', at = [3, 0, 0] }]
        block = [{ name = 'Tints-noimp', size = [1, 1, 1] },
                 { name = 'UCX_Tints', size = [1, 1, 1] }]";
    let source = Level::from_toml("", text).unwrap();
    let level = reopened(&source);
    assert_eq!(
        Vec::from_iter(level.starts()),
        Vec::from_iter(source.starts())
    );
    assert_eq!(area(&level), area(&source));
}
