//! Having the character try the tints, on another thread.

use std::sync::Arc;
use std::thread::JoinHandle;

use bevy::prelude::{Res, ResMut, Resource};
use parapet_survey::Watch;
use parapet_survey::verify::{Miss, Move, Verdict, verify};

use super::Tints;
use crate::document::Document;

/// How many spots are tried for each move, unless the user says.
pub(crate) const SAMPLES: u32 = 2000;

#[derive(Resource, Default)]
pub(crate) struct Proof {
    /// What was found. An edit makes it void.
    pub verdict: Option<Verdict>,
    /// Whether it should start as soon as the tints are done.
    pub wanted: bool,
    job: Option<(JoinHandle<Verdict>, Arc<Watch>)>,
    /// The document's revision that the verdict or the job is for.
    revision: u64,
}

/// A disagreement in a designer's words.
pub(crate) fn describe(miss: &Miss) -> &'static str {
    match (miss.tried, miss.tinted) {
        (Move::Cover, true) => "tinted as cover, but it can't be taken",
        (Move::Cover, false) => "cover can be taken, but it isn't tinted",
        (Move::WallRun, true) => "tinted as runnable, but the run fails",
        (Move::WallRun, false) => "it can be run on, but isn't tinted",
        (_, true) => "tinted as a ledge, but the climb fails",
        (_, false) => "it can be climbed, but isn't tinted",
    }
}

impl Proof {
    /// How much is done, from 0 to 1, while it is under way.
    pub fn progress(&self) -> Option<f32> {
        self.job
            .as_ref()
            .map(|(_, watch)| watch.progress())
            .or(self.wanted.then_some(0.0))
    }

    pub fn stop(&mut self) {
        self.job
            .take()
            .into_iter()
            .for_each(|(_, watch)| watch.stop());
        (self.verdict, self.wanted) = (None, false);
    }
}

pub(super) fn keep_going(document: Res<Document>, tints: Res<Tints>, mut proof: ResMut<Proof>) {
    if std::mem::replace(&mut proof.revision, document.revision()) != document.revision() {
        proof.stop();
    }
    if proof.wanted && tints.progress(&document).is_none() {
        proof.stop();
        let (survey, watch) = (tints.survey.clone(), Arc::new(Watch::default()));
        let watched = watch.clone();
        let work = move || {
            verify(
                &survey,
                survey.rules().world,
                survey.rules().profile,
                SAMPLES as usize,
                0,
                &watched,
            )
        };
        proof.job = std::thread::Builder::new()
            .spawn(work)
            .ok()
            .map(|thread| (thread, watch));
    }
    if let Some((thread, _)) = proof.job.take_if(|(thread, _)| thread.is_finished()) {
        proof.verdict = thread.join().ok();
    }
}
