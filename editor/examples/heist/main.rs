//! A small game with a menu: slip past the guards, take the gems, and leave by the vault's door. Its
//! classes are its components, and saving its level in the editor updates it as it runs.
//!
//! `./dev example heist`, and `./dev run editor/examples/heist/assets/heist.level.toml`

mod guards;
mod loot;
mod menu;
mod player;

use std::path::Path;

use avian3d::PhysicsPlugins;
use bevy::prelude::*;
use parapet_runtime::prelude::*;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/heist/assets");

#[derive(States, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Playing,
}

/// How the heist is going, or how the last one went.
#[derive(Resource, Default)]
struct Progress {
    loot: u32,
    times_caught: u32,
    /// What the menu says about the last heist.
    outcome: Option<String>,
}

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: ASSETS.into(),
        ..default()
    };
    App::new()
        .add_plugins(DefaultPlugins.set(assets))
        .add_plugins((PhysicsPlugins::default(), ParapetPlugin, LevelMeshesPlugin))
        .init_state::<Screen>()
        .init_resource::<Progress>()
        .add_plugins((guards::plugin, loot::plugin, menu::plugin, player::plugin))
        .write_level_classes(Path::new(ASSETS).join("heist.game.toml"))
        .add_systems(Startup, add_daylight)
        .add_systems(OnEnter(Screen::Playing), enter_level)
        .add_systems(OnExit(Screen::Playing), leave_level)
        .add_systems(Update, report_failure)
        .run()
}

fn enter_level(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(LevelSource(assets.load("heist.level.toml")));
    commands.insert_resource(Progress::default());
}

fn leave_level(mut commands: Commands) {
    commands.remove_resource::<LevelSource>();
}

/// A level that is saved with a fault leaves the one that is being played as it was.
fn report_failure(
    mut failures: MessageReader<LevelFailed>,
    players: Query<(), With<PlayerControls>>,
    mut progress: ResMut<Progress>,
    mut screen: ResMut<NextState<Screen>>,
) {
    for failure in failures.read() {
        if players.is_empty() {
            progress.outcome = Some(failure.error.to_string());
            screen.set(Screen::Menu);
        }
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

/// An upright capsule that stands on its parent's origin.
fn figure(color: Color, assets: &AssetServer) -> impl Bundle {
    (
        Mesh3d(assets.add(Capsule3d::new(0.35, 1.1).into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(color))),
        Transform::from_xyz(0.0, 0.9, 0.0),
    )
}
