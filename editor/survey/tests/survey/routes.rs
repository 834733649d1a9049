//! Routes and reach, on courses whose answers are known.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Script, Stepper};
use parapet_runtime::profile::{Ability, Profile};
use parapet_runtime::world::World;
use parapet_survey::routes::{Graph, NoRoute, Route, Routes};
use parapet_survey::{Class, Overlay, ProgressMonitor, Shade};
use rayon::prelude::*;

use crate::scenes::random_level;

/// A block between two corners, as a line of a level file.
pub fn block(min: [f32; 3], max: [f32; 3], more: &str) -> String {
    let min = Vec3::from(min);
    let max = Vec3::from(max);
    let size = (max - min).to_array();
    let at = min.midpoint(max).with_y(min.y).to_array();
    format!("[[block]]\nsize = {size:?}\nat = {at:?}\n{more}\n")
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
        .graph(world, profile, Vec3::ZERO, &ProgressMonitor::default())
        .unwrap()
}

/// Any route that is found is written, read and replayed.
pub fn route(level: &Level, profile: &Profile, from: Vec3, to: Vec3) -> Result<Route, NoRoute> {
    route_with(&Stepper::default(), level, profile, from, to)
}

/// The same for a character with a game's own modes.
pub fn route_with(
    stepper: &Stepper,
    level: &Level,
    profile: &Profile,
    from: Vec3,
    to: Vec3,
) -> Result<Route, NoRoute> {
    let world = World::new(level, profile);
    let monitor = ProgressMonitor::default();
    let graph = Routes::with_stepper(stepper.clone()).graph(&world, profile, Vec3::ZERO, &monitor);
    let route = graph.unwrap().route(from, to, &monitor)?;

    let script = Script::from_json("", &route.script.to_json()).unwrap();
    let mut state = script.first_state(Vec3::default);
    for input in script.inputs() {
        (state, _) = stepper.step(&state, &input, profile, &world);
    }
    assert_eq!(Some(&state), route.states.last());
    assert!(state.is_grounded());
    assert!(
        state.position.distance(to) < 0.5,
        "{state:?} is not at {to}"
    );
    Ok(route)
}

#[test]
fn a_route_chains_walls_where_it_must() {
    let level = level(&[
        block([-2.0, -1.0, 0.0], [2.0, 0.0, 8.0], ""),
        block([-4.0, -3.0, -41.0], [4.0, -2.0, -33.0], ""),
        block([2.0, -9.0, -13.0], [2.5, 9.0, -2.0], ""),
        block([-2.5, -9.0, -30.0], [-2.0, 9.0, -14.0], ""),
    ]);
    let profile = only(&[Ability::Jump, Ability::WallRun]);
    let goal = Vec3::new(0.0, -2.0, -37.0);
    let chain = route(&level, &profile, Vec3::Z * 6.0, goal).unwrap();
    let mut modes: Vec<_> = chain.states.iter().map(|it| it.mode.name()).collect();
    modes.dedup();
    assert_eq!(modes.iter().filter(|mode| **mode == "wall_run").count(), 2);
}

#[test]
fn a_route_slides_and_squeezes_where_it_must() {
    let floor = block([-4.0, -1.0, -12.0], [4.0, 0.0, 12.0], "");
    let roof = block([-9.0, 1.1, -2.0], [9.0, 20.0, 0.0], "");
    let tunnel = level(&[floor.clone(), roof]);
    let start = Vec3::Z * 10.0;
    let through = route(&tunnel, &only(&[Ability::Slide]), start, -start);
    assert!(through.unwrap().modes().contains(&"slide"));
    let runner = only(&[Ability::Jump, Ability::WallRun]);
    let to_nowhere = route(&tunnel, &runner, start, Vec3::X * 50.0);
    assert_eq!(to_nowhere.err(), Some(NoRoute::Goal));

    for at in [0.0, 0.13, 0.27, 0.4] {
        let door = level(&[
            floor.clone(),
            block([-9.0, 0.0, 0.0], [at, 3.0, 0.3], ""),
            block([at + 0.8, 0.0, 0.0], [9.0, 3.0, 0.3], ""),
        ]);
        let start = Vec3::new(-3.0, 0.0, 4.0);
        let through = route(&door, &only(&[]), start, -start);
        assert_eq!(through.unwrap().modes(), ["walk"]);
    }
}

/// Random places on raised floors, clear of their edges.
fn raised_floors(world: &World, profile: &Profile) -> impl Iterator<Item = Vec3> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..2000).filter_map(move |_| {
        let from = Vec3::new(random.f32() * 28.0 - 14.0, 20.0, random.f32() * 24.0 - 12.0);
        let hit = world.ray(from, Vec3::NEG_Y, 19.0)?;
        let is_roomy = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .iter()
            .all(|way| {
                let beside = hit.point + (*way + Vec3::Y) * 0.3;
                world.ray(beside, Vec3::NEG_Y, 0.6).is_some()
            });
        (is_roomy && profile.body.is_floor(hit.normal.y)).then_some(hit.point)
    })
}

