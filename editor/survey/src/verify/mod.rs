//! Proof that the tints are true: the real character tries sampled spots, tinted and not, with ordinary input.
//!
//! A trial finds its start from the geometry alone, plays a script through `step`, and judges where the body went. It
//! never asks the rules. A spot gets several trials, and the move works there if any of them succeeds.

mod cover;
mod ledge;
mod spots;
mod trial;
mod wall_run;

use glam::Vec3;
use parapet_runtime::movement::Script;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use rayon::prelude::*;
use trial::{Outcome, Trials};

use crate::tints::Survey;
use crate::watch::Watch;

/// A survey passes if this share of each kind of spot agrees, and no more than that share is untried.
const LEAST_AGREED: f64 = 0.99;
const MOST_UNTRIED: f64 = 0.02;

/// What the character tries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Taking full or half cover.
    Cover,
    /// Running past.
    WallRun,
    /// Climbing.
    Ledge,
}

/// How one kind of spot did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The spots that got an answer.
    pub tried: usize,
    /// Those where the move worked if the spot is tinted, and did not if it is not.
    pub agreed: usize,
    /// Those where the body fits nearby, but no trial could be set up.
    pub untried: usize,
}

/// A spot where the tint and the character disagree.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Miss {
    /// What was tried.
    pub tried: Move,
    /// Whether the spot is tinted for that, in which case it did not work.
    pub tinted: bool,
    /// The spot.
    pub point: Vec3,
    /// Its unit normal.
    pub normal: Vec3,
    /// The trial that worked, or else the first.
    pub script: Script,
}

/// What [`verify`] found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// For each move: the tinted spots, and the untinted ones.
    pub tallies: Vec<(Move, [Tally; 2])>,
    /// Each disagreement.
    pub misses: Vec<Miss>,
}

impl Move {
    /// Every move.
    pub const ALL: [Self; 3] = [Self::Cover, Self::WallRun, Self::Ledge];

    /// Its name in output: `cover`, `wall_run` or `ledge`.
    pub fn name(self) -> &'static str {
        ["cover", "wall_run", "ledge"][self as usize]
    }
}

impl Tally {
    /// The share of the tried spots that agreed, which is 1 if there are none.
    pub fn agreement(&self) -> f64 {
        if self.tried == 0 {
            1.0
        } else {
            self.agreed as f64 / self.tried as f64
        }
    }

    /// Whether at least 99 % agreed and at most 2 % were untried.
    pub fn passes(&self) -> bool {
        self.agreement() >= LEAST_AGREED
            && self.untried as f64 <= MOST_UNTRIED * (self.tried + self.untried) as f64
    }
}

impl Verdict {
    /// Whether every tally passes.
    pub fn passes(&self) -> bool {
        self.tallies
            .iter()
            .flat_map(|(_, both)| both)
            .all(Tally::passes)
    }
}

/// Has a character try `samples` spots of a survey for each move, half of them tinted.
///
/// The world and the profile are the character's. They are the survey's own, unless the point is to see them differ.
pub fn verify(
    survey: &Survey,
    world: &World,
    profile: &Profile,
    samples: usize,
    seed: u64,
    watch: &Watch,
) -> Verdict {
    let (mut verdict, walls) = (Verdict::default(), spots::Walls::new(survey));
    watch.begin(Move::ALL.len() * samples);
    for tried in Move::ALL {
        let tally = |tinted: bool| {
            let spots = walls.sample(tried, tinted, (samples + usize::from(tinted)) / 2, seed);
            let attempt = |spot: &spots::Spot| {
                let trials = Trials::new(world, profile, *spot);

                watch.step().map(|()| match tried {
                    Move::Cover => cover::attempt(trials),
                    Move::WallRun => wall_run::attempt(trials),
                    Move::Ledge => ledge::attempt(trials),
                })
            };
            let mut tally = Tally::default();
            for (outcome, spot) in spots
                .par_iter()
                .map(attempt)
                .while_some()
                .collect::<Vec<_>>()
                .into_iter()
                .zip(&spots)
            {
                let Outcome::Tried { worked, script } = outcome else {
                    tally.untried += 1;
                    continue;
                };
                (tally.tried, tally.agreed) = (
                    tally.tried + 1,
                    tally.agreed + usize::from(worked == tinted),
                );
                let miss = Miss {
                    tried,
                    tinted,
                    point: spot.point,
                    normal: spot.normal,
                    script,
                };
                verdict.misses.extend((worked != tinted).then_some(miss));
            }
            tally
        };
        let both = [true, false].map(tally);
        verdict.tallies.push((tried, both));
    }
    verdict
}
