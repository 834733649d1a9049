//! Cuts, the rooms that they go with, and clips.

use std::sync::Arc;

use bevy::math::{Affine3A, Quat, Vec3};
use parapet_runtime::level::{Level, Object, Paint, Preset, Purpose, Room, Tag};
use parapet_runtime::world::World;
use proptest::prelude::*;

use super::{assert_near, find, select, translate};
use crate::document::{ClipPlane, Document, Side};
use crate::testing::seeded;

/// A hall with a window of its own, and a door that also cuts the next room's wall.
const HOUSE: &str = r#"
    { name = "Hall", size = [8, 3, 6], walls = 0.25 },
    { name = "Next", size = [8, 3, 6], walls = 0.25, at = [0, 0, -6.5] },
    { name = "Window", size = [1.5, 1, 0.25], at = [2, 1, 3.125], cut = true },
    { name = "Door", size = [1.5, 2.25, 0.5], at = [0, 0, -3.25], cut = true }"#;

fn open(blocks: &str) -> Document {
    let level = Level::from_toml("", &format!("version = 2\nblock = [{blocks}]")).unwrap();
    let mut document = Document::default();
    document.open("test".into(), level, World::default());
    document
}

fn named<'a>(document: &'a Document, name: &str) -> &'a Object {
    &document.level().objects[&find(document.level(), name).object]
}

fn place_of(document: &Document, name: &str) -> Vec3 {
    named(document, name).placement.at
}

#[test]
fn a_room_takes_the_openings_that_cut_nothing_else_when_it_is_moved_turned_or_mirrored() {
    let mut document = open(HOUSE);
    select(&mut document, "Hall");
    for step in [0.1, 5.0, 20.0] {
        let by = Affine3A::from_translation(Vec3::X * step);
        document.preview("moving", |edit| edit.transform(by));
    }
    document.commit();
    assert_near(place_of(&document, "Window"), Vec3::new(22.0, 1.0, 3.125));
    assert_near(place_of(&document, "Door"), Vec3::new(0.0, 0.0, -3.25));
    document.mirror(Vec3::X);
    assert_near(place_of(&document, "Window"), Vec3::new(18.0, 1.0, 3.125));
    document.turn(90.0);
    assert_near(place_of(&document, "Window"), Vec3::new(23.125, 1.0, 2.0));
    for _ in 0..3 {
        document.undo();
    }
    assert_eq!(document.level().objects, open(HOUSE).level().objects);
}

#[test]
fn a_door_goes_with_both_its_rooms_and_a_room_is_copied_and_deleted_with_its_window() {
    let mut document = open(HOUSE);
    document.select(["Hall", "Next"].map(|name| find(document.level(), name)));
    translate(&mut document, Vec3::Y);
    assert_near(place_of(&document, "Door"), Vec3::new(0.0, 1.0, -3.25));

    select(&mut document, "Hall");
    document.duplicate(Vec3::X);
    assert_eq!(document.cuts().count(), 3);
    assert_near(place_of(&document, "Window"), Vec3::new(2.0, 2.0, 3.125));
    select(&mut document, "Hall");
    document.delete();
    assert_eq!(document.cuts().count(), 2);
}

/// Whichever of the two is larger has their wall in its model.
fn rooms_sharing_a_wall(hall_width: f32) -> Document {
    open(&format!(
        r#"{{ name = "Hall", size = [{hall_width}, 3, 6], walls = 0.25 }},
        {{ name = "Next", size = [8, 3, 6], walls = 0.25, at = [0, 0, -6.25] }},
        {{ name = "Attic", size = [8, 3, 6], walls = 0.25, at = [0, 3.25, 0] }},
        {{ name = "Porch", size = [1.5, 3, 0.25], at = [2, 0, 3.125], cut = true }},
        {{ name = "Door", size = [1.5, 2.25, 0.25], at = [0, 0, -3.125], cut = true }}"#
    ))
}

#[test]
fn a_door_in_a_shared_wall_goes_with_neither_room_alone() {
    for hall_width in [6.0, 10.0] {
        let mut document = rooms_sharing_a_wall(hall_width);
        select(&mut document, "Hall");
        assert_eq!(document.copied().objects.len(), 2);
        for step in [0.1, 0.5, 20.0] {
            let by = Affine3A::from_translation(Vec3::Z * step);
            document.preview("moving", |edit| edit.transform(by));
            assert_near(place_of(&document, "Door"), Vec3::new(0.0, 0.0, -3.125));
        }
        // It reaches up to the attic's floor, and doesn't cut that.
        assert_near(place_of(&document, "Porch"), Vec3::new(2.0, 0.0, 23.125));
        document.cancel();

        document.select(["Hall", "Next"].map(|name| find(document.level(), name)));
        translate(&mut document, Vec3::X);
        assert_near(place_of(&document, "Door"), Vec3::new(1.0, 0.0, -3.125));
    }
}

