//! The game's own colliders and bodies.

use parapet_runtime::level::Tag;

use super::*;

#[test]
fn a_static_collider_of_the_game_blocks_and_is_cover_unless_tagged_or_gone() {
    let mut app = app(60.0);
    let player = walker(&mut app, Vec3::ZERO);
    let wall = app
        .world_mut()
        .spawn((
            RigidBody::Static,
            Collider::cuboid(6.0, 3.0, 1.0),
            Transform::from_xyz(0.0, 1.5, -3.5),
        ))
        .id();
    run(&mut app, 60);
    near(place(&app, player).z, -2.65, 0.01);
    character(&mut app, player).press(Button::Cover);
    run(&mut app, 10);
    assert_eq!(character(&mut app, player).state.mode.name(), "cover");
    let mut tags = SurfaceTags::default();
    tags.0.set(Tag::NoCover, true);
    app.world_mut().entity_mut(wall).insert(tags);
    run(&mut app, 3);
    assert_eq!(character(&mut app, player).state.mode.name(), "walk");
    app.world_mut().despawn(wall);
    run(&mut app, 60);
    assert!(place(&app, player).z < -6.0);
}

/// How many metres a character pushes a cube of this many kilograms in two seconds.
fn distance_pushed(mass: f32) -> f32 {
    let mut app = app(60.0);
    let player = walker(&mut app, Vec3::ZERO);
    let cube = (
        RigidBody::Dynamic,
        Collider::cuboid(1.0, 1.0, 1.0),
        Mass(mass),
        Transform::from_xyz(0.0, 0.5, -2.0),
    );
    let body = app.world_mut().spawn(cube).id();
    run(&mut app, 120);
    let end = place(&app, body);
    assert!(end.y > 0.4);
    assert!(end.distance(place(&app, player) + Vec3::Y * 0.5) > 0.8);
    -2.0 - end.z
}

#[test]
fn a_light_body_rests_on_the_level_and_is_pushed_farther_than_a_heavy_one() {
    let light = distance_pushed(10.0);
    let heavy = distance_pushed(5000.0);
    assert!(light > 2.0 && heavy < 0.2, "{light} and {heavy}");
}

#[test]
fn a_kinematic_body_of_the_game_carries_a_character() {
    let mut app = app(60.0);
    app.world_mut().spawn((
        RigidBody::Kinematic,
        Collider::cuboid(4.0, 0.4, 4.0),
        LinearVelocity(Vec3::X * 2.0),
        Transform::from_xyz(0.0, 1.8, 0.0),
    ));
    let rider = app
        .world_mut()
        .spawn((Character::default(), Transform::from_xyz(0.0, 2.1, 0.0)))
        .id();
    run(&mut app, 180);
    assert!(
        place(&app, rider).abs_diff_eq(Vec3::new(5.7, 2.0, 0.0), 0.4),
        "{}",
        place(&app, rider)
    );
}

#[test]
fn a_platform_that_is_moved_by_its_transform_carries_its_rider() {
    for kind in [RigidBody::Kinematic, RigidBody::Static] {
        for rate in [25.0, 144.0] {
            let mut app = app(rate);
            let deck = (
                kind,
                Collider::cuboid(4.0, 0.4, 4.0),
                Transform::from_xyz(0.0, 1.8, 0.0),
            );
            let platform = app.world_mut().spawn(deck).id();
            let rider = stander(&mut app, Vec3::Y * 2.1);
            run(&mut app, rate as u32);
            for _ in 0..3 * rate as u32 {
                transform(&mut app, platform).translation += vec3(2.0, 0.5, 0.0) / rate as f32;
                app.update();
            }
            run(&mut app, rate as u32);
            let at = place(&app, rider);
            assert!(
                at.abs_diff_eq(vec3(6.0, 3.5, 0.0), 0.12),
                "{kind:?} at {rate}: {at}"
            );
        }
    }
}

#[test]
fn a_collider_blocks_only_the_characters_whose_layers_meet_it() {
    let players = CollisionLayers::new(0b010, LayerMask::ALL);
    let enemies = CollisionLayers::new(0b100, LayerMask::ALL);
    let only_enemies = CollisionLayers::new(0b001, 0b100);
    for kind in [RigidBody::Static, RigidBody::Kinematic] {
        let mut app = app(60.0);
        let shape = Collider::cuboid(9.0, 3.0, 1.0);
        let field = (
            kind,
            shape,
            only_enemies,
            Transform::from_xyz(0.0, 1.5, -3.5),
        );
        app.world_mut().spawn(field);
        let crowd = [-2.0, 0.0, 2.0].map(|x| walker(&mut app, Vec3::X * x));
        app.world_mut().entity_mut(crowd[0]).insert(players);
        app.world_mut().entity_mut(crowd[1]).insert(enemies);
        run(&mut app, 90);
        let is_through = crowd.map(|entity| place(&app, entity).z < -4.0);
        assert_eq!(is_through, [true, false, true], "{kind:?}");
    }
}
