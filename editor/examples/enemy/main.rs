//! An enemy that takes cover from the player, peeks, and moves when it is flanked. Run it with
//! `./dev example enemy`.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use parapet_runtime::prelude::*;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/enemy");
/// It peeks and hides by turns, for this many ticks each.
const TURN_TICKS: u64 = 90;

#[derive(Component)]
struct Enemy {
    tactics: Tactics,
    follower: Follower,
}

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: ASSETS.into(),
        ..default()
    };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), ParapetPlugin, LevelMeshesPlugin))
        .add_systems(Startup, load_level)
        .add_systems(Update, spawn.run_if(not(any_with_component::<Enemy>)))
        .add_systems(FixedUpdate, think.before(ParapetSystems::Step))
        .run()
}

fn load_level(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(LevelSource(assets.load("yard.level.toml")));
    commands.insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)));
    commands.insert_resource(GlobalAmbientLight {
        brightness: 800.0,
        ..default()
    });
    let slanting_down = Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y);
    commands.spawn((DirectionalLight::default(), slanting_down));
}

fn spawn(
    mut commands: Commands,
    mut ready: MessageReader<LevelReady>,
    level: Res<ActiveLevel>,
    assets: Res<AssetServer>,
) -> Result {
    let Some(start) = ready.read().find_map(|message| message.start) else {
        return Ok(());
    };
    let file = format!("{ASSETS}/yard.tactics");
    let tactics = Tactics::load(file, &level.0, &Profile::default())?;
    let follower = Follower::new(&tactics);
    let body = |color: Color| {
        let capsule = Mesh::from(Capsule3d::new(0.35, 1.1)).translated_by(Vec3::Y * 0.9);
        let material = MeshMaterial3d(assets.add(StandardMaterial::from(color)));
        (Character::default(), Mesh3d(assets.add(capsule)), material)
    };
    let place = Transform::from_xyz(0.0, 0.0, -8.0);
    commands.spawn((
        body(Color::srgb(0.9, 0.1, 0.1)),
        place,
        Enemy { tactics, follower },
    ));
    let player = (PlayerControls::default(), Transform::from(start));
    let player = commands.spawn((body(Color::WHITE), player)).id();
    commands.spawn((FollowCamera::new(player), Tonemapping::AcesFitted));
    Ok(())
}

fn think(
    simulation: Res<Simulation>,
    player: Single<&Character, Without<Enemy>>,
    mut enemies: Query<(&mut Enemy, &mut Character, &mut Transform)>,
) {
    let threats = [player.state.position];
    for (mut enemy, mut character, mut transform) in &mut enemies {
        let Enemy { tactics, follower } = &mut *enemy;
        let state = character.state;
        let rules = Rules::new(simulation.world(), &player.profile);
        let is_safe = |spot: &Spot| !spot.is_flanked(&threats, rules);
        if !follower.spot().is_some_and(is_safe) || follower.progress() == Progress::Blocked {
            let query = CoverQuery::new(state.position, threats);
            if let Some(spot) = tactics.cover(&query, rules).next() {
                follower.take_cover(spot, threats);
            }
        }
        let is_turn = (state.tick / TURN_TICKS).is_multiple_of(2);
        let spot = follower.spot().filter(|_| is_turn);
        follower.peek = spot.and_then(|spot| spot.peek_at(&threats, rules));
        character.input = follower.input(&state, rules, &threats);
        transform.scale.y = player.profile.body.height_when(state.crouched) / 1.8;
    }
}
