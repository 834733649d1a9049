//! A view of the character. It reads the state at frame rate, and never feeds back into a step.

use glam::{EulerRot, Quat, Vec3};

use crate::math::{turn_between, yaw_of};
use crate::movement::{Input, Mode, State, seconds_at};
use crate::profile::Profile;
use crate::world::{Capsule, Nearby, World};

/// The camera is a ball of this radius, in metres, which keeps its near plane out of walls.
const RADIUS: f32 = 0.12;
/// How quickly roll, kick, shoulder and distance settle, in e-foldings a second.
const EASE: f32 = 8.0;
/// How quickly the view follows the head up steps and into a crouch.
const HEIGHT_EASE: f32 = 14.0;
/// Outside cover the view is this share of the shoulder offset to the side, so that the figure doesn't hide the aim.
const FREE_SHOULDER: f32 = 0.6;

/// Where a camera is and how it looks.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Its place.
    pub eye: Vec3,
    /// It looks along −Z, turned by this.
    pub rotation: Quat,
    /// The vertical field of view, in degrees.
    pub field_of_view: f32,
}

/// What a camera remembers from one frame to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraRig {
    /// Whether it looks from the character's eyes. In cover it is over the shoulder regardless.
    pub first_person: bool,
    /// The vertical field of view in degrees, in place of the profile's.
    pub field_of_view: Option<f32>,
    /// Whether the view neither rolls nor widens with a move, for players whom that makes ill.
    pub less_motion: bool,
    roll: f32,
    kick: f32,
    shoulder: f32,
    distance: f32,
    /// The smoothed height of the eye and the height of the feet, once there has been a frame.
    height: Option<(f32, f32)>,
}

fn ease(value: &mut f32, goal: f32, rate: f32, seconds: f32) {
    *value = goal + (*value - goal) * libm::expf(-rate * seconds);
}

/// The yaw of the view after `seconds`, drawn toward the direction of a wall-run if there is one.
pub fn guided_yaw(yaw: f32, state: &State, profile: &Profile, seconds: f32) -> f32 {
    let Mode::WallRun(run) = state.mode else {
        return yaw;
    };
    let (off, slack) = (
        turn_between(yaw_of(run.direction()), yaw),
        profile.camera.wall_run_yaw_slack,
    );
    let mut eased = off;
    ease(
        &mut eased,
        off.clamp(-slack, slack),
        profile.camera.wall_run_yaw_rate,
        seconds,
    );
    yaw + eased - off
}

impl CameraRig {
    /// Whether the camera is so near the head that the character's own figure should be hidden.
    pub fn is_inside_figure(&self, profile: &Profile) -> bool {
        self.distance.hypot(self.shoulder) < 2.5 * profile.body.radius
    }

    /// The view after `seconds` more. `state.position` may be interpolated between ticks.
    pub fn update(
        &mut self,
        state: &State,
        look: &Input,
        profile: &Profile,
        world: &World,
        seconds: f32,
    ) -> View {
        let camera = &profile.camera;
        let seconds = if self.height.is_none() {
            f32::MAX
        } else {
            seconds
        };
        let level = Quat::from_euler(
            EulerRot::YXZ,
            look.yaw.to_radians(),
            look.pitch.to_radians(),
            0.0,
        );
        let (right, back) = (level * Vec3::X, level * Vec3::Z);
        let (mut roll, mut kick, mut shoulder, mut distance) =
            (0.0, 0.0, FREE_SHOULDER * camera.shoulder, camera.distance);
        match state.mode {
            // Away from the wall, whichever way the view faces.
            Mode::WallRun(run) => {
                let side = run.out.dot(right);
                (roll, shoulder) = (
                    -camera.wall_run_roll * (2.0 * side).clamp(-1.0, 1.0),
                    camera.shoulder * side,
                );
            }
            Mode::Dash(_) => kick = camera.dash_kick,
            Mode::Grapple(rope) if rope.zip => kick = camera.dash_kick,
            Mode::Cover(cover) => {
                let side = (cover.right() * cover.side.sign() + cover.out * 0.5).dot(right);
                (shoulder, distance) = (
                    camera.shoulder * (3.0 * side).clamp(-1.0, 1.0),
                    camera.cover_distance,
                );
            }
            _ => {}
        }
        if self.first_person && !matches!(state.mode, Mode::Cover(_)) {
            (shoulder, distance) = (0.0, 0.0);
        }
        if self.less_motion {
            (roll, kick) = (0.0, 0.0);
        }
        ease(&mut self.roll, roll, EASE, seconds);
        ease(
            &mut self.kick,
            kick,
            if kick > 0.0 { 3.0 * EASE } else { EASE },
            seconds,
        );
        ease(&mut self.shoulder, shoulder, EASE, seconds);
        ease(&mut self.distance, distance, EASE, seconds);

        // In cover the view stays at standing height, to see over it.
        let mut upright = *state;
        upright.crouched &= !matches!(state.mode, Mode::Cover(_));
        let head = upright.eye(profile);
        let (mut height, feet) = self.height.unwrap_or((head.y, state.position.y));
        // Only steps and crouching are smoothed. A jump or a fall is followed exactly.
        height += if state.is_grounded() {
            0.0
        } else {
            state.position.y - feet
        };
        ease(&mut height, head.y, HEIGHT_EASE, seconds);
        height = height.clamp(
            head.y - profile.body.height / 2.0,
            head.y + profile.body.height / 2.0,
        );
        self.height = Some((height, state.position.y));

        // From the middle of the body, which is surely free, one swept leg at a time.
        let clock = seconds_at(state.tick);
        let pivot = reach(
            world,
            state.center(profile),
            head.with_y(height) - state.center(profile),
            clock,
        );
        let beside = reach(world, pivot, right * self.shoulder, clock);
        let eye = reach(world, beside, back * self.distance, clock);
        // A wall pushes the camera in at once, and it eases back out.
        self.distance = eye.distance(beside);
        View {
            eye,
            rotation: level * Quat::from_rotation_z(self.roll.to_radians()),
            field_of_view: self.field_of_view.unwrap_or(camera.field_of_view) + self.kick,
        }
    }
}

/// How far the camera's ball gets along `motion`.
fn reach(world: &World, from: Vec3, motion: Vec3, clock: f64) -> Vec3 {
    let ball = Capsule::ball(Vec3::ZERO, RADIUS);
    let nearby = Nearby::gather(
        world,
        from,
        ball.bounds().union(ball.moved(motion).bounds()),
        clock,
    );
    from + motion * nearby.sweep(ball, motion).map_or(1.0, |(share, _)| share)
}
