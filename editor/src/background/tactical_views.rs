//! Keeps the sight view, the timing view or a skirmish's map current, on other threads.

use std::sync::Arc;

use bevy::prelude::{MessageWriter, Res, ResMut, Resource, Vec3};
use parapet_runtime::level::{Level, Marker};
use parapet_survey::skirmish::{HeatMap, NoSkirmish, Skirmish, Terms};
use parapet_survey::tactics::{Battlefield, Post, Team, Timing};
use parapet_survey::{FloorOverlay, ProgressMonitor};

use super::{LiveTactics, Tints};
use crate::colors::team_colors;
use crate::document::Document;
use crate::job::{Job, JobError};
use crate::settings::{Floors, Settings};

/// Whose sight is shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Viewer {
    pub feet: Vec3,
    pub crouched: bool,
}

/// One view to draw.
#[derive(Clone, PartialEq)]
pub(crate) enum ViewQuestion {
    Sight(Viewer),
    Timing(Vec<Team>),
    Heat(HeatMap, Terms),
}

/// What a view has to say besides its shades.
pub(crate) enum Findings {
    /// The two ends of the longest sightline, if anything is seen.
    Sight(Option<[Vec3; 2]>),
    Timing(Timing),
    Skirmish(Result<Fought, NoSkirmish>),
}

/// A skirmish, with the metres of cover that there are, and of those that nobody took.
#[derive(Clone)]
pub(crate) struct Fought {
    pub skirmish: Arc<Skirmish>,
    pub cover_metres: (f32, f32),
}

#[derive(Resource, Default)]
pub(crate) struct TacticalViews {
    pub terms: Terms,
    pub viewer: Option<Viewer>,
    /// The latest of each. They may be of an older revision, until [`TacticalViews::progress`] is
    /// `None`.
    pub sightline: Option<[Vec3; 2]>,
    pub timing: Option<Timing>,
    pub fought: Option<Result<Fought, NoSkirmish>>,
    /// The skirmish before the latest edit, to compare with.
    pub earlier: Option<Arc<Skirmish>>,
    /// The revision that `fought` is of.
    fought_on: u64,
    /// What is wanted and what was last begun, each with its revision.
    wanted: Option<(u64, ViewQuestion)>,
    begun: Option<(u64, ViewQuestion)>,
    shown: Option<Floors>,
    generation: u64,
    job: Option<Job<(FloorOverlay, Findings)>>,
}

/// The teams that the timing view shows. Starts that name none count as one.
pub(crate) fn timing_teams(level: &Level) -> Vec<Team> {
    let teams = Team::all(level);
    let starts = Vec::from_iter(Post::all(level, Marker::Start));
    if !teams.is_empty() || starts.is_empty() {
        return teams;
    }
    let name = "The start".into();
    vec![Team { name, starts }]
}

impl ViewQuestion {
    /// The question behind a view, unless it is not a tactical one, or has no viewer yet.
    pub fn of(floors: Floors, level: &Level, viewer: Option<Viewer>, terms: Terms) -> Option<Self> {
        match floors {
            Floors::Sight => viewer.map(Self::Sight),
            Floors::Timing => Some(Self::Timing(timing_teams(level))),
            _ => floors.heat_map().map(|map| Self::Heat(map, terms)),
        }
    }

    /// Draws it. `known` is a skirmish on the same field, which is not fought again.
    pub fn answer(
        &self,
        field: &Battlefield,
        known: Option<Fought>,
        monitor: &ProgressMonitor,
    ) -> (FloorOverlay, Findings) {
        match self {
            Self::Sight(viewer) => {
                let view = field.sight_from(viewer.feet, viewer.crouched);
                let sightline = view.farthest.map(|farthest| [view.eye, farthest]);
                (view.overlay, Findings::Sight(sightline))
            }
            Self::Timing(teams) => {
                let timing = field.timing(teams);
                let overlay = timing.overlay(&team_colors(teams));
                (overlay, Findings::Timing(timing))
            }
            Self::Heat(map, terms) => {
                let known = known.filter(|known| known.skirmish.terms == *terms);
                let fought = known.map_or_else(|| Fought::new(field, *terms, monitor), Ok);
                let overlay = fought.as_ref().map(|it| it.skirmish.heat_map(*map));
                (overlay.unwrap_or_default(), Findings::Skirmish(fought))
            }
        }
    }
}

