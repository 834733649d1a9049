//! Getting to one place, whatever goes wrong on the way.

use glam::Vec3;

use super::walk::{Stride, Walk};
use super::{Progress, Senses, stance, steering};
use crate::math::{facing, flat};
use crate::movement::{Input, Peek, TICK_RATE};
use crate::tactics::path::{Ban, Waypoint};
use crate::tactics::{Path, PathQuery, Spot, Tactics};

/// Within this many metres of a setback it cuts no corner, and so makes each move as it was baked.
const CAREFUL_WITHIN: f32 = 1.5;
/// It gives up after this many setbacks within `SAME_TROUBLE` metres of where it is.
const MAX_SETBACKS: usize = 24;
const SAME_TROUBLE: f32 = 8.0;
/// It gives up a spot after this many setbacks on the last step to it, since there are others.
const MAX_SETBACKS_AT_SPOT: usize = 3;
/// It is wedged when setback after setback leaves it within this many metres of one place.
const WEDGED_WITHIN: f32 = 0.05;
/// A try at getting free of something lasts this many ticks.
const WRIGGLE_TICKS: u64 = TICK_RATE as u64 / 3;
/// Each try is turned this many degrees from the last, which never repeats one.
const WRIGGLE_TURN: f32 = 137.5;
/// It waits this many ticks to come down, and this many to get into cover.
const PATIENCE: u64 = 2 * TICK_RATE as u64;
const COVER_PATIENCE: u64 = TICK_RATE as u64 / 2;
/// It has been pushed from where it arrived when it is this many metres away.
const DISPLACED: f32 = 1.0;

/// What to do on one tick.
pub(super) enum Order {
    Give(Input),
    Leap(u32),
}

#[derive(Debug, Clone)]
enum Stage {
    /// It needs a path, and has since this tick.
    Lost(Option<u64>),
    Walking(Walk),
    /// It is wedged, or on no floor, and tries a direction until this tick.
    Wriggling(u64),
    /// It has been pressing the cover button since this tick.
    TakingCover(u64),
    /// With its feet here.
    Arrived(Vec3),
    Blocked,
}

#[derive(Debug, Clone)]
pub(super) struct Errand {
    pub spot: Option<Spot>,
    query: PathQuery,
    stage: Stage,
    bans: Vec<Ban>,
    /// Where each setback began.
    setbacks: Vec<Vec3>,
    /// Where it last stood on the ground, on its way.
    footing: Vec3,
}

impl Errand {
    pub fn new(query: PathQuery, spot: Option<Spot>) -> Self {
        Self {
            spot,
            query,
            stage: Stage::Lost(None),
            bans: Vec::new(),
            setbacks: Vec::new(),
            footing: Vec3::INFINITY,
        }
    }

    /// Takes over the troubles of one that was cut short, so that a change of mind doesn't lead
    /// into the same again.
    pub fn learn_from(&mut self, last: Self) {
        match last.progress() {
            Progress::Moving => {
                self.bans = last.bans;
                self.setbacks = last.setbacks;
            }
            Progress::Blocked => self.bans = last.bans,
            _ => {}
        }
        self.bans
            .drain(..self.bans.len().saturating_sub(MAX_SETBACKS));
        self.setbacks
            .drain(..self.setbacks.len().saturating_sub(MAX_SETBACKS));
    }

    pub fn has_bans(&self) -> bool {
        !self.bans.is_empty()
    }

    pub fn begin_again(&mut self) {
        *self = Self::new(self.query.clone(), self.spot.take());
    }

    pub fn walk(&mut self, mut path: Path) {
        if let Some(spot) = &self.spot {
            let at = spot.stance;
            path.waypoints.push(Waypoint { at, ..*path.last() });
        }
        self.stage = Stage::Walking(Walk::new(path));
    }

    pub fn progress(&self) -> Progress {
        match self.stage {
            Stage::Arrived(_) if self.spot.is_some() => Progress::InCover,
            Stage::Arrived(_) => Progress::Arrived,
            Stage::Blocked => Progress::Blocked,
            _ => Progress::Moving,
        }
    }

    pub fn points_ahead(&self) -> impl Iterator<Item = Vec3> {
        let ahead = match &self.stage {
            Stage::Walking(walk) => walk.ahead(),
            _ => &[],
        };
        ahead.iter().map(|waypoint| waypoint.at)
    }

    pub fn order(&mut self, tactics: &Tactics, senses: Senses, peek: Option<Peek>) -> Order {
        let state = senses.state;
        if senses.rules.world.is_fallen_out(state.position) {
            self.stage = Stage::Blocked;
        }
        if let Stage::Lost(since) = self.stage {
            self.plan(tactics, senses, since.unwrap_or(state.tick));
        }
        let input = match self.stage {
            Stage::Walking(_) => return self.walk_on(senses),
            Stage::Wriggling(until) => Some(self.wriggle(senses, until)),
            Stage::TakingCover(since) => self.take_cover(senses, since),
            Stage::Arrived(feet) => self.stay(senses, feet, peek),
            Stage::Lost(_) => steering::letting_go(state),
            Stage::Blocked => None,
        };
        Order::Give(input.unwrap_or_else(|| steering::standing_still(state)))
    }