#[test]
fn every_floor_that_is_reached_has_a_route_that_replays() {
    let scenes = [
        (Level::sample().unwrap(), "default"),
        (Level::sample().unwrap(), "parkour"),
        (random_level(1), "tactical"),
        (random_level(2), "default"),
    ];
    let start = Vec3::new(-14.5, 0.0, 12.0);
    scenes.into_par_iter().for_each(|(level, name)| {
        let profile = Profile::load(name).unwrap();
        let world = World::new(&level, &profile);
        let reach = graph(&world, &profile).reach(&level, start, &ProgressMonitor::default());
        let reach = reach.unwrap();
        let goals: Vec<Vec3> = raised_floors(&world, &profile)
            .filter(|floor| reach.at(*floor) == Some(Shade::Reached))
            .take(5)
            .collect();
        assert_eq!(goals.len(), 5);
        for goal in goals {
            let found = route(&level, &profile, start, goal);
            assert_eq!(found.err(), None, "{name}: {goal}");
        }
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
    let reach = survey.reach(&level, &ProgressMonitor::default()).unwrap();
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
    let kept = survey.only_reached(&reach);
    let inner = survey
        .surface_at(Vec3::new(-2.0, 1.0, 4.5), Vec3::Z)
        .unwrap();
    assert!(survey.read(&inner).class_in(Overlay::Cover).is_some());
    assert_eq!(kept.read(&inner).class_in(Overlay::Cover), None);
    let left_out = survey.totals()[Class::FullCover] - kept.totals()[Class::FullCover];
    assert!((left_out - 12.0).abs() < 0.2);
}

#[test]
fn an_edit_replays_only_the_moves_near_it_and_ends_as_a_fresh_search_would() {
    let mut level = Level::sample().unwrap();
    let profile = Profile::default();
    let monitor = ProgressMonitor::default();
    let mut routes = Routes::default();
    let shades = |routes: &mut Routes, level: &Level| {
        let graph = routes
            .graph(&World::new(level, &profile), &profile, Vec3::ZERO, &monitor)
            .unwrap();
        graph
            .reach(level, Vec3::Z * 9.0, &monitor)
            .unwrap()
            .floor_overlay()
            .vertices
    };
    let first = shades(&mut routes, &level);
    let whole = routes.moves_played();
    assert!(shades(&mut routes, &level) == first);
    assert_eq!(routes.moves_played(), whole);

    let mut objects = level.objects.values_mut();
    let moved = objects.find(|object| object.name == "Crate").unwrap();
    moved.placement.at.x += 1.0;
    assert!(shades(&mut routes, &level) == shades(&mut Routes::default(), &level));
    let replayed = routes.moves_played() - whole;
    assert!((1..whole / 5).contains(&replayed), "{replayed} of {whole}");
}

/// Two floors along Z, with a gap of this length from z = 0 on.
fn banks(gap: f32) -> String {
    block([-3.0, -9.0, 0.0], [3.0, 0.0, 8.0], "")
        + &block([-3.0, -9.0, -gap - 8.0], [3.0, 0.0, -gap], "")
}

#[test]
fn hazards_are_jumped() {
    [5.0f32, 10.0, 14.0].into_par_iter().for_each(|length| {
        let lava = |top: f32| block([-9.0, -9.0, -length], [9.0, top, 0.0], "preset = 'hazard'");
        let flames = block([-9.0, 0.0, -length], [9.0, 0.3, 0.0], "kind = 'hazard'");
        let fire =
            block([-3.0, -9.0, -length], [3.0, 0.0, 0.0], "") + &flames.replace("block", "marker");
        for hazard in [lava(0.0), lava(-0.3), fire] {
            let level = level(&[banks(length), hazard.clone()]);
            let goal = Vec3::NEG_Z * (length + 4.0);
            let found = route(&level, &Profile::default(), Vec3::Z * 6.0, goal);
            assert_eq!(found.err(), None, "{hazard}");
        }
    });
}

#[test]
fn shafts_are_dropped_into() {
    let lengths = [1.5f32, 2.0, 3.0, 4.0, 5.0, 8.0];
    lengths.into_par_iter().for_each(|length| {
        let sides = [-5.0, 3.0].map(|x| block([x, -9.0, -20.0], [x + 2.0, 0.0, 8.0], ""));
        let bottom = block([-3.0, -9.0, -length], [3.0, -8.0, 0.0], "");
        let shaft = level(&[banks(length), sides.concat(), bottom]);
        let goal = Vec3::new(0.0, -8.0, -length / 2.0);
        let found = route(&shaft, &Profile::default(), Vec3::Z * 6.0, goal);
        let modes = found.map(|route| route.modes());
        assert_eq!(modes, Ok(vec!["walk", "fall"]), "{length} m");
    });
}

#[test]
fn a_lip_that_is_tagged_no_climb_is_jumped_over_rather_than_caught() {
    let level = level(&[
        block([-3.0, -1.0, 0.0], [3.0, 0.0, 12.0], ""),
        block([-3.0, -1.0, -15.0], [3.0, 1.8, -12.0], "tags = ['NoClimb']"),
        "[[marker]]\nkind = 'start'\nat = [0, 0, 9]\n".into(),
        "[[marker]]\nkind = 'finish'\nat = [0, 1.8, -14]\n".into(),
    ]);
    let found = crate::problems::problems(&level);
    assert!(
        found.iter().all(|it| it.check.name != "not-reached"),
        "{found:#?}"
    );
}