#[test]
fn a_pasted_room_leaves_the_window_of_its_hidden_original_where_it_is() {
    let mut document = open(HOUSE);
    let window = find(document.level(), "Window").object;
    select(&mut document, "Hall");
    let copied = document.copied();
    document.hide();
    document.apply("placing", |edit| {
        edit.paste(&copied);
        edit.transform(Affine3A::from_translation(Vec3::X * 20.0));
    });
    let place = document.level().objects[&window].placement.at;
    assert_near(place, Vec3::new(2.0, 1.0, 3.125));
}

#[test]
fn rooms_are_aligned_by_their_insides_whichever_has_the_wall_between_them() {
    for hall_width in [6.0, 10.0] {
        let mut document = rooms_sharing_a_wall(hall_width);
        document.select(["Hall", "Next"].map(|name| find(document.level(), name)));
        assert!(document.align(2, Side::Max));
        assert_near(place_of(&document, "Next"), Vec3::ZERO);
    }
}

#[test]
fn a_block_that_is_set_to_what_it_was_keeps_its_openings() {
    let mut document = open(HOUSE);
    let hall = select(&mut document, "Hall").object;
    let model = named(&document, "Hall").model().clone();
    document.apply("typing", |edit| {
        edit.object(hall).unwrap().set_clips(Vec::new());
    });
    assert!(Arc::ptr_eq(named(&document, "Hall").model(), &model));
}

#[test]
fn a_block_round_another_is_as_solid_in_the_clipboard_as_in_the_level() {
    let mut document = open(
        r#"{ name = "Rock", size = [4, 4, 4] }, { name = "Ore", size = [1, 1, 1], at = [0, 1, 0] }"#,
    );
    document.select(["Rock", "Ore"].map(|name| find(document.level(), name)));
    let text = document.copied().to_toml("a.level.toml".as_ref()).unwrap();
    let pasted = Level::from_toml("", &text).unwrap();
    assert_eq!(pasted.objects, document.level().objects);
}

#[test]
fn a_window_stays_in_its_wall_when_the_room_is_resized_or_its_numbers_are_typed() {
    let mut document = open(HOUSE);
    let hall = select(&mut document, "Hall").object;
    document.transform("resizing", Affine3A::from_scale(Vec3::new(0.5, 1.0, 2.0)));
    assert_near(place_of(&document, "Window"), Vec3::new(1.25, 1.0, 6.125));
    document.apply("typing", |edit| {
        let object = edit.object(hall).unwrap();
        let mut block = *object.as_block().unwrap();
        block.purpose = Purpose::Room(Room::new(0.5));
        object.set_block(block);
    });
    document.apply("typing", |edit| {
        edit.object(hall).unwrap().placement.at.y = 10.0
    });
    assert_near(place_of(&document, "Window"), Vec3::new(1.25, 11.0, 6.25));
    let through_window = document.world().pick(Vec3::new(1.25, 11.5, 0.0), Vec3::Z);
    assert_eq!(through_window, None);
}

#[test]
fn a_cut_has_a_box_and_tags_and_is_found_from_its_reveal() {
    let prism = r#"{ name = "Bay", shape = "prism", outline = [[0, 0], [2, 0], [0, 1]], height = 2, at = [9, 0, 0], cut = true }"#;
    let mut document = open(&format!("{HOUSE}, {prism}"));
    let bay = select(&mut document, "Bay");
    assert_near(document.bounds_of(bay).min, Vec3::new(9.0, 0.0, 0.0));
    assert_near(document.bounds_of(bay).max, Vec3::new(11.0, 2.0, 1.0));

    let window = select(&mut document, "Window");
    assert_eq!(document.surfaces(None).has(Tag::NoClimb), Some(false));
    let sill = |document: &Document| {
        let over_sill = Vec3::new(2.0, 1.5, 3.1);
        document.world().pick(over_sill, Vec3::NEG_Y).unwrap()
    };
    assert_eq!(
        document.cut_that_made(&sill(&document)),
        Some(window.object)
    );
    document.set_preset(None, Some(Preset::Hazard));
    assert!(document.surfaces(None).has_preset(Some(Preset::Hazard)));
    assert!(sill(&document).tags.has(Tag::Hazard));
}

