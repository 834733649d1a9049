use parapet_runtime::camera::{CameraRig, View, guided_yaw};
use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::movement::Button::Dash;

use crate::cover::{barrier, hiding};
use crate::scene::{Player, STILL, Scene, near};
use crate::wall_run::{running, wall};

fn view(rig: &mut CameraRig, player: &Player, seconds: f32) -> View {
    rig.update(
        &player.state,
        &player.input(STILL, &[]),
        &player.profile,
        &player.world,
        seconds,
    )
}

#[test]
fn a_wall_run_rolls_the_view_away_from_the_wall_alike_at_any_frame_rate() {
    let roll_after = |frames: u32, seconds: f32| {
        let (mut player, mut rig) = (running(&wall()), CameraRig::default());
        view(&mut rig, &player, 0.0);
        player.hold(0.1, STILL, &[]);
        let last = (0..frames)
            .map(|_| view(&mut rig, &player, seconds / frames as f32))
            .last()
            .unwrap();
        (last.rotation * Vec3::Y).x.asin().to_degrees()
    };
    near(roll_after(60, 2.0), -11.0, 0.01);
    near(roll_after(3, 0.1), roll_after(24, 0.1), 0.01);
    assert!(roll_after(1, 0.016) > -2.0, "it eases in");
}

#[test]
fn a_wall_run_draws_the_yaw_to_within_its_slack() {
    let mut player = running(&wall());
    let yaw = |player: &Player, from: f32, seconds: f32| {
        guided_yaw(from, &player.state, &player.profile, seconds)
    };
    near(yaw(&player, 60.0, 1.0), 60.0, 0.0);
    player.tick(STILL, &[]);
    near(
        yaw(&player, 60.0, 0.25),
        15.0 + 45.0 / std::f32::consts::E,
        0.01,
    );
    near(yaw(&player, 350.0, 9.0), 350.0, 1e-3);
}

#[test]
fn a_dash_widens_the_view_and_first_person_is_at_the_eye() {
    let (mut player, mut rig) = (Scene::floor().play([0.0; 3]), CameraRig::default());
    rig.first_person = true;
    assert!(
        view(&mut rig, &player, 0.0)
            .eye
            .abs_diff_eq(player.state.eye(&player.profile), 1e-4)
            && rig.is_inside_figure(&player.profile)
    );
    near(
        view(&mut rig, player.tick(STILL, &[Dash]), 1.0).field_of_view,
        72.0,
        0.01,
    );
}

#[test]
fn in_cover_the_view_is_over_the_shoulder_of_the_side_last_moved_to() {
    let (mut player, mut rig) = (
        hiding(&barrier(Scene::floor(), -9.0, 9.0, 1.2)),
        CameraRig::default(),
    );
    for side in [1.0, -1.0] {
        let eye = view(&mut rig, player.hold(0.1, Vec2::X * side, &[]), 2.0).eye;
        near(eye.x - player.at().x, 0.65 * side, 0.01);
    }
}

#[test]
fn the_camera_never_leaves_a_small_room() {
    let mut player = Scene::default()
        .with([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0], "tags = ['Room']")
        .play([0.6, 0.0, 0.6]);
    let mut rig = CameraRig::default();
    for turn in 0..200 {
        player = player.looking(turn as f32 * 17.0, (turn as f32 * 0.3).sin() * 88.0);
        let eye = view(&mut rig, &player, 0.1).eye;
        assert!((eye - Vec3::Y).abs().max_element() < 0.89, "{eye}");
    }
}
