//! Hanging from a ledge, and going along it.

use parapet_runtime::glam::Vec2;
use parapet_runtime::movement::Button::{Crouch, Jump};

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, Player, STILL, Scene, near};

/// Four metres square and three high, with its front at z = −1.
fn tower() -> Scene {
    Scene::floor().solid([-2.0, 0.0, -5.0], [2.0, 3.0, -1.0])
}

fn leaping(mut player: Player) -> Player {
    player.hold(0.3, FORWARD, &[]).tick(FORWARD, &[Jump]);
    player.hold(0.6, FORWARD, &[]).hold(0.3, STILL, &[]);
    player
}

fn hanging(scene: &Scene, rate: u32) -> Player {
    let player = leaping(scene.play([0.0; 3]).using("adventure").at_rate(rate));
    assert_eq!(player.mode(), "hang");
    player
}

#[test]
fn a_ledge_above_the_head_is_hung_from_until_jump_climbs_or_crouch_drops() {
    for (yaw, rate) in yaws_and_rates() {
        for (button, end) in [(Jump, 3.0), (Crouch, 0.0)] {
            let mut player = hanging(&tower().turned(yaw), rate);
            let hands = player.profile.body.hand_height();
            near(player.hold(2.0, FORWARD, &[]).at().y, 3.0 - hands, 0.02);
            player.tick(STILL, &[button]).until("walk", STILL, &[]);
            near(player.at().y, end, 0.02);
        }
    }
}

#[test]
fn a_released_profile_and_a_low_ledge_climb_at_once() {
    let low = Scene::floor().solid([-2.0, 0.0, -9.0], [2.0, 1.75, -1.0]);
    for (scene, profile) in [(tower(), "default"), (low, "adventure")] {
        let modes = leaping(scene.play([0.0; 3]).using(profile)).modes();
        assert!(
            modes.contains(&"climb") && !modes.contains(&"hang"),
            "{modes:?}"
        );
    }
}

#[test]
fn one_key_goes_all_the_way_round_a_tower() {
    for (yaw, rate) in yaws_and_rates() {
        let mut player = hanging(&tower().turned(yaw), rate);
        near(player.hold(0.5, Vec2::X, &[]).speed(), 1.6, 0.02);
        player.hold(12.0, Vec2::X, &[]);
        assert_eq!(player.modes(), ["walk", "fall", "hang"]);
        let path = player.during("hang");
        assert!(path.iter().any(|it| it.position.z < -5.3));
        assert!(path.iter().any(|it| it.position.x < -2.3));
    }
}

#[test]
fn it_turns_into_an_inside_corner_and_stops_where_the_ledge_ends() {
    for (yaw, rate) in yaws_and_rates() {
        let wing = |height: f32| {
            tower()
                .solid([1.5, 0.0, -5.0], [5.0, height, 6.0])
                .turned(yaw)
        };
        let mut player = hanging(&wing(3.0), rate);
        assert!(player.hold(3.0, Vec2::X, &[]).at().z > 1.5);
        assert_eq!(player.mode(), "hang");

        let mut player = hanging(&wing(9.0), rate);
        near(player.hold(3.0, Vec2::X, &[]).at().x, 1.1, 0.25);
        assert_eq!(player.mode(), "hang");
    }
}
