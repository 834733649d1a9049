//! Double jump, dash, slide, climb, bounce, and the chains between them.

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::Button::{Bounce, Crouch, Dash, Jump, Sprint};
use parapet_runtime::movement::{CustomMode, Event, Tick};

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, RATES, STILL, Scene, near};

#[test]
fn there_is_one_double_jump_until_landing() {
    let mut player = Scene::floor().play([0.0; 3]);
    for _ in 0..3 {
        player.tick(STILL, &[Jump]).hold(0.37, STILL, &[]);
    }
    near(player.until("walk", STILL, &[]).highest(), 2.4, 0.01);
    assert_eq!(player.count(Event::DoubleJumped), 1);
    assert!(!player.state.double_jump_spent);
}

#[test]
fn a_dash_goes_four_level_metres_and_leaves_at_its_entry_speed() {
    for rate in RATES {
        let mut player = Scene::floor()
            .play([0.0, 9.0, 0.0])
            .moving([0.0, -2.0, -3.0])
            .at_rate(rate);
        player.tick(Vec2::X, &[Dash]).until("fall", STILL, &[]);
        assert!(
            player.at().abs_diff_eq(Vec3::new(4.0, 9.0, 0.0), 1e-3),
            "{}",
            player.at()
        );
        assert!(player.velocity().abs_diff_eq(Vec3::X * 3.0, 1e-3));
        near(
            player.history.len() as f32 / rate as f32,
            0.18,
            1.0 / rate as f32,
        );
    }
}

#[test]
fn a_dash_follows_input_else_velocity_else_the_view() {
    let way = |velocity: [f32; 3], movement: Vec2| {
        Scene::floor()
            .play([0.0, 9.0, 0.0])
            .moving(velocity)
            .looking(90.0, 0.0)
            .tick(movement, &[Dash])
            .velocity()
            .normalize()
    };
    assert!(way([0.0, 0.0, 3.0], Vec2::X).abs_diff_eq(Vec3::NEG_Z, 1e-3));
    assert!(way([0.0, 0.0, 3.0], STILL).abs_diff_eq(Vec3::Z, 1e-3));
    assert!(way([0.0; 3], STILL).abs_diff_eq(Vec3::NEG_X, 1e-3));
}

#[test]
fn no_dash_when_crouched_on_cooldown_or_twice_in_one_airtime() {
    let mut player = Scene::floor().play([0.0; 3]);
    player
        .hold(0.1, STILL, &[Crouch])
        .tick(STILL, &[Crouch, Dash]);
    assert_eq!(player.mode(), "walk");
    player
        .hold(0.1, STILL, &[])
        .tick(STILL, &[Dash])
        .until("walk", STILL, &[]);
    player.hold(0.55, STILL, &[]).tick(STILL, &[Dash]);
    assert_eq!(player.mode(), "walk");
    player.hold(0.05, STILL, &[]).tick(STILL, &[Dash]);
    assert_eq!(player.mode(), "dash");
    let mut player = Scene::floor().play([0.0, 90.0, 0.0]);
    player
        .tick(STILL, &[Dash])
        .hold(1.5, STILL, &[])
        .tick(STILL, &[Dash]);
    assert_eq!(player.mode(), "fall");
}

#[test]
fn a_double_jump_ends_a_dash_at_the_entry_speed() {
    let mut player = Scene::floor()
        .play([0.0, 9.0, 0.0])
        .moving([0.0, 0.0, -6.0]);
    player
        .tick(STILL, &[Dash])
        .tick(STILL, &[])
        .tick(STILL, &[Jump]);
    assert!(player.mode() == "fall" && player.velocity().y > 5.0);
    near(player.speed(), 6.0, 1e-3);
}

#[test]
fn a_slide_needs_sprint_speed_keeps_momentum_and_can_be_jumped_out_of() {
    let mut player = Scene::floor().play([0.0; 3]);
    player.hold(1.0, FORWARD, &[]).tick(FORWARD, &[Crouch]);
    assert_eq!(player.mode(), "walk");
    let mut player = Scene::floor().play([0.0; 3]);
    player
        .hold(1.0, FORWARD, &[Sprint])
        .hold(0.5, STILL, &[Crouch]);
    near(player.speed(), 7.0, 0.01);
    assert!(player.mode() == "slide" && player.state.crouched);
    near(player.tick(STILL, &[Crouch, Jump]).speed(), 7.0, 0.01);
    assert!(player.mode() == "fall" && player.velocity().y > 5.0);
}

#[test]
fn landing_fast_and_crouched_slides_and_gains_downhill() {
    let hill = Scene::floor().with([-5.0, 0.0, -30.0], [5.0, 15.0, 0.0], "shape = 'ramp'");
    let mut player = hill.play([0.0, 14.3, -28.0]).moving([0.0, -6.0, 8.5]);
    let entry = player.until("slide", STILL, &[Crouch]).speed();
    assert!(player.hold(1.0, STILL, &[Crouch]).speed() > entry + 2.0);
    player.until("walk", STILL, &[]);
    assert_eq!(player.modes()[..2], ["fall", "walk"]);
}

