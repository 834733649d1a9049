//! Getting on a ladder, climbing it and getting off.

use parapet_runtime::glam::Vec2;
use parapet_runtime::movement::Button::{Crouch, Jump, Sprint};

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, STILL, Scene, near};

/// Five metres high, with its front at z = −2.
fn tower(lines: &str) -> Scene {
    Scene::floor().with([-3.0, 0.0, -12.0], [3.0, 5.0, -2.0], lines)
}

fn with_rungs(height: f32) -> Scene {
    tower("").with([-0.35, 0.0, -2.0], [0.35, height, -1.9], "shape = 'ladder'")
}

#[test]
fn one_key_climbs_rungs_or_a_tagged_wall_at_its_speed_and_steps_off_the_top() {
    for scene in [with_rungs(5.0), tower("tags = ['Ladder']")] {
        for (yaw, rate) in yaws_and_rates() {
            let mut player = scene.turned(yaw).play([0.0; 3]).at_rate(rate);
            player.until("ladder", FORWARD, &[]);
            let before = player.at().y;
            near(player.hold(1.0, FORWARD, &[]).at().y - before, 2.5, 0.02);
            let paused_at = player.at().y;
            near(player.hold(0.5, STILL, &[]).at().y, paused_at, 0.01);
            player.until("walk", FORWARD, &[]).hold(0.3, STILL, &[]);
            near(player.at().y, 5.0, 0.02);
            assert!(player.at().z < -2.2);
            assert_eq!(player.modes(), ["walk", "ladder", "walk"]);
        }
    }
}

#[test]
fn walking_over_its_top_climbs_down_and_a_sprint_leaps_off_instead() {
    for (yaw, rate) in yaws_and_rates() {
        let on_top = || {
            let player = with_rungs(5.0).turned(yaw).play([0.0, 5.0, -4.0]);
            player.at_rate(rate).looking(180.0, 0.0)
        };
        let mut player = on_top();
        player
            .until("ladder", FORWARD, &[])
            .until("walk", FORWARD, &[]);
        near(player.at().y, 0.0, 0.02);
        assert_eq!(player.modes(), ["walk", "ladder", "walk"]);

        assert_eq!(
            on_top().hold(2.0, FORWARD, &[Sprint]).modes(),
            ["walk", "fall", "walk"]
        );
    }
}

#[test]
fn jump_leaps_away_and_crouch_lets_go() {
    for (button, away) in [(Jump, 2.0..6.0), (Crouch, -0.1..0.1)] {
        let mut player = with_rungs(5.0).play([0.0; 3]);
        player.until("ladder", FORWARD, &[]).hold(1.0, FORWARD, &[]);
        let on_ladder = player.at().z;
        player.tick(STILL, &[button]).until("walk", STILL, &[]);
        assert!(
            away.contains(&(player.at().z - on_ladder)),
            "{}",
            player.at()
        );
    }
}

#[test]
fn it_is_caught_from_a_jump_and_not_by_walking_along_it() {
    let mut jumper = with_rungs(5.0)
        .play([0.0, 2.0, 0.0])
        .moving([0.0, 3.0, -5.0]);
    assert_eq!(
        jumper.until("ladder", FORWARD, &[]).modes(),
        ["fall", "ladder"]
    );

    let mut passer = tower("tags = ['Ladder']").play([-2.5, 0.0, -1.63]);
    assert_eq!(passer.hold(1.0, Vec2::X, &[]).modes(), ["walk"]);
}

#[test]
fn one_that_ends_on_a_bare_wall_or_under_a_ceiling_holds_the_character_there() {
    let under_ceiling = with_rungs(5.0).solid([-3.0, 5.0, -2.0], [3.0, 5.5, 2.0]);
    for (scene, highest) in [(with_rungs(2.5), 2.5), (under_ceiling, 3.21)] {
        let mut player = scene.play([0.0; 3]);
        player.hold(4.0, FORWARD, &[]);
        assert_eq!(player.modes(), ["walk", "ladder"]);
        assert!((1.0..highest).contains(&player.at().y), "{}", player.at());
    }
}

#[test]
fn a_run_along_its_wall_passes_it() {
    for from_wall in [0.36, 0.38, 0.4, 0.43] {
        let mut player = with_rungs(5.0).play([-2.5, 0.0, -2.0 + from_wall]);
        assert_eq!(
            player.hold(1.0, Vec2::X, &[Sprint]).modes(),
            ["walk"],
            "{from_wall}"
        );
    }
}

#[test]
fn one_that_is_longer_or_shorter_than_its_wall_still_leads_up_and_the_longer_one_down() {
    for height in [4.4, 6.0] {
        let mut player = with_rungs(height).play([0.0; 3]);
        player
            .until("ladder", FORWARD, &[])
            .until("walk", FORWARD, &[]);
        near(player.at().y, 5.0, 0.02);
    }
    let mut player = with_rungs(6.0).play([0.0, 5.0, -4.0]).looking(180.0, 0.0);
    player
        .until("ladder", FORWARD, &[])
        .until("walk", FORWARD, &[]);
    near(player.at().y, 0.0, 0.02);
    assert_eq!(player.modes(), ["walk", "ladder", "walk"]);
}
