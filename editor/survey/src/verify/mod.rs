//! Proof that the tints are true: the real character tries sampled points, tinted and not, with
//! ordinary input.
//!
//! Each overlay declares the trials of its own move. A sample gets many, and the move works there
//! if any of them succeeds. The first is the approach that a player would take, and is also counted
//! by itself.

mod sampler;
mod surfaces;
mod verdict;

use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use rayon::prelude::*;
use sampler::Sampler;
pub use verdict::{Miss, OverlayTallies, Tally, Verdict};

use crate::classes::{Move, Outcome, Overlay, Sample, Trials};
use crate::monitor::ProgressMonitor;
use crate::tints::Survey;

/// Has a character try `samples` points of a survey for each move, half of them tinted.
///
/// The world and the profile are the character's. They are the survey's own, unless the point is to
/// see them differ.
pub fn verify(
    survey: &Survey,
    world: &World,
    profile: &Profile,
    samples: usize,
    seed: u64,
    monitor: &ProgressMonitor,
) -> Verdict {
    let _span = tracing::info_span!("verify").entered();
    let walls = sampler::upright_surfaces(survey);
    let moves = Overlay::ALL.into_iter().filter(|it| it.is_verified());
    monitor.begin(moves.count() * samples);

    let mut verdict = Verdict::default();
    for overlay in Overlay::ALL {
        let Some(tried) = &overlay.spec().verify else {
            continue;
        };
        let sampler = Sampler::new(survey, &walls, overlay, seed);
        let tester = Tester {
            character: Rules::new(world, profile),
            overlay,
            tried,
            monitor,
        };
        let tinted_samples = sampler.tinted(samples.div_ceil(2));
        let tinted = tester.try_all(&tinted_samples, &mut verdict.misses);
        let untinted_samples = sampler.untinted(samples / 2, tried);
        let mut untinted = tester.try_all(&untinted_samples.all, &mut verdict.misses);
        untinted.near_misses = untinted_samples.near_misses;
        verdict.tallies.push(OverlayTallies {
            overlay,
            tinted,
            untinted,
        });
    }
    verdict
}

/// A character that tries the move of one overlay.
struct Tester<'a> {
    character: Rules<'a>,
    overlay: Overlay,
    tried: &'a Move,
    monitor: &'a ProgressMonitor,
}

impl Tester<'_> {
    /// Tries each sample, and adds those that disagree with their tint to `misses`.
    fn try_all(&self, samples: &[Sample], misses: &mut Vec<Miss>) -> Tally {
        let outcomes: Vec<(Sample, Outcome)> = samples
            .par_iter()
            .filter_map(|sample| Some((*sample, self.attempt(*sample)?)))
            .collect();
        let mut tally = Tally::default();
        for (sample, outcome) in outcomes {
            let Outcome::Tried {
                worked,
                at_once,
                script,
            } = outcome
            else {
                tally.untried += 1;
                continue;
            };
            tally.tried += 1;
            tally.worked_at_once += usize::from(at_once);
            let tinted = sample.class.is_some();
            if worked == tinted {
                tally.agreed += 1;
                continue;
            }
            let description = if tinted {
                self.tried.if_tint_fails
            } else {
                self.tried.if_untinted_works
            };
            misses.push(Miss {
                overlay: self.overlay,
                tinted,
                description,
                point: sample.point,
                normal: sample.normal,
                script,
            });
        }
        tally
    }

    /// Gives `None` once the work has been stopped.
    fn attempt(&self, sample: Sample) -> Option<Outcome> {
        self.monitor.step()?;
        Some((self.tried.attempt)(Trials::new(self.character, sample)))
    }
}
