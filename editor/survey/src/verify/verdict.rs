//! What `verify` finds, and when that is a pass.

use glam::Vec3;
use parapet_runtime::movement::Script;

/// A tally passes if at least this share of its tried samples agree with their tints.
const MIN_AGREED: f64 = 0.99;
/// It also needs all but this share of its samples to have been tried.
const MAX_UNTRIED: f64 = 0.02;

/// What [`verify`](super::verify) found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// One for each overlay whose move is tried, and each other move that the level has a site for.
    pub tallies: Vec<MoveTallies>,
    /// Each disagreement.
    pub misses: Vec<Miss>,
}

/// How one move did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveTallies {
    /// The name of the overlay or the move that was tried.
    pub name: &'static str,
    /// At the samples where it should work.
    pub tinted: Tally,
    /// At those where it should not.
    pub untinted: Tally,
}

/// How one kind of sample did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The samples that got an answer.
    pub tried: usize,
    /// Those where the move worked if the sample is tinted, and did not if it is not.
    pub agreed: usize,
    /// The samples where the capsule fits nearby, but no trial could be set up.
    pub untried: usize,
    /// The tried samples where the move worked on the first, natural approach.
    pub worked_at_once: usize,
    /// The untinted samples that were chosen for being nearly tinted.
    pub near_misses: usize,
}

/// A sample where the tint and the character disagree.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Miss {
    /// The name of the overlay or the move that was tried.
    pub name: &'static str,
    /// Whether the sample is tinted for that move, in which case the move did not work.
    pub tinted: bool,
    /// The disagreement in a designer's words.
    pub description: &'static str,
    /// Where the sample is.
    pub point: Vec3,
    /// The surface's unit normal there.
    pub normal: Vec3,
    /// The trial that worked, or else the first.
    pub script: Script,
}

impl Verdict {
    /// The tinted and the untinted tally of each move.
    pub fn all_tallies(&self) -> impl Iterator<Item = &Tally> {
        self.tallies
            .iter()
            .flat_map(|both| [&both.tinted, &both.untinted])
    }

    /// Whether any sample was tried at all.
    pub fn proves_anything(&self) -> bool {
        self.all_tallies().any(|tally| tally.tried > 0)
    }

    /// Whether something was tried, and no tally falls short.
    pub fn passes(&self) -> bool {
        self.proves_anything() && !self.all_tallies().any(Tally::falls_short)
    }
}

impl Tally {
    /// The share of the tried samples that agreed, if any were tried.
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

    /// Whether too few samples agreed or too many were untried. A tally of none does not.
    pub fn falls_short(&self) -> bool {
        let samples = (self.tried + self.untried) as f64;
        let has_too_many_untried = self.untried as f64 > MAX_UNTRIED * samples;
        has_too_many_untried || self.agreement().is_some_and(|share| share < MIN_AGREED)
    }
}
