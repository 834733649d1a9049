//! The level's storeys, which are found again on another thread after each edit.

mod find;
#[cfg(test)]
mod tests;

use bevy::prelude::{MessageWriter, Res, ResMut, Resource};

pub(crate) use self::find::SECTION_SHARE;
use crate::document::Document;
use crate::job::{Job, JobError};

/// One storey. All its numbers are heights in the world, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Storey {
    /// Its main floor, which tools draw on where there is nothing else.
    pub floor: f32,
    /// What is below this belongs to another storey. The lowest has none.
    pub bottom: Option<f32>,
    /// Where a plan cuts it: through its doors.
    pub plan_cut: f32,
    /// Just under its ceiling. One that is open to the sky has none.
    pub top: Option<f32>,
}

#[derive(Resource, Default)]
pub(crate) struct Storeys {
    /// From the lowest up. The last is a new one above the others, with no floor built yet.
    pub all: Vec<Storey>,
    job: Option<Job<Vec<Storey>>>,
    /// The document's revision that they, or the job, are for.
    revision: u64,
}

impl Storey {
    /// Whether a height belongs to a storey under this one.
    pub fn is_above(&self, height: f32) -> bool {
        self.bottom.is_some_and(|bottom| height < bottom)
    }
}

impl Storeys {
    /// Whether they are still being found. That waits for the end of a drag.
    pub fn is_behind(&self, document: &Document) -> bool {
        self.job.is_some() || (self.revision != document.revision() && !document.is_previewing())
    }

    /// The index of the one whose floor is nearest to that of a storey which may have gone since.
    pub fn index_of(&self, storey: Storey) -> Option<usize> {
        let distance = |index: &usize| (self.all[*index].floor - storey.floor).abs();
        (0..self.all.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The choice after one. `None` is the whole level, which comes after the highest storey.
    pub fn above(&self, chosen: Option<Storey>) -> Option<Storey> {
        self.all.get(self.index_of(chosen?)? + 1).copied()
    }

    /// The choice before one. From the whole level it skips the new storey, which would hide nothing.
    pub fn below(&self, chosen: Option<Storey>) -> Option<Storey> {
        let index = match chosen {
            Some(storey) => self.index_of(storey)?,
            None => self.all.len().checked_sub(1)?,
        };
        Some(self.all[index.saturating_sub(1)])
    }
}

pub(super) fn keep_current(
    document: Res<Document>,
    mut storeys: ResMut<Storeys>,
    mut failures: MessageWriter<JobError>,
) {
    match Job::take_finished(&mut storeys.job) {
        Some(Ok(found)) => storeys.all = found,
        Some(Err(failure)) => {
            failures.write(failure);
        }
        None => {}
    }
    if storeys.job.is_none() && storeys.is_behind(&document) {
        storeys.revision = document.revision();
        let rooms = find::rooms_of(document.level());
        let world = document.world().clone();
        let profile = document.profile().clone();
        storeys.job = Some(Job::start("Finding the storeys", move |_| {
            find::storeys(&rooms, &world, &profile)
        }));
    }
}
