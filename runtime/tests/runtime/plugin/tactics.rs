//! Baked tactics in a game: the frozen file of the first version, as an asset, with a follower.

use parapet_runtime::plugin::TacticsAsset;
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::{CoverQuery, Follower, PathQuery, Progress, Tactics};

use super::assets::{app_over, enter_yard, folder_with, wait_until_ready};
use super::*;

const LEVEL: &str = include_str!("../../../../tests/frozen/tactics-1.level.toml");
const BAKED: &[u8] = include_bytes!("../../../../tests/frozen/tactics-1.tactics");

#[test]
fn the_first_version_loads_as_an_asset_and_its_follower_climbs_and_takes_cover() {
    let folder = folder_with("yard.level.toml", LEVEL);
    std::fs::write(folder.path().join("yard.tactics"), BAKED).unwrap();
    let mut app = app_over(&folder);
    app.finish();
    enter_yard(&mut app);
    let start = wait_until_ready(&mut app).start.unwrap();
    let handle: Handle<TacticsAsset> = app.world().resource::<AssetServer>().load("yard.tactics");
    let asset = wait_for(&mut app, |world| {
        world
            .resource::<Assets<TacticsAsset>>()
            .get(&handle)
            .cloned()
    });
    let profile = parapet_runtime::profile::Profile::default();
    let stale = asset.for_level(&Level::default(), &profile).unwrap_err();
    assert!(stale.to_string().starts_with("yard.tactics: it is stale"));
    let level = &app.world().resource::<ActiveLevel>().0;
    let tactics = asset.for_level(level, &profile).unwrap();

    let world = app.world().resource::<Simulation>().world().clone();
    let rules = Rules::new(&world, &profile);
    let bot = app
        .world_mut()
        .spawn((Character::default(), Transform::from(start)))
        .id();
    let mut finish = |follower: &mut Follower| {
        for _ in 0..600 {
            let mut character = app.world_mut().get_mut::<Character>(bot).unwrap();
            character.input = follower.input(&character.state, rules, &[]);
            app.update();
        }
        let feet = app.world().get::<Character>(bot).unwrap().state.position;
        (follower.progress(), feet)
    };
    let mut follower = Follower::new(&tactics);
    follower.go_to(PathQuery::new(start.position, Vec3::Y * 1.15));
    let (progress, feet) = finish(&mut follower);
    assert!(progress == Progress::Arrived && feet.y > 1.1, "{feet}");

    let query = CoverQuery::new(start.position, [Vec3::Z * 30.0]);
    follower.take_cover(tactics.cover(&query, rules).next().unwrap(), []);
    let (progress, feet) = finish(&mut follower);
    assert!(progress == Progress::InCover && feet.z < -1.0, "{feet}");
}

#[test]
fn the_example_is_baked_for_its_level_and_is_short() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../editor/examples/enemy");
    let level = Level::open(format!("{folder}/yard.level.toml"), 1.0)
        .unwrap()
        .level;
    Tactics::load(format!("{folder}/yard.tactics"), &level, &default()).unwrap();
    let source = std::fs::read_to_string(format!("{folder}/main.rs")).unwrap();
    assert!(source.lines().count() < 100);
}
