//! Routes and reach, on courses whose answers are known.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Script, step};
use parapet_runtime::profile::{Ability, Profile};
use parapet_runtime::world::World;
use parapet_survey::routes::{Graph, NoRoute, Route, Routes};
use parapet_survey::{Class, Overlay, Shade, Watch};
use rayon::prelude::*;

use crate::scenes::random_level;

/// A block between two corners, as a line of a level file.
pub fn block(min: [f32; 3], max: [f32; 3], more: &str) -> String {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    format!(
        "[[block]]\nsize = {:?}\nat = {:?}\n{more}\n",
        (max - min).to_array(),
        min.midpoint(max).with_y(min.y).to_array()
    )
}

pub fn level(blocks: &[String]) -> Level {
    Level::from_toml("course", &blocks.concat()).unwrap()
}

pub fn only(abilities: &[Ability]) -> Profile {
    Ability::remove(
        Ability::all().filter(|ability| !abilities.contains(ability)),
        &Profile::default(),
    )
}

pub fn graph(world: &World, profile: &Profile) -> Graph {
    Routes::default()
        .graph(world, profile, Vec3::ZERO, &Watch::default())
        .unwrap()
}

/// Any route that is found is written, read and replayed.
pub fn route(level: &Level, profile: &Profile, from: Vec3, to: Vec3) -> Result<Route, NoRoute> {
    let world = World::new(level, profile);
    let route = graph(&world, profile).route(from, to, &Watch::default())?;
    let script = Script::from_json("", &route.script.to_json()).unwrap();
    let end = script
        .inputs()
        .fold(script.first_state(Vec3::default), |state, input| {
            step(&state, &input, profile, &world).0
        });
    assert!(
        Some(&end) == route.states.last() && end.is_grounded() && end.position.distance(to) < 0.5,
        "{end:?} is not at {to}"
    );
    Ok(route)
}

#[test]
fn a_route_chains_walls_slides_and_squeezes_where_it_must() {
    let ends = |far: f32| {
        [
            block([-2.0, -1.0, 0.0], [2.0, 0.0, 8.0], ""),
            block([-4.0, -3.0, -far - 8.0], [4.0, -2.0, -far], ""),
        ]
    };
    let walls = [
        block([2.0, -9.0, -13.0], [2.5, 9.0, -2.0], ""),
        block([-2.5, -9.0, -30.0], [-2.0, 9.0, -14.0], ""),
    ];
    let profile = only(&[Ability::Jump, Ability::WallRun]);
    let chain = route(
        &level(&[ends(33.0), walls].concat()),
        &profile,
        Vec3::Z * 6.0,
        Vec3::new(0.0, -2.0, -37.0),
    )
    .unwrap();
    assert_eq!(
        chain
            .states
            .chunk_by(|a, b| a.mode.name() == b.mode.name())
            .filter(|it| it[0].mode.name() == "wall_run")
            .count(),
        2
    );

    let floor = block([-4.0, -1.0, -12.0], [4.0, 0.0, 12.0], "");
    let tunnel = level(&[
        floor.clone(),
        block([-9.0, 1.1, -2.0], [9.0, 20.0, 0.0], ""),
    ]);
    assert!(
        route(
            &tunnel,
            &only(&[Ability::Slide]),
            Vec3::Z * 10.0,
            Vec3::NEG_Z * 10.0
        )
        .unwrap()
        .modes()
        .contains(&"slide")
    );
    for at in [0.0, 0.13, 0.27, 0.4] {
        let door = level(&[
            floor.clone(),
            block([-9.0, 0.0, 0.0], [at, 3.0, 0.3], ""),
            block([at + 0.8, 0.0, 0.0], [9.0, 3.0, 0.3], ""),
        ]);
        assert_eq!(
            route(
                &door,
                &only(&[]),
                Vec3::new(-3.0, 0.0, 4.0),
                Vec3::new(3.0, 0.0, -4.0)
            )
            .unwrap()
            .modes(),
            ["walk"]
        );
    }
    assert_eq!(
        route(&tunnel, &profile, Vec3::Z * 10.0, Vec3::X * 50.0).err(),
        Some(NoRoute::Goal)
    );
}

