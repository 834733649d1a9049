//! The thief, and the camera.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use parapet_runtime::level::Start;
use parapet_runtime::prelude::*;

use crate::{Screen, figure};

const THIEF: Color = Color::srgb(0.15, 0.3, 0.7);

/// Where the thief goes back to when caught.
#[derive(Component)]
pub struct Hideout(pub Start);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_camera)
        .add_systems(Update, spawn_thief.run_if(in_state(Screen::Playing)));
}

fn spawn_camera(mut commands: Commands) {
    // Bevy's default tonemapping needs its `tonemapping_luts` feature.
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted));
}

fn spawn_thief(
    mut commands: Commands,
    mut ready: MessageReader<LevelReady>,
    assets: Res<AssetServer>,
    camera: Single<Entity, With<Camera3d>>,
) {
    let mut beginnings = ready.read().filter(|message| !message.is_reload);
    let Some(start) = beginnings.find_map(|message| message.start) else {
        return;
    };
    let thief = commands.spawn((
        PlayerControls::default(),
        Hideout(start),
        Transform::from(start),
        Visibility::default(),
        DespawnOnExit(Screen::Playing),
    ));
    let thief = thief.id();
    commands.spawn((figure(THIEF, &assets), ChildOf(thief)));
    commands.entity(*camera).insert(FollowCamera::new(thief));
}
