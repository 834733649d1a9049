//! The plugin in an app with avian3d, on a manual clock.

use std::time::{Duration, Instant};

use avian3d::prelude::*;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use parapet_runtime::level::{Level, Tag};
use parapet_runtime::movement::{Button, Event, Input, State, step};
use parapet_runtime::plugin::{
    ActiveLevel, Character, CharacterEvent, FollowCamera, LevelMarker, LevelReady, LevelSource,
    ParapetPlugin, PlayerControls, SurfaceTags,
};

use crate::scene::{Scene, near};

#[derive(Resource, Default)]
struct Heard(Vec<Event>);

fn app(frames_a_second: f64) -> App {
    app_with(frames_a_second, AssetPlugin::default())
}

fn app_with(frames_a_second: f64, assets: AssetPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        InputPlugin,
        assets,
        PhysicsPlugins::default(),
        ParapetPlugin,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
        1.0 / frames_a_second,
    )))
    .insert_resource(ActiveLevel(Scene::floor().level()))
    .init_resource::<Heard>()
    .add_systems(Update, listen);
    app.finish();
    app.cleanup();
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

#[test]
fn many_characters_move_evenly_on_every_frame_whatever_the_frame_rate() {
    for rate in [24.0, 144.0] {
        let mut app = app(rate);
        let crowd: Vec<Entity> = (0..50)
            .map(|index| walker(&mut app, Vec3::X * index as f32))
            .collect();
        let camera = app.world_mut().spawn(FollowCamera::new(crowd[0])).id();
        run(&mut app, rate as u32);
        for _ in 0..30 {
            let watched = [crowd[0], crowd[49], camera];
            let before = watched.map(|entity| place(&app, entity).z);
            app.update();
            for (entity, before) in watched.into_iter().zip(before) {
                let speed = (before - place(&app, entity).z) * rate as f32;
                near(speed, 5.0, 0.02);
            }
        }
    }
}

#[test]
fn keys_drive_a_player_and_no_tap_is_lost_at_any_frame_rate() {
    for rate in [10.0, 500.0] {
        let mut app = app(rate);
        let player = app.world_mut().spawn(PlayerControls::default()).id();
        run(&mut app, 3);
        key(&mut app, KeyCode::KeyD, ButtonState::Pressed);
        for _ in 0..2 {
            key(&mut app, KeyCode::Space, ButtonState::Pressed);
            key(&mut app, KeyCode::Space, ButtonState::Released);
            app.update();
        }
        run(&mut app, (rate / 2.0) as u32);
        let events = app.world().resource::<Heard>().0.iter();
        let jumps = events
            .filter(|event| matches!(event, Event::Jumped | Event::DoubleJumped))
            .count();
        assert_eq!(
            jumps,
            if rate < 60.0 { 2 } else { 1 },
            "taps within one tick are one press"
        );
        assert!(place(&app, player).x > 1.0);
    }
}

#[test]
fn a_trigger_that_rests_a_little_above_zero_holds_nothing() {
    for (pull, is_held) in [(0.1, false), (0.8, true)] {
        let mut app = app(60.0);
        let player = walker(&mut app, Vec3::ZERO);
        app.world_mut()
            .entity_mut(player)
            .insert(PlayerControls::default());
        let mut gamepad = Gamepad::default();
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        run(&mut app, 3);
        gamepad.analog_mut().set(GamepadButton::RightTrigger2, pull);
        app.world_mut().entity_mut(pad).insert(gamepad);
        run(&mut app, 3);
        let input = character(&mut app, player).input;
        assert_eq!(input.held.has(Button::Grapple), is_held, "{pull}");
    }
}

#[test]
fn a_gamepad_drives_a_player() {
    let mut app = app(60.0);
    let player = app.world_mut().spawn(PlayerControls::default()).id();
    run(&mut app, 3);
    let mut gamepad = Gamepad::default();
    gamepad.analog_mut().set(GamepadAxis::LeftStickY, 1.0);
    gamepad.analog_mut().set(GamepadAxis::RightStickX, 1.0);
    gamepad.analog_mut().set(GamepadButton::East, 1.0);
    app.world_mut().spawn(gamepad);
    run(&mut app, 15);
    let character = character(&mut app, player);
    near(character.input.yaw, -50.0, 4.0);
    assert!(character.state.crouched && character.state.velocity.length() > 2.0);
}

#[test]
fn a_static_collider_of_the_game_blocks_and_is_cover_unless_tagged_or_gone() {
    let mut app = app(60.0);
    let player = walker(&mut app, Vec3::ZERO);
    let wall = app
        .world_mut()
        .spawn((
            RigidBody::Static,
            Collider::cuboid(6.0, 3.0, 1.0),
            Transform::from_xyz(0.0, 1.5, -3.5),
        ))
        .id();
    run(&mut app, 60);
    near(place(&app, player).z, -2.65, 0.01);
    character(&mut app, player).press(Button::Cover);
    run(&mut app, 10);
    assert_eq!(character(&mut app, player).state.mode.name(), "cover");
    let mut tags = SurfaceTags::default();
    tags.0.set(Tag::NoCover, true);
    app.world_mut().entity_mut(wall).insert(tags);
    run(&mut app, 3);
    assert_eq!(character(&mut app, player).state.mode.name(), "walk");
    app.world_mut().despawn(wall);
    run(&mut app, 60);
    assert!(place(&app, player).z < -6.0);
}

