use bevy::prelude::*;
use parapet_runtime::level::{Level, Object};
use parapet_runtime::movement::{Input, State, step};
use parapet_runtime::profile::Profile;
use parapet_survey::{Overlay, Survey};
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const ROOM: &str = "{ size = [8, 3, 6], walls = 0.25 }";
const GROUND: &str = "{ size = [60, 1, 60], at = [0, -1.25, 0] }";

fn document_with(profile: Profile, blocks: &[&str]) -> Document {
    let text = format!("version = 2\nblock = [{}]", blocks.join(","));
    let mut document = Document::new(profile);
    document.open("".into(), Level::from_toml("", &text).unwrap(), default());
    document
}

fn document(blocks: &[&str]) -> Document {
    document_with(Profile::default(), blocks)
}

fn fit_seen(document: &Document, kind: OpeningKind, eye: Vec3, sight: Vec3) -> Option<Fit> {
    let hit = document.world().pick(eye, sight.normalize())?;
    let wanted = kind.wanted(document.profile());
    fit(
        document,
        WallPoint::of(&hit)?,
        0.0,
        wanted,
        &Snap::to_grid(0.25),
    )
}

/// Clicks on the wall that is seen from a point, and returns the new cut.
fn click(document: &mut Document, kind: OpeningKind, eye: [f32; 3], sight: Vec3) -> Object {
    let fit = fit_seen(document, kind, eye.into(), sight).expect("it fits");
    let cut = fit.to_cut(kind.name(), kind.shape());
    add(document, cut.clone());
    cut
}

/// Where a door goes, and how deep it is.
fn door(blocks: &[&str], eye: [f32; 3], sight: Vec3) -> ([f32; 3], f32) {
    let cut = click(&mut document(blocks), OpeningKind::Door, eye, sight);
    (cut.placement.at.into(), cut.as_block().unwrap().size.z)
}

/// Whether all of a box-shaped cut is open from a little before it to a little beyond.
fn is_clear(document: &Document, cut: &Object) -> bool {
    let size = cut.as_block().unwrap().size;
    let to_world = cut.placement.transform();
    let through = to_world.transform_vector3(Vec3::NEG_Z);
    let shares = [-0.49, -0.2, 0.1, 0.49];
    shares.iter().all(|across| {
        shares.iter().all(|up| {
            let own = size * Vec3::new(*across, 0.5 + up, 0.5) + Vec3::Z * 0.005;
            let origin = to_world.transform_point3(own);
            let hit = document.world().ray(origin, through, size.z + 0.01);
            hit.is_none()
        })
    })
}

#[test]
fn with_every_built_in_profile_the_character_walks_through_a_door_and_an_arch() {
    for name in Profile::built_in_names() {
        for kind in [None, Some(OpeningKind::Door), Some(OpeningKind::Arch)] {
            let next_room = "{ size = [8, 3, 6], walls = 0.25, at = [0, 0, -6.5] }";
            let mut document = document_with(Profile::load(name).unwrap(), &[ROOM, next_room]);
            if let Some(kind) = kind {
                click(&mut document, kind, [0.0, 1.5, 0.0], Vec3::NEG_Z);
            }
            let forward = Input::new(Vec2::Y, 0.0, []);
            let mut state = State::new(Vec3::new(0.2, 0.0, 0.0), 0.0);
            for _ in 0..120 {
                (state, _) = step(&state, &forward, document.profile(), document.world());
                assert!(state.position.y.abs() < 0.03, "{name}: {}", state.position);
            }
            assert_eq!(state.position.z < -4.0, kind.is_some(), "{name}, {kind:?}");
        }
    }
}

#[test]
fn with_every_built_in_profile_the_wall_under_a_window_is_half_cover() {
    for name in Profile::built_in_names() {
        let mut document = document_with(Profile::load(name).unwrap(), &[ROOM, GROUND]);
        click(
            &mut document,
            OpeningKind::Window,
            [0.0, 2.5, 0.0],
            Vec3::NEG_Z,
        );
        let survey = Survey::new(document.world(), document.profile());
        let cover_at = |x: f32| {
            let hit = document.world().pick(Vec3::new(x, 0.6, 0.0), Vec3::NEG_Z);
            let class = survey.read(&hit.unwrap()).class_in(Overlay::Cover);
            class.map(|class| class.spec().name)
        };
        assert_eq!(
            [cover_at(0.0), cover_at(2.0)],
            [Some("half"), Some("full")],
            "{name}"
        );
    }
}

