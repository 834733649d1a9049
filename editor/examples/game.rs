//! A whole game: it loads a level, draws it, and puts a player at its start. It uses only Bevy and `parapet-runtime`.
//!
//! `./dev example game [LEVEL]`

use std::path::PathBuf;

use avian3d::PhysicsPlugins;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use parapet_runtime::movement::Event;
use parapet_runtime::plugin::{
    Character, CharacterEvent, FollowCamera, LevelMeshesPlugin, LevelReady, LevelSource, ParapetPlugin, PlayerControls,
};

#[derive(Resource)]
struct Spawn(parapet_runtime::level::Start);

fn main() -> std::io::Result<()> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/levels/sample.level.toml");
    let level = std::path::absolute(std::env::args().nth(1).unwrap_or(sample.into()))?;
    let (file_path, name) = (level.with_file_name("").display().to_string(), PathBuf::from_iter(level.file_name()));
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path, ..default() }))
        .add_plugins((PhysicsPlugins::default(), ParapetPlugin, LevelMeshesPlugin))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)))
        .insert_resource(GlobalAmbientLight { brightness: 800.0, ..default() })
        .add_systems(Startup, move |mut commands: Commands, assets: Res<AssetServer>| {
            commands.insert_resource(LevelSource(assets.load(name.clone())));
            commands
                .spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y)));
        })
        .add_systems(
            Update,
            (spawn_player.run_if(not(resource_exists::<Spawn>)), respawn.run_if(resource_exists::<Spawn>)),
        )
        .run();
    Ok(())
}

fn spawn_player(
    mut commands: Commands,
    mut ready: MessageReader<LevelReady>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut cursor: Single<&mut CursorOptions>,
) {
    let Some(start) = ready.read().find_map(|level| level.start) else { return };
    let place =
        Transform::from_translation(start.position).with_rotation(Quat::from_rotation_y(start.yaw.to_radians()));
    let figure =
        (Mesh3d(meshes.add(Capsule3d::new(0.35, 1.1))), MeshMaterial3d(materials.add(Color::srgb(0.9, 0.4, 0.1))));
    let player = (
        PlayerControls::default(),
        place,
        Visibility::default(),
        children![(figure, Transform::from_xyz(0.0, 0.9, 0.0))],
    );
    let player = commands.spawn(player).id();
    commands.spawn(FollowCamera::new(player));
    commands.insert_resource(Spawn(start));
    (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
}

fn respawn(mut events: MessageReader<CharacterEvent>, spawn: Res<Spawn>, mut player: Single<&mut Character>) {
    if events.read().any(|it| it.event == Event::TouchedHazard) || player.state.position.y < spawn.0.position.y - 100.0
    {
        player.teleport(spawn.0.position, spawn.0.yaw);
    }
}
