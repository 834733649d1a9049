//! A whole game: it loads a level, draws it, and puts a player at its start. It uses only Bevy and `parapet-runtime`.
//!
//! `./dev example game [LEVEL]`

use std::path::PathBuf;

use avian3d::PhysicsPlugins;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use parapet_runtime::course::Course;
use parapet_runtime::plugin::*;

#[derive(Component)]
struct Run(Course);

fn main() -> std::io::Result<()> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/levels/sample.level.toml");
    let level = std::fs::canonicalize(std::env::args().nth(1).unwrap_or(sample.into()))?;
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
        .add_systems(Update, spawn_player.run_if(not(any_with_component::<Run>)))
        .add_systems(FixedUpdate, follow_course.after(ParapetSystems::Step))
        .run();
    Ok(())
}

fn spawn_player(
    mut commands: Commands,
    (mut ready, level): (MessageReader<LevelReady>, Res<ActiveLevel>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut cursor: Single<&mut CursorOptions>,
) {
    let Some(start) = ready.read().find_map(|level| level.start) else { return };

    let figure =
        (Mesh3d(meshes.add(Capsule3d::new(0.35, 1.1))), MeshMaterial3d(materials.add(Color::srgb(0.9, 0.4, 0.1))));
    let player = (
        PlayerControls::default(),
        Run(Course::new(&level.0, start)),
        Transform::from(start),
        Visibility::default(),
        children![(figure, Transform::from_xyz(0.0, 0.9, 0.0))],
    );
    let player = commands.spawn(player).id();
    commands.spawn(FollowCamera::new(player));

    (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
}

/// After a hazard or a fall, the player is back at the last checkpoint.
fn follow_course(
    mut events: MessageReader<CharacterEvent>,
    game: Res<Simulation>,
    player: Single<(&mut Character, &mut Run)>,
) {
    let ((mut player, mut run), events) = (player.into_inner(), Vec::from_iter(events.read().map(|it| it.event)));
    if let Some(place) = run.0.follow(&player.state, &events, false, &player.profile, game.world()) {
        player.teleport(place.position, place.yaw);
    }
}