impl Fought {
    fn new(
        field: &Battlefield,
        terms: Terms,
        monitor: &ProgressMonitor,
    ) -> Result<Self, NoSkirmish> {
        let skirmish = Skirmish::fight(field, terms, monitor)?;
        Ok(Self {
            cover_metres: skirmish.cover_metres(),
            skirmish: skirmish.into(),
        })
    }
}

impl TacticalViews {
    /// How much of the view that is wanted is done, from 0 to 1, or `None` if it is current.
    pub fn progress(&self) -> Option<f32> {
        let under_way = self.job.as_ref().map(Job::progress);
        under_way.or((self.wanted.is_some() && self.wanted != self.begun).then_some(0.0))
    }

    /// The latest skirmish that was fought.
    pub fn skirmish(&self) -> Option<&Fought> {
        self.fought.as_ref()?.as_ref().ok()
    }

    fn begin(&mut self, field: Battlefield) {
        let Some((revision, question)) = self.wanted.clone() else {
            return;
        };
        self.begun.clone_from(&self.wanted);
        let known = self.skirmish().filter(|_| self.fought_on == revision);
        let known = known.cloned();
        self.job = Some(Job::start_parallel("Drawing a view", move |monitor| {
            question.answer(&field, known, monitor)
        }));
    }

    fn take_in(&mut self, findings: Findings) {
        match findings {
            Findings::Sight(sightline) => self.sightline = sightline,
            Findings::Timing(timing) => self.timing = Some(timing),
            Findings::Skirmish(fought) => {
                let revision = self.begun.as_ref().map_or(0, |(revision, _)| *revision);
                if revision != self.fought_on {
                    self.earlier = self.skirmish().map(|it| it.skirmish.clone());
                }
                self.earlier.take_if(|earlier| earlier.terms != self.terms);
                self.fought_on = revision;
                self.fought = Some(fought);
            }
        }
    }
}

pub(super) fn keep_current(
    document: Res<Document>,
    settings: Res<Settings>,
    tactics: Res<LiveTactics>,
    mut tints: ResMut<Tints>,
    mut views: ResMut<TacticalViews>,
    mut failures: MessageWriter<JobError>,
) {
    let views = &mut *views;
    if views.generation != document.generation() {
        *views = TacticalViews {
            generation: document.generation(),
            terms: views.terms,
            ..TacticalViews::default()
        };
    }
    let floors = settings.overlays.floors.filter(|it| it.needs_tactics());
    if std::mem::replace(&mut views.shown, floors) != floors {
        tints.floor_overlay = Some(FloorOverlay::default());
        views.begun = None;
        views.job = None;
    }
    let level = document.level();
    let question = floors.and_then(|it| ViewQuestion::of(it, level, views.viewer, views.terms));
    views.wanted = question.map(|question| (document.revision(), question));

    // The sight view is quick, and would never show if each move of the pointer stopped it.
    if views.wanted != views.begun && floors != Some(Floors::Sight) && views.job.take().is_some() {
        views.begun = None;
    }
    match Job::take_finished(&mut views.job) {
        Some(Ok((overlay, findings))) => {
            tints.floor_overlay = Some(overlay);
            views.take_in(findings);
        }
        Some(Err(failure)) => {
            failures.write(failure);
        }
        None => {}
    }
    if views.job.is_none() && views.wanted != views.begun {
        match tactics.current(&document) {
            Some(field) => views.begin(field.clone()),
            // The bake has failed, and has said so.
            None if tactics.progress(&document).is_none() => views.begun.clone_from(&views.wanted),
            None => {}
        }
    }
}
