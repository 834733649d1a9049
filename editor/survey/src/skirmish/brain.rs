//! What a bot sees, when it peeks and fires, and when it moves on.
//!
//! It always knows where its enemies are, as if by radar, so that a fight is found on any level. It
//! fires only at what it sees.

use std::ops::Range;

use glam::Vec3;
use parapet_runtime::movement::{Input, State, TICK_RATE};
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::{Claims, Follower, Progress, Sight, Tactics};

use super::placement::{Choice, Motive, Placement};
use super::{Fighter, drawn_from, rifle};
use crate::tactics::Battlefield;

/// It looks and thinks once in this many ticks. It fires at what it saw then, so a runner is hard
/// to hit.
const THINK_EVERY: u64 = 6;
/// It hides from this many of the nearest enemies, and looks for this many.
const MAX_THREATS: usize = 4;
const MAX_WATCHED: usize = 6;

// Each of these is in seconds, and each time is drawn at random from its range.
/// From seeing an enemy to the first shot.
const REACTION: Range<f32> = 0.35..0.6;
/// The same for one who has peeked, and so knows where to look.
const PEEK_REACTION: Range<f32> = 0.1..0.2;
const HIDING: Range<f32> = 0.5..1.1;
const PEEKING: Range<f32> = 1.4..2.4;
/// In a spot that nobody can be seen from, before it moves on.
const IDLE_STAY: Range<f32> = 0.6..1.6;
/// In a spot that it fights from.
const FIGHTING_STAY: Range<f32> = 5.0..9.0;
/// Before it thinks again about a choice that it has just made.
const RESOLVE: Range<f32> = 0.6..1.0;
/// On the way to open ground, before it looks where its enemy has gone.
const CHASE: Range<f32> = 2.5..3.5;
/// It counts as in a fight for this many ticks after it saw an enemy.
const ENGAGED_TICKS: u64 = 3 * TICK_RATE as u64;

/// What a bot knows on one tick.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub index: usize,
    pub tick: u64,
    pub fighters: &'a [Fighter],
    pub tactics: &'a Tactics,
    pub rules: Rules<'a>,
}

impl Situation<'_> {
    pub fn own(&self) -> &State {
        &self.fighters[self.index].state
    }

    /// The indices of its living enemies, the nearest first.
    fn enemies(&self) -> Vec<usize> {
        let own = &self.fighters[self.index];
        let all = 0..self.fighters.len();
        let mut enemies = Vec::from_iter(all.filter(|it| self.fighters[*it].is_enemy_of(own)));
        let distance = |it: &usize| {
            self.fighters[*it]
                .state
                .position
                .distance(own.state.position)
        };
        enemies.sort_by_cached_key(|it| distance(it).to_bits());
        enemies
    }

    /// The part of a fighter to fire at, if any is in sight and in range.
    fn aim_at(&self, fighter: usize) -> Option<Vec3> {
        let profile = self.rules.profile;
        let other = &self.fighters[fighter].state;
        let mut sight = Sight::new(self.own().eye(profile), self.rules);
        let head = other.eye(profile);
        if sight.eye().distance(head) > profile.rifle.range {
            return None;
        }
        let body = sight.aim_at_body(other.position, other.crouched);
        body.or_else(|| sight.sees(head).then_some(head))
    }
}

/// An enemy in sight.
#[derive(Debug, Clone, Copy)]
struct Target {
    fighter: usize,
    aim: Vec3,
    fire_from: u64,
}

/// What moves one bot.
pub struct Brain {
    follower: Follower,
    placement: Placement,
    random: fastrand::Rng,
    /// Which tick of every few it thinks on.
    phase: u64,
    target: Option<Target>,
    last_saw: Option<u64>,
    /// It keeps to its choice until the first of these ticks, and makes another by the second.
    resolved_until: u64,
    moves_on_at: u64,
    /// When it came to its spot, and when it next peeks or hides there.
    in_spot_since: Option<u64>,
    switches_at: u64,
}

impl Brain {
    pub(super) fn new(field: &Battlefield, mut random: fastrand::Rng) -> Self {
        let mut follower = Follower::new(field.tactics());
        follower.stepper = field.stepper().clone();
        Self {
            follower,
            placement: Placement::new(random.fork()),
            phase: random.u64(..THINK_EVERY),
            random,
            target: None,
            last_saw: None,
            resolved_until: 0,
            moves_on_at: 0,
            in_spot_since: None,
            switches_at: 0,
        }
    }

    /// What moves its character.
    pub fn follower(&self) -> &Follower {
        &self.follower
    }

    /// Its latest choice of where to go, with what it weighed.
    pub fn choice(&self) -> Option<&Choice> {
        self.placement.choice.as_ref()
    }

    /// The index of the enemy that it sees.
    pub fn target(&self) -> Option<usize> {
        self.target.map(|target| target.fighter)
    }

