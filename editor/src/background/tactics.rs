//! Keeps the level's tactics baked on other threads, for as long as a view or an opponent needs them.

use bevy::prelude::{MessageWriter, Res, ResMut, Resource};
use parapet_survey::Survey;
use parapet_survey::tactics::{Baker, Battlefield};

use super::Tints;
use crate::document::Document;
use crate::job::{Job, JobError};
use crate::settings::{Floors, Settings};

#[derive(Resource, Default)]
pub(crate) struct LiveTactics {
    /// Whether a play is waiting for its opponents.
    pub is_wanted_for_play: bool,
    is_wanted: bool,
    /// The latest bake, with the revision that it is of. It has no field if it failed.
    baked: Option<(u64, Option<Battlefield>)>,
    generation: u64,
    /// What has been learnt about moving through the level, while no bake has it.
    baker: Option<Baker>,
    /// With the revision that it is for.
    bake: Option<(u64, Job<(Baker, Option<Battlefield>)>)>,
}

impl LiveTactics {
    /// The tactics of the document as it is now, if they are there.
    pub fn current(&self, document: &Document) -> Option<&Battlefield> {
        let (revision, field) = self.baked.as_ref()?;
        field.as_ref().filter(|_| *revision == document.revision())
    }

    /// How much of the present stage is done, from 0 to 1, while tactics are awaited.
    pub fn progress(&self, document: &Document) -> Option<f32> {
        let is_done = matches!(self.baked, Some((revision, _)) if revision == document.revision());
        let share = self.bake.as_ref().map_or(0.0, |(_, job)| job.progress());
        (self.is_wanted && !is_done).then_some(share)
    }

    fn begin(&mut self, document: &Document, survey: Survey, is_for_views: bool) {
        let level = document.level().clone();
        let fresh = || Baker::with_stepper(document.stepper().clone());
        let mut baker = self.baker.take().unwrap_or_else(fresh);
        let job = Job::start_parallel("Baking tactics", move |monitor| {
            let field = baker.bake(&level, &survey, &[], monitor);
            if let Some(field) = field.as_ref().filter(|_| is_for_views) {
                field.prepare_views();
            }
            (baker, field)
        });
        self.bake = Some((document.revision(), job));
    }

    /// Stops a bake that is out of date, and takes in one that is over.
    fn follow_bake(&mut self, document: &Document) -> Result<(), JobError> {
        let Some((revision, job)) = &mut self.bake else {
            return Ok(());
        };
        let revision = *revision;
        if revision != document.revision() {
            job.stop();
        }
        let was_stopped = job.is_stopped();
        let Some(outcome) = job.poll() else {
            return Ok(());
        };
        self.bake = None;
        let (baker, field) = outcome.inspect_err(|_| self.baked = Some((revision, None)))?;
        self.baker = Some(baker);
        if !was_stopped {
            self.baked = Some((revision, field));
        }
        Ok(())
    }
}

pub(crate) fn keep_current(
    document: Res<Document>,
    settings: Res<Settings>,
    tints: Res<Tints>,
    mut tactics: ResMut<LiveTactics>,
    mut failures: MessageWriter<JobError>,
) {
    if tactics.generation != document.generation() {
        *tactics = LiveTactics {
            generation: document.generation(),
            ..LiveTactics::default()
        };
    }
    let is_for_views = settings.overlays.floors.is_some_and(Floors::needs_tactics);
    tactics.is_wanted = is_for_views || tactics.is_wanted_for_play;
    if let Err(failure) = tactics.follow_bake(&document) {
        failures.write(failure);
    }
    let is_due = tactics.bake.is_none() && tactics.progress(&document).is_some();
    if is_due && !document.is_previewing() && tints.progress(&document).is_none() {
        tactics.begin(&document, tints.survey.clone(), is_for_views);
    }
}
