//! A view of the character. It reads the state at frame rate, and never feeds back into a step.

use glam::{EulerRot, Quat, Vec3};

use crate::math::{bisect, tan, turn_between, yaw_of};
use crate::movement::{Input, Mode, State, seconds_at};
use crate::profile::Profile;
use crate::world::{Capsule, Nearby, World};

/// The camera is a ball of this radius, in metres, which keeps its near plane out of walls.
const RADIUS: f32 = 0.12;
/// How quickly the framing settles, as the rate of an exponential decay in 1/s.
const FRAMING_RATE: f32 = 8.0;
/// The view widens faster than that, since a dash is soon over.
const KICK_RATE: f32 = 3.0 * FRAMING_RATE;
/// How quickly the view follows the head up steps and into a crouch, in 1/s.
const HEIGHT_RATE: f32 = 14.0;
/// Outside cover the view is this share of the shoulder offset to the side, so that the figure
/// doesn't hide the aim.
const FREE_SHOULDER: f32 = 0.6;
/// A wall-run's roll is full until the view is turned 60° from the run, whose cosine is the inverse
/// of this. It fades out as the view turns on to face the wall.
const ROLL_GAIN: f32 = 2.0;
/// In cover the camera keeps to the side last moved to, plus this much of the direction out of the
/// wall. That decides the shoulder when the view is along the wall.
const COVER_OUT_WEIGHT: f32 = 0.5;
/// The shoulder offset in cover is full at a third of that direction's part to the view's right,
/// and below that crosses over smoothly.
const COVER_SHOULDER_GAIN: f32 = 3.0;
/// The figure fills the view when the camera is within this many body radii of the head.
const INSIDE_FIGURE: f32 = 2.5;

/// The head stays within this share of the vertical field of view from the picture's middle.
const HEAD_IN_FRAME: f32 = 0.42;
/// The line to the head keeps this many metres from all else, so that more than a sliver shows.
const SIGHT_CLEARANCE: f32 = RADIUS / 2.0;
/// How much of its offset the camera may keep is found to within this share.
const OFFSET_PRECISION: f32 = 0.002;

/// Where a camera is and how it looks.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Its position in the world.
    pub eye: Vec3,
    /// It looks along −Z, rotated by this.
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
    /// Whether it looks from the character's eyes in cover.
    pub first_person_in_cover: bool,
    /// The vertical field of view in degrees, in place of the profile's.
    pub field_of_view: Option<f32>,
    /// Whether the view neither rolls nor widens with a move, for players whom that makes ill.
    pub less_motion: bool,
    framing: Framing,
    /// How much of its offset to the side and upward it gives up to keep the head in view, from 0
    /// to 1.
    offset_lost: f32,
    /// How many metres from the head it is.
    from_head: f32,
    /// `None` until there has been a frame.
    heights: Option<Heights>,
}

/// How the camera is placed about the head. Each mode has a goal for this, which it eases toward.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Framing {
    /// In degrees.
    roll: f32,
    /// How many degrees are added to the field of view.
    kick: f32,
    /// How many metres the camera is to the right of the head.
    shoulder: f32,
    /// How many metres it is behind the head.
    distance: f32,
}

/// Heights in the world at the last frame.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Heights {
    /// Smoothed.
    eye: f32,
    feet: f32,
}

/// A value after it has decayed toward a goal for some time, which is the same at any frame rate.
fn eased(value: f32, goal: f32, rate: f32, seconds: f32) -> f32 {
    goal + (value - goal) * libm::expf(-rate * seconds)
}

/// The yaw of the view after `seconds`, drawn toward the direction of a wall-run if there is one.
/// Yaws are in degrees.
pub fn guided_yaw(yaw: f32, state: &State, profile: &Profile, seconds: f32) -> f32 {
    let Mode::WallRun(run) = state.mode else {
        return yaw;
    };
    let slack = profile.camera.wall_run_yaw_slack;
    let rate = profile.camera.wall_run_yaw_rate;
    let offset = turn_between(yaw_of(run.direction()), yaw);
    let new_offset = eased(offset, offset.clamp(-slack, slack), rate, seconds);
    yaw + new_offset - offset
}

