//! Walking, jumping, steps, slopes and platforms.

use parapet_runtime::glam::Vec2;
use parapet_runtime::movement::Button::{Crouch, Dash, Jump, Sprint};
use parapet_runtime::movement::{Event, default_start};

use crate::scene::{FORWARD, RATES, STILL, Scene, YAWS, near};

/// Each way that a scene is turned, at each tick rate.
pub fn yaws_and_rates() -> impl Iterator<Item = (f32, u32)> {
    YAWS.into_iter()
        .flat_map(|yaw| RATES.map(|rate| (yaw, rate)))
}

#[test]
fn walking_sprinting_and_crouching_have_their_speeds_in_any_direction() {
    for (held, speed) in [(&[][..], 5.0), (&[Sprint], 9.0), (&[Crouch], 2.5)] {
        let mut player = Scene::floor().play([0.0; 3]);
        near(player.hold(1.0, Vec2::ONE, held).speed(), speed, 1e-3);
        assert!(player.velocity().x > 0.0 && player.velocity().z < 0.0);
        near(player.hold(0.3, STILL, &[]).speed(), 0.0, 0.0);
        assert_eq!(player.modes(), ["walk"]);
    }
}

#[test]
fn a_jump_has_its_apex_at_any_rate() {
    for rate in RATES {
        let mut player = Scene::floor().play([0.0; 3]).at_rate(rate);
        player.tick(STILL, &[Jump]).until("walk", STILL, &[Jump]);
        near(player.highest(), 1.2, 0.005);
        near(player.at().y, 0.0, 1e-3);
        player.hold(0.5, STILL, &[Jump]);
        assert_eq!(player.count(Event::Jumped), 1, "holding is not pressing");
    }
}

#[test]
fn air_control_adds_no_speed_beyond_walking_and_keeps_momentum() {
    let mut player = Scene::floor().play([0.0, 20.0, 0.0]);
    player.hold(0.25, FORWARD, &[]);
    near(player.speed(), 3.0, 0.01);
    let mut player = Scene::floor().play([0.0, 20.0, 0.0]);
    player.hold(1.0, FORWARD, &[Sprint]);
    near(player.speed(), 5.0, 0.01);
    let mut player = Scene::floor()
        .play([0.0, 20.0, 0.0])
        .moving([0.0, 0.0, -14.0]);
    player.hold(1.0, FORWARD, &[]);
    near(player.speed(), 14.0, 0.01);
}

#[test]
fn a_jump_works_just_after_an_edge_and_just_before_landing() {
    for (delay, event) in [(0.1, Event::Jumped), (0.2, Event::DoubleJumped)] {
        let mut player = Scene::default()
            .solid([-2.0, -1.0, -2.0], [2.0, 0.0, 2.0])
            .play([0.0; 3]);
        player
            .until("fall", FORWARD, &[])
            .hold(delay, FORWARD, &[])
            .tick(FORWARD, &[Jump]);
        assert_eq!(player.count(event), 1);
    }
    let mut player = Scene::floor()
        .play([0.0, 0.5, 0.0])
        .moving([0.0, -6.0, 0.0]);
    player.tick(STILL, &[Jump]).hold(0.2, STILL, &[]);
    assert_eq!(player.count(Event::Jumped), 1);
    assert_eq!(player.count(Event::DoubleJumped), 0);
}

#[test]
fn steps_up_to_step_height_are_walked_at_full_speed_and_higher_ones_are_not() {
    for (yaw, rate) in yaws_and_rates() {
        for (height, reached) in [(0.15, 0.15), (0.4, 0.4), (0.43, 0.0)] {
            let mut player = Scene::floor()
                .solid([-5.0, 0.0, -30.0], [5.0, height, -2.0])
                .turned(yaw)
                .play([0.0; 3])
                .at_rate(rate);
            near(player.hold(1.0, FORWARD, &[]).at().y, reached, 0.003);
            near(
                player.at().z,
                if reached > 0.0 { -4.69 } else { -1.65 },
                0.12,
            );
            player.hold(1.5, -FORWARD, &[]);
            assert_eq!(player.modes(), ["walk"], "{height} at {yaw} and {rate}");
        }
    }
}

#[test]
fn stairs_and_ramps_are_walked_up_and_down_without_leaving_the_ground() {
    for (shape, run) in [
        ("stairs", 3.0),
        ("stairs", 5.0),
        ("ramp", 2.5),
        ("ramp", 6.0),
    ] {
        for held in [&[][..], &[Sprint], &[Crouch]] {
            let scene = Scene::floor().with(
                [-2.0, 0.0, -2.0 - run],
                [2.0, 2.4, -2.0],
                &format!("shape = '{shape}'"),
            );
            let mut player = scene
                .solid([-2.0, 0.0, -60.0], [2.0, 2.4, -2.0 - run])
                .turned(20.0)
                .play([0.0; 3]);
            near(player.hold(4.0, FORWARD, held).at().y, 2.4, 0.003);
            near(player.hold(4.5, -FORWARD, held).at().y, 0.0, 0.003);
            assert_eq!(player.modes(), ["walk"], "{shape} of {run} with {held:?}");
        }
    }
}

#[test]
fn a_skirting_board_is_not_a_step() {
    let mut player = Scene::floor()
        .solid([-20.0, 0.0, -3.0], [20.0, 3.0, -2.0])
        .solid([-20.0, 0.0, -2.0], [20.0, 0.3, -1.92])
        .play([0.0; 3]);
    near(player.hold(2.0, Vec2::ONE, &[]).highest(), 0.0, 0.003);
}

