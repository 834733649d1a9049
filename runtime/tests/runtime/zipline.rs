//! Catching a zipline, riding it and letting go.

use parapet_runtime::movement::Button::Jump;

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, STILL, Scene, near};

/// From a platform 8 m up, for 40 m toward −Z.
fn downhill() -> Scene {
    Scene::floor()
        .solid([-2.0, 0.0, -2.0], [2.0, 8.0, 2.0])
        .leading("zipline", [0.0, 10.8, 1.0], [0.0, 2.8, -39.0])
}

#[test]
fn a_jump_catches_it_and_the_ride_gains_speed_to_its_end() {
    for (yaw, rate) in yaws_and_rates() {
        let mut player = downhill().turned(yaw).play([0.2, 8.0, 0.0]).at_rate(rate);
        assert_eq!(player.hold(0.3, STILL, &[]).modes(), ["walk"]);
        player.tick(STILL, &[Jump]).until("zipline", STILL, &[]);
        let at_first = player.hold(0.5, STILL, &[]).velocity().length();
        let later = player.hold(1.0, STILL, &[]).velocity().length();
        // Gravity along a slope of one in five.
        near(later - at_first, 16.0 * 0.2f32.atan().sin(), 0.1);
        near(player.at().x, 0.0, 0.01);
        player.until("fall", STILL, &[]);
        near(player.at().z, -39.0, 0.4);
        assert!(player.until("walk", STILL, &[]).at().z > -42.0);
    }
}

#[test]
fn jump_lets_go_with_the_speed_and_the_cable_is_not_caught_again() {
    let mut player = downhill().play([0.0, 8.0, 0.0]);
    player
        .tick(STILL, &[])
        .tick(STILL, &[Jump])
        .hold(1.5, STILL, &[]);
    let riding = player.speed();
    near(player.tick(STILL, &[Jump]).speed(), riding, 0.01);
    player.until("walk", STILL, &[]);
    assert_eq!(
        player.modes()[player.modes().len() - 3..],
        ["zipline", "fall", "walk"]
    );
    assert!(player.at().z > -30.0);
}

#[test]
fn a_level_one_goes_the_way_that_is_faced_and_a_sloping_one_downhill() {
    for (far_height, expected) in [(2.8, 1.0), (2.0, -1.0)] {
        let scene = Scene::floor().leading("zipline", [0.0, 2.8, 9.0], [0.0, far_height, -9.0]);
        let mut player = scene.play([0.0; 3]).looking(180.0, 0.0);
        player
            .tick(STILL, &[])
            .tick(STILL, &[Jump])
            .until("zipline", FORWARD, &[]);
        assert_eq!(player.hold(0.2, STILL, &[]).velocity().z.signum(), expected);
    }
}

#[test]
fn a_wall_across_it_drops_the_character() {
    let scene = downhill().solid([-5.0, 0.0, -21.0], [5.0, 20.0, -20.0]);
    let mut player = scene.play([0.0, 8.0, 0.0]);
    player
        .tick(STILL, &[])
        .tick(STILL, &[Jump])
        .hold(5.0, STILL, &[]);
    assert_eq!(player.mode(), "walk");
    near(player.at().z, -19.6, 0.1);
}
