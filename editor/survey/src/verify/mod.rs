//! Proof that the tints are true: the real character tries sampled points, tinted and not, with
//! ordinary input.
//!
//! Each overlay and each other move declares its own trials. A sample gets many, and the move works
//! there if any of them succeeds. The first is the approach that a player would take, and is also
//! counted by itself.

mod sampler;
mod surfaces;
mod verdict;

use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use rayon::prelude::*;
use sampler::Sampler;
pub use verdict::{Miss, MoveTallies, Tally, Verdict};

use crate::classes::{Outcome, Overlay, Sample, Trials};
use crate::monitor::ProgressMonitor;
use crate::moves::{self, MoveSpec, Site};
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
    let overlays = Overlay::ALL.into_iter().filter(|it| it.is_verified());
    let sites = Vec::from_iter(
        moves::ALL
            .iter()
            .map(|it| chosen_sites(survey, it, samples, seed)),
    );
    monitor.begin(overlays.count() * samples + sites.iter().map(Vec::len).sum::<usize>());

    let mut tester = Tester {
        character: Rules::new(world, profile),
        monitor,
        verdict: Verdict::default(),
    };
    for overlay in Overlay::ALL {
        let spec = overlay.spec();
        let Some(tried) = &spec.verify else {
            continue;
        };
        let sampler = Sampler::new(survey, &walls, overlay, seed);
        let attempt = |trials: Trials, _| (tried.attempt)(trials);
        let tinted = Claim::new(spec.name, true, tried.if_tint_fails);
        let untinted = Claim::new(spec.name, false, tried.if_untinted_works);
        let untinted_samples = sampler.untinted(samples / 2, tried);
        let mut tallies = MoveTallies {
            name: spec.name,
            tinted: tester.try_all(tinted, &sampler.tinted(samples.div_ceil(2)), attempt),
            untinted: tester.try_all(untinted, &untinted_samples.all, attempt),
        };
        tallies.untinted.near_misses = untinted_samples.near_misses;
        tester.verdict.tallies.push(tallies);
    }
    for (spec, sites) in moves::ALL.iter().zip(sites) {
        if !sites.is_empty() {
            tester.try_sites(spec, sites);
        }
    }
    tester.verdict
}

/// Up to `count` sites of a move, at random.
fn chosen_sites(survey: &Survey, spec: &MoveSpec, count: usize, seed: u64) -> Vec<Site> {
    let mut sites = survey.sites_of(spec);
    fastrand::Rng::with_seed(seed).shuffle(&mut sites);
    sites.truncate(count);
    sites
}

/// What the editor says of some samples.
#[derive(Clone, Copy)]
struct Claim {
    name: &'static str,
    is_tinted: bool,
    /// What to tell the designer where the character disagrees.
    if_wrong: &'static str,
}

impl Claim {
    fn new(name: &'static str, is_tinted: bool, if_wrong: &'static str) -> Self {
        Self {
            name,
            is_tinted,
            if_wrong,
        }
    }
}

/// A character that tries moves, and what it has found so far.
struct Tester<'a> {
    character: Rules<'a>,
    monitor: &'a ProgressMonitor,
    verdict: Verdict,
}

impl Tester<'_> {
    fn try_sites(&mut self, spec: &MoveSpec, sites: Vec<Site>) {
        let (promised, others): (Vec<Site>, Vec<Site>) =
            sites.iter().partition(|it| it.is_promised);
        let mut tally = |claim: Claim, sites: Vec<Site>| {
            let samples = sites.iter().map(|site| Sample {
                point: site.at,
                normal: site.out,
                class: None,
            });
            let attempt = |trials: Trials, index: usize| (spec.attempt)(trials, &sites[index]);
            self.try_all(claim, &Vec::from_iter(samples), attempt)
        };
        let tallies = MoveTallies {
            name: spec.name,
            tinted: tally(Claim::new(spec.name, true, spec.if_promise_fails), promised),
            untinted: tally(
                Claim::new(spec.name, false, spec.if_unpromised_works),
                others,
            ),
        };
        self.verdict.tallies.push(tallies);
    }

    /// Tries each sample, and notes those that disagree with a claim. `attempt` gets its index too.
    fn try_all(
        &mut self,
        claim: Claim,
        samples: &[Sample],
        attempt: impl Fn(Trials, usize) -> Outcome + Sync,
    ) -> Tally {
        let outcomes: Vec<(Sample, Outcome)> = samples
            .par_iter()
            .enumerate()
            .filter_map(|(index, sample)| {
                self.monitor.step()?;
                Some((
                    *sample,
                    attempt(Trials::new(self.character, *sample), index),
                ))
            })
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
            if worked == claim.is_tinted {
                tally.agreed += 1;
                continue;
            }
            self.verdict.misses.push(Miss {
                name: claim.name,
                tinted: claim.is_tinted,
                description: claim.if_wrong,
                point: sample.point,
                normal: sample.normal,
                script,
            });
        }
        tally
    }
}
