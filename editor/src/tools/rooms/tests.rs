use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers};
use parapet_runtime::level::{Block, Object, ObjectId, Shape};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::{Bounds, Hit};
use proptest::prelude::*;

use super::aim::{Aiming, turned};
use super::draft::use_the_ground;
use super::drag::{Rectangle, yaw_along};
use super::joins::Neighbours;
use super::outline::Outline;
use super::points::Layout;
use super::site::Footing;
use super::sizes::{Kind, Sizes};
use super::typing::{Field, Request, Typing};
use crate::document::{BOTTOM_FACE, Document, RoomPlan, at_height};
use crate::settings::Settings;
use crate::testing::seeded;
use crate::tools::snap::Snap;

/// From how many metres away things attract in these tests.
const REACH: f32 = 0.35;

fn sizes(kind: Kind) -> Sizes {
    Sizes::suiting(kind, &Profile::default())
}

fn snap() -> Snap {
    Snap::new(&Settings::default(), &Profile::default(), false)
}

fn add(document: &mut Document, object: Object) -> ObjectId {
    document.apply("drawing", |edit| edit.insert_selected(object));
    assert_eq!(document.refusal, None);
    document.selected().unwrap().object
}

/// A level with one room of 8 by 6 m round the origin.
fn with_room(yaw: f32, floor: f32) -> Document {
    let rectangle = Rectangle {
        yaw,
        corners: [vec2(-4.0, -3.0), vec2(4.0, 3.0)],
        floor,
    };
    let mut document = Document::new(Profile::default());
    add(&mut document, rectangle.room(sizes(Kind::Room)));
    document
}

fn neighbours(document: &Document, floor: f32) -> Neighbours {
    let mut neighbours = Neighbours::new(document.level(), Vec3::Y * floor, 50.0, None);
    neighbours.reach = REACH;
    neighbours.with_walls(sizes(Kind::Room).walls)
}

fn drag_room(document: &mut Document, [from, to]: [Vec2; 2], yaw: f32, floor: f32) -> ObjectId {
    let dragged = Rectangle::between(from, to, yaw, floor);
    let snapped = dragged.snapped(&neighbours(document, floor), &snap(), [false; 2]);
    add(document, snapped.room(sizes(Kind::Room)))
}

fn aiming(document: &Document, kind: Kind, point: Vec2, from: Option<Vec2>) -> Aiming {
    Aiming {
        kind,
        width: sizes(kind).width,
        footing: Footing {
            point,
            floor: 0.0,
            is_exact: false,
        },
        neighbours: neighbours(document, 0.0),
        snap: snap(),
        reach: REACH,
        from,
        base: Vec2::X,
        in_line_with: None,
        is_end: true,
    }
}

fn outline(kind: Kind, points: &[Vec2]) -> Outline {
    Outline {
        kind,
        sizes: sizes(kind),
        floor: 0.0,
        points: points.into(),
        is_closed: false,
    }
}

fn add_outline(document: &mut Document, outline: &Outline) -> ObjectId {
    let object = outline.object(document.level(), None).unwrap();
    add(document, object)
}

fn selected_box(document: &Document) -> Bounds {
    document.frame().unwrap().aabb()
}

fn hit(document: &Document, origin: Vec3, direction: Vec3) -> Hit {
    document.world().pick(origin, direction).unwrap()
}

#[track_caller]
fn assert_box(actual: Bounds, min: Vec3, max: Vec3) {
    let is_same = actual.min.abs_diff_eq(min, 2e-3) && actual.max.abs_diff_eq(max, 2e-3);
    assert!(is_same, "{actual:?} is not from {min} to {max}");
}

/// Whether the whole width and height of a corridor is clear from a bend to where it meets a room.
fn is_open(document: &Document, bend: Vec2, mouth: Vec2, floor: f32) -> bool {
    let Sizes { width, height, .. } = sizes(Kind::Corridor);
    let direction = (mouth - bend).normalize();
    let start = bend.midpoint(mouth);
    let room = RoomPlan::of(document.level().objects.values().next().unwrap()).unwrap();
    [-0.49, 0.0, 0.49].into_iter().all(|share| {
        [0.02, height - 0.02].into_iter().all(|rise| {
            let origin = at_height(start + direction.perp() * width * share, floor + rise);
            let wall = hit(document, origin, at_height(direction, 0.0));
            // What stops the ray is a wall of the room itself, seen from the inside.
            room.contains(wall.point.xz() - direction * 0.05)
        })
    })
}

#[test]
fn a_room_that_is_dragged_from_the_outer_face_shares_one_wall_and_the_floor_height() {
    let mut document = with_room(0.0, 0.6);
    let first = document.selected().unwrap();
    let second = drag_room(&mut document, [vec2(4.5, -2.8), vec2(9.1, 1.1)], 0.0, 0.0);
    let inside = selected_box(&document);
    assert_box(inside, vec3(4.3, 0.6, -3.0), vec3(9.0, 3.6, 1.0));

    let from_first = hit(&document, vec3(0.0, 2.0, 0.0), Vec3::X);
    let from_second = hit(&document, vec3(6.0, 2.0, 0.0), Vec3::NEG_X);
    assert_eq!(from_first.node, from_second.node, "one model has the wall");
    assert_eq!(document.target_at(&from_first), first);
    assert_eq!(document.target_at(&from_second), second.into());
    assert!(document.is_selected_at(&from_second) && !document.is_selected_at(&from_first));
    assert!(document.is_inner_face(&from_second));
}