/// How many metres a character pushes a cube of this many kilograms in two seconds.
fn distance_pushed(mass: f32) -> f32 {
    let mut app = app(60.0);
    let player = walker(&mut app, Vec3::ZERO);
    let cube = (
        RigidBody::Dynamic,
        Collider::cuboid(1.0, 1.0, 1.0),
        Mass(mass),
        Transform::from_xyz(0.0, 0.5, -2.0),
    );
    let body = app.world_mut().spawn(cube).id();
    run(&mut app, 120);
    let end = place(&app, body);
    assert!(end.y > 0.4);
    assert!(end.distance(place(&app, player) + Vec3::Y * 0.5) > 0.8);
    -2.0 - end.z
}

#[test]
fn a_light_body_rests_on_the_level_and_is_pushed_farther_than_a_heavy_one() {
    let light = distance_pushed(10.0);
    let heavy = distance_pushed(5000.0);
    assert!(light > 2.0 && heavy < 0.2, "{light} and {heavy}");
}

#[test]
fn a_kinematic_body_of_the_game_carries_a_character() {
    let mut app = app(60.0);
    app.world_mut().spawn((
        RigidBody::Kinematic,
        Collider::cuboid(4.0, 0.4, 4.0),
        LinearVelocity(Vec3::X * 2.0),
        Transform::from_xyz(0.0, 1.8, 0.0),
    ));
    let rider = app
        .world_mut()
        .spawn((Character::default(), Transform::from_xyz(0.0, 2.1, 0.0)))
        .id();
    run(&mut app, 180);
    assert!(
        place(&app, rider).abs_diff_eq(Vec3::new(5.7, 2.0, 0.0), 0.4),
        "{}",
        place(&app, rider)
    );
}

/// Runs frames until the level has loaded on its own thread.
fn wait_until_ready(app: &mut App) -> LevelReady {
    let began = Instant::now();
    loop {
        assert!(began.elapsed().as_secs() < 120, "the level never loaded");
        app.update();
        std::thread::yield_now();
        let mut messages = app.world_mut().resource_mut::<Messages<LevelReady>>();
        if let Some(ready) = messages.drain().next() {
            return ready;
        }
    }
}

#[test]
fn a_level_that_loads_as_an_asset_gets_its_pictures_and_no_sketch() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("wall.png"), crate::paint::png(4, 2)).unwrap();
    let text = "block = [{ size = [4, 1, 4], material = '../wall.png' }]
        marker = [{ kind = 'image', file = '../wall.png' }]";
    std::fs::write(folder.path().join("maps/a.level.toml"), text).unwrap();
    let assets = AssetPlugin {
        file_path: folder.path().display().to_string(),
        ..default()
    };
    let mut app = app_with(60.0, assets);
    let server = app.world().resource::<AssetServer>();
    let source = LevelSource(server.load("maps/a.level.toml"));
    wait_until_ready(app.insert_resource(source));
    run(&mut app, 2);

    let world = app.world_mut();
    let mut objects = world.resource::<ActiveLevel>().0.objects.values();
    let paint = objects.find_map(|object| object.paint(None)).unwrap();
    assert_eq!(paint.aspect(), 2.0);
    assert_eq!(world.query::<&LevelMarker>().iter(world).count(), 0);
}

#[test]
fn a_level_loads_as_an_asset_with_its_imports_and_markers_and_plays_as_in_the_editor() {
    let folder = tempfile::tempdir().unwrap();
    let art = folder.path().join("art.glb");
    let path = folder.path().join("maps/a.level.toml");
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(&art, Level::sample().unwrap().to_glb(&art).unwrap()).unwrap();
    std::fs::write(
        &path,
        "import = [{ file = '../art.glb' }]\nmarker = [{ kind = 'finish', at = [1, 2, 3] }]",
    )
    .unwrap();
    let mut app = app_with(
        60.0,
        AssetPlugin {
            file_path: folder.path().display().to_string(),
            ..default()
        },
    );
    let source = LevelSource(
        app.world()
            .resource::<AssetServer>()
            .load("maps/a.level.toml"),
    );
    let level = Level::open(path, 1.0).unwrap().level;
    let start = level.start().unwrap();
    let player = walker(app.insert_resource(source), start.position);
    assert_eq!(wait_until_ready(&mut app).start, Some(start));
    run(&mut app, 150);

    let played = character(&mut app, player).clone();
    let profile = default();
    let world = parapet_runtime::world::World::new(&level, &profile);
    let mut state = State::new(start.position, 0.0);
    while state.tick < played.state.tick {
        (state, _) = step(&state, &played.input, &profile, &world);
    }
    assert!(state == played.state);
    assert!(state.position.distance(start.position) > 2.0);

    let world = app.world_mut();
    let mut markers = world.query_filtered::<&Transform, With<LevelMarker>>();
    assert_eq!(
        markers.single(world).unwrap().translation,
        vec3(1.0, 2.0, 3.0)
    );
    assert!(world.query::<&Collider>().iter(world).count() > 20);
}

#[test]
fn a_cut_that_a_game_moves_takes_its_opening_along() {
    let scene = Scene::floor()
        .solid([-9.0, 0.0, -3.0], [9.0, 3.0, -2.0])
        .with([4.0, 0.0, -4.0], [6.0, 2.5, -1.0], "cut = true");
    let mut app = app(60.0);
    app.insert_resource(ActiveLevel(scene.level()));
    let entity = walker(&mut app, Vec3::ZERO);
    run(&mut app, 60);
    assert!(place(&app, entity).z > -2.0);

    let mut level = app.world_mut().resource_mut::<ActiveLevel>();
    level.0.objects.values_mut().last().unwrap().placement.at.x = 0.0;
    run(&mut app, 60);
    assert!(place(&app, entity).z < -4.0);
}
