//! What a game does to a character besides giving it input.

use super::*;

#[test]
fn a_write_to_the_transform_moves_or_turns_the_character() {
    let mut app = app(144.0);
    let player = stander(&mut app, Vec3::ZERO);
    character(&mut app, player).input.pitch = 20.0;
    run(&mut app, 10);
    let goal = vec3(7.0, 0.0, 3.0);
    transform(&mut app, player).translation = goal;
    for _ in 0..10 {
        app.update();
        assert!(place(&app, player).abs_diff_eq(goal, 0.01));
    }
    assert_eq!(character(&mut app, player).input.pitch, 20.0);

    transform(&mut app, player).look_to(Dir3::NEG_X, Dir3::Y);
    run(&mut app, 10);
    near(character(&mut app, player).state.facing, 90.0, 0.01);
    assert!(place(&app, player).abs_diff_eq(goal, 0.01));
}

#[test]
fn turning_a_character_on_every_frame_does_not_slow_it() {
    let mut app = app(60.0);
    let player = walker(&mut app, Vec3::ZERO);
    for _ in 0..60 {
        transform(&mut app, player).rotate_y(0.01);
        app.update();
    }
    near(
        character(&mut app, player).state.velocity.length(),
        5.0,
        0.05,
    );
}

#[test]
fn a_character_that_is_replaced_stays_where_it_was() {
    let mut app = app(60.0);
    let at = vec3(4.0, 0.0, -6.0);
    let player = stander(&mut app, at);
    run(&mut app, 5);
    let tactical = Character::new(Profile::load("tactical").unwrap());
    app.world_mut().entity_mut(player).insert(tactical);
    run(&mut app, 5);
    assert!(place(&app, player).abs_diff_eq(at, 0.01));
    *character(&mut app, player) = Character::default();
    run(&mut app, 5);
    assert!(place(&app, player).abs_diff_eq(at, 0.01));
}
