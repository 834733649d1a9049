//! Bots that fight with one rifle each, to measure a level by. They move only through the runtime's
//! tactics, as a game's would.
//!
//! A [`Fight`] is one round, in which a player may take part. A [`Skirmish`] is many between a
//! level's teams, with their maps. `brain` decides, `placement` chooses where to, and `rifle` shoots.

mod brain;
mod fight;
mod maps;
mod placement;
mod report;
mod rifle;
mod round;

use std::ops::Range;

pub use brain::Brain;
pub use fight::{FULL_HEALTH, Fight, Fighter};
use glam::Vec3;
pub use maps::HeatMap;
pub use placement::{Choice, Considered, Motive, Ruling};
use rayon::prelude::*;
pub use rifle::{Shot, Struck};
pub use round::{Death, Round};

use crate::monitor::ProgressMonitor;
use crate::tactics::{Battlefield, Team};

/// How a skirmish is fought.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terms {
    /// In each team.
    pub bots: u32,
    /// How many are fought.
    pub rounds: u32,
    /// The same seed gives the same rounds.
    pub seed: u64,
}

impl Terms {
    /// The most bots in a team.
    pub const MAX_BOTS: u32 = 64;
    /// The most rounds.
    pub const MAX_ROUNDS: u32 = 1000;
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            bots: 4,
            rounds: 20,
            seed: 1,
        }
    }
}

/// Why no skirmish was fought.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoSkirmish {
    /// The starts name fewer than two teams.
    #[error("a skirmish needs starts of two teams, and this level has {0}; give each start a team")]
    Teams(&'static str),
    /// A team's start has no floor.
    #[error(
        "the start at {1:.1} of the team {0:?} has no floor with room for the character, within \
         the area that is baked"
    )]
    NoFloor(String, Vec3),
    /// The work was stopped.
    #[error("it was stopped")]
    Stopped,
}

impl NoSkirmish {
    /// Checks that there are teams to fight, which needs nothing baked.
    pub fn check_teams(teams: &[Team]) -> Result<(), Self> {
        match teams.len() {
            0 => Err(Self::Teams("none")),
            1 => Err(Self::Teams("only one")),
            _ => Ok(()),
        }
    }
}

/// Rounds that have been fought.
#[derive(Clone)]
#[non_exhaustive]
pub struct Skirmish {
    /// Where.
    pub field: Battlefield,
    /// How.
    pub terms: Terms,
    /// What happened in each.
    pub rounds: Vec<Round>,
}

impl Skirmish {
    /// Fights every round. The result doesn't depend on the number of threads.
    pub fn fight(
        field: &Battlefield,
        terms: Terms,
        monitor: &ProgressMonitor,
    ) -> Result<Self, NoSkirmish> {
        let _span = tracing::info_span!("skirmish").entered();
        NoSkirmish::check_teams(field.teams())?;
        for team in field.teams() {
            let mut starts = team.starts.iter();
            if let Some(start) = starts.find(|it| field.footing(it.feet).is_none()) {
                return Err(NoSkirmish::NoFloor(team.name.clone(), start.feet));
            }
        }
        monitor.begin(terms.rounds as usize);
        let rounds = (0..terms.rounds).into_par_iter().map(|round| {
            monitor.step()?;
            Round::play(Fight::between_teams(field, terms, round), monitor)
        });
        Ok(Self {
            field: field.clone(),
            terms,
            rounds: rounds.collect::<Option<_>>().ok_or(NoSkirmish::Stopped)?,
        })
    }

    /// One of its rounds at its start, to be watched. It plays out as it did.
    pub fn replay(&self, round: u32) -> Fight {
        Fight::between_teams(&self.field, self.terms, round)
    }
}

/// A number that is evenly anywhere in a range.
fn drawn_from(range: Range<f32>, random: &mut fastrand::Rng) -> f32 {
    range.start + random.f32() * (range.end - range.start)
}
