//! Launches, and the speed multiplier.

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::{Button, Event};

use crate::scene::{FORWARD, Player, RATES, STILL, Scene, near};

fn in_cover() -> Player {
    let wall = Scene::floor().solid([-20.0, 0.0, -2.0], [20.0, 3.0, -1.0]);
    let mut player = wall.play([0.0, 0.0, -0.5]);
    player.until("cover", STILL, &[Button::Cover]);
    player.hold(0.5, STILL, &[]);
    player
}

#[test]
fn a_launch_makes_the_same_arc_from_any_mode() {
    for rate in RATES {
        let mut standing = Scene::floor().play([0.0; 3]);
        standing.hold(0.2, STILL, &[]);
        let mut dashing = Scene::floor().play([0.0; 3]);
        dashing.until("dash", FORWARD, &[Button::Dash]);
        for player in [standing, dashing, in_cover()] {
            let mut player = player.at_rate(rate);
            let from = player.at();
            player.state.launch(Vec3::new(0.0, 8.0, 5.0));
            player.hold(1.0, STILL, &[]);
            // Under a gravity of 16 m/s², it is in the air for a second.
            near(player.highest(), 2.0, 0.02);
            near(player.at().z - from.z, 5.0, 0.05);
        }
    }
}

#[test]
fn a_launch_ends_cover_with_its_event_and_is_held_to_the_top_speed() {
    let mut player = in_cover();
    player.state.launch(Vec3::NAN);
    assert_eq!(player.tick(STILL, &[]).mode(), "cover");
    player.state.launch(Vec3::Y * 1e9);
    player.tick(STILL, &[]);
    assert_eq!(player.count(Event::CoverLeft), 1);
    near(player.velocity().y, player.profile.jump.max_speed, 0.5);
}

#[test]
fn the_speed_multiplier_scales_walking_sprinting_and_moving_along_cover() {
    let speed_of = |mut player: Player, factor: f32, movement: Vec2, held: &[Button]| {
        player.state.set_speed_multiplier(factor);
        let from = player.hold(1.0, movement, held).at();
        player.hold(1.0, movement, held).at().distance(from)
    };
    let open = || Scene::floor().play([0.0; 3]);
    let along_cover = speed_of(in_cover(), 1.0, Vec2::X, &[]);
    assert!(along_cover > 1.0);
    for factor in [0.0, 0.5, 2.0] {
        near(speed_of(open(), factor, FORWARD, &[]), 5.0 * factor, 0.01);
        near(
            speed_of(open(), factor, FORWARD, &[Button::Sprint]),
            9.0 * factor,
            0.01,
        );
        near(
            speed_of(in_cover(), factor, Vec2::X, &[]),
            along_cover * factor,
            0.01,
        );
    }
}

#[test]
fn the_speed_multiplier_outlasts_a_teleport_and_stays_in_its_range() {
    let mut state = Scene::floor().play([0.0; 3]).state;
    for (asked, given) in [(0.5, 0.5), (-1.0, 0.0), (1e9, 10.0), (f32::NAN, 1.0)] {
        state.set_speed_multiplier(asked);
        state.teleport(Vec3::ONE, 0.0);
        assert_eq!(state.speed_multiplier(), given);
    }
}
