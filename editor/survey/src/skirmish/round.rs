//! Playing a fight to its end, and keeping what happened.

use std::collections::BTreeMap;

use glam::Vec3;
use parapet_runtime::movement::{TICK_RATE, TICK_SECONDS};
use parapet_runtime::tactics::{CELL, Progress};

use super::{Fight, Fighter, Shot, Struck};
use crate::monitor::ProgressMonitor;

/// A round is a draw after this many ticks.
const MAX_TICKS: u64 = 120 * TICK_RATE as u64;
/// A bot is stuck if it gets no more than `HEADWAY` metres from one place in this many ticks of
/// trying to.
const STUCK_TICKS: u64 = 5 * TICK_RATE as u64;
const HEADWAY: f32 = 1.0;

/// Where someone fell.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Death {
    /// Their feet.
    pub at: Vec3,
    /// The index of their team.
    pub team: usize,
    /// The feet of whoever shot them, or `None` for a fall or a hazard.
    pub from: Option<Vec3>,
}

/// What happened in one round.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The index of the one team that was left, or `None` for a draw.
    pub winner: Option<usize>,
    /// How long it took.
    pub seconds: f32,
    /// The seconds until anyone saw an enemy.
    pub first_contact: Option<f32>,
    /// How many shots were fired.
    pub shots: u64,
    /// How many of those hit.
    pub hits: u64,
    /// How many more would have, but for the level.
    pub blocked_by_cover: u64,
    /// Where each bot that was stuck first was so.
    pub stuck: Vec<Vec3>,
    /// In their order.
    pub deaths: Vec<Death>,
    /// The metres that were travelled in each cube of a cell's side, by its place in such cubes.
    pub(super) traffic: BTreeMap<[i32; 3], f32>,
    /// The stances that were taken, each with the direction out of its wall.
    pub(super) stances: Vec<(Vec3, Vec3)>,
}

/// How long a bot has tried to get away from a place.
#[derive(Clone, Copy)]
struct Headway {
    from: Vec3,
    ticks: u64,
    was_stuck: bool,
}

impl Fight {
    /// Whether one team or none is left, or time is up.
    pub fn is_over(&self) -> bool {
        self.tick >= MAX_TICKS || self.teams_left().len() <= 1
    }
}

impl Round {
    /// `None` if it was stopped.
    pub(super) fn play(mut fight: Fight, monitor: &ProgressMonitor) -> Option<Self> {
        let field = fight.field().clone();
        let mut round = Self::default();
        let at_start = fight.fighters.iter().map(|fighter| Headway {
            from: fighter.state.position,
            ticks: 0,
            was_stuck: false,
        });
        let mut headways: Vec<Headway> = at_start.collect();
        while !fight.is_over() {
            if monitor.is_stopped() {
                return None;
            }
            let before = fight.fighters.clone();
            let shots = fight.play_tick(field.rules());
            round.seconds = fight.tick as f32 * TICK_SECONDS;
            round.count(&shots);
            for (index, before) in before.iter().enumerate().filter(|(_, it)| it.is_alive()) {
                round.follow(&fight, index, before, &shots);
                round.watch_headway(&fight, index, &mut headways[index]);
            }
        }
        if let [winner] = fight.teams_left()[..] {
            round.winner = Some(winner);
        }
        Some(round)
    }

    fn count(&mut self, shots: &[Shot]) {
        for shot in shots {
            self.shots += 1;
            self.hits += u64::from(matches!(shot.struck, Struck::Fighter(_)));
            self.blocked_by_cover += u64::from(matches!(shot.struck, Struck::Cover(_)));
        }
    }

    /// Keeps what a fighter that was alive before a tick did in it.
    fn follow(&mut self, fight: &Fight, index: usize, before: &Fighter, shots: &[Shot]) {
        let fighter = &fight.fighters[index];
        let feet = fighter.state.position;
        let travelled = feet.distance(before.state.position);
        if travelled > 0.0 {
            let cube = (feet / CELL).round().as_ivec3();
            *self.traffic.entry(cube.to_array()).or_default() += travelled;
        }
        if !fighter.is_alive() {
            let fatal = shots.iter().find(|it| it.struck == Struck::Fighter(index));
            self.deaths.push(Death {
                at: feet,
                team: fighter.team,
                from: fatal.map(|shot| fight.fighters[shot.shooter].state.position),
            });
        }
        let Some(brain) = fight.brain(index) else {
            return;
        };
        if brain.target().is_some() {
            self.first_contact.get_or_insert(self.seconds);
        }
        let follower = brain.follower();
        if let Some(spot) = follower.spot()
            && follower.progress() == Progress::InCover
            && !self.stances.contains(&(spot.stance, spot.out))
        {
            self.stances.push((spot.stance, spot.out));
        }
    }

    fn watch_headway(&mut self, fight: &Fight, index: usize, headway: &mut Headway) {
        let feet = fight.fighters[index].state.position;
        let progress = fight.brain(index).map(|it| it.follower().progress());
        let is_trying = matches!(progress, Some(Progress::Moving | Progress::Blocked));
        if !is_trying || feet.distance(headway.from) > HEADWAY {
            headway.from = feet;
            headway.ticks = 0;
        }
        headway.ticks += 1;
        if headway.ticks > STUCK_TICKS && !std::mem::replace(&mut headway.was_stuck, true) {
            self.stuck.push(feet);
        }
    }
}
