//! Taking cover, moving in it, and the ways on from it.

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::Button::{Corner, Cover, Jump, Peek};
use parapet_runtime::movement::{self, Event, Mode, Offer, Side};
use parapet_runtime::rules::CoverClass;

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, Player, STILL, Scene, YAWS, near};

/// A wall across the way at z = −1, between two values of x.
pub fn barrier(scene: Scene, from: f32, to: f32, height: f32) -> Scene {
    scene.solid([from, 0.0, -2.0], [to, height, -1.0])
}

pub fn hiding(scene: &Scene) -> Player {
    let mut player = scene.play([0.0; 3]);
    player.tick(STILL, &[Cover]).hold(0.3, STILL, &[]);
    assert_eq!(player.mode(), "cover");
    player
}

fn cover(player: &Player) -> movement::Cover {
    let Mode::Cover(cover) = player.state.mode else {
        panic!("in {} at {}", player.mode(), player.at())
    };
    cover
}

#[test]
fn the_button_takes_full_cover_standing_and_half_cover_crouched() {
    for yaw in YAWS {
        for (height, class) in [(1.7, CoverClass::Full), (0.9, CoverClass::Half)] {
            let player = hiding(&barrier(Scene::floor(), -3.0, 3.0, height).turned(yaw));
            let stance = Vec3::new(0.0, 0.0, -0.63);
            assert!(player.at().abs_diff_eq(stance, 0.005), "{}", player.at());
            assert_eq!(player.state.crouched, class == CoverClass::Half);
            assert_eq!(player.count(Event::CoverEntered(class)), 1);
        }
    }
}

#[test]
fn there_is_no_cover_that_is_too_low_too_narrow_too_far_or_tagged() {
    let takes =
        |scene: Scene, z: f32| scene.play([0.0, 0.0, z]).tick(STILL, &[Cover]).mode() == "cover";
    assert!(takes(barrier(Scene::floor(), -3.0, 3.0, 1.2), 0.7));
    assert!(!takes(barrier(Scene::floor(), -3.0, 3.0, 1.2), 0.8));
    assert!(!takes(barrier(Scene::floor(), -3.0, 3.0, 0.85), 0.0));
    assert!(!takes(barrier(Scene::floor(), -0.25, 0.25, 2.0), 0.0));
    let tagged = Scene::floor().with([-3.0, 0.0, -2.0], [3.0, 2.0, -1.0], "tags = ['NoCover']");
    assert!(!takes(tagged, 0.0));
}

#[test]
fn shimmying_holds_its_speed_and_depth_ducks_with_the_wall_and_stops_hidden() {
    for (yaw, rate) in yaws_and_rates() {
        let mut player = barrier(barrier(Scene::floor(), -3.0, 2.0, 2.0), 2.0, 5.0, 1.1)
            .turned(yaw)
            .play([0.0; 3])
            .at_rate(rate);
        player.tick(STILL, &[Cover]).hold(0.3, STILL, &[]);
        near(player.hold(0.6, Vec2::X, &[]).at().x, 1.5, 0.01);
        assert!(!player.state.crouched);
        assert!(player.hold(0.4, Vec2::X, &[]).state.crouched);
        player.hold(2.0, Vec2::X, &[]);
        assert!(
            player.at().abs_diff_eq(Vec3::new(4.65, 0.0, -0.63), 0.01),
            "{}",
            player.at()
        );
        assert_eq!(cover(&player).edge, Some(Side::Right));
        assert_eq!(player.count(Event::CoverEdge(Some(Side::Right))), 1);
        assert!(!player.hold(1.5, -Vec2::X, &[]).state.crouched);
        for class in [CoverClass::Half, CoverClass::Full] {
            assert_eq!(player.count(Event::CoverHeightChanged(class)), 1);
        }
    }
}

#[test]
fn input_is_relative_to_the_camera_and_the_body_never_spins() {
    for (view, movement) in [
        (-90.0, FORWARD),
        (180.0, -Vec2::X),
        (179.0, -Vec2::X),
        (90.0, -FORWARD),
    ] {
        let mut player =
            hiding(&barrier(Scene::floor(), -9.0, 9.0, 2.0).turned(180.0)).looking(view, 0.0);
        near(player.hold(1.0, movement, &[]).at().x, 2.5, 0.01);
        for state in &player.history {
            assert!((state.facing.abs() - 180.0).abs() < 0.1);
        }
    }
}

