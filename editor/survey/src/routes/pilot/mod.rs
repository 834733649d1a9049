//! Flying a plan: on each tick, the input that a skilled player would give to get to the goal.
//!
//! What it does in each mode is in `run_up`, `air` and `aids`.

mod aids;
mod air;
mod run_up;

use glam::Vec3;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Buttons, Input, Mode, State, TICK_RATE, TICK_SECONDS};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
pub(super) use run_up::back_up;

use super::ballistics::{Flight, climb_height};
use super::plans::{Aid, Plan};
use super::run::{Run, input};

/// A leap is given up after this many ticks.
const MAX_TICKS: u32 = 10 * TICK_RATE;
/// It is also given up this many metres below both of its ends.
const MAX_FALL: f32 = 7.0;
/// The velocity is left alone within this many metres a second of what it should be.
const STEADY: f32 = 0.6;
/// Within this many metres the goal is close, and the input points at it so that the hands catch.
const CLOSE: f32 = 1.5;

struct Pilot<'a> {
    world: &'a World,
    profile: &'a Profile,
    plan: Plan,
    goal: Vec3,
    /// The level direction to the goal at the start.
    course: Vec3,
    hooks: &'a [Vec3],
    /// What to hold for the game's own mode that the plan uses, if it uses one.
    custom_buttons: Option<Buttons>,
    /// Whether the leap has begun in earnest, so that the next ground is its end.
    is_committed: bool,
    /// Whether the wall or the hook has been met.
    has_met_aid: bool,
    last_hook: Option<Vec3>,
    /// The state on the tick before, and the input that was given in it.
    last_state: State,
    last_input: Input,
    ticks_in_mode: u32,
}

/// Plays until the feet are on the ground again, wherever that is.
pub(super) fn fly(run: &mut Run, goal: Vec3, plan: Plan, hooks: &[Vec3]) -> Option<()> {
    fly_until(run, goal, plan, hooks, |_| false)
}

/// The same, but it also ends at the first state that `is_done` accepts.
pub(super) fn fly_until(
    run: &mut Run,
    goal: Vec3,
    plan: Plan,
    hooks: &[Vec3],
    is_done: impl Fn(&State) -> bool,
) -> Option<()> {
    let profile = run.rules.profile;
    let start = run.state.position;
    let custom_mode = match plan.aid {
        Aid::Custom { mode } => run.stepper.modes().nth(mode),
        _ => None,
    };
    let mut pilot = Pilot {
        world: run.rules.world,
        profile,
        plan,
        goal,
        course: flat(goal - start).normalize_or(Vec3::NEG_Z),
        hooks,
        custom_buttons: custom_mode.map(|mode| mode.route_buttons()),
        is_committed: false,
        has_met_aid: false,
        last_hook: None,
        last_state: run.state,
        last_input: Input::default(),
        ticks_in_mode: 0,
    };
    let mut max_ticks = MAX_TICKS;
    if custom_mode.is_some() {
        // Its speed is not known, so it gets as long again as crouching there would take.
        let ticks = start.distance(goal) / profile.walk.crouch_speed / TICK_SECONDS;
        max_ticks = max_ticks.saturating_add(ticks as u32);
    }

    for _ in 0..max_ticks {
        let state = run.state;
        if is_done(&state) {
            return Some(());
        }
        if state.position.y <= goal.y.min(start.y) - MAX_FALL {
            return None;
        }
        if state.mode.info() == pilot.last_state.mode.info() {
            pilot.ticks_in_mode += 1;
        } else {
            pilot.ticks_in_mode = 0;
        }
        let has_dropped = state.position.y < start.y - profile.body.step_height;
        pilot.is_committed |= has_dropped && !state.is_grounded();
        if pilot.is_committed && matches!(state.mode, Mode::Walk | Mode::Slide) {
            return Some(());
        }
        let input = pilot.next_input(&state)?;
        pilot.is_committed |= input.held.has(Button::Jump) || input.held.has(Button::Grapple);
        pilot.last_state = state;
        pilot.last_input = input;
        run.tick(input)?;
    }
    None
}

impl Pilot<'_> {
    /// `None` to give up.
    fn next_input(&mut self, state: &State) -> Option<Input> {
        match state.mode {
            Mode::Walk | Mode::Slide => self.throw_hook(state).or_else(|| self.run_up(state)),
            Mode::Fall if state.is_thrown() => {
                self.is_committed = true;
                Some(Input::default())
            }
            Mode::Hang(_) => self.climb_from_hang(),
            Mode::Ladder(ladder) => {
                self.is_committed = true;
                let is_stuck = self.ticks_in_mode > 0 && state.velocity.length() < STEADY / 2.0;
                (!is_stuck).then(|| self.steer(-ladder.out, None))
            }
            Mode::Fall => self.throw_hook(state).or_else(|| self.in_the_air(state)),
            Mode::WallRun(_) => Some(self.on_the_wall(state)),
            Mode::Grapple(rope) => Some(self.swing(state, rope.anchor)),
            Mode::Custom(_) if let Some(input) = self.use_custom_mode(state) => {
                self.is_committed = true;
                Some(input)
            }
            // The other modes play themselves out.
            _ => {
                self.is_committed = true;
                let (toward_goal, _) = self.way_to_goal(state);
                Some(self.steer(toward_goal, None))
            }
        }
    }

    /// Gives up if the climb is blocked.
    fn climb_from_hang(&self) -> Option<Input> {
        (self.ticks_in_mode < TICK_RATE / 4).then(|| self.steer(Vec3::ZERO, Some(Button::Jump)))
    }

    /// The level unit direction to the goal, and the metres to it.
    fn way_to_goal(&self, state: &State) -> (Vec3, f32) {
        flat(self.goal - state.position).normalize_and_length()
    }

    /// The flight from here, with the moves that the plan has left.
    fn flight(&self, state: &State) -> Flight {
        let mut flight = self.coasting(state);
        if self.plan.climb {
            flight.above += climb_height(self.profile);
        }
        flight.double_jump = self.plan.double_jump && !state.double_jump_spent;
        flight.dash = self.plan.dash && !state.air_dash_spent;
        flight
    }

    /// The flight from here with no further move, and no climb.
    fn coasting(&self, state: &State) -> Flight {
        Flight {
            rise: state.velocity.y,
            speed: flat(state.velocity).length(),
            above: state.position.y - self.goal.y,
            double_jump: false,
            dash: false,
        }
    }

    /// Sprints the way of `wish`, and taps a button. One that is still down is let go instead.
    fn steer(&self, wish: Vec3, tap: Option<Button>) -> Input {
        let (toward_goal, _) = self.way_to_goal(&self.last_state);
        let look = wish.try_normalize().unwrap_or(toward_goal);
        let mut input = input(look, wish, [Button::Sprint]);
        input
            .held
            .set(Button::WallRun, self.profile.wall_run.needs_button);
        if let Some(button) = tap {
            input.held.set(button, !self.last_input.held.has(button));
        }
        input
    }
}
