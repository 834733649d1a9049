//! Proof that the tints are true: the real character tries sampled spots, tinted and not, with ordinary input.
//!
//! A trial finds its start from the geometry alone, plays a script through `step`, and judges where the body went. It
//! never asks the rules. A spot gets many trials, and the move works there if any of them succeeds. The first is the
//! approach that a player would take, and is also counted by itself.

mod cover;
mod ledge;
mod spots;
mod surfaces;
mod trial;
mod wall_run;

use glam::Vec3;
use parapet_runtime::movement::Script;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use rayon::prelude::*;
use spots::{Sampler, Spot};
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
    /// The tried spots where the move worked on the first, natural approach.
    pub worked_at_once: usize,
    /// The untinted spots that were chosen for being nearly tinted.
    pub near_misses: usize,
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
    /// The share of the tried spots that agreed, if any were tried.
    pub fn agreement(&self) -> Option<f64> {
        self.share(self.agreed)
    }

    /// The share of them where the move worked on the first approach, if any were tried.
    pub fn first_try(&self) -> Option<f64> {
        self.share(self.worked_at_once)
    }

    fn share(&self, count: usize) -> Option<f64> {
        (self.tried > 0).then(|| count as f64 / self.tried as f64)
    }

    /// Whether under 99 % agreed or over 2 % were untried. With no spots, it shows nothing either way.
    pub fn falls_short(&self) -> bool {
        let has_too_many_untried =
            self.untried as f64 > MOST_UNTRIED * (self.tried + self.untried) as f64;
        has_too_many_untried || self.agreement().is_some_and(|share| share < LEAST_AGREED)
    }
}

impl Verdict {
    /// Whether any spot was tried at all.
    pub fn proves_anything(&self) -> bool {
        self.tallies
            .iter()
            .flat_map(|(_, both)| both)
            .any(|tally| tally.tried > 0)
    }

    /// Whether something was tried, and no tally falls short.
    pub fn passes(&self) -> bool {
        self.proves_anything()
            && !self
                .tallies
                .iter()
                .flat_map(|(_, both)| both)
                .any(Tally::falls_short)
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
    let _span = tracing::info_span!("verify").entered();
    let character = Rules::new(world, profile);
    let walls = spots::walls(survey);
    let mut verdict = Verdict::default();
    watch.begin(Move::ALL.len() * samples);
    for tried in Move::ALL {
        let sampler = Sampler::new(survey, &walls, tried, seed);
        let tinted = try_spots(
            character,
            tried,
            &sampler.tinted(samples.div_ceil(2)),
            watch,
            &mut verdict.misses,
        );
        let (spots, near_misses) = sampler.untinted(samples / 2);
        let untinted = Tally {
            near_misses,
            ..try_spots(character, tried, &spots, watch, &mut verdict.misses)
        };
        verdict.tallies.push((tried, [tinted, untinted]));
    }
    verdict
}

fn try_spots(
    character: Rules,
    tried: Move,
    spots: &[Spot],
    watch: &Watch,
    misses: &mut Vec<Miss>,
) -> Tally {
    let attempt = |spot: &Spot| {
        watch.step()?;
        let trials = Trials::new(character.world, character.profile, *spot);
        let outcome = match tried {
            Move::Cover => cover::attempt(trials),
            Move::WallRun => wall_run::attempt(trials),
            Move::Ledge => ledge::attempt(trials),
        };
        Some((*spot, outcome))
    };
    let outcomes: Vec<(Spot, Outcome)> = spots.par_iter().filter_map(attempt).collect();
    let mut tally = Tally::default();
    for (spot, outcome) in outcomes {
        let Outcome::Tried {
            worked,
            at_once,
            script,
        } = outcome
        else {
            tally.untried += 1;
            continue;
        };
        let tinted = spot.class.is_some();
        tally.tried += 1;
        tally.worked_at_once += usize::from(at_once);
        if worked == tinted {
            tally.agreed += 1;
        } else {
            misses.push(Miss {
                tried,
                tinted,
                point: spot.point,
                normal: spot.normal,
                script,
            });
        }
    }
    tally
}
