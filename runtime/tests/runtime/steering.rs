//! Steering a sprinting jump by turning the view.

use parapet_runtime::math::yaw_of;
use parapet_runtime::movement::Button::{Jump, Sprint};

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, Player, Scene, near};

/// Half a second into a sprinting jump, having turned the view by `turn` degrees after takeoff.
fn in_flight(mut player: Player, turn: f32, steers: bool) -> Player {
    player.steers_in_air = steers;
    player
        .hold(1.0, FORWARD, &[Sprint])
        .tick(FORWARD, &[Sprint, Jump]);
    player.tick(FORWARD, &[Sprint]);
    let mut player = player.looking(turn, 0.0);
    player.hold(0.5, FORWARD, &[Sprint]);
    player
}

#[test]
fn the_flight_follows_the_view_at_its_rate_and_keeps_its_speed() {
    for (yaw, rate) in yaws_and_rates() {
        for (turn, expected) in [(0.0, 0.0), (20.0, 20.0), (-50.0, -37.5)] {
            let player = in_flight(
                Scene::floor().turned(yaw).play([0.0; 3]).at_rate(rate),
                turn,
                true,
            );
            near(yaw_of(player.velocity()), expected, 0.5);
            near(player.speed(), 9.0, 0.01);
        }
    }
}

#[test]
fn a_profile_can_switch_that_off() {
    let mut player = Scene::floor().play([0.0; 3]);
    player.profile.jump.air_turn = 0.0;
    near(yaw_of(in_flight(player, 20.0, true).velocity()), 0.0, 0.01);
}

#[test]
fn input_that_doesnt_ask_for_it_flies_straight() {
    let player = in_flight(Scene::floor().play([0.0; 3]), 20.0, false);
    near(yaw_of(player.velocity()), 0.0, 0.01);
}