#[test]
fn narrow_cover_centres_the_body() {
    let mut player = hiding(&barrier(Scene::floor(), -0.12, 0.52, 2.0));
    player.hold(0.5, Vec2::X, &[]);
    near(player.at().x, 0.2, 0.01);
}

#[test]
fn shimmying_goes_round_curves_and_through_inside_corners() {
    let mut player =
        hiding(&Scene::floor().with([-1.5, 0.0, -4.0], [1.5, 2.0, -1.0], "shape = 'cylinder'"));
    player.hold(4.0, Vec2::X, &[]);
    for state in &player.history[20..] {
        near(state.position.distance(Vec3::Z * -2.5), 1.87, 0.03);
    }
    assert!(
        player.modes() == ["cover"] && player.at().x < -1.0,
        "{}",
        player.at()
    );
    let mut player =
        hiding(&barrier(Scene::floor(), -3.0, 2.0, 2.0).solid([2.0, 0.0, -2.0], [3.0, 1.2, 9.0]));
    player.hold(2.0, Vec2::X, &[]);
    assert!(
        player.modes() == ["cover"] && player.state.crouched && player.at().z > 2.0,
        "{}",
        player.at()
    );
    near(player.at().x, 1.63, 0.01);
    for event in &player.events {
        assert!(!matches!(event, Event::CoverEdge(_)), "{:?}", player.events);
    }
}

#[test]
fn shimmying_stops_where_the_floor_does() {
    let mut player = hiding(
        &Scene::default()
            .solid([-9.0, -1.0, -2.0], [2.0, 0.0, 3.0])
            .solid([-9.0, -5.0, -2.0], [9.0, 2.0, -1.0]),
    );
    player.hold(2.0, Vec2::X, &[]);
    assert!(
        player.modes() == ["cover"] && (1.9..=2.01).contains(&player.at().x),
        "{}",
        player.at()
    );
}

#[test]
fn cover_is_left_by_the_button_by_pushing_away_or_when_it_is_gone() {
    let scene = barrier(Scene::floor(), -3.0, 3.0, 1.2);
    assert!(!hiding(&scene).tick(STILL, &[Cover]).state.crouched);
    assert_eq!(
        [0.1, 0.25].map(|seconds| hiding(&scene).hold(seconds, -FORWARD, &[]).mode()),
        ["cover", "walk"]
    );
    let mut player = hiding(&scene);
    player.world = Scene::floor().play([0.0; 3]).world;
    assert_eq!(player.tick(STILL, &[]).mode(), "walk");
    assert_eq!(player.count(Event::CoverLeft), 1);
}

#[test]
fn peeking_rises_over_half_cover_and_does_nothing_in_the_middle_of_full() {
    let mut player = hiding(&barrier(Scene::floor(), -3.0, 3.0, 1.2));
    assert!(!player.tick(STILL, &[Peek]).state.crouched);
    assert_eq!(
        player.count(Event::CoverPeek(Some(movement::Peek::Over))),
        1
    );
    assert!(player.tick(STILL, &[]).state.crouched);
    let mut player = hiding(&barrier(Scene::floor(), -3.0, 3.0, 2.0));
    assert_eq!(cover(player.tick(STILL, &[Peek])).peek, None);
}

#[test]
fn jump_vaults_half_cover_or_mounts_a_deep_one_and_does_nothing_in_full() {
    for (depth, height, lands) in [(0.05, 1.2, 0.0), (1.0, 1.6, 0.0), (4.0, 1.2, 1.2)] {
        let mut player = hiding(
            &Scene::floor()
                .solid([-3.0, 0.0, -1.0 - depth], [3.0, height, -1.0])
                .turned(37.0),
        );
        player.tick(STILL, &[Jump]).until("walk", STILL, &[]);
        near(player.at().y, lands, 0.003);
        assert!(
            player.modes()[1] == "climb" && player.at().z < -1.3,
            "{}",
            player.at()
        );
    }
    let blocked =
        barrier(Scene::floor(), -3.0, 3.0, 1.2).solid([-3.0, 1.65, -2.0], [3.0, 3.0, -1.3]);
    for scene in [blocked, barrier(Scene::floor(), -3.0, 3.0, 2.0)] {
        assert_eq!(hiding(&scene).hold(0.5, STILL, &[Jump]).modes(), ["cover"]);
    }
}