    pub(super) fn trigger(&self, tick: u64) -> Option<Vec3> {
        let target = self.target.filter(|target| tick >= target.fire_from)?;
        Some(target.aim)
    }

    pub(super) fn input(&mut self, state: &State, rules: Rules, others: &[Vec3]) -> Input {
        self.follower.input(state, rules, others)
    }

    fn is_engaged(&self, tick: u64) -> bool {
        self.last_saw.is_some_and(|it| tick < it + ENGAGED_TICKS)
    }

    fn after(&mut self, tick: u64, seconds: Range<f32>) -> u64 {
        let drawn = drawn_from(seconds, &mut self.random);
        tick + (drawn * TICK_RATE as f32) as u64
    }

    pub(super) fn think(&mut self, situation: Situation, claims: &mut Claims<usize>) {
        let tick = situation.tick;
        if tick % THINK_EVERY != self.phase {
            return;
        }
        let enemies = situation.enemies();
        self.look(situation, &enemies);
        let nearest = enemies.iter().take(MAX_THREATS);
        let feet = nearest.map(|it| situation.fighters[*it].state.position);
        let threats: Vec<Vec3> = feet.collect();
        if threats.is_empty() {
            self.follower.peek = None;
            return;
        }
        if self.follower.progress() == Progress::InCover {
            self.hold_spot(situation, &threats);
        }
        let Some(motive) = self.reason_to_move(situation, &threats) else {
            return;
        };
        let is_engaged = self.is_engaged(tick);
        let follower = &mut self.follower;
        self.placement
            .choose(motive, is_engaged, &threats, situation, follower, claims);
        self.in_spot_since = None;
        self.follower.peek = None;
        self.resolved_until = self.after(tick, RESOLVE);
        self.moves_on_at = self.after(tick, CHASE);
    }

    /// Keeps its target while that is in sight, or else takes the nearest that is.
    fn look(&mut self, situation: Situation, enemies: &[usize]) {
        let kept = self.target().filter(|it| enemies.contains(it));
        let others = enemies.iter().copied().take(MAX_WATCHED);
        let mut candidates = kept
            .into_iter()
            .chain(others.filter(|it| Some(*it) != kept));
        let seen = candidates.find_map(|fighter| Some((fighter, situation.aim_at(fighter)?)));
        self.follower.look_at = seen.map(|(_, aim)| aim);
        let Some((fighter, aim)) = seen else {
            self.target = None;
            return;
        };
        let is_peeking = self.follower.peek.is_some() && rifle::can_fire(situation.own());
        let fire_from = match self.target {
            Some(target) if target.fighter == fighter => target.fire_from,
            _ if is_peeking => self.after(situation.tick, PEEK_REACTION),
            _ => self.after(situation.tick, REACTION),
        };
        self.last_saw = Some(situation.tick);
        self.target = Some(Target {
            fighter,
            aim,
            fire_from,
        });
    }

    /// Peeks and hides by turns, beginning with a peek.
    fn hold_spot(&mut self, situation: Situation, threats: &[Vec3]) {
        let tick = situation.tick;
        let has_just_come = self.in_spot_since.is_none();
        if !has_just_come && tick < self.switches_at {
            return;
        }
        let spot = self.follower.spot();
        let peek = spot.and_then(|spot| spot.peek_at(threats, situation.rules));
        let is_engaged = self.is_engaged(tick);
        let since = *self.in_spot_since.get_or_insert(tick);
        if has_just_come {
            self.moves_on_at = self.after(tick, FIGHTING_STAY);
        }
        let has_waited = tick >= since + ENGAGED_TICKS;
        if peek.is_none() || (has_waited && !is_engaged) {
            self.moves_on_at = self.moves_on_at.min(self.after(tick, IDLE_STAY));
        }
        self.follower.peek = peek.filter(|_| self.follower.peek.is_none());
        let stay = self.follower.peek.map_or(HIDING, |_| PEEKING);
        self.switches_at = self.after(tick, stay);
    }

    fn reason_to_move(&self, situation: Situation, threats: &[Vec3]) -> Option<Motive> {
        let tick = situation.tick;
        let progress = self.follower.progress();
        let spot = self.follower.spot();
        if progress == Progress::Arrived && self.target.is_none() {
            return Some(Motive::Advance);
        }
        if tick < self.resolved_until {
            return None;
        }
        if let Some(spot) = spot.filter(|_| progress != Progress::Blocked) {
            if spot.is_flanked(threats, situation.rules) {
                return Some(Motive::Flanked);
            }
            let has_stayed = progress == Progress::InCover && tick >= self.moves_on_at;
            return has_stayed.then_some(Motive::Advance);
        }
        if self.target.is_some() {
            return Some(Motive::InTheOpen);
        }
        (progress != Progress::Moving || tick >= self.moves_on_at).then_some(Motive::Advance)
    }
}
