//! The shapes of brushes, and what fills them.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Vec3};
use proptest::prelude::*;

use super::*;
use crate::level::Tag;
use crate::level::limits::BRUSH_FACES;
use crate::profile::Profile;
use crate::testing::seeded;
use crate::world::World;

/// A brush of planes, each through three points, which are written with some decimals.
fn brush_of(planes: &[[DVec3; 3]], decimals: usize) -> String {
    let mut text = String::from("{\n");
    for points in planes {
        for DVec3 { x, y, z } in points {
            text += &format!("( {x:.decimals$} {y:.decimals$} {z:.decimals$} ) ");
        }
        text += "stone 0 0 0 1 1\n";
    }
    text + "}\n"
}

/// The planes of a pyramid on a regular polygon, whose sides all meet in one corner.
fn pyramid(sides: usize, radius: f64, height: f64) -> Vec<[DVec3; 3]> {
    let mut planes = vec![[DVec3::X * radius, DVec3::Y * radius, DVec3::ZERO]];
    for side in 0..sides {
        let [from, to] = [side, side + 1].map(|corner| {
            let (sin, cos) = (TAU * corner as f64 / sides as f64).sin_cos();
            DVec3::new(cos, sin, 0.0) * radius
        });
        planes.push([from, DVec3::Z * height, to]);
    }
    planes
}

fn plane(point: DVec3, normal: DVec3) -> [DVec3; 3] {
    let across = normal.any_orthonormal_vector() * 64.0;
    [point + across, point, point + normal.cross(across)]
}

fn random_direction(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() - 0.5)).normalize()
}

/// The volume of a brush in cubic map units, once it has been shown to be closed.
fn closed_volume(planes: &[[DVec3; 3]], decimals: usize) -> f64 {
    let model = model(worldspawn(&brush_of(planes, decimals)));
    let primitive = model.primitives().next().unwrap();
    let apex = primitive.positions[0].as_dvec3();
    let mut balance: HashMap<[u32; 2], i32> = HashMap::new();
    let mut volume = 0.0;
    for &[a, b, c] in &primitive.triangles {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *balance.entry([from, to]).or_default() += 1;
            *balance.entry([to, from]).or_default() -= 1;
        }
        let [a, b, c] = [a, b, c].map(|it| primitive.positions[it as usize].as_dvec3() - apex);
        volume += a.dot(b.cross(c)) / 6.0;
    }
    assert!(balance.values().all(|count| *count == 0), "it is open");
    assert!(primitive.triangles.len() < 4 * planes.len());
    volume * 32.0 * 32.0 * 32.0
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_turned_pyramid_is_closed_and_has_its_volume(
        sides in 3..40usize,
        decimals in 2..12usize,
        seed: u64,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let radius = 64.0 + random.f64() * 500.0;
        let height = 64.0 + random.f64() * 500.0;
        let turn = DQuat::from_axis_angle(random_direction(&mut random), random.f64() * TAU);
        let offset = random_direction(&mut random) * 4000.0;
        let mut planes = pyramid(sides, radius, height);
        for point in planes.iter_mut().flatten() {
            *point = turn * *point + offset;
        }
        random.shuffle(&mut planes);
        let base = sides as f64 * radius * radius * (TAU / sides as f64).sin() / 2.0;
        let ratio = closed_volume(&planes, decimals) / (base * height / 3.0);
        prop_assert!((ratio - 1.0).abs() < 1e-3, "{ratio}");
    }

    #[test]
    fn the_halves_of_a_random_brush_add_up_in_any_order(count in 0..60usize, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut normals = [DVec3::AXES, DVec3::AXES.map(|axis| -axis)].concat();
        normals.extend((0..count).map(|_| random_direction(&mut random)));
        let mut planes = Vec::new();
        for normal in normals {
            planes.push(plane(normal * (100.0 + 40.0 * random.f64()), normal));
        }
        let whole = closed_volume(&planes, 9);

        let normal = random_direction(&mut random);
        let point = normal * random.f64() * 90.0;
        let mut halves = 0.0;
        for side in [normal, -normal] {
            let mut half = planes.clone();
            half.push(plane(point, side));
            random.shuffle(&mut half);
            halves += closed_volume(&half, 9);
        }
        prop_assert!((halves / whole - 1.0).abs() < 1e-4, "{halves} and {whole}");
    }

    #[test]
    fn planes_that_graze_a_brush_leave_it_closed(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut planes = pyramid(4, 100.0, 100.0);
        for _ in 0..30 {
            let copy = planes[random.usize(..5)];
            planes.push(copy.map(|point| point + random_direction(&mut random) * 0.03));
        }
        random.shuffle(&mut planes);
        let ratio = closed_volume(&planes, 9) / (2e6 / 3.0);
        prop_assert!((ratio - 1.0).abs() < 1e-2, "{ratio}");
    }
}

#[test]
fn a_metre_is_32_units_and_z_is_up() {
    let model = model(worldspawn(&box_brush([32, 64, 0], [64, 160, 16], "wood")));
    let positions = &model.primitives().next().unwrap().positions;
    assert_eq!(positions.len(), 8);
    let low = positions.iter().copied().reduce(Vec3::min);
    let high = positions.iter().copied().reduce(Vec3::max);
    assert_eq!(low, Some(Vec3::new(1.0, 0.0, -5.0)));
    assert_eq!(high, Some(Vec3::new(2.0, 0.5, -2.0)));
}