#[test]
fn an_outside_corner_is_offered_and_rounded_at_a_steady_speed() {
    for (yaw, side) in YAWS
        .into_iter()
        .flat_map(|yaw| [1.0, -1.0].map(|side| (yaw, side)))
    {
        let mut player = hiding(
            &Scene::floor()
                .solid([-1.0, 0.0, -4.0], [1.0, 2.0, -1.0])
                .turned(yaw),
        );
        player.hold(0.5, Vec2::X * side, &[]).hold(0.1, STILL, &[]);
        assert_eq!(player.count(Event::CoverMoveOffered(Offer::Corner)), 1);
        let start = player.history.len();
        player.tick(STILL, &[Corner]).hold(0.8, STILL, &[]);
        for state in &player.history[start..start + 15] {
            near(state.velocity.length(), 3.5, 0.3);
        }
        assert!(
            player
                .at()
                .abs_diff_eq(Vec3::new(1.37 * side, 0.0, -1.35), 0.02),
            "{}",
            player.at()
        );
        assert_eq!(player.modes(), ["cover"]);
        assert_eq!(player.count(Event::CoverMoveFinished(Offer::Corner)), 1);
    }
}

#[test]
fn no_corner_is_offered_without_floor_or_without_cover_round_it() {
    let no_floor = Scene::default()
        .solid([-9.0, -1.0, -9.0], [1.0, 0.0, 3.0])
        .solid([-1.0, 0.0, -4.0], [1.0, 2.0, -1.0]);
    for scene in [
        no_floor,
        Scene::floor().solid([-1.0, 0.0, -1.3], [1.0, 2.0, -1.0]),
    ] {
        let cover = cover(hiding(&scene).hold(0.5, Vec2::X, &[]));
        assert_eq!((cover.edge, cover.corner), (Some(Side::Right), None));
    }
}

#[test]
fn a_gap_is_a_spin_or_a_sprint_by_its_width_and_input_prefers_it_to_the_corner() {
    for (gap, offer) in [
        (0.5, Some(Offer::Spin)),
        (2.0, Some(Offer::Spin)),
        (2.2, Some(Offer::Sprint)),
        (6.0, Some(Offer::Sprint)),
        (6.3, None),
    ] {
        let first = barrier(Scene::floor(), -1.0, 1.0, 2.0);
        let mut player = hiding(&barrier(first, 1.0 + gap, 20.0, 1.2).turned(37.0));
        let route = cover(player.hold(0.5, Vec2::X, &[])).gap;
        assert_eq!(route.and_then(|route| route.offer), offer, "{gap}");
        let Some(offer) = offer else { continue };
        player.tick(Vec2::X, &[Corner]).hold(0.15, STILL, &[]);
        near(
            player.state.facing,
            if offer == Offer::Spin { 37.0 } else { -53.0 },
            1.0,
        );
        near(player.hold(1.0, STILL, &[]).at().x, 1.35 + gap, 0.02);
        assert_eq!(player.modes(), ["cover"]);
        assert!(player.state.crouched);
        assert_eq!(player.count(Event::CoverMoveFinished(offer)), 1);
    }
}

#[test]
fn no_gap_is_offered_over_a_pit_or_through_an_obstacle() {
    let both = |floor| barrier(barrier(floor, -1.0, 1.0, 2.0), 4.0, 9.0, 2.0);
    let pit = Scene::default()
        .solid([-9.0, -1.0, -9.0], [1.5, 0.0, 3.0])
        .solid([3.5, -1.0, -9.0], [9.0, 0.0, 3.0]);
    for scene in [
        both(pit),
        both(Scene::floor()).solid([2.4, 0.0, -0.9], [2.6, 0.8, 3.0]),
    ] {
        assert_eq!(cover(hiding(&scene).hold(0.5, Vec2::X, &[])).gap, None);
    }
}

#[test]
fn turning_the_view_with_a_key_held_turns_the_shimmy_round_or_leaves() {
    let mut player = hiding(&barrier(Scene::floor(), -9.0, 9.0, 2.0)).looking(-90.0, 0.0);
    player.hold(0.4, FORWARD, &[]).yaw = 90.0;
    near(player.hold(0.8, FORWARD, &[]).at().x, -1.0, 0.01);
    assert_eq!(
        player.looking(180.0, 0.0).hold(0.3, FORWARD, &[]).mode(),
        "walk"
    );
}
