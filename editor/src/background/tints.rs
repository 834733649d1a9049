//! Keeps a survey of the document current, on another thread.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::prelude::{Res, ResMut, Resource, Vec3};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{Survey, TileKey, TintMesh, Update, Wash};

use crate::document::Document;

/// The latest survey. Until it is settled, some of its tiles are older than the document.
#[derive(Resource, Default)]
pub(crate) struct Tints {
    pub survey: Survey,
    /// Tiles are done nearest to here first.
    pub focus: Vec3,
    /// Meshes that the picture doesn't have yet, oldest first.
    pub meshes: Vec<(TileKey, TintMesh)>,
    /// The shades on the floors, if the picture doesn't have them yet.
    pub wash: Option<Wash>,
    /// How many tiles are waiting, and the most that have been since it was last settled.
    pub waiting: usize,
    backlog: usize,
    /// The document's revision and the focus that were last sent to the worker.
    sent: (u64, Vec3),
    /// The revision that `survey` is for.
    revision: u64,
    worker: Option<Worker>,
}

struct Request {
    world: World,
    profile: std::sync::Arc<Profile>,
    revision: u64,
    focus: Vec3,
}

struct Answer {
    revision: u64,
    update: Update,
    meshes: Vec<(TileKey, TintMesh)>,
    waiting: usize,
}

struct Worker {
    /// Which of the document's levels it works on.
    generation: u64,
    requests: Sender<Request>,
    answers: Mutex<Receiver<Answer>>,
}

impl Tints {
    /// Tints that were surveyed beforehand.
    pub fn finished(survey: Survey, wash: Option<Wash>) -> Self {
        Self {
            meshes: survey.meshes(),
            survey,
            wash,
            ..Self::default()
        }
    }

    /// How much of the outstanding work is done, from 0 to 1, or `None` if there is none.
    pub fn progress(&self, document: &Document) -> Option<f32> {
        let busy = self.waiting > 0 || self.revision != document.revision();
        busy.then(|| {
            if self.waiting == 0 {
                0.0
            } else {
                1.0 - self.waiting as f32 / self.backlog as f32
            }
        })
    }
}

pub(crate) fn keep_current(document: Res<Document>, mut tints: ResMut<Tints>) {
    let tints = &mut *tints;
    if tints
        .worker
        .as_ref()
        .is_none_or(|worker| worker.generation != document.generation())
    {
        // The old worker stops when it finds that its channels have closed.
        let ((requests, received), (answered, answers)) = (channel(), channel());
        std::thread::spawn(move || work(&received, &answered));
        let worker = Worker {
            generation: document.generation(),
            requests,
            answers: Mutex::new(answers),
        };
        *tints = Tints {
            worker: Some(worker),
            focus: tints.focus,
            ..Tints::default()
        };
    }
    let Some(Worker {
        requests, answers, ..
    }) = &mut tints.worker
    else {
        return;
    };
    let (revision, is_edit) = (document.revision(), tints.sent.0 != document.revision());
    if is_edit || (tints.waiting > 0 && tints.sent.1 != tints.focus) {
        tints.sent = (revision, tints.focus);
        let focus = document
            .frame()
            .filter(|_| is_edit)
            .map_or(tints.focus, |frame| frame.center());
        let _ = requests.send(Request {
            world: document.world().clone(),
            profile: document.profile().clone(),
            revision,
            focus,
        });
    }
    for answer in answers
        .get_mut()
        .into_iter()
        .flat_map(|answers| answers.try_iter())
    {
        tints.survey.follow(&answer.update);
        tints.meshes.extend(answer.meshes);
        tints.backlog = if answer.waiting == 0 {
            0
        } else {
            tints.backlog.max(answer.waiting)
        };
        (tints.revision, tints.waiting) = (answer.revision, answer.waiting);
    }
}

/// Surveys a few tiles at a time, and between those skips to the newest request.
fn work(requests: &Receiver<Request>, answers: &Sender<Answer>) {
    let (mut survey, mut revision, mut focus) = (Survey::default(), 0, Vec3::ZERO);
    loop {
        let waited = if survey.stale_tiles() == 0 {
            requests.recv().ok()
        } else {
            None
        };
        if let Some(request) = waited.into_iter().chain(requests.try_iter()).last() {
            survey.retarget(&request.world, &request.profile);
            (revision, focus) = (request.revision, request.focus);
        }
        let update = survey.refresh(focus, 2 * rayon::current_num_threads());
        if answers
            .send(Answer {
                revision,
                meshes: update.meshes(),
                update,
                waiting: survey.stale_tiles(),
            })
            .is_err()
        {
            return;
        }
    }
}
