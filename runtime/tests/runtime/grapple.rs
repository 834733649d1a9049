//! Aiming the hook, swinging and zipping.

use parapet_runtime::glam::Vec3;
use parapet_runtime::movement::Button::{Grapple, Reel};
use parapet_runtime::movement::{Mode, State, hook_target};

use crate::scene::{Player, RATES, STILL, Scene, near};

pub const HOOK: &str = "tags = ['Grapple']";
pub const ANCHOR: Vec3 = Vec3::new(0.0, 20.0, 0.0);

pub fn anchor() -> Scene {
    Scene::floor().with([-0.15, 19.85, -0.15], [0.15, 20.15, 0.15], HOOK)
}

/// A character whose view is on a point. The scene is not turned.
pub fn aiming(scene: &Scene, at: [f32; 3], target: Vec3) -> Player {
    let player = scene.play(at);
    let way = (target - player.state.eye(&player.profile)).normalize();
    player.looking(
        (-way.x).atan2(-way.z).to_degrees(),
        way.y.asin().to_degrees(),
    )
}

pub fn energy(state: &State) -> f32 {
    state.velocity.length_squared() / 2.0 + 16.0 * state.position.y
}

fn target(player: &Player) -> Option<Vec3> {
    hook_target(
        &player.state,
        &player.input(STILL, &[]),
        &player.profile,
        &player.world,
    )
}

fn tension(player: &Player) -> f32 {
    if let Mode::Grapple(rope) = player.state.mode {
        rope.tension
    } else {
        f32::NAN
    }
}

#[test]
fn the_hook_holds_only_on_tagged_surfaces_in_reach_and_in_sight() {
    let wall = |lines, z: f32| Scene::floor().with([-9.0, 0.0, z - 2.0], [9.0, 9.0, z], lines);
    let holds = |scene: Scene| {
        let mut player = scene.play([0.0; 3]);
        let shown = target(&player).is_some();
        player.tick(STILL, &[Grapple]);
        assert_eq!(
            player.mode() == "grapple",
            shown,
            "the crosshair tells the truth"
        );
        shown
    };
    assert!(holds(wall(HOOK, -9.9)));
    assert!(!holds(wall(HOOK, -9.0).with(
        [-1.0, 0.0, -4.0],
        [1.0, 3.0, -3.0],
        "moves = { by = [9, 0, 0], seconds = 9 }"
    )));
    assert!(!holds(wall(HOOK, -10.1)));
    assert!(!holds(wall("", -5.0)));
    assert!(!holds(
        wall(HOOK, -9.0).solid([-1.0, 0.0, -4.0], [1.0, 3.0, -3.0])
    ));
}

#[test]
fn a_pole_is_hooked_at_its_axis_from_every_side() {
    let pole = Scene::floor().with(
        [-0.2, 0.0, -0.2],
        [0.2, 9.0, 0.2],
        &format!("shape = 'cylinder'\n{HOOK}"),
    );
    for at in [[5.0, 0.0, 0.0], [-3.0, 0.0, 4.0], [0.0, 0.0, -5.0]] {
        assert!(
            target(&aiming(&pole, at, Vec3::Y * 5.0))
                .unwrap()
                .abs_diff_eq(Vec3::Y * 5.0, 0.01)
        );
    }
}

#[test]
fn a_swing_is_a_pendulum_that_gains_nothing_and_lets_go_with_its_speed() {
    for rate in RATES {
        let mut player = aiming(&anchor(), [0.0, 16.0, 6.0], ANCHOR).at_rate(rate);
        let first = energy(&player.state);
        let length = player.state.center(&player.profile).distance(ANCHOR);
        player.hold(2.0, STILL, &[Grapple]);
        for state in &player.history {
            near(state.center(&player.profile).distance(ANCHOR), length, 0.01);
            assert!(
                energy(state) <= first + 0.2,
                "{} after {first}",
                energy(state)
            );
        }
        assert!(
            player.history.iter().any(|state| state.position.z < -5.5),
            "it swings nearly as far up the other side"
        );
        let speed = player.hold(1.0, STILL, &[Grapple]).speed();
        assert_eq!(player.tick(STILL, &[]).mode(), "fall");
        near(player.speed(), speed, 1e-3);
    }
}

#[test]
fn the_rope_is_slack_within_its_length_and_reels_in_to_its_least() {
    let mut player = aiming(&anchor(), [0.0, 12.0, 1.0], ANCHOR).moving([0.0, 10.0, 0.0]);
    near(player.hold(0.5, STILL, &[Grapple]).velocity().y, 2.0, 0.01);
    near(tension(&player), 0.0, 0.0);
    near(tension(player.hold(1.5, STILL, &[Grapple])), 1.0, 0.0);
    player.hold(3.0, STILL, &[Grapple, Reel]);
    near(
        player.state.center(&player.profile).distance(ANCHOR),
        2.5,
        0.02,
    );
}

#[test]
fn a_zip_takes_the_nearest_anchor_in_its_cone_and_leaves_at_its_exit_speed() {
    let marker = |scene: Scene, at: Vec3| {
        scene.with(
            (at - 0.1).into(),
            (at + 0.1).into(),
            "tags = ['Grapple', 'NoCollision']",
        )
    };
    let places = [
        Vec3::new(0.0, 5.0, -18.0),
        Vec3::new(3.0, 5.0, -14.0),
        Vec3::new(6.0, 2.0, -5.0),
        Vec3::new(0.0, 2.0, -25.0),
    ];
    let mut player = places
        .into_iter()
        .fold(Scene::floor(), marker)
        .play([0.0; 3])
        .using("parkour");
    assert!(target(&player).unwrap().abs_diff_eq(places[1], 0.01));
    player.tick(STILL, &[Grapple]);
    near(player.velocity().length(), 60.0, 0.01);
    player.until("fall", STILL, &[]);
    near(player.velocity().length(), 25.0, 0.01);
    assert!(player.state.center(&player.profile).distance(places[1]) < 1.0);
}
