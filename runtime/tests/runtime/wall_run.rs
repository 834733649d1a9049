//! Running on walls, and jumping off them.

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::Button::{Dash, Jump, Sprint, WallRun};
use parapet_runtime::movement::Event;

use crate::scene::{FORWARD, Player, STILL, Scene, near};

/// A long, tall wall on the right of someone who faces −Z at x = 0.
pub fn wall() -> Scene {
    Scene::floor().solid([0.5, 0.0, -90.0], [1.5, 40.0, 9.0])
}

pub fn running(scene: &Scene) -> Player {
    scene.play([0.0, 20.0, 0.0]).moving([0.0, 0.0, -9.0])
}

#[test]
fn a_sprinting_jump_beside_a_wall_runs_until_the_floor_comes() {
    let mut player = wall().play([0.0; 3]);
    player
        .hold(0.5, FORWARD, &[Sprint])
        .tick(FORWARD, &[Sprint, Jump])
        .until("walk", FORWARD, &[Sprint]);
    assert_eq!(player.modes(), ["walk", "fall", "wall_run", "fall", "walk"]);
    let run = player.during("wall_run");
    assert!(run.len() > 50);
    assert!(run.iter().all(|state| state.position.y > 0.195));
}

#[test]
fn a_run_needs_its_speed_its_reach_and_permission() {
    let mode = |scene: Scene, x: f32, speed: f32| {
        scene
            .play([x, 20.0, 0.0])
            .moving([0.0, 0.0, -speed])
            .hold(0.1, STILL, &[])
            .mode()
    };
    assert_eq!(mode(wall(), 0.0, 7.5), "wall_run");
    assert_eq!(mode(wall(), 0.0, 7.4), "fall");
    assert_eq!(mode(wall(), -0.31, 9.0), "wall_run");
    assert_eq!(mode(wall(), -0.33, 9.0), "fall");
    let tagged = Scene::floor().with([0.5, 0.0, -90.0], [1.5, 40.0, 9.0], "tags = ['NoWallRun']");
    assert_eq!(mode(tagged, 0.0, 9.0), "fall");
    let mut player = running(&wall());
    player.profile.wall_run.needs_button = true;
    assert_eq!(player.hold(0.1, STILL, &[]).mode(), "fall");
    assert_eq!(player.tick(STILL, &[WallRun]).mode(), "wall_run");
}

#[test]
fn a_run_eases_to_its_speed_at_a_steady_distance_under_rising_gravity_wherever_the_view_is() {
    let mut player = running(&wall()).looking(140.0, 0.0);
    near(player.hold(0.5, STILL, &[]).velocity().y, -2.0, 0.01);
    near(player.speed(), 10.0, 1e-3);
    near(player.hold(1.5, STILL, &[]).velocity().y, -6.0, 1e-3);
    assert!(
        player.history[5..]
            .iter()
            .all(|state| (state.position.x - 0.13).abs() < 0.003)
    );
    let mut fast = wall().play([0.0, 20.0, 0.0]).moving([0.0, 6.0, -14.0]);
    assert!(fast.tick(STILL, &[]).velocity().y <= 2.0);
    near(fast.hold(0.5, STILL, &[]).speed(), 14.0, 1e-3);
}

#[test]
fn a_run_follows_curves_on_both_sides() {
    let scene = Scene::floor().with(
        [-15.0, 0.0, -0.3],
        [15.0, 40.0, 0.3],
        "shape = 'curved-wall'\nturn = 270",
    );
    let radius = 30.0 / 270f32.to_radians();
    for (z, from_center) in [(0.75, radius - 0.67), (-0.75, radius + 0.67)] {
        let mut player = scene.play([0.0, 20.0, z]).moving([9.0, 0.0, 0.0]);
        assert_eq!(player.hold(1.2, STILL, &[]).modes(), ["wall_run"]);
        for state in &player.history[6..] {
            let distance = state.position.with_y(0.0).distance(Vec3::Z * radius);
            near(distance, from_center, 0.05);
        }
    }
}

#[test]
fn a_run_passes_cracks_and_pilasters_but_ends_at_a_corner_or_an_obstacle() {
    let mut panels = Scene::floor().solid([0.35, 0.0, -5.4], [0.6, 40.0, -5.0]);
    for panel in -2..20 {
        panels = panels.solid([0.5, 0.0, -panel as f32 - 0.92], [0.7, 40.0, -panel as f32]);
    }
    assert_eq!(running(&panels).hold(1.5, STILL, &[]).modes(), ["wall_run"]);
    for scene in [
        wall().solid([-5.0, 0.0, -6.0], [0.5, 40.0, -5.0]),
        Scene::floor().solid([0.5, 0.0, -5.0], [9.0, 40.0, 9.0]),
    ] {
        let mut player = running(&scene);
        assert_eq!(player.hold(1.0, STILL, &[]).modes(), ["wall_run", "fall"]);
        near(
            player.during("wall_run").last().unwrap().position.z,
            -4.75,
            0.3,
        );
    }
}

