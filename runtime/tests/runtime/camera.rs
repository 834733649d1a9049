//! The camera's framing in each mode, and its collision.

use std::f32::consts::E;

use parapet_runtime::camera::{CameraRig, View, guided_yaw};
use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::Button::Dash;
use parapet_runtime::movement::TICK_SECONDS;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::cover::{barrier, hiding};
use crate::scene::{Player, STILL, Scene, YAWS, near};
use crate::soak::random_play::Soak;
use crate::wall_run::{running, wall};

fn view(rig: &mut CameraRig, player: &Player, seconds: f32) -> View {
    let look = player.input(STILL, &[]);
    rig.update(
        &player.state,
        &look,
        &player.profile,
        &player.world,
        seconds,
    )
}

/// The view's roll in degrees, after some frames of a wall-run that take `seconds` in all.
fn roll_after(frames: u32, seconds: f32) -> f32 {
    let mut player = running(&wall());
    let mut rig = CameraRig::default();
    let mut last = view(&mut rig, &player, 0.0);
    player.hold(0.1, STILL, &[]);
    for _ in 0..frames {
        last = view(&mut rig, &player, seconds / frames as f32);
    }
    let up = last.rotation * Vec3::Y;
    up.x.asin().to_degrees()
}

fn yaw_after(player: &Player, from: f32, seconds: f32) -> f32 {
    guided_yaw(from, &player.state, &player.profile, seconds)
}

#[test]
fn a_wall_run_rolls_the_view_away_from_the_wall_alike_at_any_frame_rate() {
    near(roll_after(60, 2.0), -11.0, 0.01);
    near(roll_after(3, 0.1), roll_after(24, 0.1), 0.01);
    assert!(roll_after(1, 0.016) > -2.0, "it eases in");
}

#[test]
fn a_wall_run_draws_the_yaw_to_within_its_slack() {
    let mut player = running(&wall());
    near(yaw_after(&player, 60.0, 1.0), 60.0, 0.0);
    player.tick(STILL, &[]);
    near(yaw_after(&player, 60.0, 0.25), 15.0 + 45.0 / E, 0.01);
    near(yaw_after(&player, 350.0, 9.0), 350.0, 1e-3);
}

#[test]
fn a_dash_widens_the_view_and_first_person_is_at_the_eye() {
    let mut player = Scene::floor().play([0.0; 3]);
    let mut rig = CameraRig::default();
    rig.first_person = true;
    let standing = view(&mut rig, &player, 0.0);
    let eye = player.state.eye(&player.profile);
    assert!(standing.eye.abs_diff_eq(eye, 1e-4));
    assert!(rig.is_inside_figure(&player.profile));

    player.tick(STILL, &[Dash]);
    let dashing = view(&mut rig, &player, 1.0);
    near(dashing.field_of_view, 72.0, 0.01);
}

#[test]
fn in_cover_the_view_is_over_the_shoulder_of_the_side_last_moved_to() {
    let mut player = hiding(&barrier(Scene::floor(), -9.0, 9.0, 1.2));
    let mut rig = CameraRig::default();
    for side in [1.0, -1.0] {
        player.hold(0.1, Vec2::X * side, &[]);
        let eye = view(&mut rig, &player, 2.0).eye;
        near(eye.x - player.at().x, 0.65 * side, 0.01);
    }
}

#[test]
fn the_camera_never_leaves_a_small_room() {
    let room = Scene::default().with([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0], "tags = ['Room']");
    let mut player = room.play([0.6, 0.0, 0.6]);
    let mut rig = CameraRig::default();
    for turn in 0..200 {
        let yaw = turn as f32 * 17.0;
        let pitch = (turn as f32 * 0.3).sin() * 88.0;
        player = player.looking(yaw, pitch);
        let eye = view(&mut rig, &player, 0.1).eye;
        assert!((eye - Vec3::Y).abs().max_element() < 0.89, "{eye}");
    }
}

/// Four rooms of under three metres, with thin walls, narrow doorways, a crate and a low beam.
fn tight_rooms() -> Scene {
    let mut scene = Scene::default().with([-3.0, 0.0, -3.0], [3.0, 2.5, 3.0], "tags = ['Room']");
    for [from, to] in [[-3.0, -2.0], [-1.1, 1.1], [2.0, 3.0]] {
        scene = scene
            .solid([from, 0.0, -0.1], [to, 2.5, 0.1])
            .solid([-0.1, 0.0, from], [0.1, 2.5, to]);
    }
    scene
        .solid([1.8, 0.0, 2.0], [3.0, 1.15, 3.0])
        .solid([-3.0, 1.9, -2.2], [0.0, 2.5, -1.9])
}

#[test]
fn the_head_stays_in_sight_and_in_frame_through_random_play_in_tight_rooms() {
    for (seed, yaw) in YAWS.into_iter().enumerate() {
        let level = tight_rooms().turned(yaw).level();
        let profile = Profile::load(["default", "tactical"][seed % 2]).unwrap();
        let world = World::new(&level, &profile);
        let mut rig = CameraRig::default();
        let mut shown = 0;
        let mut shown_in_cover = 0;
        for played in Soak::new(&level, &profile, &world, seed as u64).take(10_000) {
            let state = played.after;
            let view = rig.update(&state, &played.input, &profile, &world, TICK_SECONDS);
            // A camera that is at the head shows what the character sees.
            if rig.is_inside_figure(&profile) {
                continue;
            }
            shown += 1;
            shown_in_cover += u32::from(state.mode.name() == "cover");
            let (direction, distance) = (state.eye(&profile) - view.eye).normalize_and_length();
            let wall = world.ray(view.eye, direction, distance);
            assert!(wall.is_none(), "hidden from {view:?}: {state:?}");
            let off_axis = direction.angle_between(view.rotation * Vec3::NEG_Z);
            assert!(
                off_axis.to_degrees() < view.field_of_view / 2.0,
                "{view:?}: {state:?}"
            );
        }
        assert!(
            shown > 4000 && shown_in_cover > 200,
            "{shown} {shown_in_cover}"
        );
    }
}

#[test]
fn cover_has_a_choice_of_view_of_its_own() {
    let player = hiding(&barrier(Scene::floor(), -9.0, 9.0, 2.0));
    let mut rig = CameraRig::default();
    rig.first_person = true;
    view(&mut rig, &player, 2.0);
    assert!(!rig.is_inside_figure(&player.profile));
    rig.first_person_in_cover = true;
    let eye = view(&mut rig, &player, 2.0).eye;
    assert!(eye.abs_diff_eq(player.state.eye(&player.profile), 0.01));
}
