//! Faults that shipped games have had. Each is tried at several yaws and tick rates.

use parapet_runtime::glam::{Quat, Vec2, Vec3};
use parapet_runtime::movement::Button::{Cover, Crouch, Dash, Grapple, Jump, Peek, Reel, Sprint};
use parapet_runtime::movement::Event;

use crate::grapple::{ANCHOR, HOOK, aiming, anchor, energy};
use crate::scene::{FORWARD, Player, RATES, STILL, Scene, YAWS, near};
use crate::wall_run::wall;

/// The character in each turn of the scene, at each rate.
fn everywhere(scene: Scene, at: [f32; 3], velocity: [f32; 3]) -> impl Iterator<Item = Player> {
    YAWS.into_iter().flat_map(move |yaw| {
        RATES.map(|rate| scene.turned(yaw).play(at).moving(velocity).at_rate(rate))
    })
}

#[test]
fn a_steep_approach_runs_the_way_of_the_velocity_or_not_at_all() {
    for (angle, way) in [45.0f32, 55.0, 65.0, 80.0]
        .into_iter()
        .flat_map(|angle| [(angle, 1.0), (angle, -1.0)])
    {
        let (sin, cos) = angle.to_radians().sin_cos();
        let scene = wall();
        for mut player in everywhere(
            scene,
            [-2.0, 20.0, -30.0],
            [16.0 * sin, 0.0, 16.0 * cos * way],
        ) {
            let run = player.hold(0.8, STILL, &[]).during("wall_run");
            assert_eq!(run.is_empty(), angle > 60.0, "{angle}");
            assert!(
                run.iter().all(|state| state.velocity.z * way > 7.5)
                    && (run.is_empty() || player.mode() == "wall_run")
            );
        }
    }
}

#[test]
fn a_run_in_a_narrow_corridor_stays_on_its_wall() {
    let scene = wall().solid([-1.6, 0.0, -90.0], [-0.6, 40.0, 9.0]);
    for mut player in everywhere(scene, [0.0, 20.0, 0.0], [0.0, 0.0, -9.0]) {
        assert_eq!(player.hold(1.5, -Vec2::X, &[]).modes(), ["wall_run"]);
        assert!(player.history.iter().all(|state| state.position.x > 0.0));
    }
}

#[test]
fn a_wall_jump_pushes_fully_out_as_the_wall_ends_and_under_a_ceiling() {
    let scene = Scene::floor().solid([0.5, 0.0, -4.0], [1.5, 40.0, 9.0]);
    for mut player in everywhere(scene, [0.0, 20.0, 0.0], [0.0, 0.0, -9.0]) {
        near(
            player
                .tick(STILL, &[])
                .until("fall", STILL, &[])
                .tick(STILL, &[Jump])
                .velocity()
                .x,
            -5.0,
            0.01,
        );
        assert_eq!(player.count(Event::WallJumped), 1);
    }
    let scene = wall().solid([-9.0, 21.85, -90.0], [0.5, 23.0, 9.0]);
    for mut player in everywhere(scene, [0.0, 20.0, 0.0], [0.0, 0.0, -10.0]) {
        let velocity = player
            .hold(0.1, STILL, &[])
            .tick(STILL, &[Jump])
            .hold(0.1, STILL, &[])
            .velocity();
        assert!(
            velocity
                .with_y(0.0)
                .abs_diff_eq(Vec3::new(-5.0, 0.0, -10.0), 0.01)
                && velocity.y <= 0.0,
            "{velocity}"
        );
    }
}

#[test]
fn a_run_has_the_speed_that_it_reports_at_any_rate() {
    for mut player in everywhere(wall(), [0.0, 20.0, 0.0], [0.0, 0.0, -10.0]) {
        near(player.hold(1.0, STILL, &[]).at().z, -10.0, 0.01);
        near(player.velocity().z, -10.0, 1e-3);
    }
}

#[test]
fn nothing_is_fast_enough_to_pass_a_thin_wall() {
    let scene = Scene::floor().solid([-9.0, 0.0, -3.02], [9.0, 40.0, -3.0]);
    for (velocity, held) in [(0.0, &[Dash][..]), (-60.0, &[])] {
        for mut player in everywhere(scene.clone(), [0.0, 20.0, 0.0], [0.0, 0.0, velocity]) {
            near(player.hold(0.5, FORWARD, held).at().z, -2.65, 0.004);
        }
    }
    // The eye sees over this one, and the zip drags the body into it.
    let low = Scene::floor()
        .solid([-9.0, 0.0, -3.02], [9.0, 1.5, -3.0])
        .with([-0.1, 1.5, -15.1], [0.1, 1.7, -14.9], HOOK);
    for player in everywhere(low, [0.0; 3], [0.0; 3]) {
        let mut player = player.using("parkour");
        player.profile.ledge.enabled = false;
        near(player.hold(0.5, STILL, &[Grapple]).at().z, -2.65, 0.004);
    }
}

