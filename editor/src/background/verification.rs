//! Having the character try the tints, on another thread.

use bevy::prelude::{MessageWriter, Res, ResMut, Resource};
use parapet_survey::verify::{Verdict, verify};

use super::Tints;
use crate::document::Document;
use crate::job::{Job, JobError};

/// How many spots are tried for each move, unless the user says.
pub(crate) const SAMPLES: u32 = 2000;

/// What to do about a level that lacks an import, and so can't be proven or exported.
pub(crate) const MEND_IMPORT: &str = "Mend or relink that import, or hide or delete it";

#[derive(Resource, Default)]
pub(crate) struct Verification {
    /// What was found. An edit makes it void.
    pub verdict: Option<Verdict>,
    /// Whether it should start as soon as the tints are done.
    pub wanted: bool,
    job: Option<Job<Verdict>>,
    /// The document's revision that the verdict or the job is for.
    revision: u64,
}

impl Verification {
    /// How much is done, from 0 to 1, while it is under way.
    pub fn progress(&self) -> Option<f32> {
        let under_way = self.job.as_ref().map(Job::progress);
        under_way.or(self.wanted.then_some(0.0))
    }

    pub fn stop(&mut self) {
        self.job = None;
        self.verdict = None;
        self.wanted = false;
    }
}

pub(super) fn keep_going(
    document: Res<Document>,
    tints: Res<Tints>,
    mut verification: ResMut<Verification>,
    mut failures: MessageWriter<JobError>,
) {
    if verification.revision != document.revision() {
        verification.revision = document.revision();
        verification.stop();
    }
    if verification.wanted && tints.progress(&document).is_none() {
        verification.stop();
        let survey = tints.survey.clone();
        verification.job = Some(Job::start_parallel("Verifying", move |monitor| {
            let rules = survey.rules();
            verify(
                &survey,
                rules.world,
                rules.profile,
                SAMPLES as usize,
                0,
                monitor,
            )
        }));
    }
    match Job::take_finished(&mut verification.job) {
        Some(Ok(verdict)) => verification.verdict = Some(verdict),
        Some(Err(failure)) => {
            failures.write(failure);
        }
        None => {}
    }
}
