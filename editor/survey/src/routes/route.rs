//! Routes between two points, and round a whole course.

use glam::Vec3;
use parapet_runtime::level::{Gate, Level};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{ModeInfo, Script, State, TICK_SECONDS};

use super::drive::Driver;
use super::gates::foot_of;
use super::graph::Graph;
use super::map::{Map, PatchPoint};
use super::reach::Reach;
use super::run::Frame;
use crate::monitor::ProgressMonitor;

/// A route ends within this many metres of its goal.
const NEAR_ENOUGH: f32 = 1.0;

/// An end may be this many metres above its floor.
const HOVER: f32 = 3.0;

/// A way that the character has really taken.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Route {
    /// The input that takes it.
    pub script: Script,
    /// The character at the start, and after each tick.
    pub states: Vec<State>,
}

/// Why there is no route to show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRoute {
    /// The character doesn't come to stand at the start.
    #[error("there is no floor with room for the character at the start")]
    Start,
    /// Nor can it at the goal.
    #[error("there is no floor with room for the character at the goal")]
    Goal,
    /// The search has ended without one, or was stopped.
    #[error("no route was found, though a player might find one")]
    NoneFound,
    /// The same on the way round a course, to the checkpoint of this number or else to the finish.
    #[error("no route was found to {}", gate_name(*.0))]
    Gate(Option<u32>),
    /// The level has no course to go round.
    #[error("the level has no checkpoint and no finish")]
    NoCourse,
}

fn gate_name(order: Option<u32>) -> String {
    match order {
        Some(number) => format!("checkpoint {number}"),
        None => "the finish".into(),
    }
}

impl Route {
    fn from_recording(start: Vec3, recording: Vec<Frame>) -> Self {
        let mut script = Script::default();
        script.start = Some(start);
        let mut states = vec![script.first_state(|| start)];
        for Frame { input, state, .. } in recording {
            states.push(state);
            match script.steps.last_mut() {
                Some((ticks, last)) if *last == input => *ticks += 1,
                _ => script.steps.push((1, input)),
            }
        }
        Self { script, states }
    }

    /// How long it takes.
    pub fn seconds(&self) -> f32 {
        (self.states.len() - 1) as f32 * TICK_SECONDS
    }

    /// The modes that it uses, in the order of their first use.
    pub fn mode_infos(&self) -> Vec<ModeInfo> {
        let mut modes = Vec::new();
        for state in &self.states {
            let mode = state.mode.info();
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
        modes
    }

    /// The names of those modes.
    pub fn modes(&self) -> Vec<&'static str> {
        self.mode_infos().iter().map(|mode| mode.name).collect()
    }
}

/// The patch and the place at which a character that is put at a point comes to rest, if that is
/// about there.
fn resting_place(map: &Map, point: Vec3) -> Option<PatchPoint> {
    let mut run = map.run_from(point);
    let patch = map.settle(&mut run)?;
    let feet = run.state.position;
    let is_near = flat(feet - point).length() <= NEAR_ENOUGH
        && (-NEAR_ENOUGH..=HOVER).contains(&(point.y - feet.y));
    is_near.then_some(PatchPoint { patch, feet })
}

impl Graph {
    /// Looks for a quick way between two points. One that is up to 3 m in the air stands for the
    /// floor below it.
    pub fn route(&self, from: Vec3, to: Vec3, monitor: &ProgressMonitor) -> Result<Route, NoRoute> {
        if resting_place(self.map(), from).is_none() {
            return Err(NoRoute::Start);
        }
        self.route_from_start(from, to, monitor)
    }

    /// The same from where play begins, which may be high in the air or on a lift.
    pub fn route_from_start(
        &self,
        start: Vec3,
        to: Vec3,
        monitor: &ProgressMonitor,
    ) -> Result<Route, NoRoute> {
        let mut driver = Driver::new(self, start).ok_or(NoRoute::Start)?;
        let goal = resting_place(self.map(), to).ok_or(NoRoute::Goal)?;
        driver
            .go_to(goal.patch, goal.feet, monitor)
            .ok_or(NoRoute::NoneFound)?;
        Ok(Route::from_recording(start, driver.run.recording))
    }
}

impl Reach {
    /// Looks for one run from a start through every checkpoint in order, and to a finish. It stops
    /// at each.
    pub fn course(
        &self,
        level: &Level,
        start: Vec3,
        monitor: &ProgressMonitor,
    ) -> Result<Route, NoRoute> {
        let stages = Gate::stages(level);
        if stages.is_empty() {
            return Err(NoRoute::NoCourse);
        }
        let mut driver = Driver::new(self.graph(), start).ok_or(NoRoute::Start)?;
        for stage in &stages {
            if !self.pass_any(&mut driver, stage, monitor) {
                return Err(NoRoute::Gate(stage[0].order));
            }
        }
        Ok(Route::from_recording(start, driver.run.recording))
    }

    /// Drives through one of the gates of a stage. A try that fails partway leaves the character
    /// somewhere real, from where the next goes on.
    fn pass_any(&self, driver: &mut Driver, gates: &[Gate], monitor: &ProgressMonitor) -> bool {
        let mut places: Vec<_> = gates
            .iter()
            .filter_map(|gate| Some((gate, self.place_for(gate)?)))
            .collect();
        places.sort_by_key(|(_, place)| self.is_trap(place.patch));
        places.into_iter().any(|(gate, place)| {
            driver.go_to(place.patch, place.feet, monitor).is_some()
                && driver
                    .touch(gate, self.aims_through(gate, place.feet))
                    .is_some()
        })
    }

    /// What a leap from a place through a gate may aim at: the gate, and then floors beyond it.
    fn aims_through(&self, gate: &Gate, from: Vec3) -> impl Iterator<Item = Vec3> {
        let foot = foot_of(gate);
        let patches = self.patches_near(foot).into_iter();
        let beyond = patches
            .map(move |patch| self.graph().map().patches[patch].nearest(foot))
            .filter(move |floor| (*floor - foot).dot(flat(foot - from)) > 0.0);
        std::iter::once(foot).chain(beyond)
    }
}