#[test]
fn a_door_is_the_same_from_inside_and_outside_and_keeps_clear_of_the_side_wall() {
    let in_corner = ([3.25, 0.0, -3.125], 0.25);
    assert_eq!(
        door(&[ROOM, GROUND], [3.9, 1.0, 0.0], Vec3::NEG_Z),
        in_corner
    );
    assert_eq!(door(&[ROOM, GROUND], [4.2, 1.0, -9.0], Vec3::Z), in_corner);
    assert_eq!(door(&[ROOM], [4.2, 3.1, -9.0], Vec3::Z), in_corner);
    assert_eq!(door(&[ROOM, GROUND], [4.2, -0.1, -9.0], Vec3::Z), in_corner);
}

#[test]
fn a_door_goes_through_two_walls_back_to_back_and_fits_the_smaller_room() {
    for (z, depth) in [(-4.25, 0.25), (-4.5, 0.5), (-4.6, 0.6)] {
        let closet = format!("{{ size = [3, 3, 2], walls = 0.25, at = [0, 0, {z}] }}");
        let found = door(&[ROOM, &closet], [1.4, 1.0, 0.0], Vec3::NEG_Z);
        assert_eq!(found, ([0.75, 0.0, -3.0 - depth / 2.0], depth));
    }
}

#[test]
fn a_door_stands_on_the_storey_that_is_pointed_at_and_on_a_balcony() {
    let upper = "{ size = [8, 3, 6], walls = 0.25, at = [0, 3.25, 0] }";
    for (eye, sight) in [([0.0, 5.0, 0.0], Vec3::NEG_Z), ([0.0, 5.0, -9.0], Vec3::Z)] {
        assert_eq!(
            door(&[ROOM, upper, GROUND], eye, sight).0,
            [0.0, 3.25, -3.125]
        );
    }
    let hall = "{ size = [8, 7, 6], walls = 0.25 }";
    let balcony = "{ size = [8, 0.25, 2], at = [0, 3, -2] }";
    assert_eq!(
        door(&[hall, balcony], [0.0, 4.0, 0.0], Vec3::NEG_Z).0[1],
        3.25
    );
    assert_eq!(
        door(&[hall, balcony], [0.0, 2.0, 0.0], Vec3::NEG_Z).0[1],
        0.0
    );
}

#[test]
fn furniture_on_either_side_is_neither_notched_nor_stood_on() {
    let desk = "{ size = [2, 1, 1], at = [0, 0, -2.5] }";
    let crate_behind = "{ size = [2, 1.5, 2], at = [0, -0.25, -4.25] }";
    let partition = "{ size = [0.2, 3, 3], at = [0.6, 0, -1.5] }";
    let mut document = document(&[ROOM, desk, crate_behind, partition]);
    let triangles = |document: &Document| {
        let furniture = document.level().objects.values().skip(1).take(3);
        Vec::from_iter(furniture.map(Object::triangle_count))
    };
    let before = triangles(&document);
    let cut = click(
        &mut document,
        OpeningKind::Door,
        [0.3, 2.0, 0.0],
        Vec3::NEG_Z,
    );
    assert_eq!(cut.placement.at, Vec3::new(-0.25, 0.0, -3.125));
    assert_eq!(triangles(&document), before);
}

#[test]
fn a_door_is_lowered_under_a_low_ceiling_and_refused_by_a_narrow_wall() {
    let mut low = document(&["{ size = [1.2, 2, 6], walls = 0.25 }"]);
    assert_eq!(
        fit_seen(&low, OpeningKind::Door, Vec3::Y, Vec3::NEG_Z),
        None
    );
    let cut = click(&mut low, OpeningKind::Door, [0.0, 1.0, 0.0], Vec3::X);
    assert_eq!(cut.as_block().unwrap().size, Vec3::new(1.5, 2.0, 0.25));
}

#[test]
fn a_sill_snaps_to_half_cover_and_stays_between_the_floor_and_the_ceiling() {
    let document = document(&[ROOM]);
    let hit = document.world().pick(Vec3::Y, Vec3::NEG_Z).unwrap();
    let sills = [-1.0, 0.55, 1.2, 5.0].map(|height| {
        let wanted = fit::Wanted {
            width: 1.0,
            height: 1.0,
            sill: Sill::Near(height),
            is_new: false,
        };
        let snap = Snap::new(&default(), document.profile(), false);
        let fit = fit(&document, WallPoint::of(&hit).unwrap(), 0.0, wanted, &snap);
        (fit.unwrap().sill() * 1e3).round()
    });
    assert_eq!(sills, [0.0, 500.0, 1150.0, 2000.0]);
}

