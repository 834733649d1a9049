//! A game's components as classes.

use std::path::PathBuf;

use bevy::reflect::serde::ReflectDeserializer;
use parapet_runtime::level::Level;
use serde::de::DeserializeSeed;
use tempfile::TempDir;

use super::assets::{app_over, enter_yard, folder_with, wait_until_ready};
use super::*;

#[derive(Reflect, Debug, Clone, Default, PartialEq)]
enum Weapon {
    #[default]
    Rifle,
    SawnOff,
}

#[derive(Component, Reflect, Debug, Clone, Default, PartialEq)]
struct Enemy {
    #[reflect(@0..=500)]
    health: u16,
    speed: f32,
    is_boss: bool,
    taunt: String,
    weapon: Weapon,
    tint: Color,
    aim: Vec3,
    voice: PathBuf,
    #[reflect(@LinkTo("waypoint"))]
    patrol: Option<Entity>,
    seen: Vec<u32>,
}

#[derive(Component, Reflect, Default)]
struct Waypoint;

const PATROL: &str = "entity = [
    { id = 1, class = 'enemy', fields = { health = 80, speed = 2, is_boss = true, taunt = 'Hi', \
      weapon = 'sawn_off', tint = '#ff0000', aim = [1, 2, 3], voice = 'a.ogg', patrol = 2 } },
    { id = 2, class = 'waypoint', at = [0, 0, 5], size = [2, 2, 2] },
]";
const YARD: &str = "game = 'yard.game.toml'
import = [{ file = 'patrol.level.toml' }, { file = 'patrol.level.toml', at = [10, 0, 0] }]";

fn filled_in() -> Enemy {
    Enemy {
        health: 80,
        speed: 2.0,
        is_boss: true,
        taunt: "Hi".into(),
        weapon: Weapon::SawnOff,
        tint: Color::srgb(1.0, 0.0, 0.0),
        aim: vec3(1.0, 2.0, 3.0),
        voice: "a.ogg".into(),
        ..default()
    }
}

fn game() -> (TempDir, App) {
    let folder = folder_with("yard.level.toml", YARD);
    std::fs::write(folder.path().join("patrol.level.toml"), PATROL).unwrap();
    let mut app = app_over(&folder);
    app.register_level_class::<Enemy>("enemy")
        .register_level_class::<Waypoint>("waypoint")
        .write_level_classes(folder.path().join("yard.game.toml"));
    let mut app = finished(app);
    app.update();
    enter_yard(&mut app);
    wait_until_ready(&mut app);
    (folder, app)
}

/// From left to right.
fn enemies(world: &mut World) -> Vec<(Entity, Enemy)> {
    let mut query = world.query::<(Entity, &Enemy, &Transform)>();
    let mut found = Vec::from_iter(query.iter(world));
    found.sort_by_key(|(.., transform)| transform.translation.x as i32);
    Vec::from_iter(
        found
            .into_iter()
            .map(|(entity, it, _)| (entity, it.clone())),
    )
}

#[test]
fn components_are_filled_in_and_link_within_each_copy() {
    let (_folder, mut app) = game();
    let enemies = enemies(app.world_mut());
    assert_eq!(enemies.len(), 2);
    for (entity, mut enemy) in enemies {
        let waypoint = app.world().entity(enemy.patrol.take().unwrap());
        assert_eq!(enemy, filled_in());
        assert!(waypoint.contains::<Waypoint>());
        let volume = waypoint.get::<LevelVolume>().unwrap();
        let is_inside =
            |offset| volume.contains(waypoint.get().unwrap(), place(&app, entity) + offset);
        assert!(is_inside(vec3(0.9, 1.9, 5.0)) && !is_inside(vec3(0.0, -0.1, 5.0)));
    }
}

#[test]
fn a_reload_refills_only_what_the_designer_has_changed() {
    let (folder, mut app) = game();
    let before = enemies(app.world_mut());
    for (entity, _) in &before {
        app.world_mut().get_mut::<Enemy>(*entity).unwrap().health = 5;
    }
    let edited = YARD.replace(
        "at = [10, 0, 0]",
        "at = [10, 0, 0], override.1.fields.health = 300",
    );
    super::assets::save(&app, &folder, "yard.level.toml", &edited);
    let after = wait_for(&mut app, |world| {
        Some(enemies(world)).filter(|it| it[1].1.health == 300)
    });
    assert_eq!((after[0].0, after[0].1.health), (before[0].0, 5));
    assert_eq!(
        (after[1].0, after[1].1.patrol),
        (before[1].0, before[1].1.patrol)
    );
}

#[test]
fn the_written_definitions_accept_the_level_and_give_components_that_skein_can_insert() {
    let (folder, mut app) = game();
    let level = Level::open(folder.path().join("yard.level.toml"), 1.0)
        .unwrap()
        .level;
    assert!(
        level
            .objects
            .keys()
            .all(|id| level.entity_faults(*id).is_empty())
    );

    let glb = level.to_glb("a.glb".as_ref()).unwrap();
    let gltf: serde_json::Value = serde_json::from_slice(&glb[20..]).unwrap();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let entity = app.world_mut().spawn_empty().id();
    for node in gltf["nodes"].as_array().unwrap() {
        for json in node["extras"]["skein"].as_array().into_iter().flatten() {
            let component = ReflectDeserializer::new(&registry.read())
                .deserialize(json)
                .unwrap();
            app.world_mut().entity_mut(entity).insert_reflect(component);
        }
    }
    assert_eq!(app.world().get::<Enemy>(entity), Some(&filled_in()));
    assert!(app.world().entity(entity).contains::<Waypoint>());
}

#[test]
fn a_copy_that_is_moved_in_the_active_level_takes_its_entities_along() {
    let (_folder, mut app) = game();
    let (enemy, _) = enemies(app.world_mut())[0];
    let mut level = app.world_mut().resource_mut::<ActiveLevel>();
    level.0.objects.values_mut().next().unwrap().placement.at.y = 3.0;
    run(&mut app, 2);
    assert_eq!(place(&app, enemy), Vec3::Y * 3.0);
}
