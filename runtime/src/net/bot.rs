//! A scripted player, to keep someone company on a server and to load one.

use glam::{Vec2, Vec3};

use super::Arena;
use crate::math::{facing, yaw_of};
use crate::movement::{Button, Buttons, Cover, Input, Mode, State, hook_target};

/// It looks for a drop this many metres ahead.
const LOOK_AHEAD: f32 = 2.0;
/// A drop is deeper than this many metres, from the eye.
const DROP: f32 = 8.0;
/// It turns away from one by this many degrees on each tick.
const SWERVE: f32 = 100.0;

/// Roams at random and uses every move. The same seed in the same place plays the same.
#[derive(Debug, Clone)]
pub struct Bot {
    random: fastrand::Rng,
    input: Input,
    /// Ticks until it chooses a new input.
    ticks_left: u32,
}

impl Bot {
    /// A player that sets off in a direction of its own.
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            input: Input::new(Vec2::ZERO, random.f32() * 360.0, []),
            random,
            ticks_left: 0,
        }
    }

    /// Its input for the next tick.
    pub fn input(&mut self, state: &State, arena: &Arena) -> Input {
        // A wall-run is short, so in one it sometimes chooses early.
        let is_wall_running = matches!(state.mode, Mode::WallRun(_));
        if self.ticks_left == 0 || (is_wall_running && self.random.u8(..12) == 0) {
            self.ticks_left = self.random.u32(5..30);
            self.input = match &state.mode {
                Mode::Cover(cover) => self.choose_in_cover(cover),
                _ => self.choose_in_the_open(state, arena),
            };
        }
        self.ticks_left -= 1;
        let ahead = state.eye(&arena.profile) + facing(self.input.yaw) * LOOK_AHEAD;
        if state.is_grounded() && arena.world.ray(ahead, Vec3::NEG_Y, DROP).is_none() {
            self.input = Input::new(Vec2::Y, self.input.yaw + SWERVE, []);
        }
        self.input
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.random.f32() < probability
    }

    /// Mostly shimmies on the way that it was going, and takes what is offered at an edge.
    fn choose_in_cover(&mut self, cover: &Cover) -> Input {
        let side = if self.chance(0.8) {
            cover.side.sign()
        } else {
            -cover.side.sign()
        };
        let is_offered = cover.corner.is_some() || cover.gap.is_some();
        let button = if is_offered && !self.input.held.has(Button::Corner) {
            (self.random.usize(..4) < 3).then_some(Button::Corner)
        } else {
            // Each has one chance in ten.
            let choices = [Button::Peek, Button::Jump, Button::Cover];
            choices.get(self.random.usize(..10)).copied()
        };
        let effort = f32::from(self.chance(0.8));
        Input::new(Vec2::X * side * effort, yaw_of(-cover.out), button)
    }

    fn choose_in_the_open(&mut self, state: &State, arena: &Arena) -> Input {
        // Cubing makes most turns small, and a few as large as 112°.
        let turn = (self.random.f32() - 0.5).powi(3) * 900.0;
        let mut input = Input::new(Vec2::Y, self.input.yaw + turn, []);
        input.held = Buttons::random(|| self.random.f32());
        input.pitch = self.random.f32() * 60.0;
        let can_hook = matches!(state.mode, Mode::Grapple(_))
            || hook_target(state, &input, &arena.profile, &arena.world).is_some();
        let eagerness = if state.is_grounded() { 0.2 } else { 0.6 };
        let hooks = can_hook && self.chance(eagerness);
        input.held.set(Button::Grapple, hooks);
        input
    }
}
