//! Starts, layers, groups, and the names of nodes.

use glam::Vec3;

use super::*;
use crate::level::limits::NESTING;
use crate::math::facing;

fn container(kind: &str, name: &str, id: &str, others: &[(&str, &str)]) -> String {
    let own = [("_tb_type", kind), ("_tb_name", name), ("_tb_id", id)];
    entity("func_group", &[&own, others].concat(), &cube("a"))
}

fn paths(model: &Model) -> Vec<String> {
    let names = (0..model.nodes.len()).filter_map(|node| model.name_of(node));
    names.map(|name| name.joined()).collect()
}

#[test]
fn a_start_has_its_feet_below_its_origin_and_faces_its_angle() {
    for (key, value, direction) in [
        ("style", "no angle", Vec3::X),
        ("angle", "90", Vec3::NEG_Z),
        ("angle", "180", Vec3::NEG_X),
        ("angles", "10 -90 0", Vec3::Z),
    ] {
        for class in ["info_player_start", "info_player_deathmatch"] {
            let text = entity(class, &[("origin", "32 64 56"), (key, value)], "");
            let start = level(text).start().unwrap();
            assert_eq!(start.position, Vec3::new(1.0, 1.0, -2.0));
            assert!(facing(start.yaw).abs_diff_eq(direction, 1e-5), "{value}");
        }
    }
}

#[test]
fn a_start_with_a_bad_origin_is_a_warning_and_no_start() {
    for origin in ["1 2", "1,5 2 3", "nan 0 0", "1e99 0 0"] {
        let (level, warnings) = warned(&entity("info_player_start", &[("origin", origin)], ""));
        assert_eq!(level.start(), None);
        assert!(warnings[0].starts_with("a.map: line 1, entity 0: its `origin` is ignored"));
    }
}

#[test]
fn nodes_follow_layers_and_groups_with_the_main_start_first() {
    let text = [
        worldspawn(&(cube("a") + &cube("*water") + &cube("clip"))),
        entity("info_player_deathmatch", &[("origin", "0 0 24")], ""),
        entity(
            "func_door",
            &[("targetname", "gate"), ("_tb_group", "1")],
            &cube("a"),
        ),
        container("_tb_layer", "Upstairs", "1", &[]),
        entity("light", &[("_tb_layer", "1")], ""),
        container("_tb_group", "Porch", "1", &[("_tb_layer", "1")]),
        entity(
            "info_player_start",
            &[("origin", "32 0 24"), ("_tb_group", "1")],
            "",
        ),
        entity("item_health", &[("_tb_group", "1")], ""),
        entity("item_shells", &[("_tb_layer", "1")], ""),
        entity("path_corner", &[("_tb_group", "99")], ""),
    ];
    let model = model(text.concat());
    let expected = [
        "Upstairs",
        "Upstairs / Porch #1",
        "Upstairs / Porch #1 / info_player_start",
        "Upstairs / Porch #1 / func_door gate",
        "Upstairs / Porch #1 / item_health",
        "Upstairs / light",
        "Upstairs / item_shells",
        "worldspawn",
        "worldspawn / clip",
        "worldspawn / liquids",
        "info_player_deathmatch",
        "path_corner",
    ];
    assert_eq!(paths(&model), expected);
    let starts: Vec<Vec3> = level_of(model).starts().map(|it| it.position).collect();
    assert_eq!(starts, [Vec3::X, Vec3::ZERO]);
}

#[test]
fn a_layer_that_is_omitted_from_export_is_left_out_with_all_in_it() {
    let omit = [("_tb_layer_omit_from_export", "1")];
    let rest = [
        container("_tb_layer", "Notes", "1", &omit),
        container("_tb_group", "Sketch", "2", &[("_tb_layer", "1")]),
        entity("info_player_start", &[("_tb_group", "2")], ""),
        container("_tb_layer", "Kept", "3", &[]),
        entity("light", &[], ""),
    ]
    .concat();
    let usual = model(worldspawn("") + &rest);
    assert_eq!(paths(&usual), ["worldspawn", "Kept", "light"]);
    let without_default = model(entity("worldspawn", &omit, &cube("a")) + &rest);
    assert_eq!(paths(&without_default), ["Kept"]);
}

#[test]
fn groups_in_a_ring_or_nested_too_deep_are_refused() {
    let ring = container("_tb_group", "A", "1", &[("_tb_group", "2")])
        + &container("_tb_group", "B", "2", &[("_tb_group", "1")]);
    assert!(error(&ring).contains("inside itself"));

    let mut deep = String::new();
    for id in 0..=NESTING {
        let parent = (id + 1).to_string();
        deep += &container("_tb_group", "A", &id.to_string(), &[("_tb_group", &parent)]);
    }
    assert!(error(&deep).contains("limit of 1000"));
}