    fn plan(&mut self, tactics: &Tactics, senses: Senses, lost_since: u64) {
        let Senses { state, rules, .. } = senses;
        self.stage = Stage::Lost(Some(lost_since));
        let is_falling = !state.is_grounded() && state.tick < lost_since + PATIENCE;
        if is_falling {
            return;
        }
        if senses.network.floor_at(state.position, rules).is_none() {
            self.set_back(senses, true);
            return;
        }
        let goal = match &self.spot {
            Some(spot) => spot.floor_in(tactics, rules),
            None => senses.network.floor_at(self.query.to, rules),
        };
        self.query.from = state.position;
        let find = |bans: &[Ban]| tactics.path_to_floor(&self.query, goal?, bans, rules);
        let mut path = find(&self.bans);
        // A move that failed is tried again if it is the only way.
        if path.is_none() && self.has_bans() {
            path = find(&[]);
        }
        match path {
            Some(path) => self.walk(path),
            None => self.stage = Stage::Blocked,
        }
    }

    fn walk_on(&mut self, senses: Senses) -> Order {
        let state = senses.state;
        let is_careful = self.setbacks_within(CAREFUL_WITHIN, state.position) > 0;
        let Stage::Walking(walk) = &mut self.stage else {
            return Order::Give(steering::standing_still(state));
        };
        match walk.stride(senses, is_careful) {
            Stride::Going(input) => {
                if state.is_grounded() {
                    self.footing = state.position;
                }
                return Order::Give(input);
            }
            Stride::Leap(leap) => return Order::Leap(leap),
            Stride::AtEnd if self.spot.is_some() => self.stage = Stage::TakingCover(state.tick),
            Stride::AtEnd => self.stage = Stage::Arrived(state.position),
            Stride::Strayed => self.set_back(senses, false),
            Stride::Failed(Some(ban)) => {
                self.bans.push(ban);
                let is_wedged = self.setbacks_within(WEDGED_WITHIN, state.position) > 1;
                self.set_back(senses, is_wedged);
            }
            Stride::Failed(None) if self.is_kept_from_spot(state.position) => {
                self.stage = Stage::Blocked
            }
            Stride::Failed(None) => self.set_back(senses, is_careful),
        }
        Order::Give(steering::standing_still(state))
    }

    /// Whether the last step to its spot has failed too often.
    fn is_kept_from_spot(&self, feet: Vec3) -> bool {
        self.spot.as_ref().is_some_and(|spot| {
            spot.stance.distance(feet) <= CAREFUL_WITHIN
                && self.setbacks_within(CAREFUL_WITHIN, spot.stance) >= MAX_SETBACKS_AT_SPOT
        })
    }

    fn set_back(&mut self, senses: Senses, is_wedged: bool) {
        let state = senses.state;
        self.setbacks.push(state.position);
        // After a fall, the trouble was where it left the ground.
        if self.footing.is_finite() && self.footing.distance(state.position) > CAREFUL_WITHIN {
            self.setbacks.push(self.footing);
        }
        self.stage = if self.setbacks_within(SAME_TROUBLE, state.position) > MAX_SETBACKS {
            Stage::Blocked
        } else if is_wedged {
            Stage::Wriggling(state.tick + WRIGGLE_TICKS)
        } else {
            Stage::Lost(None)
        };
    }

    fn setbacks_within(&self, metres: f32, feet: Vec3) -> usize {
        let places = self.setbacks.iter();
        places.filter(|it| it.distance(feet) <= metres).count()
    }

    fn wriggle(&mut self, senses: Senses, until: u64) -> Input {
        if senses.state.tick >= until {
            self.stage = Stage::Lost(None);
        }
        let direction = facing(self.setbacks.len() as f32 * WRIGGLE_TURN);
        steering::hopping(direction, senses.state)
    }

    fn take_cover(&mut self, senses: Senses, since: u64) -> Option<Input> {
        let state = senses.state;
        let spot = self.spot.as_ref()?;
        if stance::is_in(spot, state) {
            self.stage = Stage::Arrived(state.position);
            return None;
        }
        let input = stance::entering(spot, state);
        if state.tick > since + COVER_PATIENCE {
            // The cover has gone, or is not as it was baked.
            self.stage = Stage::Blocked;
        }
        Some(input)
    }

    fn stay(&mut self, senses: Senses, feet: Vec3, peek: Option<Peek>) -> Option<Input> {
        let state = senses.state;
        let is_there = match &self.spot {
            Some(spot) => stance::is_in(spot, state),
            None => flat(state.position - feet).length() <= DISPLACED,
        };
        if !is_there {
            self.stage = Stage::Lost(None);
        }
        stance::holding(self.spot.as_ref()?, state, peek)
    }
}