#[test]
fn a_climb_at_a_corner_or_just_above_the_floor_lands_supported() {
    for x in [0.8, 0.95, 0.995] {
        let scene = Scene::floor().solid([-1.0, 0.0, -3.0], [1.0, 2.5, -0.5]);
        for player in everywhere(scene, [x, 0.0, 0.0], [0.0; 3]) {
            let mut player = player.looking(20.0 * (x - 0.8), 0.0);
            player
                .tick(FORWARD, &[Jump])
                .until("climb", FORWARD, &[])
                .hold(1.5, STILL, &[]);
            assert!(
                player.modes() == ["fall", "climb", "walk"] && (player.at().y - 2.5).abs() < 0.01,
                "{}",
                player.at()
            );
        }
    }
    let scene = Scene::floor().solid([-3.0, 0.0, -3.0], [3.0, 1.05, -0.5]);
    for mut player in everywhere(scene, [0.0, 0.1, 0.0], [0.0, -8.0, 0.0]) {
        near(player.until("walk", FORWARD, &[]).at().y, 1.05, 0.003);
        assert!(player.history.iter().all(|state| state.position.y > -0.003));
    }
}

#[test]
fn a_slide_that_ends_in_a_tunnel_stays_low_and_one_off_an_edge_keeps_its_speed() {
    let scene = Scene::floor().solid([-3.0, 1.1, -30.0], [3.0, 2.0, -2.0]);
    for mut player in everywhere(scene, [0.0; 3], [0.0, 0.0, -9.0]) {
        near(
            player
                .hold(0.6, FORWARD, &[Crouch])
                .hold(1.0, FORWARD, &[Sprint])
                .speed(),
            2.5,
            0.01,
        );
        assert!(player.state.crouched && player.modes() == ["slide", "walk"]);
    }
    let scene = Scene::default().solid([-3.0, -1.0, -2.0], [3.0, 0.0, 2.0]);
    for mut player in everywhere(scene, [0.0; 3], [0.0, 0.0, -12.0]) {
        near(player.hold(0.8, STILL, &[Crouch]).speed(), 11.2, 0.1);
        assert_eq!(player.modes(), ["slide", "fall"]);
    }
}

#[test]
fn reeling_pulls_through_nothing_stores_nothing_and_lifts_off() {
    for rate in RATES {
        // The swing carries the body under a roof, which is then between it and the hook.
        let roofed = anchor().solid([-9.0, 15.0, -9.0], [9.0, 15.2, 0.5]);
        let mut player = aiming(&roofed, [0.0, 12.5, 5.0], ANCHOR).at_rate(rate);
        player
            .hold(1.3, STILL, &[Grapple])
            .hold(0.5, STILL, &[Grapple, Reel]);
        assert!(
            player
                .history
                .iter()
                .all(|state| state.position.z > 0.5 || state.position.y < 13.21),
            "{}",
            player.at()
        );

        let ceiling = Scene::floor().with([-9.0, 9.0, -9.0], [9.0, 10.0, 9.0], HOOK);
        let mut player = ceiling.play([0.0; 3]).looking(0.0, 90.0).at_rate(rate);
        assert!(player.hold(0.5, STILL, &[Grapple, Reel]).at().y > 2.5);
        player.world = ceiling
            .solid([-9.0, 6.0, -9.0], [9.0, 6.2, 9.0])
            .play([0.0; 3])
            .world;
        near(player.hold(2.0, STILL, &[Grapple, Reel]).at().y, 4.2, 0.01);
        player.world = Scene::floor().play([0.0; 3]).world;
        let stuck = energy(&player.state);
        assert!(energy(&player.hold(0.5, STILL, &[Grapple]).state) <= stuck + 0.5);
    }
}

#[test]
fn holding_into_an_acute_corner_falls_at_the_full_rate() {
    let arm = |scene: Scene, side: f32| {
        scene.with(
            [side * 0.8 - 0.1, 0.0, -4.0],
            [side * 0.8 + 0.1, 40.0, 4.0],
            &format!("yaw = {}", side * 15.0),
        )
    };
    let scene = arm(arm(Scene::floor(), 1.0), -1.0);
    for mut player in everywhere(scene, [0.0, 30.0, 0.0], [0.0, 0.0, -5.0]) {
        near(player.hold(1.5, FORWARD, &[]).velocity().y, -24.0, 0.01);
        near(player.at().y, 12.0, 0.05);
    }
}

#[test]
fn a_steep_slope_keeps_the_body_grounded_and_nothing_makes_it_creep() {
    let scene = Scene::floor().with([-20.0, 0.0, -5.0], [20.0, 5.0, -1.0], "shape = 'ramp'");
    for mut player in everywhere(scene, [0.0; 3], [0.0; 3]) {
        assert_eq!(
            player
                .hold(1.0, FORWARD, &[Sprint])
                .hold(1.0, Vec2::ONE, &[])
                .modes(),
            ["walk"]
        );
        near(player.highest(), 0.0, 0.003);
    }
    let slope = Scene::floor().with([-2.0, 0.0, -5.0], [2.0, 4.5, 0.0], "shape = 'ramp'");
    for at in [[0.0, 2.5, -2.5], [2.0, 2.5, -2.5], [0.0, 4.6, -5.1]] {
        for mut player in everywhere(slope.clone(), at, [0.0; 3]) {
            let rest = player.until("walk", STILL, &[]).hold(0.3, STILL, &[]).at();
            assert!(
                player.hold(3.0, STILL, &[]).at().distance(rest) < 1e-4
                    && player.modes().len() <= 2
            );
        }
    }
}