#[test]
fn a_room_that_ends_at_the_inner_face_is_one_space_with_a_room_at_any_turn() {
    for yaw in [0.0, 30.0, 90.0, -112.5] {
        let mut document = with_room(yaw, 0.0);
        let plan = RoomPlan::of(document.level().objects.values().next().unwrap()).unwrap();
        let corners = [vec2(9.0, 2.0), vec2(3.8, -1.0)].map(|corner| turned(corner, -yaw));
        drag_room(&mut document, corners, yaw_along(plan.sides[0]), 0.0);
        let along = at_height(turned(Vec2::X, -yaw), 0.0);
        let far_wall = hit(&document, Vec3::Y, along);
        assert!((far_wall.distance - 9.0).abs() < 0.01, "{yaw}");
        let length = document.frame().unwrap().bounds.size().xz().max_element();
        assert!((length - 5.0).abs() < 0.01, "{yaw}");
    }
}

#[test]
fn a_room_on_a_roof_lines_up_with_the_walls_below_and_shares_the_slab() {
    let mut document = with_room(0.0, 0.0);
    drag_room(&mut document, [vec2(-4.2, -3.25), vec2(1.0, 2.8)], 0.0, 3.3);
    let inside = selected_box(&document);
    assert_box(inside, vec3(-4.0, 3.3, -3.0), vec3(1.0, 6.3, 3.0));
    assert!((hit(&document, Vec3::Y, Vec3::Y).point.y - 3.0).abs() < 1e-3);

    document.transform("moving", Affine3A::from_translation(Vec3::Y * 4.0));
    assert!(document.drop_to_floor());
    assert_box(selected_box(&document), inside.min, inside.max);
}

#[test]
fn a_room_drops_past_its_own_furniture_and_its_duplicate_shares_a_wall() {
    let mut document = with_room(0.0, 2.0);
    let room = document.selected().unwrap();
    let mut ground = Object::block("", Block::new(Shape::Box, vec3(40.0, 1.0, 40.0)));
    ground.placement.at.y = -1.0;
    add(&mut document, ground);
    let mut table = Object::block("", Block::new(Shape::Box, vec3(7.0, 1.0, 5.0)));
    table.placement.at.y = 2.0;
    add(&mut document, table);
    document.select([room]);
    assert!(document.drop_to_floor());
    document.duplicate(Vec3::X);
    let copy = selected_box(&document);
    assert_box(copy, vec3(4.3, 0.0, -3.0), vec3(12.3, 3.0, 3.0));
}

#[test]
fn a_room_that_is_pasted_by_itself_has_the_wall_that_it_shared() {
    let mut document = with_room(0.0, 0.0);
    drag_room(&mut document, [vec2(4.3, -2.0), vec2(7.0, 2.0)], 0.0, 0.0);
    let copied = document.copied();
    document.apply("pasting", |edit| {
        edit.paste(&copied);
        edit.transform(Affine3A::from_translation(Vec3::Z * 20.0));
    });
    let wall = hit(&document, vec3(6.0, 1.0, 20.0), Vec3::NEG_X);
    assert!((wall.point.x - 4.3).abs() < 1e-3);
    assert!(document.is_selected(wall.node));
}

#[test]
fn only_a_room_that_is_wholly_on_the_ground_leaves_out_its_floor() {
    let mut document = Document::new(Profile::default());
    let mut ground = Object::block("", Block::new(Shape::Box, vec3(10.0, 1.0, 10.0)));
    ground.placement.at.y = -1.0;
    add(&mut document, ground);
    for (far_corner, is_open) in [(5.0, true), (6.0, false)] {
        let rectangle = Rectangle::between(Vec2::ZERO, Vec2::splat(far_corner), 0.0, 0.0);
        let mut object = rectangle.room(sizes(Kind::Room));
        use_the_ground(&mut object, &document, document.world());
        let room = object.as_block().unwrap().room().unwrap();
        assert_eq!(room.open[BOTTOM_FACE], is_open);
    }
}

#[test]
fn a_point_takes_a_step_of_angle_that_is_near_and_otherwise_the_grid() {
    let document = Document::new(Profile::default());
    let aimed = |point| aiming(&document, Kind::Wall, point, Some(Vec2::ZERO)).aim();
    assert_eq!(aimed(vec2(6.1, 0.3)).point, vec2(6.0, 0.0));
    assert!(
        aimed(vec2(4.1, 3.8))
            .point
            .abs_diff_eq(vec2(4.0, 4.0), 1e-4)
    );
    let at_30 = aimed(vec2(6.9, 4.1)).point;
    assert!(at_30.abs_diff_eq(turned(Vec2::X, 30.0) * 8.0, 1e-4));
    assert_eq!(aimed(vec2(10.1, 4.05)).point, vec2(10.0, 4.0));
}

