//! Keeps what the cover offers current, near the camera and on the selection.

use bevy::prelude::{MessageWriter, Res, ResMut, Resource, Vec3};
use parapet_runtime::world::Bounds;
use parapet_survey::CoverMark;

use super::Tints;
use crate::document::Document;
use crate::job::{Job, JobError};
use crate::settings::Settings;

/// Cover is marked up to this many metres from the eye.
pub(crate) const MARKED_WITHIN: f32 = 13.0;
/// The eye can move within a cube of this side, in metres, before the marks are found again.
const EYE_CELL: f32 = 4.0;
/// A selection that is longer than this many metres is a level, and is not marked as a whole.
const LONGEST_SELECTION: f32 = 24.0;
/// Trim may stand this many metres proud of a selected wall.
const SELECTION_MARGIN: f32 = 0.2;

#[derive(Resource, Default)]
pub(crate) struct CoverMarks {
    /// Where the camera is, or `None` if it is in play.
    pub eye: Option<Vec3>,
    pub near_eye: Vec<CoverMark>,
    pub on_selection: Vec<CoverMark>,
    /// What the marks are for, or will be once the job is done.
    asked: Option<Question>,
    job: Option<Job<Answer>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    revision: u64,
    near_eye: Bounds,
    selection: Option<Bounds>,
}

struct Answer {
    near_eye: Vec<CoverMark>,
    on_selection: Vec<CoverMark>,
}

impl CoverMarks {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    fn forget(&mut self) {
        *self = Self {
            eye: self.eye,
            ..Self::default()
        };
    }
}

impl Question {
    fn new(document: &Document, eye: Vec3) -> Self {
        let cell = (eye / EYE_CELL).round() * EYE_CELL;
        let selection = document.frame().map(|frame| frame.aabb());
        let selection = selection.filter(|it| it.size().max_element() <= LONGEST_SELECTION);
        Self {
            revision: document.revision(),
            near_eye: Bounds::around([cell]).grown(Vec3::splat(MARKED_WITHIN + EYE_CELL / 2.0)),
            selection: selection.map(|it| it.grown(Vec3::splat(SELECTION_MARGIN))),
        }
    }
}

pub(super) fn keep_current(
    document: Res<Document>,
    settings: Res<Settings>,
    tints: Res<Tints>,
    mut marks: ResMut<CoverMarks>,
    mut failures: MessageWriter<JobError>,
) {
    let is_wanted = settings.overlays.shows_cover_marks() && !document.is_previewing();
    let eye = marks.eye.filter(|_| is_wanted);
    let (Some(eye), Some(survey)) = (eye, tints.current(&document)) else {
        // Marks that an edit has left behind would be a false promise.
        marks.forget();
        return;
    };
    let question = Question::new(&document, eye);
    if marks
        .asked
        .is_some_and(|old| old.revision != question.revision)
    {
        marks.forget();
    }
    match Job::take_finished(&mut marks.job) {
        Some(Ok(answer)) => {
            marks.near_eye = answer.near_eye;
            marks.on_selection = answer.on_selection;
        }
        Some(Err(failure)) => {
            failures.write(failure);
        }
        None => {}
    }
    if marks.job.is_none() && marks.asked != Some(question) {
        marks.asked = Some(question);
        let survey = survey.clone();
        marks.job = Some(Job::start("Marking cover", move |_| {
            let on_selection = question.selection.map(|it| survey.cover_marks(it));
            Answer {
                near_eye: survey.cover_marks(question.near_eye),
                on_selection: on_selection.unwrap_or_default(),
            }
        }));
    }
}
