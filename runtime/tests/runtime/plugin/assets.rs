//! Levels and profiles as assets, from loading to leaving.

use parapet_runtime::movement::{State, step};
use tempfile::TempDir;

use super::*;

const YARD: &str = "version = 2
[[block]]
name = 'Floor'
size = [40, 1, 40]
at = [0, -1, 0]
[[block]]
name = 'Door'
size = [2, 2, 0.2]
at = [0, 0, -3]
[[marker]]
kind = 'start'
";

pub(super) fn app_over(folder: &TempDir) -> App {
    let assets = AssetPlugin {
        file_path: folder.path().display().to_string(),
        ..default()
    };
    unfinished_app(60.0, assets)
}

pub(super) fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    folder
}

pub(super) fn enter_yard(app: &mut App) -> LevelSource {
    let server = app.world().resource::<AssetServer>();
    let source = LevelSource(server.load("yard.level.toml"));
    app.insert_resource(source.clone());
    source
}

fn next<M: Message>(app: &mut App) -> M {
    wait_for(app, |world| {
        world.resource_mut::<Messages<M>>().drain().next()
    })
}

pub(super) fn wait_until_ready(app: &mut App) -> LevelReady {
    next(app)
}

pub(super) fn save(app: &App, folder: &TempDir, name: &'static str, text: &str) {
    std::fs::write(folder.path().join(name), text).unwrap();
    app.world().resource::<AssetServer>().reload(name);
}

#[test]
fn a_level_that_loads_as_an_asset_gets_its_pictures_and_no_sketch() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("wall.png"), crate::paint::png(4, 2)).unwrap();
    let text = "block = [{ size = [4, 1, 4], material = '../wall.png' }]
        marker = [{ kind = 'image', file = '../wall.png' }]";
    std::fs::write(folder.path().join("maps/a.level.toml"), text).unwrap();
    let mut app = finished(app_over(&folder));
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
    let mut app = finished(app_over(&folder));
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
    let mut bodies = world.query_filtered::<&Collider, With<LevelObject>>();
    let meshes = bodies.iter(world).filter_map(|it| it.shape().as_trimesh());
    assert!(meshes.map(|mesh| mesh.num_triangles()).sum::<usize>() > 240);
}

#[test]
fn a_level_is_left_and_entered_again_even_during_a_pause() {
    let folder = folder_with("yard.level.toml", YARD);
    let mut app = finished(app_over(&folder));
    pause(&mut app);
    let source = enter_yard(&mut app);
    for _ in 0..2 {
        let ready = wait_until_ready(&mut app);
        assert!(ready.start.is_some() && !ready.is_reload);
        assert!(object_named(&mut app, "Door").is_some());
        let floor = |app: &App| {
            let world = app.world().resource::<Simulation>().world();
            world.ray(Vec3::Y, Vec3::NEG_Y, 2.0)
        };
        assert!(floor(&app).is_some());

        app.world_mut().remove_resource::<LevelSource>();
        app.update();
        assert!(object_named(&mut app, "Door").is_none() && floor(&app).is_none());
        app.insert_resource(source.clone());
    }
}

#[test]
fn a_restart_and_the_same_source_again_both_bring_everything_back() {
    let folder = folder_with("yard.level.toml", YARD);
    let mut app = finished(app_over(&folder));
    let source = enter_yard(&mut app);
    wait_until_ready(&mut app);
    for is_by_source in [false, true] {
        let door = object_named(&mut app, "Door").unwrap();
        app.world_mut().despawn(door);
        run(&mut app, 30);
        if is_by_source {
            app.insert_resource(source.clone());
        } else {
            app.world_mut().resource_mut::<Simulation>().restart();
        }
        assert!(!wait_until_ready(&mut app).is_reload);
        assert!(app.world().resource::<Simulation>().tick <= 1);
        let player = walker(&mut app, Vec3::ZERO);
        run(&mut app, 60);
        near(place(&app, player).z, -2.55, 0.01);
    }
}

#[test]
fn saving_a_level_changes_what_was_edited_and_leaves_the_rest_of_play() {
    let folder = folder_with("yard.level.toml", YARD);
    let mut app = finished(app_over(&folder));
    enter_yard(&mut app);
    wait_until_ready(&mut app);
    let [door, floor] = ["Door", "Floor"].map(|name| object_named(&mut app, name).unwrap());
    transform(&mut app, door).translation.x = 5.0;
    run(&mut app, 2);

    let lower = YARD.replace("[0, -1, 0]", "[0, -2, 0]");
    save(&app, &folder, "yard.level.toml", &lower);
    assert!(wait_until_ready(&mut app).is_reload);
    assert_eq!(place(&app, floor).y, -2.0);
    assert_eq!(place(&app, door).x, 5.0);

    save(&app, &folder, "yard.level.toml", "[[block]]\nsize = 'big'");
    let error = next::<LevelFailed>(&mut app).error.to_string();
    assert!(error.contains("yard.level.toml: line 2"), "{error}");
    assert_eq!(object_named(&mut app, "Floor"), Some(floor));
}

#[test]
fn a_missing_level_or_import_is_a_failure_and_no_one_falls() {
    let with_hole = folder_with("yard.level.toml", "import = [{ file = 'ground.glb' }]");
    let empty = tempfile::tempdir().unwrap();
    for (folder, missing) in [(with_hole, "ground.glb"), (empty, "yard.level.toml")] {
        let mut app = finished(app_over(&folder));
        app.insert_resource(ActiveLevel::default());
        enter_yard(&mut app);
        let player = stander(&mut app, Vec3::ZERO);
        let error = next::<LevelFailed>(&mut app).error.to_string();
        assert!(error.contains(missing), "{error}");
        run(&mut app, 1);
        assert!(app.world().resource::<Messages<LevelFailed>>().is_empty());
        assert!(app.world().resource::<Messages<LevelReady>>().is_empty());
        run(&mut app, 30);
        assert_eq!(place(&app, player), Vec3::ZERO);
    }
}

#[test]
fn a_level_may_be_loaded_while_the_app_is_built_and_has_its_warnings() {
    let painted = YARD.replace("name = 'Door'", "material = 'lost.png'");
    let folder = folder_with("yard.level.toml", &painted);
    let mut app = app_over(&folder);
    let source = enter_yard(&mut app);
    let mut app = finished(app);
    wait_until_ready(&mut app);
    let levels = app.world().resource::<Assets<LevelAsset>>();
    let warnings = &levels.get(&source.0).unwrap().warnings;
    assert!(warnings[0].to_string().contains("lost.png"), "{warnings:?}");
}

#[test]
fn a_character_follows_its_profile_as_that_is_saved() {
    let folder = folder_with("hero.profile.toml", "walk.speed = 3");
    let mut app = finished(app_over(&folder));
    let player = walker(&mut app, Vec3::ZERO);
    let profile = app
        .world()
        .resource::<AssetServer>()
        .load("hero.profile.toml");
    app.world_mut()
        .entity_mut(player)
        .insert(ProfileSource(profile));
    let walks_at = |speed: f32| {
        move |world: &mut World| {
            let state = world.get::<Character>(player)?.state;
            let profile = &world.get::<Character>(player)?.profile;
            (profile.walk.speed == speed && state.velocity.z == -speed).then_some(())
        }
    };
    wait_for(&mut app, walks_at(3.0));
    save(&app, &folder, "hero.profile.toml", "walk.speed = 2");
    wait_for(&mut app, walks_at(2.0));
}