#[test]
fn seams_neither_snag_nor_add_speed() {
    let mut kit = Scene::default();
    for piece in (0..40).map(|piece| -0.5 * piece as f32) {
        kit = kit
            .solid([-2.0, -0.2, piece], [2.0, 0.0, piece + 0.5])
            .solid([0.35, 0.0, piece], [0.6, 3.0, piece + 0.5]);
    }
    for mut player in everywhere(kit, [0.0; 3], [0.0; 3]) {
        let rate = player.stepper.rate() as usize;
        player.hold(3.0, Vec2::new(0.6, 0.8), &[]);
        for pair in player.history[rate..].windows(2) {
            near(
                (pair[0].position.z - pair[1].position.z) * rate as f32,
                4.0,
                0.05,
            );
        }
        assert!(
            player.modes() == ["walk"]
                && player
                    .history
                    .iter()
                    .all(|state| state.velocity.length() <= 5.001)
        );
    }
}

#[test]
fn a_body_that_starts_in_something_comes_free_by_the_shortest_way() {
    let block = Scene::floor().solid([0.0, 0.0, -5.0], [4.0, 5.0, 5.0]);
    for (at, free) in [
        ([-0.2, 0.0, 0.0], [-0.35, 0.0, 0.0]),
        ([-3.0, -0.3, 0.0], [-3.0, 0.0, 0.0]),
        ([0.1, 0.0, 0.0], [-0.35, 0.0, 0.0]),
        ([0.8, 0.0, 0.0], [-0.35, 0.0, 0.0]),
    ] {
        for mut player in everywhere(block.clone(), at, [0.0; 3]) {
            assert!(
                player
                    .hold(0.5, STILL, &[])
                    .at()
                    .abs_diff_eq(free.into(), 0.01),
                "{at:?} to {}",
                player.at()
            );
            assert!(player.speed() < 1e-3 && !player.state.crouched);
        }
    }
    let scene = Scene::floor().solid([0.2, 2.0, -3.0], [3.0, 9.0, -0.2]);
    for mut player in everywhere(scene, [0.0; 3], [0.0; 3]) {
        player.tick(Vec2::ONE, &[Jump]).hold(1.0, Vec2::ONE, &[]);
        assert!(
            player
                .history
                .iter()
                .all(|state| state.position.is_finite() && state.velocity.length() < 8.0)
        );
    }
}

#[test]
fn a_huge_floor_and_a_far_origin_change_nothing() {
    let course = |floor: Scene| {
        floor
            .solid([-5.0, 0.0, -6.0], [5.0, 0.3, -3.0])
            .solid([-5.0, 0.0, -12.0], [5.0, 2.0, -11.0])
    };
    let path = |scene: Scene| {
        let mut player = scene.turned(37.0).play([0.0; 3]);
        player
            .hold(1.0, FORWARD, &[])
            .tick(FORWARD, &[Jump])
            .hold(1.3, Vec2::X * 0.2 + FORWARD * 0.6, &[])
            .hold(1.0, FORWARD, &[])
            .hold(0.5, STILL, &[Cover]);
        (player.modes(), player.at())
    };
    let (modes, end) = path(course(Scene::floor()));
    assert_eq!(modes.last(), Some(&"cover"));
    let huge = course(Scene::default().solid([-1000.0, -1.0, -1000.0], [1000.0, 0.0, 1000.0]));
    for (other_modes, other_end) in [
        path(huge),
        path(course(Scene::floor()).moved(Vec3::new(4000.0, 300.0, -3000.0))),
    ] {
        assert!(
            other_modes == modes && other_end.distance(end) < 0.03,
            "{other_modes:?} to {other_end}, not {end}"
        );
    }
}

#[test]
fn a_crouched_peek_leans_to_the_right_side_on_every_face_of_a_box() {
    for (face, side) in [0.0f32, 90.0, 180.0, 270.0]
        .into_iter()
        .flat_map(|face| [(face, 1.0), (face, -1.0)])
    {
        let turn = Quat::from_rotation_y(face.to_radians());
        let mut player = Scene::floor()
            .solid([-1.0, 0.0, -1.0], [1.0, 1.2, 1.0])
            .play((turn * Vec3::Z * 2.0).into())
            .looking(face, 0.0);
        player
            .tick(STILL, &[Cover])
            .hold(0.3, STILL, &[])
            .hold(0.6, Vec2::X * side, &[])
            .hold(0.3, STILL, &[Peek]);
        let eye = turn.inverse() * player.state.eye(&player.profile);
        assert!(
            player.state.crouched && eye.x * side > 1.1 && eye.y < 1.0,
            "{eye}"
        );
    }
}
