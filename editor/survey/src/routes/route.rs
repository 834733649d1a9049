//! Routes between two points, and round a whole course.

use glam::Vec3;
use parapet_runtime::level::{Gate, Level};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Script, State, TICK_SECONDS};

use super::drive::Driver;
use super::graph::Graph;
use super::reach::Reach;
use super::run::Run;
use crate::watch::Watch;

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
    #[error("no route was found to {}", .0.map_or("the finish".into(), |number| format!("checkpoint {number}")))]
    Gate(Option<u32>),
    /// The level has no course to go round.
    #[error("the level has no checkpoint and no finish")]
    NoCourse,
}

impl Route {
    fn recorded(first: State, run: Run) -> Self {
        let (mut script, mut states) = (Script::default(), vec![first]);
        script.start = Some(first.position);
        for (input, state) in run.log.into_iter().flatten() {
            states.push(state);
            match script.steps.last_mut().filter(|(_, last)| *last == input) {
                Some((ticks, _)) => *ticks += 1,
                None => script.steps.push((1, input)),
            }
        }
        Self { script, states }
    }

    /// How long it takes.
    pub fn seconds(&self) -> f32 {
        (self.states.len() - 1) as f32 * TICK_SECONDS
    }

    /// The names of the modes that it uses, in the order of their first use.
    pub fn modes(&self) -> Vec<&'static str> {
        let mut modes = Vec::new();
        self.states
            .iter()
            .map(|state| state.mode.name())
            .for_each(|mode| modes.extend((!modes.contains(&mode)).then_some(mode)));
        modes
    }
}

impl Graph {
    /// Looks for a quick way between two points. One that is up to 3 m in the air stands for the floor below it.
    pub fn route(&self, from: Vec3, to: Vec3, watch: &Watch) -> Result<Route, NoRoute> {
        let (map, first) = (self.map(), State::new(from, 0.0));
        let (mut run, mut at_goal) = (Run::logged(map.rules(), first), Run::new(map.rules(), to));
        let is_near = |run: &Run, point: Vec3| {
            flat(run.state.position - point).length() <= NEAR_ENOUGH
                && (-NEAR_ENOUGH..=HOVER).contains(&(point.y - run.state.position.y))
        };
        let patch = map.settle(&mut run).filter(|_| is_near(&run, from)).ok_or(NoRoute::Start)?;
        let goal = map.settle(&mut at_goal).filter(|_| is_near(&at_goal, to)).ok_or(NoRoute::Goal)?;
        let mut driver = Driver { map, run, patch };
        driver.go_to(goal, at_goal.state.position, watch).ok_or(NoRoute::NoneFound)?;
        Ok(Route::recorded(first, driver.run))
    }
}

impl Reach {
    /// Looks for one run from a start through every checkpoint in order, and to a finish. It stops at each.
    pub fn course(&self, level: &Level, start: Vec3, watch: &Watch) -> Result<Route, NoRoute> {
        let (map, first, gates) = (self.graph().map(), State::new(start, 0.0), Gate::all(level));
        gates.first().ok_or(NoRoute::NoCourse)?;
        let mut run = Run::logged(map.rules(), first);
        let patch = map.settle(&mut run).ok_or(NoRoute::Start)?;
        let mut driver = Driver { map, run, patch };
        for stage in gates.chunk_by(|a, b| a.order == b.order) {
            // A try that fails partway leaves the character somewhere real, from where the next goes on.
            let passes = |gate: &Gate| {
                let (patch, place) = self.place_for(gate)?;
                driver.go_to(patch, place, watch)?;
                driver.touch(gate)
            };
            stage.iter().find_map(passes).ok_or(NoRoute::Gate(stage[0].order))?;
        }
        Ok(Route::recorded(first, driver.run))
    }
}
