//! Using what carries a leap farther: a wall, the hook, or a game's own mode.

use glam::Vec3;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Input, Mode, State, TICK_RATE, TICK_SECONDS, hook_target};

use super::{CLOSE, Pilot, STEADY};
use crate::routes::ballistics::Flight;
use crate::routes::plans::{Aid, is_on_the_way};
use crate::routes::run::input;

/// It stays on a wall for more than this many ticks.
const MIN_WALL_TICKS: u32 = 3;
/// It leaves before it sinks at this share of the most that a run allows, which it can't exceed.
const SINK_SHARE: f32 = 0.9;
/// It also leaves once the cosine between the run and the goal is below this, which is 60°.
const PASSING_COSINE: f32 = 0.5;
/// A swing is let go once it climbs at this slope.
const RELEASE_SLOPE: f32 = 0.7;
/// An eager swing reels for this many seconds more than the whole rope takes.
const EXTRA_REEL_SECONDS: f32 = 1.0;

impl Pilot<'_> {
    /// Runs on, and jumps off when that gives the most range or is enough.
    pub(super) fn on_the_wall(&mut self, state: &State) -> Input {
        self.is_committed = true;
        self.has_met_aid = true;
        let settings = &self.profile.wall_run;
        let (toward_goal, distance) = self.way_to_goal(state);
        // A wall jump gives the air moves back.
        let with_all_moves = Flight {
            rise: settings.jump_up,
            double_jump: self.plan.double_jump,
            dash: self.plan.dash,
            ..self.flight(state)
        };
        let sink_speed = match with_all_moves.switch_speed(self.profile) {
            Some(speed) if !self.plan.eager => speed.min(SINK_SHARE * settings.max_sink),
            _ => 0.0,
        };
        let with_none = Flight {
            rise: settings.jump_up,
            ..self.coasting(state)
        };
        let is_enough = with_none.range(self.profile) > distance + CLOSE;
        let is_passing = flat(state.velocity).normalize_or_zero().dot(toward_goal) < PASSING_COSINE;
        let jumps = self.plan.jump
            && self.ticks_in_mode > MIN_WALL_TICKS
            && (state.velocity.y < -sink_speed || is_enough || is_passing);
        self.steer(toward_goal, jumps.then_some(Button::Jump))
    }

    /// The hooks on the way that are in reach of an eye.
    pub(super) fn hooks_in_reach(&self, state: &State, eye: Vec3) -> impl Iterator<Item = Vec3> {
        self.hooks.iter().copied().filter(move |hook| {
            hook.distance(eye) <= self.profile.grapple.range()
                && is_on_the_way(self.profile, *hook, state.position, self.goal)
        })
    }

    /// Throws the hook, if the plan has one and it would hold somewhere new.
    pub(super) fn throw_hook(&mut self, state: &State) -> Option<Input> {
        let Aid::Hook { lead } = self.plan.aid else {
            return None;
        };
        let (toward_goal, distance) = self.way_to_goal(state);
        let is_time = self.profile.grapple.zip
            || (self.is_committed && (lead.is_some() || state.velocity.y < 0.0));
        let is_needed = !self.has_met_aid || self.flight(state).range(self.profile) < distance;
        if !is_time || !is_needed || self.last_input.held.has(Button::Grapple) {
            return None;
        }
        let hook = self.best_hook(state, toward_goal)?;
        self.has_met_aid = true;
        self.last_hook = Some(hook);
        let look = hook - state.eye(self.profile);
        Some(input(look, toward_goal, [Button::Grapple, Button::Sprint]))
    }

    /// Of the hooks that would hold and are well past the last one, the farthest on and up.
    fn best_hook(&self, state: &State, toward_goal: Vec3) -> Option<Vec3> {
        let eye = state.eye(self.profile);
        let on_and_up = toward_goal + Vec3::Y;
        self.hooks_in_reach(state, eye)
            .filter(|hook| {
                self.last_hook
                    .is_none_or(|last| flat(*hook - last).dot(toward_goal) > CLOSE)
            })
            .filter(|hook| {
                let aim = input(*hook - eye, toward_goal, []);
                hook_target(state, &aim, self.profile, self.world).is_some()
            })
            .max_by(|a, b| a.dot(on_and_up).total_cmp(&b.dot(on_and_up)))
    }

    /// Holds on until the swing is spent, or would carry the character to the goal.
    pub(super) fn swing(&self, state: &State, anchor: Vec3) -> Input {
        let (toward_goal, distance) = self.way_to_goal(state);
        let onward_speed = state.velocity.dot(toward_goal);
        let is_past_anchor = (state.position - anchor).dot(toward_goal) > 0.0;
        let is_climbing = is_past_anchor && state.velocity.y > RELEASE_SLOPE * onward_speed;
        let has_stalled = self.ticks_in_mode > TICK_RATE / 2
            && onward_speed < STEADY
            && state.velocity.y < STEADY;
        let released = Flight {
            speed: onward_speed,
            ..self.coasting(state)
        };
        let is_enough = onward_speed > 0.0 && released.range(self.profile) > distance;
        // Reeling in gains speed for as long as it lasts, even if that takes it round again.
        let settings = &self.profile.grapple;
        let reel_seconds = settings.reach / settings.reel_speed + EXTRA_REEL_SECONDS;
        let is_gaining = self.plan.eager && self.ticks_in_mode as f32 * TICK_SECONDS < reel_seconds;

        let is_spent = (is_climbing || has_stalled) && !is_gaining;
        let holds_on = !(is_spent || is_enough || (is_past_anchor && state.is_grounded()));
        let mut input = input(toward_goal, toward_goal, []);
        input.held.set(Button::Grapple, holds_on);
        input.held.set(Button::Reel, holds_on && self.plan.eager);
        input
    }

    /// Holds the buttons of the plan's custom mode, for as long as falling would be short of the
    /// goal. Unless the plan is eager, it lets a jump rise to its top first.
    pub(super) fn use_custom_mode(&self, state: &State) -> Option<Input> {
        let buttons = self.custom_buttons?;
        let (toward_goal, distance) = self.way_to_goal(state);
        if self.coasting(state).range(self.profile) >= distance {
            return None;
        }
        let mut input = input(self.goal - state.position, toward_goal, []);
        let is_jump_rising = state.mode == Mode::Fall && state.velocity.y > 0.0;
        if self.plan.eager || !is_jump_rising {
            input.held = buttons;
        }
        Some(input)
    }
}
