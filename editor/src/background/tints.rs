//! Keeps a survey of the document current, on another thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::platform::cell::SyncCell;
use bevy::prelude::{MessageWriter, Res, ResMut, Resource, Vec3};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{FloorOverlay, Footholds, Survey, TileKey, TintMesh, Update};

use crate::document::Document;
use crate::job::{Job, JobError};

/// The latest survey. Until it is settled, some of its tiles are older than the document.
#[derive(Resource, Default)]
pub(crate) struct Tints {
    pub survey: Survey,
    /// Tiles are done nearest to here first.
    pub focus: Vec3,
    /// Meshes that the picture doesn't have yet, oldest first.
    pub meshes: Vec<(TileKey, TintMesh)>,
    /// The shades on the floors, if the picture doesn't have them yet.
    pub floor_overlay: Option<FloorOverlay>,
    /// How many tiles are waiting, and the most that have been since it was last settled.
    pub waiting: usize,
    backlog: usize,
    /// The revision that `survey` is for.
    revision: u64,
    /// Which of the document's levels that is.
    generation: u64,
    /// There is none after a failure, until the next edit.
    worker: Option<Worker>,
}

struct Request {
    world: World,
    profile: Arc<Profile>,
    footholds: Arc<Footholds>,
    revision: u64,
    focus: Vec3,
}

struct Answer {
    revision: u64,
    update: Update,
    meshes: Vec<(TileKey, TintMesh)>,
    waiting: usize,
}

/// It stops when it finds that its channels have closed.
struct Worker {
    job: Job<()>,
    requests: Sender<Request>,
    answers: SyncCell<Receiver<Answer>>,
    /// What was last sent to it.
    revision: u64,
    focus: Vec3,
}

impl Tints {
    /// Tints that were surveyed beforehand.
    pub fn finished(survey: Survey, floor_overlay: Option<FloorOverlay>) -> Self {
        Self {
            meshes: survey.meshes(),
            survey,
            floor_overlay,
            ..Self::default()
        }
    }

    /// How much of the outstanding work is done, from 0 to 1, or `None` if there is none.
    pub fn progress(&self, document: &Document) -> Option<f32> {
        if self.waiting > 0 {
            return Some(1.0 - self.waiting as f32 / self.backlog as f32);
        }
        (self.revision != document.revision()).then_some(0.0)
    }

    /// The survey, if it is whole and of the document as it is now.
    pub fn current(&self, document: &Document) -> Option<&Survey> {
        let is_current = self.worker.is_some() && self.progress(document).is_none();
        is_current.then_some(&self.survey)
    }

    fn take_in(&mut self, answer: Answer) {
        self.survey.follow(&answer.update);
        self.meshes.extend(answer.meshes);
        self.backlog = if answer.waiting == 0 {
            0
        } else {
            self.backlog.max(answer.waiting)
        };
        self.revision = answer.revision;
        self.waiting = answer.waiting;
    }

    /// Wipes the tints after a failure, since stale ones would be a false promise.
    fn give_up(&mut self, document: &Document) {
        for (key, _) in std::mem::take(&mut self.survey).meshes() {
            self.meshes.push((key, TintMesh::default()));
        }
        self.revision = document.revision();
        self.waiting = 0;
    }
}

impl Worker {
    fn start() -> Self {
        let (requests, received) = channel();
        let (answered, answers) = channel();
        Self {
            job: Job::start_parallel("Tinting", move |_| work(&received, &answered)),
            requests,
            answers: SyncCell::new(answers),
            revision: 0,
            focus: Vec3::ZERO,
        }
    }

    /// Asks for the document as it is now. After an edit the tiles round the selection come first.
    fn request(&mut self, document: &Document, tints: &Tints) {
        let focus = tints.focus;
        let is_edit = self.revision != document.revision();
        let edited = document.frame().filter(|_| is_edit);
        self.revision = document.revision();
        self.focus = focus;
        // If the worker has ended, its job says why.
        let _ = self.requests.send(Request {
            world: document.world().clone(),
            profile: document.profile().clone(),
            footholds: tints.survey.footholds.clone(),
            revision: document.revision(),
            focus: edited.map_or(focus, |frame| frame.center()),
        });
    }
}

pub(crate) fn keep_current(
    document: Res<Document>,
    mut tints: ResMut<Tints>,
    mut failures: MessageWriter<JobError>,
) {
    if tints.generation != document.generation() {
        *tints = Tints {
            generation: document.generation(),
            focus: tints.focus,
            ..Tints::default()
        };
    }
    if tints.progress(&document).is_none() {
        return;
    }
    let mut worker = tints.worker.take().unwrap_or_else(Worker::start);
    let has_moved = tints.waiting > 0 && worker.focus != tints.focus;
    if worker.revision != document.revision() || has_moved {
        worker.request(&document, &tints);
    }
    for answer in worker.answers.get().try_iter() {
        tints.take_in(answer);
    }
    if let Some(Err(failure)) = worker.job.poll() {
        failures.write(failure);
        tints.give_up(&document);
    } else {
        tints.worker = Some(worker);
    }
}

/// Surveys a few tiles at a time, and between those skips to the newest request.
fn work(requests: &Receiver<Request>, answers: &Sender<Answer>) {
    let mut survey = Survey::default();
    let mut revision = 0;
    let mut focus = Vec3::ZERO;
    loop {
        let mut awaited = None;
        if survey.stale_tiles() == 0 {
            awaited = requests.recv().ok();
        }
        if let Some(request) = requests.try_iter().last().or(awaited) {
            survey.retarget(&request.world, &request.profile);
            survey.footholds = request.footholds;
            revision = request.revision;
            focus = request.focus;
        }
        let update = survey.refresh(focus, 2 * rayon::current_num_threads());
        let answer = Answer {
            revision,
            meshes: update.meshes(),
            update,
            waiting: survey.stale_tiles(),
        };
        if answers.send(answer).is_err() {
            return;
        }
    }
}
