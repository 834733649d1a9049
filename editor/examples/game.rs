//! A whole game: it loads a level, draws it, and puts a player at its start. It uses only Bevy,
//! avian3d and `parapet-runtime`.
//!
//! `./dev example game [LEVEL]`

use std::path::PathBuf;

use avian3d::PhysicsPlugins;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use parapet_runtime::prelude::*;

const SAMPLE_LEVEL: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../assets/levels/sample.level.toml"
);

/// The level's file, within the folder of assets.
#[derive(Resource)]
struct LevelFile(PathBuf);

/// The player's progress through the level's checkpoints.
#[derive(Component)]
struct Run(Course);

fn main() -> std::io::Result<AppExit> {
    let argument = std::env::args().nth(1);
    let path = std::fs::canonicalize(argument.as_deref().unwrap_or(SAMPLE_LEVEL))?;
    // The level's own folder serves as the folder of assets.
    let assets = AssetPlugin {
        file_path: path.with_file_name("").display().to_string(),
        ..default()
    };
    let exit = App::new()
        .add_plugins(DefaultPlugins.set(assets))
        .add_plugins((PhysicsPlugins::default(), ParapetPlugin))
        .add_plugins((LevelMeshesPlugin, FiguresPlugin))
        .insert_resource(LevelFile(path.file_name().unwrap_or_default().into()))
        .add_systems(Startup, (load_level, add_daylight))
        .add_systems(Update, spawn_player.run_if(not(any_with_component::<Run>)))
        .add_systems(
            Update,
            quit_on_failure.run_if(not(any_with_component::<Run>)),
        )
        .add_systems(FixedUpdate, follow_course.after(ParapetSystems::Step))
        .run();
    Ok(exit)
}

fn load_level(mut commands: Commands, assets: Res<AssetServer>, file: Res<LevelFile>) {
    commands.insert_resource(LevelSource(assets.load(file.0.clone())));
}

fn quit_on_failure(mut failures: MessageReader<LevelFailed>, mut exit: MessageWriter<AppExit>) {
    for failure in failures.read() {
        error!("{}", failure.error);
        exit.write(AppExit::error());
    }
}

fn add_daylight(mut commands: Commands) {
    commands.insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)));
    commands.insert_resource(GlobalAmbientLight {
        brightness: 800.0,
        ..default()
    });
    let slanting_down = Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y);
    commands.spawn((DirectionalLight::default(), slanting_down));
}

/// Once the level has loaded, puts a player at its start, with a camera behind them.
fn spawn_player(
    mut commands: Commands,
    mut ready: MessageReader<LevelReady>,
    level: Res<ActiveLevel>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut cursor: Single<&mut CursorOptions>,
) {
    let Some(start) = ready.read().find_map(|message| message.start) else {
        return;
    };
    let profile = level.0.profile().unwrap_or_default();
    let has_model = profile.figure.is_some();
    let player = commands
        .spawn((
            Character::new(profile),
            PlayerControls::default(),
            Run(Course::new(&level.0, start)),
            Transform::from(start),
            Visibility::default(),
        ))
        .id();
    if !has_model {
        // A character's origin is at its feet, so the capsule is raised by half its height.
        commands.entity(player).with_child((
            Mesh3d(meshes.add(Capsule3d::new(0.35, 1.1))),
            MeshMaterial3d(materials.add(Color::srgb(0.9, 0.4, 0.1))),
            Transform::from_xyz(0.0, 0.9, 0.0),
        ));
    }
    // Bevy's default tonemapping needs its `tonemapping_luts` feature.
    commands.spawn((FollowCamera::new(player), Tonemapping::AcesFitted));

    cursor.grab_mode = CursorGrabMode::Locked;
    cursor.visible = false;
}

/// After a hazard or a fall, puts the player back at the last checkpoint.
fn follow_course(
    mut messages: MessageReader<CharacterEvent>,
    simulation: Res<Simulation>,
    player: Single<(Entity, &mut Character, &mut Run)>,
) {
    let (entity, mut character, mut run) = player.into_inner();
    let own = messages
        .read()
        .filter(|message| message.character == entity);
    let events: Vec<MoveEvent> = own.map(|message| message.event).collect();
    let has_asked_to_respawn = false;
    let respawn = run.0.follow(
        &character.state,
        &events,
        has_asked_to_respawn,
        &character.profile,
        simulation.world(),
    );
    if let Some(place) = respawn {
        character.teleport(place.position, place.yaw);
    }
}
