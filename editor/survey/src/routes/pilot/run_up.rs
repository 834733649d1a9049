//! On the ground before a leap: backing up, running, and choosing when to jump.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Input, State, TICK_RATE, TICK_SECONDS};
use parapet_runtime::profile::Body;
use parapet_runtime::world::{Hit, World};

use super::{CLOSE, Pilot};
use crate::routes::ballistics::Flight;
use crate::routes::plans::{Aid, Plan};
use crate::routes::run::{Run, input};

/// Backing up takes this many ticks more than it would at a steady walk, for getting going.
const BACK_UP_EXTRA_TICKS: u32 = 6;
/// It stops when the floor ends within this many metres behind the capsule.
const BACK_UP_MARGIN: f32 = 0.1;
/// Creeping over a lip is given up after this many ticks.
const MAX_CREEP_TICKS: u32 = 2 * TICK_RATE;
/// The share of a walk at which it creeps while there is floor ahead.
const CREEP_ON_FLOOR: f32 = 0.5;
/// The share from the lip on.
const CREEP_AT_LIP: f32 = 0.125;
/// A slow run-up that gains less than this many metres a second in a tick is blocked.
const MIN_GAIN: f32 = 0.01;
/// For a goal that one jump doesn't get up to, it jumps at this share of the flight's range, so as
/// to arrive while it is still high.
const HIGH_GOAL_SHARE: f32 = 0.6;
/// It jumps this many seconds before it would meet a wall to run on.
const WALL_LEAD: f32 = 0.25;

/// Backs away from a leap, as far as it takes to reach a sprint or until the floor ends.
pub(in crate::routes) fn back_up(run: &mut Run, goal: Vec3, plan: Plan) -> Option<()> {
    let world = run.rules.world;
    let walk = &run.rules.profile.walk;
    let body = &run.rules.profile.body;
    let away = flat(run.state.position - plan.first_aim(goal)).normalize_or_zero();
    let mut length = 0.5 * walk.sprint_speed.powi(2) / walk.acceleration;
    if let Aid::Hook { lead: Some(ticks) } = plan.aid {
        length += f32::from(ticks) * TICK_SECONDS * walk.sprint_speed;
    }
    let ticks = (length / walk.speed / TICK_SECONDS) as u32 + BACK_UP_EXTRA_TICKS;
    for _ in 0..ticks {
        let behind = run.state.position + away * (body.radius + BACK_UP_MARGIN);
        let from = behind + Vec3::Y * body.step_height;
        let floor = world.ray(from, Vec3::NEG_Y, 3.0 * body.step_height);
        if floor.is_none_or(|floor| is_deadly(world, body, &floor))
            || world.is_on_jump_pad(behind, body)
        {
            break;
        }
        run.tick(input(-away, away, []))?;
    }
    Some(())
}

fn is_deadly(world: &World, body: &Body, floor: &Hit) -> bool {
    floor.tags.has(Tag::Hazard) || world.is_in_hazard(floor.point, body)
}

impl Pilot<'_> {
    /// Gives up if it is stuck, or has run past its goal. It runs off a plain edge without jumping,
    /// since the jump still works just after that.
    pub(super) fn run_up(&self, state: &State) -> Option<Input> {
        let (toward_goal, distance) = self.way_to_goal(state);
        let is_goal_below = self.goal.y < state.position.y - self.profile.body.step_height;
        if is_goal_below && distance < CLOSE && self.plan.aid == Aid::None {
            return self.creep_over_lip(state);
        }
        let speed = flat(state.velocity).length();
        let aim = self.plan.first_aim(self.goal);
        let heading = flat(aim - state.position).normalize_or(toward_goal);
        let gain = (state.velocity - self.last_state.velocity).dot(heading);
        let is_blocked = self.ticks_in_mode > 2
            && speed < 0.5 * self.profile.walk.sprint_speed
            && gain < MIN_GAIN;
        if self.plan.jump
            && (is_blocked || self.is_time_to_jump(state) || self.is_hazard_ahead(state, heading))
        {
            return Some(self.steer(heading, Some(Button::Jump)));
        }
        if is_blocked || distance < speed * TICK_SECONDS {
            return None;
        }
        Some(self.steer(heading, None))
    }

    /// For a goal that is under the lip, and so is passed before the floor ends. Any speed would
    /// carry the character to the far lip of a shaft.
    fn creep_over_lip(&self, state: &State) -> Option<Input> {
        if self.ticks_in_mode >= MAX_CREEP_TICKS {
            return None;
        }
        let step = self.profile.body.step_height;
        let ahead = state.position + (self.course + Vec3::Y) * step / 2.0;
        let effort = if self.world.ray(ahead, Vec3::NEG_Y, step).is_some() {
            CREEP_ON_FLOOR
        } else {
            CREEP_AT_LIP
        };
        Some(input(self.course, self.course * effort, []))
    }

    /// Whether the character would be in or on a hazard in two ticks.
    fn is_hazard_ahead(&self, state: &State, heading: Vec3) -> bool {
        let body = &self.profile.body;
        let ahead =
            state.position + state.velocity * 2.0 * TICK_SECONDS + heading * body.radius / 2.0;
        let from = ahead + Vec3::Y * body.step_height;
        let floor = self.world.ray(from, Vec3::NEG_Y, 2.0 * body.step_height);
        floor.is_some_and(|floor| is_deadly(self.world, body, &floor))
            || self.world.is_in_hazard(ahead, body)
    }

    fn is_time_to_jump(&self, state: &State) -> bool {
        match self.plan.aid {
            Aid::None => {
                let (_, distance) = self.way_to_goal(state);
                let is_drop = self.goal.y <= state.position.y - self.profile.body.step_height;
                self.plan.eager || (!is_drop && self.jump_range(state) >= distance)
            }
            Aid::Wall { .. } => {
                let to_wall = flat(self.plan.first_aim(self.goal) - state.position).length();
                to_wall < WALL_LEAD * flat(state.velocity).length()
            }
            Aid::Hook { lead: Some(ticks) } => {
                let eye_then = state.eye(self.profile)
                    + state.velocity * f32::from(ticks) * TICK_SECONDS
                    + Vec3::Y * self.profile.jump.apex / 2.0;
                self.hooks_in_reach(state, eye_then).next().is_some()
            }
            Aid::Hook { lead: None } | Aid::Custom { .. } | Aid::Ride(_) => false,
        }
    }

    /// From how many metres away a jump that is made now gets to the goal.
    fn jump_range(&self, state: &State) -> f32 {
        let jump = &self.profile.jump;
        let rise = jump.speed_for(jump.apex);
        if self.goal.y - state.position.y < jump.apex {
            let single_jump = Flight {
                rise,
                ..self.coasting(state)
            };
            return single_jump.range(self.profile);
        }
        let upward_moves = Flight {
            rise,
            dash: false,
            ..self.flight(state)
        };
        HIGH_GOAL_SHARE * upward_moves.range(self.profile)
    }
}