#[test]
fn the_end_of_a_corridor_that_is_in_a_room_attracts_nothing() {
    let mut document = with_room(0.0, 0.0);
    let path = [vec2(2.0, 0.0), vec2(12.0, 0.0)];
    add_outline(&mut document, &outline(Kind::Corridor, &path));
    let neighbours = neighbours(&document, 0.0);
    assert!(neighbours.guides_at(path[0]).is_empty());
    assert!(!neighbours.guides_at(path[1]).is_empty());
}

#[test]
fn an_outline_that_crosses_itself_makes_no_block() {
    let bow = [Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y];
    let fault = outline(Kind::Room, &bow)
        .object(&default(), None)
        .unwrap_err();
    assert!(fault.starts_with("\"Room\" has an outline that crosses"));
}

#[test]
fn a_corridor_stays_open_when_its_bend_is_moved_and_is_as_it_was_when_that_is_put_back() {
    let mut document = with_room(0.0, 0.0);
    let mouth = vec2(4.0, 0.0);
    let path = [mouth, vec2(10.0, 3.0), vec2(16.0, 3.0)];
    let id = add_outline(&mut document, &outline(Kind::Corridor, &path));
    let original = document.level().objects[&id].points().to_vec();
    for bend in [vec2(10.0, -6.0), vec2(10.0, 0.0), path[1]] {
        let mut layout = Layout::of_selection(&document).unwrap();
        assert!(layout.points[0].abs_diff_eq(mouth, 1e-3));
        layout.points[1] = bend;
        let changed = layout.changed(&document, &layout.points);
        document.apply("moving a point", |edit| edit.put(id, Some(changed)));
        assert!(is_open(&document, bend, mouth, 0.0), "{bend}");
    }
    assert!(document.level().objects[&id].points()[0].abs_diff_eq(original[0], 1e-3));
}

#[test]
fn tab_goes_round_the_numbers_and_enter_and_backspace_see_to_those_first() {
    let key = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let mut typing = Typing::default();
    let mut read = |event| typing.read(&event, &[Field::Length, Field::Angle]);
    assert_eq!(read(key(Key::Enter)), Some(Request::Finish));
    assert_eq!(read(key(Key::Backspace)), Some(Request::TakeBack));
    read(Event::Text("2,5".into()));
    read(key(Key::Tab));
    read(Event::Text("-450".into()));
    assert_eq!(read(key(Key::Backspace)), None);
    read(key(Key::Tab));
    assert_eq!(read(key(Key::Enter)), Some(Request::Accept));
    assert_eq!(typing.field, Field::Length);
    assert_eq!(typing.number(Field::Length), Some(2.5));
    assert_eq!(typing.number(Field::Angle), Some(-45.0));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_corridor_that_is_clicked_near_a_wall_opens_into_the_room_at_any_angle(
        yaw in prop_oneof![Just(0.0), -180f32..180.0],
        angle in prop_oneof![Just(0.0), Just(45.0), -55f32..55.0],
        across in -0.4f32..0.7,
        along in -0.8f32..0.8,
        is_first in any::<bool>(),
    ) {
        let mut document = with_room(yaw, 0.5);
        let clicked = turned(vec2(4.0 + across, along), -yaw);
        let bend = clicked + turned(Vec2::X, angle - yaw) * 9.0;
        let from = (!is_first).then_some(bend);
        let aim = aiming(&document, Kind::Corridor, clicked, from).aim();
        let mut corridor = outline(Kind::Corridor, &[bend, aim.point]);
        corridor.floor = aim.floor;
        if is_first {
            corridor.points.reverse();
        }
        add_outline(&mut document, &corridor);
        prop_assert!(is_open(&document, bend, aim.point, 0.5));
    }

    #[test]
    fn pulling_a_side_gives_the_box_that_was_dragged_even_when_mirrored(
        kind in prop::sample::select(&[Kind::Corridor, Kind::Room, Kind::Wall, Kind::Prism]),
        is_straight in any::<bool>(),
        mirror in prop::sample::select(&[None, Some(Vec3::X), Some(Vec3::Z)]),
        axis in 0..3usize,
        factor in 0.7f32..2.0,
    ) {
        let mut points = vec![vec2(3.0, 2.0), vec2(11.0, 2.0), vec2(17.0, 9.0)];
        if is_straight && kind.is_path() {
            points.pop();
        }
        let mut document = Document::new(Profile::default());
        add_outline(&mut document, &outline(kind, &points));
        let before = selected_box(&document);
        if let Some(mirror) = mirror {
            document.mirror(mirror);
            assert_box(selected_box(&document), before.min, before.max);
        }
        let mut scale = Vec3::ONE;
        scale[axis] = factor;
        let at_anchor = Affine3A::from_translation(before.min);
        let pull = at_anchor * Affine3A::from_scale(scale) * at_anchor.inverse();
        document.transform("resizing", pull);
        assert_box(selected_box(&document), before.min, before.min + before.size() * scale);
    }
}
