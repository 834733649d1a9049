//! All that matters next tick.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Button, Buttons, LastWall, Mode};
use crate::profile::Profile;
use crate::world::Carrier;

/// The eye is this many body radii below the top of the head.
const EYE_BELOW_TOP: f32 = 0.4;
/// A larger speed multiplier is cut back to this.
const MAX_SPEED_MULTIPLIER: f32 = 10.0;

/// A character between two ticks. Copy it to roll back, replay or search.
///
/// It can be serialized, in a form that may change from one release to the next. If it was in a
/// game's own mode, see [`Stepper::resolve`](super::Stepper::resolve).
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// How many ticks have been played. Moving platforms go by it.
    pub tick: u64,
    /// The feet, in metres.
    pub position: Vec3,
    /// In metres a second, relative to the platform that the character stands on, if any.
    pub velocity: Vec3,
    /// Which way the body faces, in degrees: 0 is −Z and 90 is −X.
    pub facing: f32,
    /// Whether the body is at its crouched height.
    pub crouched: bool,
    /// What the character is doing.
    pub mode: Mode,
    /// Seconds until the next dash.
    pub dash_cooldown: f32,
    /// Seconds until the next bounce.
    pub bounce_cooldown: f32,
    /// Whether the double jump has been used since the last landing or wall jump.
    pub double_jump_spent: bool,
    /// Whether the dash has been used since the last landing or wall jump.
    pub air_dash_spent: bool,
    pub(super) ground: Option<Ground>,
    /// The buttons that were down on the latest tick, to tell a press from a hold.
    pub(super) held: Buttons,
    /// Seconds left in which a jump from the ground still works.
    pub(super) coyote: f32,
    /// Seconds left in which a press of jump is remembered.
    pub(super) jump_buffer: f32,
    /// Seconds left in which no jump works.
    pub(super) jump_lockout: f32,
    pub(super) last_wall: Option<LastWall>,
    /// Seconds left in which the hands take no hold, having just let go of one.
    pub(super) grab_lockout: f32,
    /// The number of the zipline that it has let go of in this flight.
    pub(super) last_cable: Option<u32>,
    /// Seconds left of a jump pad's throw, in which nothing steers it.
    pub(super) throw_left: f32,
    /// Whether a throw was blocked, and the body has not been clear of all jump pads since.
    pub(super) is_throw_blocked: bool,
    /// The direction of the input that the flight has been turned to so far, or zero.
    pub(super) steered_for: Vec3,
    /// False until the first step after a spawn or a teleport, which may have been into a solid.
    pub(super) placed: bool,
    /// The velocity that the next step begins with, in the air.
    pub(super) launch: Option<Vec3>,
    /// `None` is 1.
    pub(super) speed_multiplier: Option<f32>,
}

/// What the body stands on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Ground {
    /// Straight up on the edge of a step.
    pub normal: Vec3,
    pub carrier: Option<Carrier>,
}

impl State {
    /// A character at rest with its feet at `position`. If that is in something, its first step
    /// frees it.
    pub fn new(position: Vec3, facing: f32) -> Self {
        Self {
            position,
            facing,
            ..Self::default()
        }
    }

    /// Puts the character somewhere else, at rest. Time goes on, so platforms don't jump.
    pub fn teleport(&mut self, position: Vec3, facing: f32) {
        *self = Self {
            tick: self.tick,
            held: self.held,
            speed_multiplier: self.speed_multiplier,
            ..Self::new(position, facing)
        };
    }

    /// Throws the character at a velocity, in metres a second, as a blast or a blow does. The next
    /// step ends whatever mode it is in, and takes it off the ground.
    pub fn launch(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.launch = Some(velocity);
        }
    }

    /// What its speeds on foot are multiplied by: walking, sprinting, crouching, moving along cover
    /// and steering in the air.
    pub fn speed_multiplier(&self) -> f32 {
        self.speed_multiplier.unwrap_or(1.0)
    }

    /// Slows the character or speeds it up, by a factor from 0 to 10. That outlasts a teleport.
    pub fn set_speed_multiplier(&mut self, factor: f32) {
        let factor = factor.clamp(0.0, MAX_SPEED_MULTIPLIER);
        self.speed_multiplier = Some(factor).filter(|factor| *factor != 1.0 && !factor.is_nan());
    }

    /// Whether the feet are on the ground.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// Whether a button was down on the latest tick, however briefly it was pressed.
    #[doc(hidden)]
    pub fn is_holding(&self, button: Button) -> bool {
        self.held.has(button)
    }

    /// Whether it is in the air on the way from a jump pad to where that points.
    pub fn is_thrown(&self) -> bool {
        self.throw_left > 0.0
    }

    /// The middle of the body.
    pub fn center(&self, profile: &Profile) -> Vec3 {
        self.position + Vec3::Y * profile.body.height_when(self.crouched) / 2.0
    }

    /// Where the character looks from, leaning included.
    pub fn eye(&self, profile: &Profile) -> Vec3 {
        let body = &profile.body;
        let height = body.height_when(self.crouched) - EYE_BELOW_TOP * body.radius;
        let lean = match self.mode {
            Mode::Cover(cover) => cover.lean * profile.cover.peek_lean * cover.right(),
            _ => Vec3::ZERO,
        };
        self.position + Vec3::Y * height + lean
    }

    /// The normal of the ground, or straight up if there is none.
    pub(super) fn ground_normal(&self) -> Vec3 {
        self.ground.map_or(Vec3::Y, |ground| ground.normal)
    }

    pub(super) fn restore_air_moves(&mut self) {
        self.double_jump_spent = false;
        self.air_dash_spent = false;
        self.last_cable = None;
    }

    pub(super) fn run_timers(&mut self, seconds: f32) {
        for timer in [
            &mut self.dash_cooldown,
            &mut self.bounce_cooldown,
            &mut self.coyote,
            &mut self.jump_buffer,
            &mut self.jump_lockout,
            &mut self.grab_lockout,
            &mut self.throw_left,
        ] {
            *timer = (*timer - seconds).max(0.0);
        }
        if let Some(wall) = &mut self.last_wall {
            wall.seconds_ago += seconds;
        }
    }
}
