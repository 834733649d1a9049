//! Maps as people save them, bad ones, and the ways in which a map gets into a level.

use glam::Vec3;
use proptest::prelude::*;

use super::*;
use crate::level::Tag;
use crate::level::limits::{MAP_ENTITIES, MAP_FACES};
use crate::profile::Profile;
use crate::testing::{damage, seeded};
use crate::world::World;

const PATCH: &str = "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) )\n)\n}\n}\n";

fn yard() -> String {
    let brushes = box_brush([-256, -256, -16], [256, 256, 0], "grass") + &cube("*water");
    [
        "// Game: Quake\n".into(),
        entity("worldspawn", &[("message", "The Yard")], &brushes),
        entity("func_door", &[("targetname", "gate")], &cube("wood")),
        entity("info_player_start", &[("origin", "64 0 24")], ""),
    ]
    .concat()
}

#[test]
fn every_form_of_face_gives_the_same_brush() {
    let expected = level(worldspawn(&cube("wood"))).fingerprint();
    for ending in [
        "wood [ 1 0 0 0 ] [ 0 -1 0 0.5 ] 0 1 1",
        "wood [1 0 0 -nan] [0 -1 0 1e-3] 0 1 1 0 0 0",
        "base/wood 0 0 0 0.5 0.5 134217728 0 0",
        "{grate 0 0 0 1 1 // A fence.",
        "\"old wood (2)\" 0 0 0 1 1 -1",
    ] {
        let found = level(worldspawn(&cube_ending_in(ending))).fingerprint();
        assert_eq!(found, expected, "{ending}");
    }
}

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    let text = yard();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let latin_1 = text
        .replace("Yard", "Café")
        .chars()
        .map(|it| it as u8)
        .collect();
    let files: [Vec<u8>; _] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        latin_1,
        text.replace('\n', "\r").into(),
        text.replace("( ", "(").replace(" )", ")").into(),
        text.replace("Yard", r#"\"Yard\" // {"#).into(),
        text.replace("Yard", r"C:\wads\").into(),
        text.replace("Yard", "\nYard").into(),
        format!("; A comment\n{text}\u{1a}").into(),
    ];
    let expected = level(&text).fingerprint();
    for (index, bytes) in files.iter().enumerate() {
        assert_eq!(level(bytes).fingerprint(), expected, "file {index}");
    }
}

#[test]
fn bad_text_is_refused_with_its_place_and_cause() {
    let text = yard();
    let primitive = worldspawn("{\nbrushDef\n{\n}\n}\n");
    for (bad, expected) in [
        ("// Nothing.\n".into(), "the file has no entities"),
        (
            "Version 2".into(),
            "line 1: expected the `{` of a Quake map's entity, not `Version`",
        ),
        (
            text.replace("The Yard\"", "The Yard"),
            "line 4, entity 0: a quote is opened and not closed",
        ),
        (
            text.replace(" \"The Yard\"", ""),
            "line 4, entity 0: this key has no value",
        ),
        (
            text.replacen("-256", "-2,5", 1),
            "line 6, entity 0, brush 0: expected a number, not `-2,5`",
        ),
        (
            text.replacen("-256", "nan", 1),
            "line 6, entity 0, brush 0: a point of this face is",
        ),
        (
            text.trim_end_matches("}\n").into(),
            "line 37, entity 2: the file ends where a key",
        ),
        (
            format!("<<<<<<< a\n{text}>>>>>>> b\n"),
            "line 1 starts a merge conflict",
        ),
        (
            primitive,
            "line 3, entity 0, brush 0: brush primitives (`brushDef`) are not read",
        ),
        (
            worldspawn(&"{}".repeat(MAP_FACES + 1)),
            "line 3, entity 0, brush 1000000: with it the file passes the limit",
        ),
        (
            "{}".repeat(MAP_ENTITIES + 1),
            "line 1, entity 200000: with it the file passes the limit",
        ),
    ] {
        let error = error(&bad);
        assert!(error.starts_with(&format!("a.map: {expected}")), "{error}");
    }
}

#[test]
fn patches_are_one_warning_and_the_rest_loads() {
    let (level, warnings) = warned(&worldspawn(&[PATCH, &cube("a"), PATCH].concat()));
    assert_eq!(triangle_count(&level), 12);
    let expected = "a.map: line 3, entity 0, brush 0: \
                    curved patches (`patchDef`) are left out, and this entity has 2";
    assert_eq!(warnings, [expected]);
}

#[test]
fn a_map_opens_with_a_scale_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("YARD.MAP");
    std::fs::write(&path, yard()).unwrap();
    let level = Level::open(&path, 2.0).unwrap().level;
    assert_eq!(level.start().unwrap().position, Vec3::new(4.0, 0.0, 0.0));

    let export = folder.path().join("yard.glb");
    std::fs::write(&export, level.to_glb(&export).unwrap()).unwrap();
    let exported = Level::open(&export, 1.0).unwrap().level;
    assert_eq!(triangle_count(&exported), 36);
    assert_eq!(exported.start().unwrap().position, Vec3::new(4.0, 0.0, 0.0));
    let [before, after] = [level, exported].map(|level| {
        let nodes = level.placed_nodes();
        let tags = nodes.iter().flat_map(|node| node.primitive_tags());
        tags.collect::<Vec<_>>()
    });
    assert_eq!(before, after);
}

#[test]
fn changes_to_nodes_and_textures_survive_another_save_of_the_map() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.level.toml");
    let text = "[[import]]\nfile = 'yard.map'\nmaterial.grass.tags = ['Hazard']\n\
                [[import.node]]\npath = ['func_door gate']\nhidden = true\n";
    std::fs::write(&path, text).unwrap();
    for map in [yard(), entity("func_door", &[], "") + &yard()] {
        std::fs::write(folder.path().join("yard.map"), map).unwrap();
        let loaded = Level::open(&path, 1.0).unwrap();
        assert_eq!(loaded.warnings, []);
        assert_eq!(triangle_count(&loaded.level), 24);
        let nodes = loaded.level.placed_nodes();
        let mut tags = nodes.iter().flat_map(|node| node.primitive_tags());
        assert!(tags.next().unwrap().has(Tag::Hazard));
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_map_opens_or_is_refused(seed: u64) {
        let valve = cube_ending_in("a/b [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 32 0 0");
        let group = [("_tb_type", "_tb_group"), ("_tb_id", "1"), ("_tb_group", "2")];
        let text = yard() + &entity("func_group", &group, &(valve + PATCH));
        if let Ok(model) = read(damage(text.as_bytes(), seed), &mut Vec::new()) {
            let level = level_of(model);
            if level.check_limits("a.map").is_ok() {
                let world = World::new(&level, &Profile::default());
                prop_assert!(world.measure().area.is_finite());
            }
        }
    }
}