#[test]
fn a_degenerate_brush_is_a_warning_and_the_rest_loads() {
    let no_plane = cube("a").replace("( 0 1 0 ) ( 0 0 1 )", "( 0 1 0 ) ( 0 2 0 )");
    let open = brush_of(&pyramid(4, 64.0, 64.0)[1..], 3);
    for (brush, cause) in [
        (no_plane, "its face on line 12 give no plane"),
        (open, "leave it open"),
        ("{\n}\n".into(), "leave it open"),
        (box_brush([0; 3], [32, 32, 0], "a"), "enclose nothing"),
        (box_brush([32; 3], [0; 3], "a"), "enclose nothing"),
    ] {
        let (level, warnings) = warned(&worldspawn(&(cube("a") + &brush)));
        assert_eq!(triangle_count(&level), 12);
        assert_eq!(warnings.len(), 1);
        let warning = &warnings[0];
        let is_placed = warning.starts_with("a.map: line 11, entity 0, brush 1: ");
        assert!(is_placed && warning.contains(cause), "{warning}");
    }
}

#[test]
fn many_warnings_are_counted() {
    let (_, warnings) = warned(&worldspawn(&"{\n}\n".repeat(100)));
    assert_eq!(warnings.len(), 21);
    assert!(warnings[20].ends_with("not listed: 80"));
}

#[test]
fn a_brush_may_have_faces_up_to_the_limit() {
    let most = pyramid(BRUSH_FACES - 1, 2000.0, 500.0);
    assert!(closed_volume(&most, 6) > 0.0);
    let too_many = brush_of(&pyramid(BRUSH_FACES, 2000.0, 500.0), 6);
    assert_eq!(
        error(&worldspawn(&too_many)),
        "a.map: line 3, entity 0, brush 0: it passes the limit of 1024 faces in a brush"
    );
}

#[test]
fn textures_classes_and_flags_say_what_collides_and_is_drawn() {
    const NO_MOVES: [Tag; 3] = [Tag::NoWallRun, Tag::NoCover, Tag::NoClimb];
    let solid = Some(vec![Tag::Solid]);
    let unseen = Some(vec![Tag::CollisionOnly, Tag::Solid]);
    let sky = Some([&NO_MOVES[..], &[Tag::CollisionOnly, Tag::Solid]].concat());
    let passable = Some(vec![Tag::NoCollision]);
    let trigger = Some(vec![Tag::NoCollision, Tag::CollisionOnly]);
    for (class, texture, flags, expected) in [
        ("worldspawn", "wood", "", &solid),
        ("worldspawn", "city/skylight", "", &solid),
        ("worldspawn", "paperclip", "134217728 0 0", &solid),
        ("worldspawn", "wood", "32", &solid),
        ("func_door", "wood", "", &solid),
        ("worldspawn", "CLIP", "", &unseen),
        ("worldspawn", "common/clip", "0 0 0", &unseen),
        ("worldspawn", "e1u1/wall", "196608 0 0", &unseen),
        ("worldspawn", "skip", "", &unseen),
        ("worldspawn", "common/caulk", "", &unseen),
        ("worldspawn", "sky4", "", &sky),
        ("worldspawn", "e1u1/sky1", "", &sky),
        ("worldspawn", "*water0", "", &passable),
        ("worldspawn", "liquids/pool", "", &passable),
        ("worldspawn", "e1u1/brlava", "8 8 0", &passable),
        ("func_illusionary", "wood", "", &passable),
        ("trigger_once", "wood", "", &trigger),
        ("trigger_once", "clip", "", &trigger),
        ("worldspawn", "trigger", "", &trigger),
        ("worldspawn", "hint", "", &None),
        ("func_door", "origin", "", &None),
        ("worldspawn", "e1u1/clip", "131072 0 0", &None),
        ("func_areaportal", "wood", "", &None),
    ] {
        let brush = cube_ending_in(&format!("{texture} 0 0 0 1 1 {flags}"));
        let level = level(entity(class, &[], &brush));
        let nodes = level.placed_nodes();
        let tags = nodes.iter().find_map(|node| node.primitive_tags().next());
        let found = tags.map(|tags| Tag::all().filter(|tag| tags.has(*tag)).collect::<Vec<_>>());
        assert_eq!(&found, expected, "{class} with {texture} {flags}");
    }
}

#[test]
fn a_texture_has_one_material_whatever_else_the_map_holds() {
    let alone = model(worldspawn(&cube("wood")));
    let among = model(worldspawn(&(cube("brick") + &cube("WOOD") + &cube("Wood"))));
    let alone = &alone.primitives().next().unwrap().material;
    let materials: Vec<_> = among.primitives().map(|part| &part.material).collect();
    assert_eq!(materials.len(), 2);
    assert_eq!(materials[1].name, "wood");
    assert_eq!(materials[1].color, alone.color);
    assert_ne!(materials[0].color, alone.color);
}

#[test]
fn flush_overlapping_and_doubled_brushes_are_solid_throughout_and_water_is_not() {
    let brushes = [
        box_brush([0, 0, 0], [64, 64, 64], "a"),
        box_brush([0, 0, 0], [64, 64, 64], "a"),
        box_brush([64, 0, 0], [128, 64, 64], "b"),
        box_brush([96, 0, 0], [160, 64, 64], "skip"),
        box_brush([160, 0, 0], [224, 64, 64], "*water"),
    ];
    let world = World::new(&level(worldspawn(&brushes.concat())), &Profile::default());
    for step in -2..16 {
        let x = 0.25 + 0.5 * step as f32;
        let is_solid = world.solid_at(Vec3::new(x, 0.9, -1.2)).is_some();
        assert_eq!(is_solid, (0.0..5.0).contains(&x), "at {x}");
    }
}
