//! Keeps the reach, the route, the exposure and the problems current, on other threads.
//!
//! An edit stops the work on the level as it was.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::platform::cell::SyncCell;
use bevy::prelude::{MessageWriter, Res, ResMut, Resource, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::default_start;
use parapet_runtime::profile::Ability;
use parapet_survey::problems::{self, Problem};
use parapet_survey::routes::{NoRoute, Reach, Route, Routes};
use parapet_survey::{
    FloorOverlay, Footholds, ProgressMonitor, Shade, Survey, TileKey, TintMesh, Totals,
};

use super::{RouteQuery, Tints};
use crate::document::Document;
use crate::job::{Job, JobError};
use crate::settings::{Floors, Settings};

/// How much floor has each shade of the reach overlay, in square metres.
#[derive(Clone, Copy)]
pub(crate) struct ReachAreas {
    pub reached: f32,
    pub unreached: f32,
    pub trap: f32,
}

#[derive(Resource, Default)]
pub(crate) struct Analysis {
    /// The latest findings. They may be of an older revision, unless [`Analysis::progress`] is
    /// `None`.
    pub route: Option<Result<Route, NoRoute>>,
    pub problems: Vec<Problem>,
    /// There are none if there is no floor to start on.
    pub areas: Option<ReachAreas>,
    /// The totals of the tints that are reached, while the others are hidden.
    pub totals: Option<Totals>,
    /// The revision that the problems are of.
    pub problems_revision: u64,
    /// What was last set to work, and what is wanted now.
    begun: Option<Question>,
    wanted: Option<Question>,
    generation: u64,
    /// What has been learnt about moving through the level, while no search has it.
    routes: Option<Routes>,
    search: Option<Search>,
}

#[derive(Clone, PartialEq)]
struct Question {
    revision: u64,
    without: BTreeSet<Ability>,
    ends: Option<[Vec3; 2]>,
    is_whole_course: bool,
    floors: Option<Floors>,
    only_reached: bool,
}

/// The work on one question. It hands back what it has learnt about moving through the level.
struct Search {
    job: Job<Routes>,
    findings: SyncCell<Receiver<Finding>>,
}

enum Finding {
    Route(Result<Route, NoRoute>),
    Floors {
        overlay: FloorOverlay,
        areas: Option<ReachAreas>,
    },
    /// Where the character can leap from, and the tints that fade otherwise for it.
    Footholds {
        footholds: Arc<Footholds>,
        meshes: Vec<(TileKey, TintMesh)>,
    },
    /// The tints that are reached.
    Reached {
        totals: Totals,
        meshes: Vec<(TileKey, TintMesh)>,
    },
    Problems(Vec<Problem>),
}

impl Analysis {
    /// How much of its present stage is done, from 0 to 1, or `None` if all is current.
    pub fn progress(&self) -> Option<f32> {
        let under_way = self.search.as_ref().map(|search| search.job.progress());
        under_way.or((self.begun != self.wanted).then_some(0.0))
    }

    /// If the question is a new one, stops the work on the last and forgets the findings that no
    /// longer apply.
    fn ask(&mut self, question: &Question, tints: &mut Tints) {
        let last = self.wanted.replace(question.clone());
        let Some(last) = last.filter(|last| last != question) else {
            return;
        };
        if let Some(search) = &self.search {
            search.job.stop();
        }
        self.begun = None;
        if last.ends != question.ends || last.is_whole_course != question.is_whole_course {
            self.route = None;
        }
        if last.floors != question.floors {
            self.areas = None;
            tints.floor_overlay = Some(FloorOverlay::default());
        }
        if self.totals.is_some() && !question.only_reached {
            self.totals = None;
            tints.meshes.extend(tints.survey.meshes());
        }
    }

    fn begin(&mut self, question: Question, document: &Document, survey: Survey) {
        self.begun = Some(question.clone());
        let (found, findings) = channel();
        let level = document.level().clone();
        let mut routes = match self.routes.take() {
            Some(routes) => routes,
            None => Routes::with_stepper(document.stepper().clone()),
        };
        let job = Job::start_parallel("Searching for routes and problems", move |monitor| {
            answer(&question, &level, &survey, &mut routes, monitor, &found);
            routes
        });
        self.search = Some(Search {
            job,
            findings: SyncCell::new(findings),
        });
    }

    /// Takes in what the search has found since the last frame.
    fn follow_search(&mut self, tints: &mut Tints, revision: u64) -> Result<(), JobError> {
        let Some(mut search) = self.search.take() else {
            return Ok(());
        };
        // Before the findings, so that none that came just before the end is missed.
        let outcome = search.job.poll();
        if !search.job.is_stopped() {
            for finding in search.findings.get().try_iter() {
                self.take_in(finding, tints, revision);
            }
        }
        match outcome {
            Some(routes) => self.routes = Some(routes?),
            None => self.search = Some(search),
        }
        Ok(())
    }

    fn take_in(&mut self, finding: Finding, tints: &mut Tints, revision: u64) {
        match finding {
            Finding::Route(route) => self.route = Some(route),
            Finding::Floors { overlay, areas } => {
                self.areas = areas;
                tints.floor_overlay = Some(overlay);
            }
            Finding::Footholds { footholds, meshes } => {
                tints.survey.footholds = footholds;
                tints.meshes.extend(meshes);
            }
            Finding::Reached { totals, meshes } => {
                self.totals = Some(totals);
                tints.meshes.extend(meshes);
            }
            Finding::Problems(problems) => {
                self.problems = problems;
                self.problems_revision = revision;
            }
        }
    }
}

pub(super) fn keep_current(
    document: Res<Document>,
    settings: Res<Settings>,
    mut tints: ResMut<Tints>,
    mut analysis: ResMut<Analysis>,
    mut query: ResMut<RouteQuery>,
    mut failures: MessageWriter<JobError>,
) {
    if analysis.generation != document.generation() {
        *analysis = Analysis {
            generation: document.generation(),
            ..Analysis::default()
        };
        *query = RouteQuery::default();
        tints.floor_overlay = Some(FloorOverlay::default());
    }
    let question = Question {
        revision: document.revision(),
        without: query.without.clone(),
        ends: query.ends.as_slice().try_into().ok(),
        is_whole_course: query.is_whole_course,
        floors: settings.overlays.floors.filter(|it| !it.needs_tactics()),
        only_reached: settings.overlays.only_reached,
    };
    analysis.ask(&question, &mut tints);
    if let Err(failure) = analysis.follow_search(&mut tints, question.revision) {
        failures.write(failure);
    }
    let is_due = analysis.search.is_none() && analysis.begun.is_none();
    // The tints come first, and a drag keeps them busy.
    let must_wait = tints.progress(&document).is_some() || document.is_previewing();
    if is_due && !must_wait {
        analysis.begin(question, &document, tints.survey.clone());
    }
}

/// Sends each finding as soon as it is made, the quickest first. Returns `None` if it was stopped.
fn answer(
    question: &Question,
    level: &Level,
    survey: &Survey,
    routes: &mut Routes,
    monitor: &ProgressMonitor,
    found: &Sender<Finding>,
) -> Option<()> {
    let tell = |finding: Finding| found.send(finding).ok().filter(|()| !monitor.is_stopped());
    let world = survey.rules().world;
    let profile = Ability::remove(question.without.iter().copied(), survey.rules().profile);
    if routes.moves_played() == 0 {
        let problems = problems::find_without_routes(level, survey);
        tell(Finding::Problems(problems))?;
    }
    let start = default_start(level, &profile, world).map(|start| start.position);
    let graph = routes.graph(world, &profile, start.unwrap_or_default(), monitor)?;
    if let Some([from, to]) = question.ends {
        tell(Finding::Route(graph.route(from, to, monitor)))?;
    }
    if question.floors == Some(Floors::Exposure) {
        tell(Finding::Floors {
            overlay: survey.exposure(level, &graph),
            areas: None,
        })?;
    }

    let reach = start.and_then(|start| graph.reach(level, start, monitor));
    if question.is_whole_course {
        let lap = match (&reach, start) {
            (Some(reach), Some(start)) => reach.course(level, start, monitor),
            _ => Err(NoRoute::Start),
        };
        tell(Finding::Route(lap))?;
    }
    if question.floors == Some(Floors::Reach) {
        tell(reach_overlay(reach.as_ref()))?;
    }
    let footholds = Arc::new(match &reach {
        Some(reach) => reach.footholds(survey, monitor)?,
        None => Footholds::default(),
    });
    let mut faded = survey.clone();
    let mut meshes = faded.refade(footholds.clone());
    // They would bring back the tints that are not reached.
    meshes.retain(|_| !question.only_reached);
    tell(Finding::Footholds { footholds, meshes })?;
    if question.only_reached {
        let reached = match &reach {
            Some(reach) => faded.only_reached(reach),
            None => faded,
        };
        tell(Finding::Reached {
            totals: reached.totals(),
            meshes: reached.meshes(),
        })?;
    }
    let problems = problems::find(level, survey, reach.as_ref(), monitor);
    tell(Finding::Problems(problems))
}

/// With no reach to show, the floors are left bare.
fn reach_overlay(reach: Option<&Reach>) -> Finding {
    Finding::Floors {
        overlay: reach.map(Reach::floor_overlay).unwrap_or_default(),
        areas: reach.map(|reach| ReachAreas {
            reached: reach.area(Shade::Reached),
            unreached: reach.area(Shade::Unreached),
            trap: reach.area(Shade::Trap),
        }),
    }
}
