//! How fast to walk at a goal, and when to duck. Routes and followers both go by it.

use glam::Vec3;

use crate::math::flat;
use crate::movement::{Mode, State, TICK_SECONDS};
use crate::rules::Rules;

/// The character is at rest below this many metres a second.
pub const REST_SPEED: f32 = 0.1;
/// Braking is planned with this share of the character's acceleration.
const BRAKING_SHARE: f32 = 0.7;

/// How a walk is made.
#[derive(Debug, Clone, Copy)]
pub struct Gait {
    /// Whether it looks out for what it must duck under.
    pub ducks: bool,
    /// Whether it slows down for its goal.
    pub stops: bool,
}

/// What a gait asks for on one tick.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// The most metres a second.
    pub speed: f32,
    /// Whether crouch is held.
    pub ducks: bool,
}

impl Gait {
    /// It does both.
    pub const CAREFUL: Self = Self {
        ducks: true,
        stops: true,
    };

    /// The pace toward a goal that is `distance` metres away in a level unit `direction`.
    pub fn pace(self, state: &State, direction: Vec3, distance: f32, rules: Rules) -> Pace {
        let profile = rules.profile;
        let speed = flat(state.velocity).length();
        // The speed from which it can still stop at the goal.
        let safe_speed = if self.stops {
            (2.0 * BRAKING_SHARE * profile.walk.acceleration * distance).sqrt()
        } else {
            f32::MAX
        };
        // A slide can't brake, and letting go of crouch ends it.
        let would_slide_past = matches!(state.mode, Mode::Slide) && speed > safe_speed;
        let look_ahead = (profile.body.radius + speed * 2.0 * TICK_SECONDS).min(distance);
        let ducks = self.ducks
            && !would_slide_past
            && lacks_headroom(state.position + direction * look_ahead, rules);
        Pace {
            speed: safe_speed,
            ducks,
        }
    }
}

/// Whether something is in the way of the top of a standing capsule, once it has gone up any step
/// that is there.
fn lacks_headroom(ahead: Vec3, rules: Rules) -> bool {
    let body = &rules.profile.body;
    let above = ahead + Vec3::Y * body.step_height;
    let step = rules.world.ray(above, Vec3::NEG_Y, body.step_height);
    let feet = step.map_or(ahead, |step| step.point);
    let raised = feet + Vec3::Y * (body.height - body.crouch_height);
    !rules.world.has_room(raised, body, true)
}
