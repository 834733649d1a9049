//! Painting, and pictures that change on disk.

use std::path::Path;

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Level, Object, Paint};
use parapet_runtime::world::World;

use super::{find, select};
use crate::document::{Document, PaintTarget, PointOnPrimitive};

/// Two rooms that share the wall at x = 4, with a doorway in it.
const ROOMS: &str = "version = 2
    block = [{ name = 'Hall', size = [8, 3, 6], walls = 0.25 },
        { name = 'Closet', size = [3, 3, 3], at = [5.75, 0, 0], walls = 0.25 },
        { name = 'Door', size = [1, 2, 1], at = [4, 0, 0], cut = true }]";

/// Lines of sight, each from a point in a direction.
const HALL_WALL: [Vec3; 2] = [Vec3::new(2.0, 2.5, 1.0), Vec3::X];
const CLOSET_WALL: [Vec3; 2] = [Vec3::new(6.0, 2.5, 1.0), Vec3::NEG_X];
const CLOSET_CEILING: [Vec3; 2] = [Vec3::new(6.0, 2.5, 1.0), Vec3::Y];
const DOOR_JAMB: [Vec3; 2] = [Vec3::new(4.1, 1.0, 0.0), Vec3::Z];

fn rooms() -> Document {
    let mut document = Document::default();
    let level = Level::from_toml("", ROOMS).unwrap();
    document.open("test".into(), level, World::default());
    document
}

fn look(document: &Document, [from, direction]: [Vec3; 2]) -> PointOnPrimitive {
    document.world().pick(from, direction).unwrap().into()
}

/// The name and the file size of the material that is drawn there.
fn drawn(document: &Document, sight: [Vec3; 2]) -> Option<(String, usize)> {
    let at = look(document, sight);
    let placed = document.level().placed_nodes_of(at.node.object);
    let material = &placed[0].primitives()[at.primitive].material;
    let texture = material.color_texture.as_ref()?;
    Some((material.name.clone(), texture.image.bytes.len()))
}

fn drawn_names(document: &Document) -> [String; 4] {
    let sights = [HALL_WALL, CLOSET_WALL, CLOSET_CEILING, DOOR_JAMB];
    sights.map(|sight| drawn(document, sight).unwrap_or_default().0)
}

fn click(document: &mut Document, sight: [Vec3; 2], paint: Option<Paint>) {
    let target = document.paint_target_at(look(document, sight)).unwrap();
    document.apply("painting", |edit| edit.paint(target, paint.as_ref()));
}

fn write_picture(path: &Path, side: u32) -> Paint {
    image::RgbImage::new(side, side).save(path).unwrap();
    Paint::open(path).unwrap()
}

#[test]
fn a_click_paints_what_is_seen_there_and_nothing_else_and_is_undone() {
    let mut document = rooms();
    click(&mut document, CLOSET_WALL, Paint::built_in("brick"));
    assert_eq!(drawn_names(&document), ["", "brick", "", ""]);
    click(&mut document, HALL_WALL, Paint::built_in("tiles"));
    click(&mut document, DOOR_JAMB, Paint::built_in("planks"));
    assert_eq!(drawn_names(&document), ["tiles", "brick", "", "planks"]);
    let picked_up = document.paint_at(look(&document, DOOR_JAMB));
    assert_eq!(picked_up, Paint::built_in("planks").as_ref());

    for _ in 0..3 {
        document.undo();
    }
    assert_eq!(drawn_names(&document), [""; 4]);
}

#[test]
fn painting_a_whole_block_replaces_its_faces_and_none_takes_off_what_shows() {
    let mut document = rooms();
    click(&mut document, CLOSET_WALL, Paint::built_in("brick"));
    select(&mut document, "Closet");
    document.paint_selection(Paint::built_in("stone").as_ref());
    assert_eq!(drawn_names(&document), ["", "stone", "stone", ""]);
    click(&mut document, CLOSET_WALL, Paint::built_in("brick"));
    click(&mut document, CLOSET_WALL, None);
    assert_eq!(drawn_names(&document), ["", "stone", "stone", ""]);
    click(&mut document, CLOSET_WALL, None);
    assert_eq!(drawn_names(&document), [""; 4]);
}

#[test]
fn a_locked_block_is_not_painted() {
    let mut document = rooms();
    let hall = find(document.level(), "Hall").object;
    document.apply("locking", |edit| edit.object(hall).unwrap().locked = true);
    document.apply("painting", |edit| {
        edit.paint(PaintTarget::whole(hall), Paint::built_in("brick").as_ref());
    });
    assert_eq!(document.undoable(), Some("locking"));
}

#[test]
fn a_changed_picture_shows_in_the_level_and_after_an_undo_and_is_no_edit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wall.png");
    let mut document = rooms();
    let old = write_picture(&path, 2).with_size(5.0);
    click(&mut document, CLOSET_WALL, Some(old.clone()));
    click(&mut document, HALL_WALL, Some(old));
    click(&mut document, HALL_WALL, None);

    assert!(document.reload_picture(&write_picture(&path, 300)));
    let fresh = Some(("wall".into(), path.metadata().unwrap().len() as usize));
    assert_eq!(drawn(&document, CLOSET_WALL), fresh);
    document.undo();
    assert_eq!(drawn(&document, HALL_WALL), fresh);
    let paint = document.paint_at(look(&document, HALL_WALL));
    assert_eq!(paint.unwrap().size, 5.0);
}

#[test]
fn a_sketch_keeps_its_picture_when_it_is_scaled_mirrored_and_duplicated() {
    let folder = tempfile::tempdir().unwrap();
    let picture = write_picture(&folder.path().join("plan.png"), 2);
    let mut document = rooms();
    let sketch = Object::sketch("Plan", picture.clone(), 10.0);
    document.apply("placing", |edit| edit.insert_selected(sketch));
    document.transform("scaling", Affine3A::from_scale(Vec3::new(2.0, 1.0, 0.5)));
    document.mirror(Vec3::X);
    document.duplicate(Vec3::Z);

    let copy = &document.level().objects[&document.selected().unwrap().object];
    assert_eq!(copy.sketch_picture(), Some(&picture));
    assert_eq!(copy.placement.scale.element_product(), -1.0);
    let size = document.frame().unwrap().bounds.size();
    assert_eq!(size, Vec3::new(20.0, 0.0, 5.0));
}
