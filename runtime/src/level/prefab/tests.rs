use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::file::FileError;
use crate::level::game::tests::folder_with;
use crate::level::{FieldValue, Level, Object, ObjectId, Tag, limits};

const PATROL: &str = "version = 2
marker = [{ id = 9, kind = 'start' }]
block = [{ id = 3, name = 'Crate', size = [1, 1, 1], at = [0, 0, -2] }]
entity = [
    { id = 1, class = 'enemy', at = [1, 0, 0], fields = { health = 80, patrol = 2 } },
    { id = 2, class = 'waypoint' },
]";
const POST: &str = "version = 2
import = [{ id = 5, file = 'patrol.level.toml', at = [0, 0, 10], override.1.fields.weapon = 'shotgun' }]";
const HUT: &str = "version = 2
block = [
    { name = 'Room', size = [4, 3, 4], walls = 0.25, material = 'brick' },
    { name = 'Door', size = [1, 2, 1], at = [0, 0, 2], cut = true },
]";
const WINDOW: &str = "version = 2\nblock = [{ size = [1, 1, 2], cut = true }]";

fn folder(text: &str) -> TempDir {
    folder_with(&[
        (
            "a.level.toml",
            &format!("version = 2\ngame = 'arena.game.toml'\n{text}"),
        ),
        ("patrol.level.toml", PATROL),
        ("post.level.toml", POST),
        ("hut.level.toml", HUT),
        ("window.level.toml", WINDOW),
    ])
}

fn open(folder: &TempDir, name: &str) -> Result<Level, FileError> {
    let loaded = Level::open(folder.path().join(name), 1.0)?;
    assert_eq!(loaded.warnings, []);
    Ok(loaded.level)
}

fn level_of(text: &str) -> Level {
    open(&folder(text), "a.level.toml").unwrap()
}

fn at<'a>(level: &'a Level, path: &[u32]) -> &'a Object {
    &level.objects[&level.object_at(path).unwrap()]
}

fn linked(level: &Level, path: &[u32], field: &str) -> Vec<u32> {
    level.path_to(level.linked(level.object_at(path).unwrap(), field).unwrap())
}

fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    serde_json::from_slice(&glb[20..][..length as usize]).unwrap()
}

fn export(level: &Level, folder: &TempDir) {
    let path = folder.path().join("out.glb");
    std::fs::write(&path, level.to_glb(&path).unwrap()).unwrap();
}

const TWO_POSTS: &str = "
entity = [{ id = 2, class = 'waypoint', fields = { next = [4, 5, 2] } }]

[[import]]
id = 3
file = 'post.level.toml'
at = [100, 0, 0]
yaw = 90

[[import]]
id = 4
file = 'post.level.toml'
override.'5/1'.fields = { health = 7, patrol = 2 } # Weak.
override.'5/3'.tags = ['NoCover']
";

#[test]
fn nested_copies_are_placed_overridden_and_linked_each_by_itself() {
    let level = level_of(TWO_POSTS);
    let turned = at(&level, &[3, 5, 1]);
    assert_eq!(turned.placement.at, Vec3::new(110.0, 0.0, -1.0));
    assert_eq!(turned.placement.turn, Vec3::Y * 90.0);
    assert_eq!(turned.fields["health"], FieldValue::Int(80));
    assert_eq!(turned.fields["weapon"].as_text(), Some("shotgun"));
    assert_eq!(at(&level, &[4, 5, 1]).fields["health"], FieldValue::Int(7));
    let no_cover = |copy| at(&level, &[copy, 5, 3]).surface.tags.get(Tag::NoCover);
    assert_eq!([no_cover(3), no_cover(4)], [None, Some(true)]);

    // The same number leads to the prefab's waypoint, and in an override to the level's.
    assert_eq!(linked(&level, &[3, 5, 1], "patrol"), [3, 5, 2]);
    assert_eq!(linked(&level, &[4, 5, 1], "patrol"), [2]);
    assert_eq!(linked(&level, &[2], "next"), [4, 5, 2]);
    assert_eq!(level.start(), None);
    assert_eq!(level.entities_as_json().len(), 5);
}