impl Framing {
    /// The third-person framing for a mode. `right` is the view's.
    fn for_mode(mode: &Mode, profile: &Profile, right: Vec3) -> Self {
        let camera = &profile.camera;
        let mut framing = Self {
            roll: 0.0,
            kick: 0.0,
            shoulder: FREE_SHOULDER * camera.shoulder,
            distance: camera.distance,
        };
        match mode {
            Mode::WallRun(run) => {
                // Away from the wall, whichever way the view faces.
                let side = run.out.dot(right);
                framing.roll = -camera.wall_run_roll * (ROLL_GAIN * side).clamp(-1.0, 1.0);
                framing.shoulder = camera.shoulder * side;
            }
            Mode::Dash(_) => framing.kick = camera.dash_kick,
            Mode::Grapple(rope) if rope.zip => framing.kick = camera.dash_kick,
            Mode::Cover(cover) => {
                let toward = cover.right() * cover.side.sign() + cover.out * COVER_OUT_WEIGHT;
                let side = (COVER_SHOULDER_GAIN * toward.dot(right)).clamp(-1.0, 1.0);
                framing.shoulder = camera.shoulder * side;
                framing.distance = camera.cover_distance;
            }
            _ => {}
        }
        framing
    }

    fn ease_toward(&mut self, goal: Self, seconds: f32) {
        let kick_rate = if goal.kick > 0.0 {
            KICK_RATE
        } else {
            FRAMING_RATE
        };
        self.roll = eased(self.roll, goal.roll, FRAMING_RATE, seconds);
        self.kick = eased(self.kick, goal.kick, kick_rate, seconds);
        self.shoulder = eased(self.shoulder, goal.shoulder, FRAMING_RATE, seconds);
        self.distance = eased(self.distance, goal.distance, FRAMING_RATE, seconds);
    }
}

impl CameraRig {
    /// Whether the camera is so near the head that the character's own figure should be hidden.
    pub fn is_inside_figure(&self, profile: &Profile) -> bool {
        self.from_head < INSIDE_FIGURE * profile.body.radius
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
        // On the first frame everything is at its goal at once.
        let seconds = if self.heights.is_none() {
            f32::MAX
        } else {
            seconds
        };
        let yaw = look.yaw.to_radians();
        let pitch = look.pitch.to_radians();
        let aim = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
        let right = aim * Vec3::X;
        let back = aim * Vec3::Z;
        let goal = self.goal(state, profile, right);
        self.framing.ease_toward(goal, seconds);
        let pivot = self.follow_head(state, profile, seconds);
        let field_of_view = self.field_of_view.unwrap_or(profile.camera.field_of_view);

        // The camera is swept from the middle of the body, which is surely free.
        let clock = seconds_at(state.tick);
        let center = state.center(profile);
        let head = state.eye(profile);
        let boom = Boom {
            world,
            clock,
            head: sweep(world, center, head - center, clock),
            up: pivot - head,
            sideways: right * self.framing.shoulder,
            back,
            distance: self.framing.distance,
            max_slope: tan(HEAD_IN_FRAME * field_of_view),
        };
        let kept = if self.is_first_person(state) {
            eased(1.0 - self.offset_lost, 1.0, FRAMING_RATE, seconds)
        } else {
            self.offset_kept(&boom, seconds)
        };
        let [beside, eye] = boom.ends(kept);
        // A wall pushes the camera in at once, and it eases back out.
        self.framing.distance = eye.distance(beside);
        self.offset_lost = 1.0 - kept;
        self.from_head = eye.distance(boom.head);

        View {
            eye,
            rotation: aim * Quat::from_rotation_z(self.framing.roll.to_radians()),
            field_of_view: field_of_view + self.framing.kick,
        }
    }

    fn is_first_person(&self, state: &State) -> bool {
        if is_in_cover(state) {
            self.first_person_in_cover
        } else {
            self.first_person
        }
    }

