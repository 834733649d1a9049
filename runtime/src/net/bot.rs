//! A scripted player, to keep someone company on a server and to load one.

use glam::Vec2;

use super::Arena;
use crate::math::{facing, yaw_of};
use crate::movement::{Button, Input, Mode, State, hook_target};

/// Each button, with the chance that a spell of input holds it.
const CHANCES: [(Button, f32); 7] = [
    (Button::Sprint, 0.7),
    (Button::Jump, 0.3),
    (Button::Cover, 0.25),
    (Button::Crouch, 0.1),
    (Button::Dash, 0.1),
    (Button::Bounce, 0.05),
    (Button::Reel, 0.4),
];
/// It turns away from a drop of more metres than this, when that is two metres ahead.
const DROP: f32 = 8.0;

/// Roams at random and uses every move. The same seed in the same place plays the same.
#[derive(Debug, Clone)]
pub struct Bot {
    random: fastrand::Rng,
    input: Input,
    /// Ticks until it changes its mind.
    spell: u32,
}

impl Bot {
    /// A player that sets off in a direction of its own.
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            input: Input::new(Vec2::ZERO, random.f32() * 360.0, []),
            random,
            spell: 0,
        }
    }

    /// Its input for the next tick.
    pub fn input(&mut self, state: &State, arena: &Arena) -> Input {
        // A wall-run is over too soon to sit out.
        if self.spell == 0 || (matches!(state.mode, Mode::WallRun(_)) && self.random.u8(..12) == 0)
        {
            self.spell = self.random.u32(5..30);
            self.input = self.decide(state, arena);
        }
        self.spell -= 1;
        let ahead = state.eye(&arena.profile) + facing(self.input.yaw) * 2.0;
        if state.is_grounded() && arena.world.ray(ahead, -glam::Vec3::Y, DROP).is_none() {
            self.input = Input::new(Vec2::Y, self.input.yaw + 100.0, []);
        }
        self.input
    }

    fn decide(&mut self, state: &State, arena: &Arena) -> Input {
        let random = &mut self.random;
        if let Mode::Cover(cover) = state.mode {
            let way = if random.f32() < 0.8 {
                cover.side.sign()
            } else {
                -cover.side.sign()
            };
            let is_offered =
                cover.corner.or(cover.gap).is_some() && !self.input.held.has(Button::Corner);
            let choices = if is_offered {
                [Button::Corner; 3]
            } else {
                [Button::Peek, Button::Jump, Button::Cover]
            };
            let button = choices
                .get(random.usize(..if is_offered { 4 } else { 10 }))
                .copied();
            return Input::new(
                Vec2::X * way * f32::from(random.f32() < 0.8),
                yaw_of(-cover.out),
                button,
            );
        }
        let yaw = self.input.yaw + (random.f32() - 0.5).powi(3) * 900.0;
        let held = CHANCES
            .into_iter()
            .filter(|(_, chance)| random.f32() < *chance)
            .map(|(button, _)| button);
        let mut input = Input::new(Vec2::Y, yaw, held);
        input.pitch = random.f32() * 60.0;
        let can_hook = matches!(state.mode, Mode::Grapple(_))
            || hook_target(state, &input, &arena.profile, &arena.world).is_some();
        input.held.set(
            Button::Grapple,
            can_hook && random.f32() < if state.is_grounded() { 0.2 } else { 0.6 },
        );
        input
    }
}