#[test]
fn a_hatch_goes_through_a_ceiling_and_the_floor_on_it() {
    for (height, thickness) in [(3.25, 0.25), (3.5, 0.5)] {
        let upper = format!("{{ size = [8, 3, 6], walls = 0.25, at = [0, {height}, 0] }}");
        let document = document(&[ROOM, &upper]);
        for (eye, sight) in [(Vec3::Y, Vec3::Y), (Vec3::Y * 5.0, Vec3::NEG_Y)] {
            let hit = document.world().pick(eye, sight).unwrap();
            let cut = hatch(&document, &hit, 1.5, &Snap::OFF).unwrap();
            assert_eq!(cut.placement.at.y, 3.0);
            assert_eq!(cut.as_block().unwrap().size.y, thickness);
        }
    }
}

#[test]
fn a_cut_that_is_too_shallow_is_made_to_go_through_and_a_copy_is_pasted_into_another_wall() {
    let niche = "{ size = [0.1, 1, 1], at = [4.05, 1, 1], cut = true }";
    let mut document = document(&[ROOM, niche]);
    let id = document.cuts().next().unwrap().0;
    document.select([id.into()]);
    assert_eq!(cut_through_walls(&mut document), 1);
    let cut = &document.level().objects[&id];
    assert_eq!(cut.placement.at, Vec3::new(4.125, 1.0, 1.0));
    assert_eq!(cut.placement.turn, Vec3::ZERO);
    assert_eq!(cut.as_block().unwrap().size, Vec3::new(0.25, 1.0, 1.0));

    let hit = document.world().pick(Vec3::Y * 2.0, Vec3::NEG_Z).unwrap();
    let pasted = pasted_into_wall(&document, cut, hit.into(), 0.25).unwrap();
    assert_eq!(pasted.placement.at, Vec3::new(0.0, 1.15, -3.125));
    assert_eq!(pasted.placement.turn.y.abs(), 90.0);
}

/// Each stands round the origin, where the eye is.
const SURROUNDINGS: [&str; 6] = [
    "size = [8, 3, 6], walls = 0.25",
    "shape = 'cylinder', size = [9, 3, 9], walls = 0.3",
    "shape = 'prism', height = 3, walls = 0.25, outline = [[-4, -3], [4, -3], [6, 1], [1, 2], [-3, 5]]",
    "shape = 'wall', height = 3, thickness = 0.3, closed = true, path = [[-4, -3], [4, -3], [6, 1], [-3, 5]]",
    "shape = 'wall', height = 3, thickness = 3, walls = 0.25, path = [[-5, 0], [1, 0], [5, 4]]",
    "shape = 'curved-wall', size = [12, 3, 0.3]",
];

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_door_in_any_wall_is_on_the_floor_open_all_over_and_no_deeper_than_needed(
        shape in prop::sample::select(&SURROUNDINGS),
        yaw in prop_oneof![Just(0.0), -180f32..180.0],
        is_mirrored: bool,
        heading in 0f32..6.3,
    ) {
        let is_arc = shape.contains("curved");
        let scale = if is_mirrored { -1 } else { 1 };
        let block = format!("{{ {shape}, yaw = {yaw}, scale = [{scale}, 1, 1] }}");
        let mut document = document(&[&block, "{ size = [60, 1, 60], at = [0, -1, 0] }"]);
        let mut eye = Vec3::Y * 1.5;
        let mut sight = Quat::from_rotation_y(heading) * Vec3::X;
        if is_arc {
            let turn = Quat::from_rotation_y(yaw.to_radians());
            eye = turn * Vec3::new(heading - 3.0, 1.5, 5.0);
            sight = turn * Vec3::NEG_Z;
        }
        let cut = click(&mut document, OpeningKind::Door, eye.into(), sight);
        prop_assert_eq!(cut.placement.at.y, 0.0);
        prop_assert!(is_clear(&document, &cut), "{:?}", cut.placement);
        let depth = cut.as_block().unwrap().size.z;
        prop_assert!((0.249..0.42).contains(&depth), "{depth}");
    }
}