#[test]
fn the_body_stands_up_only_where_there_is_room() {
    let mut player = Scene::floor()
        .solid([-2.0, 1.2, -5.0], [2.0, 2.0, -2.0])
        .play([0.0; 3]);
    player.hold(1.4, FORWARD, &[Crouch]).hold(0.2, STILL, &[]);
    assert!(player.state.crouched);
    assert!(!player.hold(1.2, FORWARD, &[]).state.crouched);
}

#[test]
fn a_platform_carries_the_body_and_a_jump_takes_its_speed_along() {
    let lift = |by: &str| {
        Scene::default().with(
            [-2.0, -0.3, -2.0],
            [2.0, 0.0, 2.0],
            &format!("moves = {{ by = {by}, seconds = 2 }}"),
        )
    };
    let mut player = lift("[6, 3, 0]").play([0.0; 3]);
    player.hold(2.0, STILL, &[]);
    assert!(
        player.at().abs_diff_eq([6.0, 3.0, 0.0].into(), 0.02),
        "{}",
        player.at()
    );
    assert!(player.hold(2.0, STILL, &[]).at().length() < 0.02 && player.modes() == ["walk"]);
    let mut player = lift("[6, 0, 0]").play([0.0; 3]);
    player.hold(1.0, STILL, &[]).tick(STILL, &[Jump]);
    near(player.velocity().x, 4.5, 0.05);
}

#[test]
fn a_platform_that_comes_at_the_body_pushes_it() {
    let mut player = Scene::floor()
        .with(
            [-3.0, 0.0, -2.0],
            [-2.0, 2.0, 2.0],
            "moves = { by = [5, 0, 0], seconds = 2 }",
        )
        .play([0.0; 3]);
    near(player.hold(2.0, STILL, &[]).at().x, 3.35, 0.02);
}

#[test]
fn touching_a_hazard_is_reported() {
    let mut player = Scene::floor()
        .with([-2.0, 0.0, -5.0], [2.0, 0.05, -3.0], "tags = ['Hazard']")
        .play([0.0; 3]);
    player.hold(0.4, FORWARD, &[]);
    assert_eq!(player.count(Event::TouchedHazard), 0);
    assert!(player.hold(0.5, FORWARD, &[]).count(Event::TouchedHazard) > 0);
}

#[test]
fn a_level_without_a_start_gets_one_in_the_open() {
    let scene = Scene::default()
        .solid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])
        .solid([-2.0, 0.0, -2.0], [2.0, 9.0, 2.0]);
    let player = scene.play([0.0; 3]);
    let start = default_start(&scene.level(), &player.profile, &player.world)
        .unwrap()
        .position;
    assert!(
        start.y.abs() < 1e-3 && start.abs().max_element() > 2.35,
        "{start}"
    );
    assert_eq!(
        default_start(
            &Scene::default().level(),
            &player.profile,
            &Default::default()
        ),
        None
    );
}

#[test]
fn no_jumping_or_dashing_climbs_a_steep_slope_but_a_wedge_can_be_jumped_out_of() {
    for height in [60.0, 87.0, 137.0] {
        let mut player = Scene::floor()
            .with([-50.0, 0.0, -51.0], [50.0, height, -1.0], "shape = 'ramp'")
            .play([0.0; 3]);
        for _ in 0..100 {
            player
                .tick(FORWARD, &[Jump])
                .hold(0.1, FORWARD, &[])
                .tick(FORWARD, &[Dash])
                .hold(0.1, FORWARD, &[]);
        }
        assert!(player.highest() < 8.0, "{}", player.highest());
    }
    let gully = Scene::default().with([-9.0, 0.0, -1.0], [9.0, 2.0, 0.0], "shape = 'ramp'");
    let mut player = gully
        .with(
            [-9.0, 0.0, 0.0],
            [9.0, 2.0, 1.0],
            "shape = 'ramp'\nyaw = 180",
        )
        .play([0.0, 1.0, 0.0]);
    player.hold(1.0, STILL, &[]).tick(STILL, &[Jump]);
    assert_eq!(player.count(Event::Jumped), 1);
}

#[test]
fn a_platform_that_pins_the_body_crushes_it_and_pushes_it_through_nothing() {
    let thin = Scene::default()
        .solid([-9.0, -0.1, -9.0], [9.0, 0.0, 9.0])
        .solid([-9.0, 0.0, -1.0], [9.0, 3.0, -0.9]);
    let from_above = thin.clone().with(
        [-3.0, 2.5, -0.8],
        [3.0, 2.8, 3.0],
        "moves = { by = [0, -2.5, 0], seconds = 2 }",
    );
    for scene in [
        from_above,
        thin.with(
            [-3.0, 0.0, 1.0],
            [3.0, 3.0, 4.0],
            "moves = { by = [0, 0, -1.9], seconds = 2 }",
        ),
    ] {
        let mut player = scene.play([0.0; 3]);
        assert!(player.hold(2.0, STILL, &[]).count(Event::Crushed) > 0);
        assert!(
            player
                .history
                .iter()
                .all(|state| state.position.y > -0.01 && state.position.z > -0.56)
        );
    }
}

#[test]
fn a_hazard_overhead_is_not_touched_by_taking_a_step() {
    let scene = Scene::floor()
        .solid([-2.0, 0.0, -9.0], [2.0, 0.3, -1.0])
        .with([-2.0, 2.15, -9.0], [2.0, 3.0, 2.0], "tags = ['Hazard']");
    let mut player = scene.play([0.0; 3]);
    near(player.hold(1.0, FORWARD, &[]).at().y, 0.3, 0.003);
    assert_eq!(player.count(Event::TouchedHazard), 0);
}
