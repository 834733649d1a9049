//! Aligning, distributing, the pivot, and swapping a model.

use parapet_runtime::level::Tag;

use super::*;
use crate::document::Side;

/// Along X, A spans −1 to 1, the pair 2.5 to 5.5, C 6.75 to 7.25 and D 18 to 22.
const ROW: &str = r#"block = [
    { name = "A", size = [2, 1, 1] },
    { name = "B1", size = [1, 1, 1], at = [3, 0, 0], group = "Pair" },
    { name = "B2", size = [1, 1, 1], at = [5, 1, 0], group = "Pair" },
    { name = "C", size = [3, 1, 0.5], at = [7, 0, 0], yaw = 90 },
    { name = "D", size = [4, 1, 1], at = [20, 0, 0] },
]"#;

fn row() -> Document {
    let mut document = document_of(ROW);
    select_all_of(&mut document, &["A", "B1", "B2", "C", "D"]);
    document
}

fn xs(document: &Document) -> Vec<f32> {
    let objects = document.level().objects.values();
    objects.map(|object| object.placement.at.x).collect()
}

#[test]
fn aligning_moves_a_group_as_one_and_is_one_undo_step() {
    let mut document = row();
    let before = xs(&document);
    for (side, expected) in [
        (Side::Min, [0.0, -0.5, 1.5, -0.75, 1.0]),
        (Side::Center, [10.5, 9.5, 11.5, 10.5, 10.5]),
        (Side::Max, [21.0, 19.5, 21.5, 21.75, 20.0]),
    ] {
        assert!(document.align(0, side));
        assert_eq!(xs(&document), expected);
        document.undo();
        assert_eq!(xs(&document), before);
    }
    select_all_of(&mut document, &["B1", "B2"]);
    assert!(!document.align(0, Side::Min));
}

#[test]
fn things_are_aligned_with_one_that_is_locked() {
    let mut document = document_of(ROW);
    select(&mut document, "C");
    document.lock();
    select_all_of(&mut document, &["A", "C"]);
    document.align(0, Side::Min);
    assert_eq!(xs(&document), [7.75, 3.0, 5.0, 7.0, 20.0]);
}

#[test]
fn distributing_leaves_equal_gaps_between_the_first_and_the_last() {
    let mut document = row();
    assert!(document.distribute(0));
    // Of the 17 m between A and D, 3.5 m are filled, so each of the three gaps is 4.5 m.
    assert_eq!(xs(&document), [0.0, 6.0, 8.0, 13.25, 20.0]);
    select_all_of(&mut document, &["A", "B1", "B2"]);
    assert!(!document.distribute(0));
}

#[test]
fn a_moved_pivot_is_turned_and_mirrored_about_and_goes_with_its_selection() {
    let mut document = document_of(ROW);
    select(&mut document, "A");
    let hinge = Vec3::new(1.0, 0.0, 0.0);
    document.move_pivot(Some(hinge));
    assert!(!document.has_unsaved_changes());
    document.mirror(Vec3::X);
    assert_near(selection_center(&document), Vec3::new(2.0, 0.5, 0.0));
    document.turn(90.0);
    assert_near(selection_center(&document), Vec3::new(1.0, 0.5, -1.0));
    translate(&mut document, Vec3::Y);
    assert_near(document.pivot().unwrap(), hinge + Vec3::Y);

    select(&mut document, "D");
    assert_eq!(document.moved_pivot(), None);
    document.undo();
    document.undo();
    assert_near(document.pivot().unwrap(), hinge);
    document.move_pivot(None);
    assert_near(document.pivot().unwrap(), selection_center(&document));
}

#[test]
fn swapping_a_model_changes_one_copy_and_keeps_its_place_and_tags() {
    let (folder, mut document) = with_import();
    select(&mut document, "Post");
    document.hide();
    let first = select(&mut document, "kit");
    document.duplicate(Vec3::X);
    document.set_tag(None, Tag::NoCover, true);
    let copy = document.selected().unwrap().object;
    let before = document.level().clone();

    let path = folder.path().join("door.gltf");
    std::fs::write(&path, format!(r#"{{{TRIANGLE}, "nodes": [{DOOR}]}}"#)).unwrap();
    let model = Arc::new(Model::import(&path, &mut Vec::new()).unwrap());
    document.swap_models(&Vec::from_iter(document.swappable()), &path, &model);

    let objects = &document.level().objects;
    assert!(objects[&first.object] == before.objects[&first.object]);
    let swapped = &objects[&copy];
    assert!(Arc::ptr_eq(swapped.model(), &model));
    assert_eq!(swapped.name, "door");
    assert_eq!(swapped.placement, before.objects[&copy].placement);
    assert_eq!(swapped.surface, before.objects[&copy].surface);
    assert_eq!(document.lost_changes(&path), []);
    document.undo();
    assert!(*document.level() == before);
}