#[test]
fn members_are_not_saved_and_keep_their_ids() {
    let folder = folder(TWO_POSTS);
    let path = folder.path().join("a.level.toml");
    let mut level = open(&folder, "a.level.toml").unwrap();
    let enemy = level.object_at(&[4, 5, 1]).unwrap();
    assert_eq!(enemy.number(), 1_285_360_542, "exports hold this number");

    level.objects.remove(&ObjectId(3));
    level.expand_prefabs();
    assert_eq!(level.add(Object::entity("New", "enemy")).number(), 5);
    let previous = std::fs::read_to_string(&path).unwrap();
    let text = level.to_toml_over(&previous, &path).unwrap();
    assert!(
        text.contains("# Weak.") && !text.contains("Crate"),
        "{text}"
    );
    for text in [text, level.to_toml(&path).unwrap()] {
        std::fs::write(&path, text).unwrap();
        let reopened = open(&folder, "a.level.toml").unwrap();
        assert!(reopened.objects.keys().eq(level.objects.keys()));
        assert_eq!(reopened.objects[&enemy], level.objects[&enemy]);
    }
}

#[test]
fn a_window_prefab_cuts_the_wall_that_it_is_put_in() {
    let mut level = level_of(
        "block = [{ id = 1, size = [6, 3, 0.3] }]
         import = [{ id = 2, file = 'window.level.toml', at = [0, 1, 0] }]",
    );
    assert!(at(&level, &[1]).triangle_count() > 12);
    level.objects.get_mut(&ObjectId(2)).unwrap().hidden = true;
    level.expand_prefabs();
    level.rebuild_blocks().unwrap();
    assert_eq!(at(&level, &[1]).triangle_count(), 12);
}

