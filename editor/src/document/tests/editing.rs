//! Edits, the selection and undo.

use parapet_runtime::level::{Kind, Marker, Tag, limits};

use super::*;

#[test]
fn a_node_moves_by_world_distances_and_only_once_when_its_parent_is_selected_too() {
    let (_folder, mut document) = with_import();
    let shed = select(&mut document, "Shed");
    let door = select(&mut document, "Door");
    let by = Vec3::new(1.0, 2.0, 3.0);
    let before = document.bounds_of(door).center();
    translate(&mut document, by);
    document.select([shed, door]);
    translate(&mut document, by);
    assert_near(document.bounds_of(door).center(), before + 2.0 * by);
}

#[test]
fn tagging_a_parent_overrules_what_was_set_on_its_nodes_and_faces() {
    let (_folder, mut document) = with_import();
    for (inner, part, outer) in [
        ("Door", None, "kit"),
        ("Post", Some("Old \"brick\""), "kit"),
        ("Pier", Some("top"), "Pier"),
    ] {
        select(&mut document, inner);
        document.set_tag(part, Tag::NoCover, true);
        assert_eq!(document.surfaces(part).has(Tag::NoCover), Some(true));
        select(&mut document, outer);
        assert_ne!(document.surfaces(None).has(Tag::NoCover), Some(false));
        document.set_tag(None, Tag::NoCover, false);
        assert_eq!(document.surfaces(None).has(Tag::NoCover), Some(false));
    }
}

#[test]
fn an_edit_beyond_the_limits_is_refused_and_a_drag_stays_at_its_last_good_place() {
    let (_folder, mut document) = with_import();
    select(&mut document, "Door");
    let before = selection_center(&document);
    for offset in [Vec3::X, Vec3::X * 1e9, Vec3::NAN] {
        let by = Affine3A::from_translation(offset);
        document.preview("moving", |edit| edit.transform(by));
    }
    assert!(document.refusal.is_some());
    assert_near(selection_center(&document), before + Vec3::X);

    document.cancel();
    assert_eq!(selection_center(&document), before);
    assert!(!document.has_unsaved_changes());
}

#[test]
fn an_edit_that_passes_the_triangle_limit_is_refused() {
    const COPIES: usize = 500;
    let (folder, mut document) = with_import();
    let path = export(&folder, &[POST]);
    let mut model = Model::import(&path, &mut Vec::new()).unwrap();
    let mesh = Arc::make_mut(model.nodes[0].mesh.as_mut().unwrap());
    // Triangles with no area count, and cost the world nothing.
    let triangles = &mut mesh.primitives[0].triangles;
    triangles.resize(limits::TRIANGLES / COPIES, [0; 3]);
    let heavy = Object::import(&path, Arc::new(model));

    let before = document.level.clone();
    document.apply("placing", |edit| {
        for _ in 0..COPIES {
            edit.add(heavy.clone());
        }
    });
    assert!(document.refusal.unwrap().contains("million triangles"));
    assert!(document.level == before);
}

#[test]
fn a_drop_rests_on_what_is_below_and_then_stays_there() {
    let (_folder, mut document) = with_import();
    let top = select(&mut document, "Stack, top");
    for (by, rests_at) in [
        (Vec3::Y * 3.0, 1.15),
        (Vec3::ZERO, 1.15),
        (Vec3::NEG_X * 1.15, 0.0),
        (Vec3::NEG_Y * 0.3, 0.0),
    ] {
        translate(&mut document, by);
        assert!(document.drop_to_floor());
        let height = document.level.objects[&top.object].placement.at.y;
        assert_eq!(height, rests_at, "{by}");
    }
    select(&mut document, "Courtyard");
    translate(&mut document, Vec3::X * 100.0);
    assert!(!document.drop_to_floor());
}

#[test]
fn scaling_a_turned_block_changes_its_size_and_mirroring_twice_changes_nothing() {
    let (_folder, mut document) = with_import();
    let id = select(&mut document, "Crate").object;
    let space = document.frame().unwrap().space;
    let twice_as_wide = Affine3A::from_scale(Vec3::new(2.0, 1.0, 1.0));
    document.transform("resizing", space * twice_as_wide * space.inverse());

    let resized = document.level.objects[&id].clone();
    let size = Vec3::new(2.3, 1.15, 1.15);
    assert!(matches!(resized.kind(), Kind::Block(block) if block.size == size));
    assert_eq!(resized.placement.scale, Vec3::ONE);
    assert_eq!(resized.placement.turn, Vec3::Y * 20.0);

    document.mirror(Vec3::X);
    assert_eq!(document.level.objects[&id].placement.turn, Vec3::Y * -20.0);
    document.mirror(Vec3::X);
    assert_eq!(document.level.objects[&id], resized);
}

#[test]
fn repeat_makes_the_next_copy_as_the_last_was_made_and_a_node_is_copied_alone() {
    let (_folder, mut document) = with_import();
    select(&mut document, "Post");
    let first = selection_center(&document);
    let triangles = document.world.measure().triangles;
    document.duplicate(Vec3::new(1.0, 0.0, 0.1));
    translate(&mut document, Vec3::Y);
    document.repeat();
    let third = first + Vec3::new(2.0, 2.0, 0.0);
    assert_near(selection_center(&document), third);
    assert_eq!(document.world.measure().triangles, triangles + 2);

    select(&mut document, "Pier");
    assert!(!document.can_repeat());
}

#[test]
fn a_group_is_picked_whole_and_its_copy_is_another_group() {
    let (_folder, mut document) = with_import();
    let pair = ["Pier", "Crate"].map(|name| find(document.level(), name));
    document.select(pair);
    document.group();
    document.duplicate(Vec3::Z);
    assert_eq!(document.picked_with(pair[0]), pair.into());
    let copy = *document.selection.first().unwrap();
    assert_eq!(&document.picked_with(copy), document.selection());
}

#[test]
fn selecting_is_undone_too_but_costs_no_redo_and_needs_no_saving() {
    let (_folder, mut document) = with_import();
    let pier = select(&mut document, "Pier");
    assert!(!document.has_unsaved_changes());
    document.delete();
    document.undo();
    select(&mut document, "Crate");
    document.undo();
    assert_eq!(document.selected(), Some(pier));
    document.redo();
    document.redo();
    assert!(!document.level.objects.contains_key(&pier.object));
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
    select(&mut document, "Pier");
    assert_eq!(document.selected_start(), None);
}

#[test]
fn only_a_thing_whose_origin_is_outside_it_has_a_stray_middle() {
    let (_folder, mut document) = with_import();
    select(&mut document, "Post");
    assert_eq!(document.center_if_origin_outside(), None);

    let door = select(&mut document, "Door");
    translate(&mut document, Vec3::X * 30.0);
    let shed = select(&mut document, "Shed");
    let shed_to_world = shed.transform(document.level());
    let stray = shed_to_world.transform_point3(document.center_if_origin_outside().unwrap());
    assert_near(stray, document.own_frame(door).center());
}
