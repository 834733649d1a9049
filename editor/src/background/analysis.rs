//! Keeps the reach, the route, the exposure and the problems current, on other threads. An edit stops work on the last one.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use bevy::prelude::{Res, ResMut, Resource, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::default_start;
use parapet_runtime::profile::Ability;
use parapet_survey::problems::{self, Problem};
use parapet_survey::routes::{NoRoute, Route, Routes};
use parapet_survey::{Shade, Survey, TileKey, TintMesh, Totals, Wash, Watch};

use super::Tints;
use crate::document::Document;
use crate::settings::{Floors, Settings};

/// The shades of the reach overlay.
pub(crate) const REACH_SHADES: [Shade; 3] = [Shade::Reached, Shade::Unreached, Shade::Trap];

#[derive(Resource, Default)]
pub(crate) struct Analysis {
    /// The abilities that are switched off.
    pub without: BTreeSet<Ability>,
    /// The ends of the route that is wanted, as far as they have been clicked.
    pub ends: Vec<Vec3>,
    /// Whether the route that is wanted goes round the whole course instead.
    pub round_course: bool,
    /// The latest findings. They may be of an older revision, unless [`Analysis::progress`] is `None`.
    pub route: Option<Result<Route, NoRoute>>,
    pub problems: Vec<Problem>,
    /// The square metres of each of [`REACH_SHADES`], unless there is no floor to start on.
    pub areas: Option<[f32; 3]>,
    /// The totals of the tints that are reached, while the others are hidden.
    pub totals: Option<Totals>,
    /// The revision that the problems are of.
    pub problems_revision: u64,
    /// What was last set to work, and what is wanted now.
    begun: Option<Question>,
    wanted: Option<Question>,
    generation: u64,
    routes: Routes,
    job: Option<Job>,
}

#[derive(Clone, PartialEq)]
struct Question {
    revision: u64,
    without: BTreeSet<Ability>,
    ends: Option<[Vec3; 2]>,
    round_course: bool,
    floors: Option<Floors>,
    only_reached: bool,
}

struct Job {
    thread: JoinHandle<Routes>,
    watch: Arc<Watch>,
    findings: Mutex<Receiver<Finding>>,
}

enum Finding {
    Route(Result<Route, NoRoute>),
    Floors(Option<[f32; 3]>, Wash),
    Reached(Totals, Vec<(TileKey, TintMesh)>),
    Problems(Vec<Problem>),
}

impl Analysis {
    /// Whether a route has been asked for in full.
    pub fn wants_route(&self) -> bool {
        self.round_course || self.ends.len() == 2
    }

    /// Takes a click of the route tool as the goal if a start is waiting for one, and else as a new start.
    pub fn add_end(&mut self, end: Vec3) {
        if self.wants_route() {
            (self.ends, self.round_course) = Default::default();
        }
        self.ends.push(end);
    }

    /// How much of its present stage is done, from 0 to 1, or `None` if all is current.
    pub fn progress(&self) -> Option<f32> {
        self.job
            .as_ref()
            .map(|job| job.watch.progress())
            .or((self.begun != self.wanted).then_some(0.0))
    }

    fn take_in(&mut self, finding: Finding, tints: &mut Tints, revision: u64) {
        match finding {
            Finding::Route(route) => self.route = Some(route),
            Finding::Floors(areas, wash) => (self.areas, tints.wash) = (areas, Some(wash)),
            Finding::Reached(totals, meshes) => {
                self.totals = Some(totals);
                tints.meshes.extend(meshes);
            }
            Finding::Problems(problems) => {
                (self.problems, self.problems_revision) = (problems, revision)
            }
        }
    }
}

