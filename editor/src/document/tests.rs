use std::time::{Duration, Instant};

use bevy::math::Vec3;
use parapet_runtime::level::{Kind, Marker, Model, Object, Tag, limits};
use tempfile::TempDir;

use super::*;

const TRIANGLE: &str = r#""asset": {"version": "2.0"}, "materials": [{"name": "Old \"brick\""}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAIA/"}]"#;
const SHED: &str =
    r#"{"name": "Shed", "rotation": [0, 0.6, 0, 0.8], "scale": [2, 0.5, -3], "children": [1]}"#;
const DOOR: &str = r#"{"name": "Door", "mesh": 0}"#;
const POST: &str = r#"{"name": "Post", "mesh": 0, "translation": [20, 0, 0]}"#;

fn export(folder: &TempDir, nodes: &[&str]) -> std::path::PathBuf {
    let path = folder.path().join("kit.gltf");
    std::fs::write(
        &path,
        format!(r#"{{{TRIANGLE}, "nodes": [{}]}}"#, nodes.join(",")),
    )
    .unwrap();
    path
}

/// The sample, and an import whose door is under a turned, scaled and mirrored parent.
pub(crate) fn with_import() -> (TempDir, Document) {
    let (folder, mut level, mut document) = (
        tempfile::tempdir().unwrap(),
        Level::sample().unwrap(),
        Document::default(),
    );
    let path = export(&folder, &[SHED, DOOR, POST]);
    level.add(Object::import(
        &path,
        Arc::new(Model::import(&path, &mut Vec::new()).unwrap()),
    ));
    document.open("test".into(), level, World::default());
    (folder, document)
}

fn choose(document: &mut Document, name: &str) -> Target {
    let whole = document
        .level
        .objects
        .iter()
        .find(|(_, object)| object.name == name)
        .map(|(id, _)| Target::from(*id));
    let node = || {
        Some(
            document
                .level
                .placed_nodes()
                .iter()
                .find(|placed| placed.name() == name)?
                .id
                .into(),
        )
    };
    let target = whole.or_else(node).unwrap();
    document.select([target]);
    target
}

fn shift(document: &mut Document, by: Vec3) {
    document.transform("moving", Affine3A::from_translation(by));
}

fn middle(document: &Document) -> Vec3 {
    document.frame().unwrap().center()
}

#[test]
fn a_node_moves_by_world_distances_and_only_once_when_its_parent_is_selected_too() {
    let (_folder, mut document) = with_import();
    let (shed, door, by) = (
        choose(&mut document, "Shed"),
        choose(&mut document, "Door"),
        Vec3::new(1.0, 2.0, 3.0),
    );
    let before = document.bounds_of(door).center();
    shift(&mut document, by);
    document.select([shed, door]);
    shift(&mut document, by);
    assert!(
        document
            .bounds_of(door)
            .center()
            .abs_diff_eq(before + 2.0 * by, 1e-3)
    );
}

#[test]
fn tagging_a_parent_overrules_what_was_set_on_its_nodes_and_faces() {
    let (_folder, mut document) = with_import();
    for (inner, part, outer) in [
        ("Door", None, "kit"),
        ("Post", Some("Old \"brick\""), "kit"),
        ("Pier", Some("top"), "Pier"),
    ] {
        choose(&mut document, inner);
        document.set_tag(part, Tag::NoCover, true);
        assert_eq!(document.surfaces(part).has(Tag::NoCover), Some(true));
        choose(&mut document, outer);
        assert_ne!(document.surfaces(None).has(Tag::NoCover), Some(false));
        document.set_tag(None, Tag::NoCover, false);
        assert_eq!(document.surfaces(None).has(Tag::NoCover), Some(false));
    }
}

#[test]
fn an_edit_beyond_the_limits_is_refused_and_a_drag_stays_at_its_last_good_place() {
    let (_folder, mut document) = with_import();
    choose(&mut document, "Door");
    let before = middle(&document);
    for by in [Vec3::X, Vec3::X * 1e9, Vec3::NAN] {
        document.preview("moving", |edit| {
            edit.transform(Affine3A::from_translation(by))
        });
    }
    assert!(document.refusal.is_some() && middle(&document).abs_diff_eq(before + Vec3::X, 1e-3));
    document.cancel();
    assert!(middle(&document) == before && !document.has_unsaved_changes());
}

#[test]
fn a_drop_rests_on_what_is_below_and_then_stays_there() {
    let (_folder, mut document) = with_import();
    let top = choose(&mut document, "Stack, top");
    for (by, rests_at) in [
        (Vec3::Y * 3.0, 1.15),
        (Vec3::ZERO, 1.15),
        (Vec3::NEG_X * 1.15, 0.0),
        (Vec3::NEG_Y * 0.3, 0.0),
    ] {
        shift(&mut document, by);
        assert!(document.drop_to_floor());
        assert_eq!(
            document.level.objects[&top.object].placement.at.y, rests_at,
            "{by}"
        );
    }
    choose(&mut document, "Courtyard");
    shift(&mut document, Vec3::X * 100.0);
    assert!(!document.drop_to_floor());
}

#[test]
fn scaling_a_turned_block_changes_its_size_and_mirroring_twice_changes_nothing() {
    let (_folder, mut document) = with_import();
    let (id, space) = (
        choose(&mut document, "Crate").object,
        document.frame().unwrap().space,
    );
    document.transform(
        "resizing",
        space * Affine3A::from_scale(Vec3::new(2.0, 1.0, 1.0)) * space.inverse(),
    );
    let resized = document.level.objects[&id].clone();
    assert!(
        matches!(resized.kind(), Kind::Block(block) if block.size == Vec3::new(2.3, 1.15, 1.15))
    );
    assert_eq!(
        (resized.placement.scale, resized.placement.turn),
        (Vec3::ONE, Vec3::Y * 20.0)
    );
    document.mirror(Vec3::X);
    assert_eq!(document.level.objects[&id].placement.turn, Vec3::Y * -20.0);
    document.mirror(Vec3::X);
    assert_eq!(document.level.objects[&id], resized);
}

#[test]
fn repeat_makes_the_next_copy_as_the_last_was_made_and_a_node_is_copied_alone() {
    let (_folder, mut document) = with_import();
    choose(&mut document, "Post");
    let (first, triangles) = (middle(&document), document.world.measure().triangles);
    document.duplicate(Vec3::new(1.0, 0.0, 0.1));
    shift(&mut document, Vec3::Y);
    document.repeat();
    assert!(middle(&document).abs_diff_eq(first + Vec3::new(2.0, 2.0, 0.0), 1e-3));
    assert_eq!(document.world.measure().triangles, triangles + 2);
    choose(&mut document, "Pier");
    assert!(!document.can_repeat());
}

#[test]
fn a_group_is_picked_whole_and_its_copy_is_another_group() {
    let (_folder, mut document) = with_import();
    let pair = [
        choose(&mut document, "Pier"),
        choose(&mut document, "Crate"),
    ];
    document.select(pair);
    document.group();
    document.duplicate(Vec3::Z);
    assert_eq!(document.picked_with(pair[0]), pair.into());
    assert_eq!(
        &document.picked_with(*document.selection.first().unwrap()),
        document.selection()
    );
}

#[test]
fn selecting_is_undone_too_but_costs_no_redo_and_needs_no_saving() {
    let (_folder, mut document) = with_import();
    let pier = choose(&mut document, "Pier");
    assert!(!document.has_unsaved_changes());
    document.delete();
    document.undo();
    choose(&mut document, "Crate");
    document.undo();
    assert_eq!(document.selected(), Some(pier));
    (0..2).for_each(|_| document.redo());
    assert!(!document.level.objects.contains_key(&pier.object));
}

#[test]
fn a_reexport_with_reordered_nodes_keeps_overrides_history_and_selection_and_a_broken_one_is_reported()
 {
    let (folder, mut document) = with_import();
    let (mut imports, began) = (Imports::new(Arc::new(|| {})), Instant::now());
    imports.watch(&document, std::time::SystemTime::UNIX_EPOCH);
    let mut next = || loop {
        match imports.take() {
            Some(arrival) => break arrival,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
        assert!(
            began.elapsed().as_secs() < 90,
            "the file was never read again"
        );
    };
    assert!(
        next().outcome.is_ok(),
        "it was written after it was said to be read"
    );
    choose(&mut document, "Door");
    let before = middle(&document);
    shift(&mut document, Vec3::Y);
    document.set_tag(None, Tag::Hazard, true);
    std::fs::write(folder.path().join("kit.gltf"), "{\"asset\": ").unwrap();
    assert!(next().outcome.is_err());
    let path = export(&folder, &[POST, DOOR, SHED]);
    document.reload(&path, &next().outcome.unwrap().0);
    assert_eq!(
        document
            .selected()
            .map(|it| (it.node, it.name(&document.level))),
        Some((Some(2), "Door"))
    );
    assert!(
        middle(&document).abs_diff_eq(before + Vec3::Y, 1e-3)
            && document.surfaces(None).has(Tag::Hazard) == Some(true)
    );
    (0..2).for_each(|_| document.undo());
    assert!(
        middle(&document).abs_diff_eq(before, 1e-3) && document.selected().unwrap().node == Some(2)
    );
}

fn settle(recovery: &mut Recovery, document: &Document) {
    recovery.follow(document);
    while recovery.is_behind(document) {
        recovery.follow(document);
    }
}

/// What the next editor finds, if this one crashes now.
fn after_a_crash(folder: &TempDir, document: &Document) -> Option<recovery::Slot> {
    let open = || Recovery::new(Some(folder.path().join("recovery")));
    settle(&mut open(), document);
    open().found.pop()
}

#[test]
fn a_level_whose_file_is_deleted_is_unsaved_and_autosaved() {
    let (folder, mut document) = with_import();
    let path = folder.path().join("a.level.toml");
    document.save_as(&path).unwrap();
    assert!(after_a_crash(&folder, &document).is_none());

    std::fs::remove_file(&path).unwrap();
    document.look_for_file();
    assert!(document.has_unsaved_changes());
    let slot = after_a_crash(&folder, &document).unwrap();
    let kept = Level::open(slot.level(), 1.0).unwrap().level;
    assert_eq!(kept.objects.len(), document.level.objects.len());
}

#[test]
fn a_changed_profile_is_autosaved_though_the_level_is_saved() {
    let (folder, mut document) = with_import();
    let path = folder.path().join("a.level.toml");
    document.save_as(&path).unwrap();
    document.name_profile("default".as_ref());
    let mut profile = Profile::default();
    profile.walk.speed = 4.25;
    document.apply("the profile", |edit| edit.set_profile(profile.clone()));

    let slot = after_a_crash(&folder, &document).unwrap();
    assert_eq!(slot.profile(), Ok(Some(profile)));
    assert_eq!(slot.saved_level(), Some(path.as_path()));
}

#[test]
fn a_second_start_joins_the_first_and_is_played_from_while_it_is_selected() {
    let (_folder, mut document) = with_import();
    let first = document.starts()[0];
    let mut start = Object::marker("Second", Marker::Start);
    start.placement.at = Vec3::X;
    document.apply("placing", |edit| edit.insert_selected(start));
    assert_eq!(document.selected_start().unwrap().position, Vec3::X);
    document.duplicate(Vec3::X);
    assert_eq!(document.starts().len(), 3);
    assert_eq!(document.start_or_guess(), Some(first));
    choose(&mut document, "Pier");
    assert_eq!(document.selected_start(), None);
}

#[test]
fn an_edit_that_passes_the_triangle_limit_is_refused() {
    let (folder, mut document) = with_import();
    let path = export(&folder, &[POST]);
    let mut model = Model::import(&path, &mut Vec::new()).unwrap();
    let mesh = Arc::make_mut(model.nodes[0].mesh.as_mut().unwrap());
    // Triangles with no area count, and cost the world nothing.
    mesh.primitives[0]
        .triangles
        .resize(limits::TRIANGLES / 500, [0; 3]);
    let heavy = Object::import(&path, Arc::new(model));
    let before = document.level.clone();
    document.apply("placing", |edit| {
        for _ in 0..500 {
            edit.add(heavy.clone());
        }
    });
    assert!(document.refusal.unwrap().contains("million triangles"));
    assert!(document.level == before);
}

#[test]
fn unsaved_work_is_offered_only_once_its_editor_is_gone_and_never_after_a_save() {
    let (folder, mut document) = with_import();
    let open = || Recovery::new(Some(folder.path().join("recovery")));
    let mut recovery = open();
    choose(&mut document, "Pier");
    document.delete();
    settle(&mut recovery, &document);
    assert!(recovery.error.is_none() && open().found.is_empty());
    drop(recovery);
    let mut recovery = open();
    let slot = recovery.found.pop().unwrap();
    let (text, path) = (
        |level: &Level| level.to_toml("a".as_ref()).unwrap(),
        slot.level(),
    );
    assert_eq!(
        (slot.name(), text(&Level::open(path, 1.0).unwrap().level)),
        ("test", text(&document.level))
    );
    recovery.adopt(slot);
    document
        .save_as(&folder.path().join("a.level.toml"))
        .unwrap();
    settle(&mut recovery, &document);
    drop(recovery);
    assert!(open().found.is_empty());
}

#[test]
fn only_a_thing_whose_origin_is_outside_it_has_a_stray_middle() {
    let (_folder, mut document) = with_import();
    choose(&mut document, "Post");
    assert_eq!(document.stray_middle(), None);
    let door = choose(&mut document, "Door");
    shift(&mut document, Vec3::X * 30.0);
    let shed = choose(&mut document, "Shed");
    let stray = shed
        .transform(document.level())
        .transform_point3(document.stray_middle().unwrap());
    assert!(stray.abs_diff_eq(document.own_frame(door).center(), 1e-3));
}
