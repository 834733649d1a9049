//! Turning a path or a spot into input, tick by tick.
//!
//! `walk` runs at the farthest waypoint that is in a straight line, and `steering` makes input of
//! that. A leap is the baked input, played from rest on its start if a dry run of it works.
//! `errand` finds a new path after any setback, and `stance` takes cover at the end.

mod errand;
mod stance;
mod steering;
mod walk;

use errand::{Errand, Order};
use glam::{Vec2, Vec3};
pub use stance::peeking_input;

use super::network::Network;
use super::{Path, PathQuery, Spot, Tactics};
use crate::math::{flat, yaw_of};
use crate::movement::{Input, Peek, State, Stepper};
use crate::rules::Rules;

/// The way to a spot is at most this many metres longer for keeping out of sight.
const DETOUR_TO_COVER: f32 = 6.0;

/// No move takes the feet more than this many metres in one tick.
const FARTHEST_TICK: f32 = 2.6;

/// How a [`Follower`] is getting on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It has nowhere to go.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It is at the end of its path.
    Arrived,
    /// It is in cover at its spot.
    InCover,
    /// It has given up: there is no path, or something keeps it from each that it tried. It stays
    /// so until it is sent somewhere again.
    Blocked,
}

/// Moves one character as a player would, by giving it [`Input`].
///
/// It finds a new path when it is pushed off its own, or when something is in the way. It goes by
/// [`State::tick`], so ask it for input before each step. In Bevy that takes a `Time<Fixed>` of at
/// least the plugin's own rate.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Follower {
    /// How it peeks while it is in its spot. With `None` it hides.
    pub peek: Option<Peek>,
    /// What its view is turned to, except in a leap. With `None` it looks the way that it goes.
    pub look_at: Option<Vec3>,
    /// What its character is stepped by, if the game has modes of its own. Each leap is tried out
    /// with this before it is made.
    pub stepper: Stepper,
    tactics: Tactics,
    errand: Option<Errand>,
    /// A leap is seen through whatever else is asked, since one that is cut short may be fatal.
    replay: Option<Replay>,
    /// The tick and the feet when it was last asked for input.
    last_seen: Option<(u64, Vec3)>,
}

/// A leap that is being played.
#[derive(Debug, Clone, Copy)]
struct Replay {
    leap: u32,
    first_tick: u64,
}

/// What a follower knows on one tick.
#[derive(Clone, Copy)]
struct Senses<'a> {
    network: &'a Network,
    rules: Rules<'a>,
    stepper: &'a Stepper,
    state: &'a State,
    /// The feet of those to keep clear of.
    others: &'a [Vec3],
}

impl Follower {
    /// One that has nowhere to go.
    pub fn new(tactics: &Tactics) -> Self {
        Self {
            peek: None,
            look_at: None,
            stepper: Stepper::default(),
            tactics: tactics.clone(),
            errand: None,
            replay: None,
            last_seen: None,
        }
    }

    /// Sets off along a path, leaving any cover. One of other tactics is found again in its own.
    pub fn follow(&mut self, path: Path) {
        let mut errand = Errand::new(path.query.clone(), None);
        let has_troubles = self.errand.as_ref().is_some_and(Errand::has_bans);
        if self.replay.is_none() && !has_troubles && path.tactics == self.tactics.0.id {
            errand.walk(path);
        }
        self.set_off(errand);
    }

    /// Sets off for the end of a query, from wherever the character is. Unlike a path that is found
    /// beforehand, that works from mid-air, or from the top of a prop.
    pub fn go_to(&mut self, query: PathQuery) {
        self.set_off(Errand::new(query, None));
    }

    /// Sets off for a spot, by the way that is least exposed to some threats, and takes cover there.
    pub fn take_cover(&mut self, spot: Spot, avoid: impl IntoIterator<Item = Vec3>) {
        let mut query = PathQuery::new(spot.stance, spot.stance).avoiding(avoid);
        query.max_detour = DETOUR_TO_COVER;
        self.set_off(Errand::new(query, Some(spot)));
    }

    fn set_off(&mut self, mut errand: Errand) {
        if let Some(last) = self.errand.take() {
            errand.learn_from(last);
        }
        self.errand = Some(errand);
    }

    /// Forgets where it was going. A character that is in cover stays there.
    pub fn stop(&mut self) {
        self.errand = None;
    }

    /// How it is getting on, as of the last input.
    pub fn progress(&self) -> Progress {
        self.errand
            .as_ref()
            .map_or(Progress::Idle, Errand::progress)
    }

    /// The spot that it is in, or on its way to.
    pub fn spot(&self) -> Option<&Spot> {
        self.errand.as_ref()?.spot.as_ref()
    }

    /// The points of its path that are still ahead.
    pub fn points_ahead(&self) -> impl Iterator<Item = Vec3> {
        self.errand.iter().flat_map(Errand::points_ahead)
    }

    /// The input for a character's next tick. `others` are the feet of those to keep clear of, and
    /// may include its own.
    pub fn input(&mut self, state: &State, rules: Rules, others: &[Vec3]) -> Input {
        self.notice_teleport(state);
        if let Some(input) = self.replayed_input(state) {
            return input;
        }
        let senses = Senses {
            network: self.tactics.network(),
            rules,
            stepper: &self.stepper,
            state,
            others,
        };
        let order = match &mut self.errand {
            Some(errand) => errand.order(&self.tactics, senses, self.peek),
            None => Order::Give(steering::standing_still(state)),
        };
        let input = match order {
            Order::Give(input) => input,
            Order::Leap(leap) => {
                let first_tick = state.tick;
                self.replay = Some(Replay { leap, first_tick });
                return self.replayed_input(state).unwrap_or_default();
            }
        };
        match self.look_at {
            Some(target) if !stance::is_taking_cover(&input, state) => {
                looking_along(target - state.eye(rules.profile), input)
            }
            _ => input,
        }
    }

    /// Starts afresh if the character has respawned, or time has begun again.
    fn notice_teleport(&mut self, state: &State) {
        let Some((tick, feet)) = self.last_seen.replace((state.tick, state.position)) else {
            return;
        };
        let ticks = state.tick.checked_sub(tick);
        if ticks.is_none_or(|it| feet.distance(state.position) > FARTHEST_TICK * it as f32) {
            self.replay = None;
            if let Some(errand) = &mut self.errand {
                errand.begin_again();
            }
        }
    }

    fn replayed_input(&mut self, state: &State) -> Option<Input> {
        let replay = self.replay.take()?;
        let played = state.tick.checked_sub(replay.first_tick)?;
        let input = self.tactics.network().leap(replay.leap).input_at(played)?;
        self.replay = Some(replay);
        Some(input)
    }
}

/// Input that asks for the same, with its view along another direction.
fn looking_along(look: Vec3, input: Input) -> Input {
    let wish = input.wish();
    let forward = flat(look).normalize_or(Vec3::NEG_Z);
    Input {
        movement: Vec2::new(wish.dot(forward.cross(Vec3::Y)), wish.dot(forward)),
        yaw: yaw_of(forward),
        pitch: libm::atan2f(look.y, flat(look).length()).to_degrees(),
        ..input
    }
}
