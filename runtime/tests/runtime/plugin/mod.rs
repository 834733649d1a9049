//! The plugin in an app with avian3d, on a manual clock.

mod assets;
mod characters;
mod classes;
mod colliders;
mod controls;
mod hits;
mod manners;
mod objects;
mod tactics;
mod time;

use std::time::{Duration, Instant};

use avian3d::prelude::*;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use parapet_runtime::movement::{Button, Event, Input};
use parapet_runtime::prelude::*;

use crate::scene::{Scene, near};

#[derive(Resource, Default)]
struct Heard(Vec<Event>);

fn app(frames_a_second: f64) -> App {
    finished(unfinished_app(frames_a_second, AssetPlugin::default()))
}

fn unfinished_app(frames_a_second: f64, assets: AssetPlugin) -> App {
    let mut app = App::new();
    let frame = Duration::from_secs_f64(1.0 / frames_a_second);
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        InputPlugin,
        assets,
        PhysicsPlugins::default(),
        ParapetPlugin,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
    .insert_resource(ActiveLevel(Scene::floor().level()))
    .init_resource::<Heard>()
    .add_systems(Update, listen);
    app
}

fn finished(mut app: App) -> App {
    app.finish();
    app.cleanup();
    app
}

/// An app at 60 frames a second, in which a scene has been spawned.
fn app_in(scene: Scene) -> App {
    let mut app = app(60.0);
    app.insert_resource(ActiveLevel(scene.level()));
    run(&mut app, 2);
    app
}

fn listen(mut events: MessageReader<CharacterEvent>, mut heard: ResMut<Heard>) {
    heard.0.extend(events.read().map(|message| message.event));
}

/// Spawns a character that walks toward −Z.
fn walker(app: &mut App, at: Vec3) -> Entity {
    let entity = app
        .world_mut()
        .spawn((Character::default(), Transform::from_translation(at)))
        .id();
    character(app, entity).input = Input::new(Vec2::Y, 0.0, []);
    entity
}

fn character(app: &mut App, entity: Entity) -> Mut<'_, Character> {
    app.world_mut().get_mut::<Character>(entity).unwrap()
}

fn run(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.update();
    }
}

fn place(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

fn key(app: &mut App, key_code: KeyCode, state: ButtonState) {
    app.world_mut().write_message(KeyboardInput {
        key_code,
        logical_key: Key::Space,
        state,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    });
}

fn stander(app: &mut App, at: Vec3) -> Entity {
    let character = (Character::default(), Transform::from_translation(at));
    app.world_mut().spawn(character).id()
}

fn transform(app: &mut App, entity: Entity) -> Mut<'_, Transform> {
    app.world_mut().get_mut::<Transform>(entity).unwrap()
}

fn object_named(app: &mut App, name: &str) -> Option<Entity> {
    let world = app.world_mut();
    let mut objects = world.query_filtered::<(Entity, &Name), With<LevelObject>>();
    let found = objects.iter(world).find(|(_, it)| it.as_str() == name);
    found.map(|(entity, _)| entity)
}

/// What avian3d meets first along −Z.
fn ray(app: &mut App, from: Vec3, filter: SpatialQueryFilter) -> Option<Entity> {
    use bevy::ecs::system::RunSystemOnce;
    let cast = move |query: SpatialQuery| query.cast_ray(from, Dir3::NEG_Z, 50.0, true, &filter);
    let hit = app.world_mut().run_system_once(cast).unwrap();
    hit.map(|hit| hit.entity)
}

fn pause(app: &mut App) {
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
}

/// Runs frames until something has come of the asset server's own threads.
fn wait_for<T>(app: &mut App, mut outcome: impl FnMut(&mut World) -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        assert!(began.elapsed().as_secs() < 120, "nothing came");
        app.update();
        std::thread::yield_now();
        if let Some(outcome) = outcome(app.world_mut()) {
            return outcome;
        }
    }
}
