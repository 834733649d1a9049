//! The level's objects as entities that a game moves, changes and despawns.

use super::*;

const DOOR_FACE: f32 = -2.65;

fn with_door() -> Scene {
    Scene::floor().with([-2.0, 0.0, -3.2], [2.0, 3.0, -3.0], "name = 'Door'")
}

fn edit(app: &mut App, name: &str, change: impl FnOnce(&mut parapet_runtime::level::Object)) {
    let mut level = app.world_mut().resource_mut::<ActiveLevel>();
    let mut objects = level.0.objects.values_mut();
    change(objects.find(|object| object.name == name).unwrap());
}

#[test]
fn a_door_opens_to_characters_and_to_rays_alike_however_it_is_opened() {
    let ways: [fn(&mut App, Entity); 6] = [
        |app, door| transform(app, door).translation.y += 4.0,
        |app, door| app.world_mut().entity_mut(door).despawn(),
        |app, door| _ = app.world_mut().entity_mut(door).insert(ColliderDisabled),
        |app, door| {
            _ = app
                .world_mut()
                .entity_mut(door)
                .insert(CollisionLayers::NONE)
        },
        |app, _| edit(app, "Door", |door| door.hidden = true),
        |app, _| edit(app, "Door", |door| door.placement.at.x = 9.0),
    ];
    for (way, open) in ways.into_iter().enumerate() {
        let mut app = app_in(with_door());
        let door = object_named(&mut app, "Door").unwrap();
        let player = walker(&mut app, Vec3::ZERO);
        run(&mut app, 60);
        near(place(&app, player).z, DOOR_FACE, 0.01);
        let beside = vec3(1.0, 1.0, 0.0);
        assert_eq!(ray(&mut app, beside, default()), Some(door));

        open(&mut app, door);
        run(&mut app, 60);
        assert!(place(&app, player).z < -5.0, "way {way}");
        assert_eq!(ray(&mut app, beside, default()), None, "way {way}");
    }
}

#[test]
fn a_door_that_has_swung_is_cover_where_it_comes_to_rest() {
    let mirrored = "name = 'Door'\nscale = [-2, 1, 1]\nyaw = 90";
    let mut app = app_in(Scene::floor().with([-1.0, 0.0, -3.2], [1.0, 3.0, -3.0], mirrored));
    let door = object_named(&mut app, "Door").unwrap();
    for _ in 0..30 {
        transform(&mut app, door).rotate_y(3f32.to_radians());
        app.update();
    }
    let player = walker(&mut app, Vec3::X * 1.5);
    run(&mut app, 60);
    near(place(&app, player).z, DOOR_FACE, 0.01);
    character(&mut app, player).press(Button::Cover);
    run(&mut app, 10);
    assert_eq!(character(&mut app, player).state.mode.name(), "cover");
}

#[test]
fn an_object_that_is_moved_or_turned_by_its_transform_carries_its_rider() {
    let deck = Scene::floor().with([-3.0, 1.0, -3.0], [3.0, 1.5, 3.0], "name = 'Deck'");
    let slide: fn(&mut Transform) = |it| it.translation += vec3(0.04, 0.01, 0.0);
    let turn: fn(&mut Transform) = |it| it.rotate_y(0.9f32.to_radians());
    for (change, end) in [(slide, vec3(6.0, 2.5, 0.0)), (turn, vec3(0.0, 1.5, -2.0))] {
        let mut app = app_in(deck.clone());
        let platform = object_named(&mut app, "Deck").unwrap();
        let rider = stander(&mut app, vec3(2.0, 1.5, 0.0));
        run(&mut app, 5);
        for _ in 0..100 {
            change(&mut transform(&mut app, platform));
            app.update();
        }
        run(&mut app, 30);
        let at = place(&app, rider);
        assert!(at.abs_diff_eq(end, 0.08), "{at}");
    }
}

#[test]
fn a_platform_of_the_level_takes_its_entity_and_its_collider_along() {
    let lift = "name = 'Lift'\nmoves = { by = [0, 4, 0], seconds = 1, wait = 1 }";
    let mut app = app_in(Scene::floor().with([-1.0, 0.0, -5.0], [1.0, 1.0, -3.0], lift));
    let lift = object_named(&mut app, "Lift").unwrap();
    run(&mut app, 150);
    assert_eq!(place(&app, lift), vec3(0.0, 4.0, -4.0));
    assert_eq!(ray(&mut app, Vec3::Y * 4.5, default()), Some(lift));
}

#[test]
fn editing_one_object_leaves_every_other_as_it_is() {
    let crate_lines = "name = 'Crate'\nmass = 10";
    let mut app = app_in(with_door().with([5.0, 3.0, 0.0], [6.0, 4.0, 1.0], crate_lines));
    let [door, prop] = ["Door", "Crate"].map(|name| object_named(&mut app, name).unwrap());
    let shape_of = |app: &App| app.world().get::<Collider>(door).unwrap().shape().clone();
    let shape = shape_of(&app);
    for _ in 0..90 {
        edit(&mut app, "Door", |door| door.placement.at.y += 0.05);
        app.update();
    }
    near(place(&app, prop).y, 0.0, 0.02);
    near(place(&app, door).y, 4.5, 1e-3);
    assert!(std::sync::Arc::ptr_eq(&shape.0, &shape_of(&app).0));

    let id = app.world().get::<LevelObject>(door).unwrap().id;
    assert_eq!(
        app.world().resource::<LevelObjects>().entity(id),
        Some(door)
    );
}

#[test]
fn what_the_game_did_to_an_object_outlasts_a_cut_that_moves_in_it() {
    let cut = "name = 'Hole'\ncut = true";
    for is_despawned in [false, true] {
        let mut app = app_in(with_door().with([1.0, 1.0, -4.0], [1.5, 2.0, -2.0], cut));
        let door = object_named(&mut app, "Door").unwrap();
        if is_despawned {
            app.world_mut().despawn(door);
        } else {
            transform(&mut app, door).translation.y += 4.0;
        }
        run(&mut app, 2);
        edit(&mut app, "Hole", |hole| hole.placement.at.x = -1.25);
        let player = walker(&mut app, Vec3::ZERO);
        run(&mut app, 90);
        assert!(place(&app, player).z < -5.0);
    }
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
