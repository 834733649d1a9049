//! Keeps a survey of the document current, on another thread.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use bevy::prelude::{Res, ResMut, Resource, Vec3};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::Survey;

use super::Document;

/// The latest survey. Until it is settled, some of its tiles are older than the document.
#[derive(Resource, Default)]
pub(crate) struct Tints {
    pub survey: Survey,
    /// Tiles are done nearest to here first.
    pub focus: Vec3,
    /// The document's revision that was last sent to the worker, and the one that `survey` is for.
    revisions: (u64, u64),
    /// The most tiles that have been waiting at once since it was last settled.
    backlog: usize,
    worker: Option<Worker>,
}

struct Request {
    world: World,
    profile: Arc<Profile>,
    revision: u64,
    focus: Vec3,
}

struct Worker {
    /// Which of the document's levels it works on.
    generation: u64,
    requests: Sender<Request>,
    latest: Arc<Mutex<Option<(u64, Survey)>>>,
}

impl Tints {
    /// Tints that were surveyed beforehand.
    pub fn finished(survey: Survey) -> Self {
        Self { survey, ..Self::default() }
    }

    /// How much of the outstanding work is done, from 0 to 1, or `None` if there is none.
    pub fn progress(&self, document: &Document) -> Option<f32> {
        let stale = self.survey.stale_tiles();
        let busy = stale > 0 || self.revisions.1 != document.revision();
        busy.then(|| if stale == 0 { 0.0 } else { 1.0 - stale as f32 / self.backlog as f32 })
    }
}

pub(super) fn keep_current(document: Res<Document>, mut tints: ResMut<Tints>) {
    let tints = &mut *tints;
    if tints.worker.as_ref().is_none_or(|worker| worker.generation != document.generation()) {
        // The old worker stops when it finds that its channel has closed.
        let ((requests, received), latest) = (channel(), Arc::default());
        let published = Arc::clone(&latest);
        std::thread::spawn(move || work(&received, &published));
        *tints = Tints {
            worker: Some(Worker { generation: document.generation(), requests, latest }),
            focus: tints.focus,
            ..Tints::default()
        };
    }
    let Some(worker) = &tints.worker else {
        return;
    };
    if std::mem::replace(&mut tints.revisions.0, document.revision()) != document.revision() {
        let (world, profile) = (document.world().clone(), document.profile().clone());
        let focus = document.frame().map_or(tints.focus, |frame| frame.center());
        let _ = worker.requests.send(Request { world, profile, revision: document.revision(), focus });
    }
    if let Some((revision, survey)) = worker.latest.lock().ok().and_then(|mut latest| latest.take()) {
        tints.backlog = if survey.stale_tiles() == 0 { 0 } else { tints.backlog.max(survey.stale_tiles()) };
        (tints.revisions.1, tints.survey) = (revision, survey);
    }
}

/// Surveys a few tiles at a time, and between those skips to the newest request.
fn work(requests: &Receiver<Request>, latest: &Arc<Mutex<Option<(u64, Survey)>>>) {
    let (mut survey, mut revision, mut focus) = (Survey::default(), 0, Vec3::ZERO);
    while Arc::strong_count(latest) > 1 {
        let waited = if survey.stale_tiles() == 0 { requests.recv().ok() } else { None };
        if let Some(request) = waited.into_iter().chain(requests.try_iter()).last() {
            survey.retarget(&request.world, &request.profile);
            (revision, focus) = (request.revision, request.focus);
        }
        survey.refresh(focus, rayon::current_num_threads());
        if let Ok(mut latest) = latest.lock() {
            *latest = Some((revision, survey.clone()));
        }
    }
}