#[test]
fn every_floor_that_is_reached_has_a_route_that_replays() {
    let scenes = [
        (Level::sample().unwrap(), "default"),
        (Level::sample().unwrap(), "parkour"),
        (random_level(1), "tactical"),
        (random_level(2), "default"),
    ];
    scenes.into_par_iter().for_each(|(level, name)| {
        let (profile, start) = (Profile::load(name).unwrap(), Vec3::new(-14.5, 0.0, 12.0));
        let (world, mut random) = (World::new(&level, &profile), fastrand::Rng::with_seed(3));
        let reach = graph(&world, &profile)
            .reach(&level, start, &Watch::default())
            .unwrap();
        let drawn = (0..2000).filter_map(|_| {
            world.ray(
                Vec3::new(random.f32() * 28.0 - 14.0, 20.0, random.f32() * 24.0 - 12.0),
                Vec3::NEG_Y,
                19.0,
            )
        });
        let roomy = drawn
            .filter(|hit| profile.body.is_floor(hit.normal.y))
            .map(|hit| hit.point)
            .filter(|top| {
                [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
                    .iter()
                    .all(|way| {
                        world
                            .ray(*top + (*way + Vec3::Y) * 0.3, Vec3::NEG_Y, 0.6)
                            .is_some()
                    })
            });
        let goals = Vec::from_iter(
            roomy
                .filter(|top| reach.at(*top) == Some(Shade::Reached))
                .take(5),
        );
        assert_eq!(goals.len(), 5);
        goals.into_iter().for_each(|goal| {
            assert_eq!(
                route(&level, &profile, start, goal).err(),
                None,
                "{name}: {goal}"
            )
        });
    });
}

/// A yard with a deep pit, a tower that is too high, and a sealed hut.
pub fn yard() -> Vec<String> {
    let walls = [
        [-4.0, 4.0, -3.5, 8.0],
        [-0.5, 4.0, 0.0, 8.0],
        [-4.0, 4.0, 0.0, 4.5],
        [-4.0, 7.5, 0.0, 8.0],
    ];
    let hut = walls.map(|[x, z, far_x, far_z]| block([x, 0.0, z], [far_x, 2.5, far_z], ""));
    let rest = [
        block(
            [-30.0, -9.0, -10.0],
            [10.0, 0.0, 10.0],
            "tags = ['NoWallRun']",
        ),
        block([10.0, -9.0, -3.0], [16.0, -8.0, 3.0], "name = 'Pit'"),
        block(
            [-25.0, 0.0, -8.0],
            [-22.0, 15.0, -5.0],
            "tags = ['NoWallRun']",
        ),
        block([-4.0, 2.5, 4.0], [0.0, 3.0, 8.0], ""),
    ];
    [hut, rest].concat()
}

#[test]
fn floors_are_reached_unreached_or_traps_and_sealed_tints_can_be_left_out() {
    let level = level(&[yard(), vec!["[[marker]]\nkind = 'start'".into()]].concat());
    let survey = crate::survey(&level);
    let reach = survey.reach(&level, &Watch::default()).unwrap();
    let places = [
        [5.0, 0.0, 5.0],
        [-2.0, 3.0, 6.0],
        [13.0, -8.0, 0.0],
        [-23.5, 15.0, -6.5],
        [-2.0, 0.0, 6.0],
    ];
    assert_eq!(
        places.map(|place| reach.at(place.into()).unwrap()),
        [
            Shade::Reached,
            Shade::Reached,
            Shade::Trap,
            Shade::Unreached,
            Shade::Unreached
        ]
    );
    let (kept, inner) = (
        survey.only_reached(&reach),
        survey
            .surface_at(Vec3::new(-2.0, 1.0, 4.5), Vec3::Z)
            .unwrap(),
    );
    assert!(survey.read(&inner).class_in(Overlay::Cover).is_some());
    assert_eq!(kept.read(&inner).class_in(Overlay::Cover), None);
    let left_out = survey.totals()[Class::FullCover] - kept.totals()[Class::FullCover];
    assert!((left_out - 12.0).abs() < 0.2);
}

#[test]
fn an_edit_replays_only_the_moves_near_it_and_ends_as_a_fresh_search_would() {
    let (mut level, profile, watch, mut routes) = (
        Level::sample().unwrap(),
        Profile::default(),
        Watch::default(),
        Routes::default(),
    );
    let shades = |routes: &mut Routes, level: &Level| {
        let graph = routes
            .graph(&World::new(level, &profile), &profile, Vec3::ZERO, &watch)
            .unwrap();
        graph
            .reach(level, Vec3::Z * 9.0, &watch)
            .unwrap()
            .wash()
            .vertices
    };
    let (first, whole) = (shades(&mut routes, &level), routes.moves_played());
    assert_eq!(
        (shades(&mut routes, &level) == first, routes.moves_played()),
        (true, whole)
    );
    level
        .objects
        .values_mut()
        .find(|object| object.name == "Crate")
        .unwrap()
        .placement
        .at
        .x += 1.0;
    assert!(shades(&mut routes, &level) == shades(&mut Routes::default(), &level));
    assert!(
        (1..whole / 5).contains(&(routes.moves_played() - whole)),
        "{} of {whole}",
        routes.moves_played() - whole
    );
}

#[test]
fn hazards_are_jumped_and_shafts_are_dropped_into() {
    let (profile, start) = (Profile::default(), Vec3::Z * 6.0);
    let banks = |length: f32| {
        block([-3.0, -9.0, 0.0], [3.0, 0.0, 8.0], "")
            + &block([-3.0, -9.0, -length - 8.0], [3.0, 0.0, -length], "")
    };
    [5.0f32, 10.0, 14.0].into_par_iter().for_each(|length| {
        let lava = |top: f32| block([-9.0, -9.0, -length], [9.0, top, 0.0], "preset = 'hazard'");
        let fire = block([-3.0, -9.0, -length], [3.0, 0.0, 0.0], "")
            + &block([-9.0, 0.0, -length], [9.0, 0.3, 0.0], "kind = 'hazard'")
                .replace("block", "marker");
        for hazard in [lava(0.0), lava(-0.3), fire] {
            assert_eq!(
                route(
                    &level(&[banks(length), hazard.clone()]),
                    &profile,
                    start,
                    Vec3::NEG_Z * (length + 4.0)
                )
                .err(),
                None,
                "{hazard}"
            );
        }
    });
    [1.5f32, 2.0, 3.0, 4.0, 5.0, 8.0]
        .into_par_iter()
        .for_each(|length| {
            let sides = [-5.0, 3.0].map(|x| block([x, -9.0, -20.0], [x + 2.0, 0.0, 8.0], ""));
            let shaft = level(&[
                banks(length),
                sides.concat(),
                block([-3.0, -9.0, -length], [3.0, -8.0, 0.0], ""),
            ]);
            let found = route(&shaft, &profile, start, Vec3::new(0.0, -8.0, -length / 2.0))
                .map(|route| route.modes());
            assert_eq!(found, Ok(vec!["walk", "fall"]), "{length} m");
        });
}
