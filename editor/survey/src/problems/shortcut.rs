//! Checkpoints that a quicker way goes round.
//!
//! The *stops* of a course are its start and then each of its stages. A route straight from one
//! stop to a later one is compared with the legs between them.
//!
//! ```text
//! stops    0 ------ 1 ------ 2 ------ 3
//! legs         0        1        2
//! stages            0        1        2
//! ```

use glam::Vec3;
use parapet_runtime::level::Gate;
use rayon::prelude::*;

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::routes::{Reach, Route};

pub(super) const FINDER: Finder = Finder {
    checks: &[SHORTCUT],
    needs_routes: true,
    find,
};

const SHORTCUT: Check = Check {
    name: "shortcut",
    title: "Shortcuts that skip a checkpoint",
    severity: Severity::Warning,
    topic: Topic::Routes,
    is_shown_by_reach: false,
};

/// Stepping round a gate saves nothing. A shortcut takes at most this share of the time.
const MAX_TIME_SHARE: f32 = 0.75;
/// It also saves at least this many seconds.
const MIN_SECONDS_SAVED: f32 = 1.0;
/// Ways past up to this many checkpoints in a row are looked for, and past all of them.
const MAX_SKIPPED: usize = 3;

struct Course<'a> {
    scene: &'a Scene<'a>,
    reach: &'a Reach,
    /// The gates that are reached, in groups with one number. Any gate of a stage will do.
    stages: Vec<Vec<Gate>>,
    /// Where the feet are at the start, and at the first gate of each stage.
    stops: Vec<Vec3>,
}

/// A way from one stop to another that is not the next.
#[derive(Clone, Copy)]
struct Bypass {
    from: usize,
    to: usize,
}

fn find(scene: &Scene) -> Vec<Problem> {
    let Some(course) = Course::new(scene) else {
        return Vec::new();
    };
    let bypasses = course.bypasses();
    if bypasses.is_empty() {
        return Vec::new();
    }
    let leg_seconds: Vec<Option<f32>> = (0..course.stages.len())
        .into_par_iter()
        .map(|leg| Some(course.route(leg, leg + 1)?.seconds()))
        .collect();
    bypasses
        .par_iter()
        .filter_map(|bypass| course.problem_of(*bypass, &leg_seconds))
        .collect()
}

impl<'a> Course<'a> {
    fn new(scene: &'a Scene) -> Option<Self> {
        let reach = scene.reach?;
        let mut stops = vec![scene.level.start()?.position];
        let mut stages: Vec<Vec<Gate>> = Vec::new();
        for gate in Gate::all(scene.level) {
            let Some(feet) = reach.place_for(&gate).map(|place| place.feet) else {
                continue;
            };
            match stages.last_mut() {
                Some(stage) if stage[0].order == gate.order => stage.push(gate),
                _ => {
                    stages.push(vec![gate]);
                    stops.push(feet);
                }
            }
        }
        Some(Self {
            scene,
            reach,
            stages,
            stops,
        })
    }

    fn bypasses(&self) -> Vec<Bypass> {
        let last = self.stages.len();
        let mut bypasses = Vec::new();
        for from in 0..=last {
            for to in from + 2..=last {
                let skipped = to - from - 1;
                if skipped <= MAX_SKIPPED || (from == 0 && to == last) {
                    bypasses.push(Bypass { from, to });
                }
            }
        }
        bypasses
    }

    fn route(&self, from: usize, to: usize) -> Option<Route> {
        let graph = self.reach.graph();
        let route = graph.route(self.stops[from], self.stops[to], self.scene.monitor);
        route.ok()
    }

    /// `leg_seconds` has `None` for a leg with no route.
    fn problem_of(&self, bypass: Bypass, leg_seconds: &[Option<f32>]) -> Option<Problem> {
        let legs = leg_seconds[bypass.from..bypass.to].iter().copied();
        let in_order = legs.sum::<Option<f32>>()?;
        let route = self.route(bypass.from, bypass.to)?;
        let direct = route.seconds();
        if direct > (MAX_TIME_SHARE * in_order).min(in_order - MIN_SECONDS_SAVED) {
            return None;
        }
        let mut between = self.stages[bypass.from..bypass.to - 1].iter();
        let skipped = between.find(|stage| !stage.iter().any(|gate| self.touches(&route, gate)))?;
        let gate = skipped[0];
        let reason = format!(
            "can be skipped: a route past it takes {direct:.1} s, and one by the checkpoints in \
             order {in_order:.1} s. Players will try it, and their run won't count."
        );
        let at = gate.volume.center();
        Some(
            self.scene
                .object_problem(SHORTCUT, gate.object, at, &reason),
        )
    }

    fn touches(&self, route: &Route, gate: &Gate) -> bool {
        let body = &self.scene.rules.profile.body;
        let mut states = route.states.iter();
        states.any(|state| {
            gate.volume
                .is_touched([state.position; 2], body, state.crouched)
        })
    }
}
