//! Whose a collider is.

use bevy::ecs::system::RunSystemOnce;

use super::*;

fn owner_of(app: &mut App, collider: Entity) -> Option<Entity> {
    let find = move |owners: ColliderOwners| owners.character(collider).or(owners.object(collider));
    app.world_mut().run_system_once(find).unwrap()
}

fn give_head(app: &mut App, character: Entity) -> Entity {
    let head = (Collider::sphere(0.4), Transform::from_xyz(0.0, 2.0, 0.0));
    app.world_mut().spawn((head, ChildOf(character))).id()
}

#[test]
fn a_shooter_leaves_itself_out_and_learns_whom_it_hit() {
    let mut app = app_in(Scene::floor().with([-2.0, 0.0, -9.0], [2.0, 5.0, -8.0], "name = 'Wall'"));
    let shooter = stander(&mut app, Vec3::ZERO);
    let target = stander(&mut app, Vec3::NEG_Z * 5.0);
    give_head(&mut app, shooter);
    let head = give_head(&mut app, target);
    run(&mut app, 5);

    let own_parts = move |owners: ColliderOwners| Vec::from_iter(owners.parts_of(shooter));
    let excluded = app.world_mut().run_system_once(own_parts).unwrap();
    let filter = SpatialQueryFilter::from_excluded_entities(excluded);
    let hits = [1.0, 2.1, 4.0].map(|y| ray(&mut app, Vec3::Y * y, filter.clone()).unwrap());
    assert_eq!(hits[1], head);
    let wall = object_named(&mut app, "Wall");
    let owners = hits.map(|hit| owner_of(&mut app, hit));
    assert_eq!(owners, [Some(target), Some(target), wall]);

    app.world_mut().despawn(target);
    run(&mut app, 2);
    assert_eq!(ray(&mut app, Vec3::Y, filter), wall);
}

#[test]
fn a_pickup_learns_who_took_it_and_only_those_in_its_layers_can() {
    let mut app = app(60.0);
    let pickup = (
        Sensor,
        Collider::cuboid(9.0, 1.0, 1.0),
        CollisionLayers::new(0b01, 0b10),
        CollidingEntities::default(),
        Transform::from_xyz(0.0, 1.0, 0.0),
    );
    let pickup = app.world_mut().spawn(pickup).id();
    let [player, _enemy] = [-2.0, 2.0].map(|x| stander(&mut app, Vec3::X * x));
    let players = CollisionLayers::new(0b10, LayerMask::ALL);
    app.world_mut().entity_mut(player).insert(players);
    run(&mut app, 10);
    let touching = app
        .world()
        .get::<CollidingEntities>(pickup)
        .unwrap()
        .clone();
    let takers = Vec::from_iter(touching.iter().map(|it| owner_of(&mut app, *it)));
    assert_eq!(takers, [Some(player)]);
}

#[test]
fn hitboxes_hinder_no_one() {
    let mut app = app(60.0);
    let [plain, armoured] = [0.0, 3.0].map(|x| walker(&mut app, Vec3::X * x));
    let chest = (
        Collider::capsule(0.4, 1.0),
        Transform::from_xyz(0.0, 0.9, 0.0),
    );
    app.world_mut().spawn((chest, ChildOf(armoured)));
    let neck = app
        .world_mut()
        .spawn((Transform::from_xyz(0.0, -0.4, -0.3), ChildOf(armoured)))
        .id();
    give_head(&mut app, neck);
    run(&mut app, 120);
    let expected = place(&app, plain) + Vec3::X * 3.0;
    assert!(place(&app, armoured).abs_diff_eq(expected, 1e-3));
    assert!(expected.z < -9.0);
}

#[test]
fn a_character_stands_on_the_level_whatever_its_layers() {
    let mut app = app(60.0);
    let ghost = stander(&mut app, Vec3::ZERO);
    app.world_mut()
        .entity_mut(ghost)
        .insert(CollisionLayers::NONE);
    run(&mut app, 30);
    near(place(&app, ghost).y, 0.0, 0.01);
}