    /// The share of its offset that the camera can have with the head in view. It loses some at
    /// once, and gets it back smoothly.
    fn offset_kept(&self, boom: &Boom, seconds: f32) -> f32 {
        let before = 1.0 - self.offset_lost;
        let wanted = eased(before, 1.0, FRAMING_RATE, seconds);
        if boom.shows_head(wanted) {
            return wanted;
        }
        // Straight behind the head, it is always in view.
        let good = if boom.shows_head(before) { before } else { 0.0 };
        bisect(good, wanted, OFFSET_PRECISION, |share| {
            boom.shows_head(share)
        })
    }

    /// The mode's framing, with the player's settings applied.
    fn goal(&self, state: &State, profile: &Profile, right: Vec3) -> Framing {
        let mut goal = Framing::for_mode(&state.mode, profile, right);
        if self.is_first_person(state) {
            goal.shoulder = 0.0;
            goal.distance = 0.0;
        }
        if self.less_motion {
            goal.roll = 0.0;
            goal.kick = 0.0;
        }
        goal
    }

    /// Where the character's eyes are, with their height smoothed.
    fn follow_head(&mut self, state: &State, profile: &Profile, seconds: f32) -> Vec3 {
        // In cover the view stays at standing height, to see over it.
        let mut posed = *state;
        if is_in_cover(state) && !self.first_person_in_cover {
            posed.crouched = false;
        }
        let head = posed.eye(profile);
        let feet = state.position.y;
        let last = self.heights.unwrap_or(Heights { eye: head.y, feet });

        // Only steps and crouching are smoothed. A jump or a fall is followed exactly.
        let mut eye = last.eye;
        if !state.is_grounded() {
            eye += feet - last.feet;
        }
        eye = eased(eye, head.y, HEIGHT_RATE, seconds);
        // After a respawn, for one, the view must not trail from far away.
        let max_lag = profile.body.height / 2.0;
        eye = eye.clamp(head.y - max_lag, head.y + max_lag);
        self.heights = Some(Heights { eye, feet });
        head.with_y(eye)
    }
}

/// The way from the head to the camera on one frame: up, sideways and then back.
struct Boom<'a> {
    world: &'a World,
    clock: f64,
    head: Vec3,
    up: Vec3,
    sideways: Vec3,
    /// The unit direction behind the view, and how many metres the camera would go that way.
    back: Vec3,
    distance: f32,
    /// The tangent of the widest angle from the view's axis at which the head is well in frame.
    max_slope: f32,
}

impl Boom<'_> {
    /// Where the camera turns back and where it ends up, with a share of its offset.
    fn ends(&self, share: f32) -> [Vec3; 2] {
        let pivot = sweep(self.world, self.head, self.up * share, self.clock);
        let beside = sweep(self.world, pivot, self.sideways * share, self.clock);
        let eye = sweep(self.world, beside, self.back * self.distance, self.clock);
        [beside, eye]
    }

    fn shows_head(&self, share: f32) -> bool {
        let [_, eye] = self.ends(share);
        let to_eye = eye - self.head;
        let off_axis = to_eye.reject_from_normalized(self.back).length();
        let ball = Capsule::ball(Vec3::ZERO, SIGHT_CLEARANCE);
        off_axis <= self.max_slope * to_eye.dot(self.back)
            && swept_share(self.world, self.head, ball, to_eye, self.clock) == 1.0
    }
}

fn is_in_cover(state: &State) -> bool {
    matches!(state.mode, Mode::Cover(_))
}

/// Where the camera's ball stops along `motion`, after `clock` seconds of play.
fn sweep(world: &World, from: Vec3, motion: Vec3, clock: f64) -> Vec3 {
    let ball = Capsule::ball(Vec3::ZERO, RADIUS);
    from + motion * swept_share(world, from, ball, motion, clock)
}

/// How much of `motion` a ball around `from` makes before it touches something.
fn swept_share(world: &World, from: Vec3, ball: Capsule, motion: Vec3, clock: f64) -> f32 {
    let nearby = Nearby::gather(world, from, ball.swept_bounds(motion), clock);
    nearby.sweep(ball, motion).map_or(1.0, |(share, _)| share)
}
