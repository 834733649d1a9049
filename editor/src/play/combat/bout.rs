//! A fight with what it takes to draw it: smoothing, suits, and the shots of the last moments.

use std::collections::VecDeque;

use parapet_runtime::math::turn_between;
use parapet_runtime::movement::{State, TICK_RATE, TICK_SECONDS};
use parapet_runtime::rules::Rules;
use parapet_survey::skirmish::{Fight, Shot};

/// A shot is kept for this many ticks, by when its sparks have gone out.
const SHOT_TICKS: u64 = TICK_RATE as u64 / 2;

pub(crate) struct Bout {
    pub(super) fight: Fight,
    /// By fighter, in sRGB. A player has none, since it has a figure already.
    pub(super) suits: Vec<Option<[u8; 3]>>,
    /// How far the frame is from the tick before the latest to the latest, from 0 to 1.
    pub(super) share: f32,
    /// Each with its tick, the oldest first.
    pub(super) shots: VecDeque<(u64, Shot)>,
    /// By fighter, as of the tick before the latest.
    previous: Vec<State>,
    /// By fighter, the tick on which it fell.
    fell_on: Vec<Option<u64>>,
}

impl Bout {
    pub(super) fn new(fight: Fight, suits: Vec<Option<[u8; 3]>>) -> Self {
        Self {
            previous: fight.fighters.iter().map(|it| it.state).collect(),
            fell_on: vec![None; fight.fighters.len()],
            fight,
            suits,
            share: 1.0,
            shots: VecDeque::new(),
        }
    }

    /// Plays a tick, and returns its shots.
    pub(super) fn play_tick(&mut self, rules: Rules) -> Vec<Shot> {
        self.previous = self.fight.fighters.iter().map(|it| it.state).collect();
        let shots = self.fight.play_tick(rules);
        let tick = self.fight.tick;
        self.shots.extend(shots.iter().map(|shot| (tick, *shot)));
        self.shots.retain(|(fired, _)| tick < fired + SHOT_TICKS);
        for (fighter, fell_on) in self.fight.fighters.iter().zip(&mut self.fell_on) {
            if !fighter.is_alive() {
                fell_on.get_or_insert(tick);
            }
        }
        shots
    }

    /// The seconds from a tick to this frame.
    pub(super) fn seconds_since(&self, tick: u64) -> f32 {
        (self.fight.tick.saturating_sub(tick) as f32 + self.share) * TICK_SECONDS
    }

    /// For how many seconds a fighter has been down, if it is.
    pub(super) fn seconds_down(&self, fighter: usize) -> Option<f32> {
        self.fell_on[fighter].map(|tick| self.seconds_since(tick))
    }

    /// A fighter as it is drawn on this frame.
    pub(super) fn state_shown(&self, fighter: usize) -> State {
        let before = &self.previous[fighter];
        let mut state = self.fight.fighters[fighter].state;
        state.position = before.position.lerp(state.position, self.share);
        state.facing = before.facing + turn_between(before.facing, state.facing) * self.share;
        state
    }
}