#[test]
fn a_ledge_within_reach_is_climbed_in_its_time_and_a_higher_one_is_not() {
    for (yaw, rate) in yaws_and_rates() {
        for (height, climbed) in [(1.6, true), (3.35, true), (3.45, false)] {
            let mut player = Scene::floor()
                .solid([-3.0, 0.0, -9.0], [3.0, height, -0.5])
                .turned(yaw)
                .play([0.0; 3])
                .at_rate(rate);
            player.tick(FORWARD, &[Jump]).until("walk", FORWARD, &[]);
            near(player.at().y, if climbed { height } else { 0.0 }, 0.003);
            near(
                (player.during("climb").len() + 1) as f32 / rate as f32,
                if climbed { 0.45 } else { 0.0 },
                1.01 / rate as f32,
            );
        }
    }
}

#[test]
fn there_is_no_climb_without_moving_toward_it_or_where_the_rules_say_no() {
    let ledge = |lines| Scene::floor().with([-3.0, 0.0, -9.0], [3.0, 2.5, -0.5], lines);
    for (scene, movement) in [
        (ledge(""), STILL),
        (ledge("tags = ['NoClimb']"), FORWARD),
        (
            ledge("").solid([-3.0, 3.2, -9.0], [3.0, 4.0, -0.5]),
            FORWARD,
        ),
    ] {
        let mut player = scene.play([0.0; 3]);
        player.tick(movement, &[Jump]).until("walk", movement, &[]);
        assert_eq!(player.modes(), ["fall", "walk"]);
    }
}

#[test]
fn a_bounce_mirrors_the_velocity_with_its_gain_and_then_cools_down() {
    let mut player = Scene::floor()
        .solid([-9.0, 0.0, -2.0], [9.0, 30.0, -1.0])
        .play([0.0, 20.0, 0.0])
        .moving([3.0, 0.0, -10.0]);
    player.hold(0.1, STILL, &[Bounce]);
    near(player.velocity().x, 3.3, 0.01);
    near(player.velocity().z, 11.0, 0.01);
    near(player.state.bounce_cooldown, 0.97, 0.02);
    let mut player = Scene::floor().play([0.0, 0.5, 0.0]);
    assert_eq!(player.hold(1.2, STILL, &[Bounce]).count(Event::Bounced), 1);
    assert_eq!(player.mode(), "walk");
    let mut player = Scene::floor()
        .play([0.0, 0.5, 0.0])
        .moving([0.0, -55.0, 0.0]);
    player.tick(STILL, &[Bounce]);
    near(player.velocity().y, 30.0, 0.01);
}

#[test]
fn the_tactical_profile_has_no_acrobatics() {
    let mut player = Scene::floor()
        .solid([0.5, 0.0, -60.0], [1.0, 9.0, 9.0])
        .play([0.0; 3])
        .using("tactical");
    player
        .hold(0.5, FORWARD, &[Sprint])
        .tick(FORWARD, &[Jump])
        .hold(0.3, FORWARD, &[])
        .tick(FORWARD, &[Jump, Dash])
        .hold(1.0, FORWARD, &[Bounce]);
    assert_eq!(player.modes(), ["walk", "fall", "walk"]);
    near(player.highest(), 1.2, 0.01);
}

/// Rises at 1 m/s for half a second.
struct Levitate;

impl CustomMode for Levitate {
    fn name(&self) -> &'static str {
        "levitate"
    }

    fn enter(&self, tick: &mut Tick) -> Option<[f32; 8]> {
        tick.pressed(Bounce).then_some([0.5; 8])
    }

    fn update(&self, tick: &mut Tick, [left, ..]: &mut [f32; 8]) -> bool {
        tick.slide(Vec3::Y * tick.seconds);
        *left -= tick.seconds;
        *left > 1e-3
    }
}

#[test]
fn a_mode_from_outside_the_crate_starts_collides_and_ends() {
    let mut player = Scene::floor()
        .solid([-2.0, 2.1, -2.0], [2.0, 3.0, 2.0])
        .play([0.0; 3]);
    player.stepper.add_mode(Levitate);
    player.tick(STILL, &[Bounce]).until("walk", STILL, &[]);
    near(player.highest(), 0.3, 0.003);
    assert_eq!(player.modes(), ["levitate", "fall", "walk"]);
}

#[test]
fn a_sprint_and_a_dash_bounce_too() {
    let scene = Scene::floor().solid([-9.0, 0.0, -4.0], [9.0, 30.0, -3.0]);
    for (height, held, speed) in [(0.0, [Bounce, Sprint], 9.9), (20.0, [Bounce, Dash], 24.44)] {
        let mut player = scene.play([0.0, height, 0.0]);
        assert!((0..60).any(|_| player.tick(FORWARD, &held).count(Event::Bounced) == 1));
        near(player.velocity().z, speed, 0.01);
    }
}