pub(super) fn keep_current(
    document: Res<Document>,
    settings: Res<Settings>,
    mut tints: ResMut<Tints>,
    mut analysis: ResMut<Analysis>,
) {
    let (analysis, overlays) = (&mut *analysis, &settings.overlays);
    if analysis.generation != document.generation() {
        analysis.job.iter().for_each(|job| job.watch.stop());
        (*analysis, tints.wash) = (
            Analysis {
                generation: document.generation(),
                ..Analysis::default()
            },
            Some(Wash::default()),
        );
    }
    let (without, ends) = (
        analysis.without.clone(),
        analysis.ends.as_slice().try_into().ok(),
    );
    let question = Question {
        revision: document.revision(),
        without,
        ends,
        round_course: analysis.round_course,
        floors: overlays.floors,
        only_reached: overlays.only_reached,
    };
    if let Some(old) = analysis
        .wanted
        .replace(question.clone())
        .filter(|old| *old != question)
    {
        analysis.job.iter().for_each(|job| job.watch.stop());
        analysis.begun = None;
        analysis
            .route
            .take_if(|_| (old.ends, old.round_course) != (question.ends, question.round_course));
        tints.wash = (old.floors != question.floors)
            .then(Wash::default)
            .or(tints.wash.take());
        if analysis
            .totals
            .take_if(|_| !question.only_reached)
            .is_some()
        {
            let all = tints.survey.meshes();
            tints.meshes.extend(all);
        }
    }
    if let Some(mut job) = analysis.job.take() {
        let is_over = job.thread.is_finished();
        let findings = job
            .findings
            .get_mut()
            .into_iter()
            .flat_map(|findings| findings.try_iter());
        findings
            .filter(|_| !job.watch.is_stopped())
            .for_each(|finding| analysis.take_in(finding, &mut tints, question.revision));
        if is_over {
            analysis.routes = job.thread.join().unwrap_or_default()
        } else {
            analysis.job = Some(job)
        }
    }
    // The tints come first, and a drag keeps them busy.
    if analysis.job.is_none()
        && analysis.begun.is_none()
        && tints.progress(&document).is_none()
        && !document.is_previewing()
    {
        analysis.begun = Some(question.clone());
        let (watch, (found, findings), mut routes) = (
            Arc::new(Watch::default()),
            channel(),
            std::mem::take(&mut analysis.routes),
        );
        let (level, survey, watched) = (
            document.level().clone(),
            tints.survey.clone(),
            watch.clone(),
        );
        let work = move || {
            // A pool of its own, so that the tints of the next edit don't queue behind it.
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(rayon::current_num_threads())
                .build();
            pool.into_iter().for_each(|pool| {
                _ = pool
                    .install(|| answer(&question, &level, &survey, &mut routes, &watched, &found))
            });
            routes
        };
        analysis.job = std::thread::Builder::new()
            .spawn(work)
            .ok()
            .map(|thread| Job {
                thread,
                watch,
                findings: findings.into(),
            });
    }
}

fn answer(
    question: &Question,
    level: &Level,
    survey: &Survey,
    routes: &mut Routes,
    watch: &Watch,
    found: &Sender<Finding>,
) -> Option<()> {
    let (world, tell) = (survey.rules().world, |finding| {
        found.send(finding).ok().filter(|()| !watch.is_stopped())
    });
    let profile = Ability::remove(question.without.iter().copied(), survey.rules().profile);
    if routes.moves_played() == 0 {
        tell(Finding::Problems(problems::find_without_routes(
            level, survey,
        )))?;
    }
    let start = default_start(level, &profile, world).map(|start| start.position);
    let graph = routes.graph(world, &profile, start.unwrap_or_default(), watch)?;
    if let Some([from, to]) = question.ends {
        tell(Finding::Route(graph.route(from, to, watch)))?;
    }
    let reach = std::cell::LazyCell::new(|| graph.reach(level, start?, watch));
    if question.round_course {
        let from = reach.as_ref().zip(start).ok_or(NoRoute::Start);
        tell(Finding::Route(from.and_then(|(reach, start)| {
            reach.course(level, start, watch)
        })))?;
    }
    tell(match question.floors {
        Some(Floors::Exposure) => Finding::Floors(None, survey.exposure(level, &graph)),
        Some(Floors::Reach) => Finding::Floors(
            reach
                .as_ref()
                .map(|it| REACH_SHADES.map(|shade| it.area(shade))),
            reach.as_ref().map(|it| it.wash()).unwrap_or_default(),
        ),
        None => Finding::Floors(None, Wash::default()),
    })?;
    if question.only_reached {
        let reached = reach
            .as_ref()
            .map_or_else(|| survey.clone(), |reach| survey.only_reached(reach));
        tell(Finding::Reached(reached.totals(), reached.meshes()))?;
    }
    tell(Finding::Problems(problems::find(
        level,
        survey,
        reach.as_ref(),
        watch,
    )))
}