#[test]
fn a_block_becomes_a_cut_and_solid_again() {
    let mut document = open(r#"{ size = [4, 3, 1] }, { name = "Plug", size = [1, 2, 2] }"#);
    let is_open = |document: &Document| {
        let hit = document.world().pick(Vec3::new(0.0, 1.0, 5.0), Vec3::NEG_Z);
        hit.is_none()
    };
    select(&mut document, "Plug");
    document.switch_cut();
    assert!(is_open(&document) && document.cuts().count() == 1);
    document.switch_cut();
    assert!(!is_open(&document) && document.cuts().count() == 0);
}

#[test]
fn a_block_that_is_named_for_what_it_is_goes_on_being_so() {
    let mut document = open("{ name = 'Box', size = [1, 2, 2] }");
    let id = select(&mut document, "Box").object;
    document.switch_cut();
    assert_eq!(document.level().objects[&id].name, "Cut");
}

#[test]
fn a_clip_is_written_in_tidy_numbers_and_one_that_misses_changes_nothing() {
    let mut document = open(r#"{ name = "Box", size = [4, 3, 2], at = [5, 0, 0], yaw = 90 }"#);
    let blocks = [select(&mut document, "Box").object];
    let mut plane = ClipPlane {
        at: Vec3::new(5.0, 3.0, 2.0),
        normal: Vec3::Y,
    };
    for plane in [plane, plane.flipped()] {
        document.apply("clipping", |edit| edit.clip(&blocks, plane, false));
        assert_eq!(document.undoable(), Some("selecting"));
    }
    plane.normal = Vec3::new(1.0, 3.0, 0.0).normalize();
    document.apply("clipping", |edit| edit.clip(&blocks, plane, false));
    let clip = named(&document, "Box").clips()[0];
    assert_eq!(clip.at, Vec3::new(-2.0, 3.0, 0.0));
    assert_eq!(clip.normal, Vec3::new(0.0, 3.0, 1.0));
}

fn volume(object: &Object) -> f32 {
    let triangles = object.shape_triangles().into_iter();
    triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// One of the things that a designer does to the selection.
fn do_one_of(document: &mut Document, choice: usize) {
    let brick = Paint::built_in("brick");
    let slant = ClipPlane {
        at: document.pivot().unwrap_or_default(),
        normal: Vec3::ONE.normalize(),
    };
    let blocks = document.selected_blocks();
    match choice {
        0 => translate(document, Vec3::X),
        1 => translate(document, Vec3::NEG_Z * 0.25),
        2 => document.turn(90.0),
        3 => document.transform("resizing", Affine3A::from_scale(Vec3::new(1.5, 1.0, 1.0))),
        4 => document.duplicate(Vec3::X),
        5 => document.delete(),
        6 => document.hide(),
        7 => document.show_all(),
        8 => document.switch_cut(),
        9 => document.paint_selection(brick.as_ref()),
        10 => document.set_preset(None, Some(Preset::Hazard)),
        11 => document.apply("clipping", |edit| edit.clip(&blocks, slant, true)),
        12 => {
            for step in [0.5, 9.0] {
                let by = Affine3A::from_translation(Vec3::Z * step);
                document.preview("moving", |edit| edit.transform(by));
            }
            document.cancel();
        }
        13 => {
            document.undo();
            document.undo();
        }
        _ => {
            document.undo();
            document.undo();
            document.redo();
        }
    }
}

/// All that is drawn of a level, to be compared.
fn looks(level: &Level) -> Vec<String> {
    let models = level.objects.values().map(Object::model);
    let meshes = models.flat_map(|model| &model.nodes[0].mesh);
    let primitives = meshes.flat_map(|mesh| &mesh.primitives);
    primitives
        .map(|it| {
            format!(
                "{:?}",
                (&it.positions, &it.uvs, &it.material.name, it.face())
            )
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn after_any_edits_the_blocks_are_as_they_would_be_if_the_level_were_opened_again(
        steps in prop::collection::vec((any::<prop::sample::Index>(), 0..15usize), 12),
    ) {
        let mut document = rooms_sharing_a_wall(10.0);
        for (index, choice) in steps {
            let ids = Vec::from_iter(document.level().objects.keys().copied());
            if !ids.is_empty() {
                document.select([(*index.get(&ids)).into()]);
            }
            do_one_of(&mut document, choice);
            let text = document.level().to_toml("a.level.toml".as_ref()).unwrap();
            let reopened = Level::from_toml("", &text).unwrap();
            prop_assert!(looks(&reopened) == looks(document.level()), "{choice}: {text}");
            prop_assert_eq!(reopened.fingerprint(), document.level().fingerprint());
        }
    }

    #[test]
    fn a_split_leaves_a_half_on_each_side_however_the_block_is_placed(
        purpose in prop::sample::select(&["uncut = false", "cut = true", "walls = 0.25"]),
        turn in prop::array::uniform3(-180f32..180.0),
        scale in prop::array::uniform3(prop_oneof![0.5f32..2.0, -2f32..-0.5]),
        tilt in prop::array::uniform3(-3f32..3.0),
    ) {
        let [pitch, yaw, roll] = turn;
        let mut document = open(&format!(
            "{{ name = 'Box', size = [4, 3, 2], at = [7, 1, -3], scale = {scale:?}, \
             pitch = {pitch}, yaw = {yaw}, roll = {roll}, {purpose} }}"
        ));
        let blocks = [select(&mut document, "Box").object];
        let whole = named(&document, "Box").clone();
        let plane = ClipPlane {
            at: whole.placement.transform().transform_point3(Vec3::new(0.5, 1.0, 0.2)),
            normal: Quat::from_scaled_axis(tilt.into()) * Vec3::X,
        };
        document.apply("clipping", |edit| edit.clip(&blocks, plane, true));
        let halves = Vec::from_iter(document.level().objects.values());
        prop_assert!(plane.reach_of(halves[0]).removes_nothing());
        prop_assert!(plane.reach_of(halves[1]).removes_everything());
        prop_assert!((volume(halves[0]) + volume(halves[1]) - volume(&whole)).abs() < 0.01);
    }
}