#[test]
fn a_wall_jump_has_its_push_its_lockout_and_restores_the_air_moves() {
    let mut player = running(&wall());
    player.state.double_jump_spent = true;
    player.state.air_dash_spent = true;
    player.hold(0.5, STILL, &[]).tick(STILL, &[Jump]);
    assert!(
        player
            .velocity()
            .abs_diff_eq(Vec3::new(-5.0, 6.0 - 16.0 / 60.0, -10.0), 1e-3),
        "{}",
        player.velocity()
    );
    player.hold(0.1, STILL, &[]).tick(STILL, &[Jump]);
    assert_eq!(player.count(Event::DoubleJumped), 0);
    player.hold(0.15, STILL, &[]).tick(STILL, &[Jump]);
    assert_eq!(player.count(Event::DoubleJumped), 1);
    player.tick(STILL, &[Dash]);
    assert_eq!(player.modes(), ["wall_run", "fall", "dash"]);
}

#[test]
fn the_same_wall_is_banned_for_a_time_but_the_opposite_one_is_not() {
    let corridor = wall().solid([-3.0, 0.0, -90.0], [-2.0, 40.0, 9.0]);
    let mut player = running(&corridor);
    player
        .hold(0.2, STILL, &[])
        .tick(STILL, &[Jump])
        .until("wall_run", STILL, &[]);
    assert!(player.during("fall").len() < 24 && player.at().x < -1.0);
    let mut player = running(&wall());
    player
        .hold(0.2, STILL, &[])
        .tick(FORWARD, &[Dash])
        .until("wall_run", STILL, &[]);
    near(
        (player.during("dash").len() + player.during("fall").len()) as f32 / 60.0,
        0.8,
        0.02,
    );
}

#[test]
fn one_wall_never_gives_endless_height() {
    let mut player = Scene::floor()
        .solid([0.5, 0.0, -900.0], [1.5, 90.0, 9.0])
        .play([0.0, 20.0, 0.0])
        .moving([0.0, 0.0, -12.0]);
    for _ in 0..6 {
        let toward = Vec2::X;
        player
            .until("wall_run", toward, &[])
            .tick(toward, &[Jump])
            .hold(0.4, toward, &[])
            .tick(toward, &[Jump])
            .hold(0.3, toward, &[]);
        player.state.velocity.z = -12.0;
    }
    assert!(player.highest() < 22.5, "{}", player.highest());
}

#[test]
fn a_run_leads_into_a_climb() {
    let mut player = running(&wall().solid([-5.0, 0.0, -20.0], [0.5, 21.0, -5.0]));
    near(player.until("walk", FORWARD, &[]).at().y, 21.0, 0.003);
    assert_eq!(player.modes(), ["wall_run", "climb", "walk"]);
}

#[test]
fn the_parkour_profile_runs_level_at_a_steady_speed_and_bans_all_walls() {
    let mut player = running(&wall().solid([-3.0, 0.0, -90.0], [-2.0, 40.0, 9.0])).using("parkour");
    near(player.hold(1.0, STILL, &[]).at().y, 20.0, 0.01);
    near(player.speed(), 15.0, 1e-3);
    near(player.tick(STILL, &[Jump]).velocity().z, -15.0, 1e-3);
    player.until("wall_run", STILL, &[]);
    near(player.during("fall").len() as f32 / 60.0, 0.8, 0.02);
    let mut player = Scene::floor().play([0.0; 3]).using("parkour");
    player.hold(1.0, FORWARD, &[Sprint]);
    near(player.speed(), 16.0, 1e-3);
}

#[test]
fn a_jump_early_in_a_run_off_an_edge_is_a_wall_jump() {
    let mut player = wall()
        .solid([-3.0, 0.0, -5.0], [0.5, 9.0, 2.0])
        .play([0.0, 9.0, 0.0]);
    player
        .until("wall_run", FORWARD, &[Sprint])
        .tick(FORWARD, &[Jump]);
    assert_eq!(player.count(Event::WallJumped), 1);
}

#[test]
fn the_next_panel_may_be_taken_higher_up_than_the_last() {
    let panels = Scene::floor()
        .solid([0.5, 0.0, -3.0], [1.5, 40.0, 9.0])
        .solid([0.5, 0.0, -90.0], [1.5, 40.0, -10.0]);
    let mut player = running(&panels);
    player
        .tick(STILL, &[])
        .until("fall", STILL, &[])
        .hold(0.15, STILL, &[])
        .tick(STILL, &[Jump]);
    assert!(player.until("wall_run", STILL, &[]).at().y > 20.0);
}

#[test]
fn running_on_a_hazard_touches_it() {
    let scene = Scene::floor().with([0.5, 0.0, -90.0], [1.5, 40.0, 9.0], "tags = ['Hazard']");
    let mut player = running(&scene);
    player.hold(0.1, STILL, &[]);
    assert!(player.count(Event::TouchedHazard) > 0);
}