#[test]
fn copies_of_a_carved_and_painted_room_share_one_mesh_in_an_export_too() {
    let copies = (0..40).map(|index| {
        let at = Vec3::X * 7.3 * index as f32;
        format!(
            "[[import]]\nfile = 'hut.level.toml'\nat = {at}\nyaw = {}\n",
            17 * index
        )
    });
    let level = level_of(&String::from_iter(copies));
    let rooms = level.objects.values().filter(|it| it.name == "Room");
    let models: HashSet<_> = rooms.map(|room| Arc::as_ptr(room.model())).collect();
    assert_eq!(models.len(), 1);
    let glb = json_of(&level.to_glb("a.glb".as_ref()).unwrap());
    assert_eq!(glb["meshes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_cycle_is_refused_by_name_and_a_missing_prefab_keeps_its_overrides() {
    let folder = folder(TWO_POSTS);
    let patrol = folder.path().join("patrol.level.toml");
    std::fs::write(&patrol, "import = [{ file = 'post.level.toml' }]").unwrap();
    let error = open(&folder, "a.level.toml").unwrap_err().to_string();
    assert!(
        error.ends_with("post.level.toml → patrol.level.toml → post.level.toml"),
        "{error}"
    );

    std::fs::remove_file(folder.path().join("post.level.toml")).unwrap();
    let path = folder.path().join("a.level.toml");
    let loaded = Level::open(&path, 1.0).unwrap();
    assert_eq!(loaded.warnings.len(), 1);
    assert!(loaded.level.to_toml(&path).unwrap().contains("health = 7"));
}

#[test]
fn prefabs_past_the_limits_are_refused() {
    let chain = |depth: usize, copies: usize| {
        let folder = folder_with(&[("0.toml", WINDOW)]);
        for number in 1..=depth {
            let copy = format!("[[import]]\nfile = '{}.toml'\n", number - 1);
            std::fs::write(
                folder.path().join(format!("{number}.toml")),
                copy.repeat(copies),
            )
            .unwrap();
        }
        open(&folder, &format!("{depth}.toml"))
    };
    assert!(chain(limits::PREFAB_DEPTH, 1).is_ok());
    assert!(
        chain(limits::PREFAB_DEPTH + 1, 1)
            .unwrap_err()
            .cause
            .contains("16 deep")
    );
    assert!(
        chain(limits::PREFAB_DEPTH, 100)
            .unwrap_err()
            .cause
            .contains("200000 objects")
    );
}

#[test]
fn an_export_keeps_its_markers_entities_and_links_whether_it_is_opened_or_placed() {
    let text = format!(
        "marker = [{{ kind = 'hazard', name = 'Pit' }}]
         block = [{{ name = 'Gate', size = [2, 2, 1], at = [5, 0, 0], class = 'enemy', fields.patrol = 2 }}]
         {TWO_POSTS}"
    );
    let folder = folder(&text);
    let original = open(&folder, "a.level.toml").unwrap();
    export(&original, &folder);
    let placing = "import = [{ file = 'out.glb' }]";
    std::fs::write(folder.path().join("b.level.toml"), placing).unwrap();
    let opened = open(&folder, "out.glb").unwrap();
    let saved = folder.path().join("c.level.toml");
    std::fs::write(&saved, opened.to_toml(&saved).unwrap()).unwrap();

    let summary = |level: &Level| {
        let mut lines = Vec::new();
        for (&id, object) in level.objects.iter().filter(|(_, it)| it.class.is_some()) {
            let targets = level
                .links(id)
                .map(|(_, to)| level.objects[&to].placement.at.round());
            let at = object.placement.at.round() + 0.0;
            lines.push(format!(
                "{} {at} {:?}",
                object.name,
                Vec::from_iter(targets.map(|it| it + 0.0))
            ));
        }
        lines.sort();
        let triangles: usize = level.objects.values().map(Object::triangle_count).sum();
        (lines, level.markers().count(), triangles)
    };
    assert_eq!(summary(&opened), summary(&original));
    assert_eq!(
        summary(&open(&folder, "b.level.toml").unwrap()),
        summary(&original)
    );
    assert_eq!(
        open(&folder, "c.level.toml").unwrap().objects.len(),
        opened.objects.len()
    );
}

#[test]
fn custom_properties_of_an_import_are_carried_through_export() {
    let art = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0], "extras": {"author": "Us"}}],
        "nodes": [{"name": "Lamp", "extras": {"watts": 60, "tags": "NoCover, lit"}}],
    });
    let folder = folder("import = [{ file = 'art.gltf', not_tags = ['NoCover'] }]");
    std::fs::write(folder.path().join("art.gltf"), art.to_string()).unwrap();
    let level = open(&folder, "a.level.toml").unwrap();
    let glb = json_of(&level.to_glb("a.glb".as_ref()).unwrap());
    assert_eq!(glb["scenes"][0]["extras"], json!({"author": "Us"}));
    assert_eq!(
        glb["nodes"][1]["extras"],
        json!({"watts": 60, "tags": "lit"})
    );
}

#[test]
fn the_entities_of_a_map_have_classes_fields_and_links() {
    let map = r#"{ "classname" "worldspawn" }
        { "classname" "monster_army" "origin" "64 0 0" "health" "80" "target" "p1" "_tb_x" "1" }
        { "classname" "path_corner" "targetname" "p1" "_color" "1 0.5 0" }"#;
    let folder = folder("import = [{ file = 'e1.map' }]");
    std::fs::write(folder.path().join("e1.map"), map).unwrap();
    for name in ["e1.map", "a.level.toml"] {
        let mut entities = open(&folder, name).unwrap().entities_as_json();
        entities.sort_by_key(|entity| entity["class"].to_string());
        let [soldier, corner] = entities.try_into().unwrap();
        assert_eq!(
            soldier["fields"],
            json!({"health": 80, "target": corner["id"]})
        );
        assert_eq!(
            corner["fields"],
            json!({"targetname": "p1", "_color": [1, 0.5, 0]})
        );
    }
}

#[test]
fn a_copy_that_reaches_out_of_bounds_does_not_keep_its_level_from_opening() {
    let folder = folder("import = [{ file = 'hut.level.toml', at = [49999, 0, 0] }]");
    let loaded = Level::open(folder.path().join("a.level.toml"), 1.0).unwrap();
    assert_eq!(
        loaded.warnings[0].place.as_deref(),
        Some(r#"node "Room" in "Hut""#)
    );
    assert_eq!(loaded.level.objects.len(), 1);
}
