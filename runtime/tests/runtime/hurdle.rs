//! Sprinting over half cover.

use parapet_runtime::movement::Button::Sprint;

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, Scene, near};

fn fence(floor: Scene, height: f32, depth: f32) -> Scene {
    floor.solid([-30.0, 0.0, -8.0 - depth], [30.0, height, -8.0])
}

fn modes_of_sprint(scene: &Scene, profile: &str) -> Vec<&'static str> {
    let mut player = scene.play([0.0; 3]).using(profile);
    player.hold(2.0, FORWARD, &[Sprint]).modes()
}

#[test]
fn a_sprint_goes_over_half_cover_with_no_button_and_keeps_its_speed() {
    for (height, depth, approach) in [(0.95, 0.1, 0.0), (1.15, 0.6, 35.0), (1.65, 1.1, 0.0)] {
        for (yaw, rate) in yaws_and_rates() {
            let scene = fence(Scene::floor(), height, depth).turned(yaw);
            let player = scene.play([0.0; 3]).using("adventure").at_rate(rate);
            let mut player = player.looking(approach, 0.0);
            player.hold(0.5, FORWARD, &[Sprint]);
            for _ in 0..2 * rate {
                near(player.tick(FORWARD, &[Sprint]).speed(), 9.0, 0.1);
            }
            assert_eq!(player.modes(), ["walk", "hurdle", "fall", "walk"]);
            assert!(!player.state.crouched);
        }
    }
}

#[test]
fn a_walk_doesnt_and_nor_does_a_released_profile() {
    let scene = fence(Scene::floor(), 1.15, 0.5);
    let mut walker = scene.play([0.0; 3]).using("adventure");
    assert_eq!(walker.hold(3.0, FORWARD, &[]).modes(), ["walk"]);
    for profile in ["default", "parkour", "tactical"] {
        assert_eq!(modes_of_sprint(&scene, profile), ["walk"], "{profile}");
    }
}

#[test]
fn nor_is_what_is_too_high_too_deep_roofed_or_before_a_drop_hurdled() {
    let roof = Scene::default().solid([-30.0, -1.0, -9.8], [30.0, 0.0, 5.0]);
    let low = fence(Scene::floor(), 1.15, 0.5);
    for scene in [
        fence(Scene::floor(), 1.8, 0.5),
        fence(Scene::floor(), 1.15, 2.0),
        low.clone().solid([-30.0, 2.0, -12.0], [30.0, 3.0, -4.0]),
        low.marked([-30.0, 0.0, -14.0], [30.0, 0.2, -9.8], "hazard", ""),
        fence(roof, 1.15, 0.5),
    ] {
        assert_eq!(modes_of_sprint(&scene, "adventure"), ["walk"]);
    }
}
