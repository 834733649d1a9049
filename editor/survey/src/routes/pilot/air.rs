//! In free flight: the late jump, the double jump and the dash, and steering onto the goal.

use glam::Vec3;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Input, Mode, State, TICK_SECONDS};

use super::{CLOSE, Pilot, STEADY};
use crate::routes::ballistics::climb_height;
use crate::routes::plans::Aid;

/// On the way to a wall or a hook, the double jump is kept until the character falls at this many
/// metres a second.
const LAST_RESORT_SPEED: f32 = 6.0;
/// After a wall or a hook, it heads for the goal once that is within this many times its range.
/// Until then it keeps going for another.
const NEARLY_IN_RANGE: f32 = 1.15;

impl Pilot<'_> {
    /// Gives up once nothing can help.
    pub(super) fn in_the_air(&self, state: &State) -> Option<Input> {
        self.jump_late(state)
            .or_else(|| self.use_custom_mode(state))
            .or_else(|| self.fly_toward_aid(state))
            .or_else(|| self.land_on_goal(state))
            .or_else(|| self.stretch_flight(state))
    }

    /// Whether the plan is to go as high as it can, as over something.
    fn goes_high(&self) -> bool {
        self.plan.eager && self.plan.aid == Aid::None
    }

    /// Jumps, if the character has run off an edge or a wall and would fall short.
    fn jump_late(&self, state: &State) -> Option<Input> {
        let (toward_goal, distance) = self.way_to_goal(state);
        let ran_off_wall = matches!(self.last_state.mode, Mode::WallRun(_))
            && !self.last_input.held.has(Button::Jump);
        let may_jump = self.plan.jump && (!self.is_committed || ran_off_wall);
        if !(may_jump && self.coasting(state).range(self.profile) < distance) {
            return None;
        }
        // The jump still works for a moment after the edge, and that is distance for free.
        let wants_distance =
            self.plan.aid.is_hook() || (self.plan.aid == Aid::None && !self.plan.eager);
        let has_time =
            (self.ticks_in_mode + 2) as f32 * TICK_SECONDS < self.profile.jump.coyote_time;
        let waits = !ran_off_wall && wants_distance && has_time;
        let onward = flat(state.velocity).normalize_or(toward_goal);
        Some(self.steer(onward, (!waits).then_some(Button::Jump)))
    }

    /// Keeps going, if the plan has a wall or a hook that is still to come.
    fn fly_toward_aid(&self, state: &State) -> Option<Input> {
        let (toward_goal, distance) = self.way_to_goal(state);
        let wish = match self.plan.aid {
            Aid::Hook { .. } => toward_goal,
            Aid::Wall { .. } => Vec3::ZERO,
            Aid::None | Aid::Custom { .. } | Aid::Ride(_) => return None,
        };
        let flight = self.flight(state);
        if self.has_met_aid && NEARLY_IN_RANGE * flight.range(self.profile) >= distance {
            return None;
        }
        let needs_lift = flight.double_jump && state.velocity.y < -LAST_RESORT_SPEED;
        Some(self.steer(wish, needs_lift.then_some(Button::Jump)))
    }

    /// Steers so as to come down on the goal, if that takes no further move.
    fn land_on_goal(&self, state: &State) -> Option<Input> {
        let (toward_goal, distance) = self.way_to_goal(state);
        let coasting = self.coasting(state);
        let seconds = coasting.seconds(self.profile)?;
        let wants_more_height = self.goes_high() && self.flight(state).double_jump;
        if coasting.range(self.profile) < distance || wants_more_height {
            return None;
        }
        let correction = toward_goal * distance / seconds.max(TICK_SECONDS) - flat(state.velocity);
        let is_close = distance < CLOSE;
        let is_under_lip = is_close && state.position.y < self.goal.y;
        let is_in_shaft = is_close
            && state.position.y > self.goal.y + CLOSE
            && coasting.speed < self.profile.walk.speed / 2.0;
        let wish = if is_in_shaft {
            // Pushing at a wall would catch its lip.
            Vec3::ZERO
        } else if is_under_lip || correction.length() < STEADY {
            toward_goal
        } else {
            correction.normalize()
        };
        Some(self.steer(wish, None))
    }

    /// Makes the next move when that gives the most range. `None` if the goal is hopelessly high.
    fn stretch_flight(&self, state: &State) -> Option<Input> {
        let profile = self.profile;
        let (toward_goal, distance) = self.way_to_goal(state);
        let flight = self.flight(state);
        let switch_speed = flight.switch_speed(profile);
        let lowest = self.goal.y - climb_height(profile) - profile.body.height;
        if switch_speed.is_none() && state.position.y <= lowest && state.velocity.y <= 0.0 {
            return None;
        }

        let fall_speed = match switch_speed {
            Some(speed) if !self.goes_high() => speed,
            _ => 0.0,
        };
        let is_due = state.velocity.y <= -fall_speed || self.comes_down_soon(state);
        if is_due && flight.double_jump {
            return Some(self.steer(toward_goal, Some(Button::Jump)));
        }
        if is_due && flight.dash && distance > CLOSE {
            return Some(self.steer(toward_goal, Some(Button::Dash)));
        }

        // Above a walk, pushing onward adds no speed, so the input is better spent on the drift.
        let drift = flat(state.velocity).reject_from_normalized(toward_goal);
        if drift.length() > STEADY && distance > CLOSE && flight.speed > profile.walk.speed {
            return Some(self.steer(-drift.normalize(), None));
        }
        Some(self.steer(toward_goal, None))
    }

    /// Whether a floor or a hazard is about to end the flight. A double jump must come a few ticks
    /// before the time in which the press would be kept for the ground.
    fn comes_down_soon(&self, state: &State) -> bool {
        if state.velocity.y >= 0.0 {
            return false;
        }
        let body = &self.profile.body;
        let seconds = self.profile.jump.buffer_time + 4.0 * TICK_SECONDS;
        let path = (state.velocity - Vec3::Y * self.profile.jump.gravity * seconds / 2.0) * seconds;
        if self.world.is_in_hazard(state.position + path / 2.0, body) {
            return true;
        }
        let hit = self
            .world
            .ray(state.position, path.normalize(), path.length());
        hit.is_some_and(|hit| body.is_floor(hit.normal.y))
    }
}
