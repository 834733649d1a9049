//! Routes between two points, and round a whole course.

use glam::Vec3;
use parapet_runtime::level::{Gate, Level};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Script, State, TICK_SECONDS};

use super::drive::Driver;
use super::gates::foot_of;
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

/// Whether a body that was put at a point has come to rest about there.
fn is_near(run: &Run, point: Vec3) -> bool {
    flat(run.state.position - point).length() <= NEAR_ENOUGH
        && (-NEAR_ENOUGH..=HOVER).contains(&(point.y - run.state.position.y))
}

impl Graph {
    /// Looks for a quick way between two points. One that is up to 3 m in the air stands for the floor below it.
    pub fn route(&self, from: Vec3, to: Vec3, watch: &Watch) -> Result<Route, NoRoute> {
        let mut at_start = Run::new(self.map().rules(), from);
        self.map()
            .settle(&mut at_start)
            .filter(|_| is_near(&at_start, from))
            .ok_or(NoRoute::Start)?;
        self.route_from_start(from, to, watch)
    }

    /// The same from where play begins, which may be high in the air or on a lift.
    pub fn route_from_start(&self, start: Vec3, to: Vec3, watch: &Watch) -> Result<Route, NoRoute> {
        let ((first, mut driver), mut at_goal) =
            (self.set_off(start)?, Run::new(self.map().rules(), to));
        let goal = self
            .map()
            .settle(&mut at_goal)
            .filter(|_| is_near(&at_goal, to))
            .ok_or(NoRoute::Goal)?;
        driver
            .go_to(goal, at_goal.state.position, watch)
            .ok_or(NoRoute::NoneFound)?;
        Ok(Route::recorded(first, driver.run))
    }

    fn set_off(&self, start: Vec3) -> Result<(State, Driver<'_>), NoRoute> {
        let (map, first) = (self.map(), State::new(start, 0.0));
        let mut run = Run::logged(map.rules(), first);
        let patch = map.step_off(&mut run).ok_or(NoRoute::Start)?;
        Ok((first, Driver { map, run, patch }))
    }
}

impl Reach {
    /// Looks for one run from a start through every checkpoint in order, and to a finish. It stops at each.
    pub fn course(&self, level: &Level, start: Vec3, watch: &Watch) -> Result<Route, NoRoute> {
        let (map, stages) = (self.graph().map(), Gate::stages(level));
        stages.first().ok_or(NoRoute::NoCourse)?;
        let (first, mut driver) = self.graph().set_off(start)?;
        for stage in &stages {
            let mut places = Vec::from_iter(
                stage
                    .iter()
                    .filter_map(|gate| Some((gate, self.place_for(gate)?))),
            );
            places.sort_by_key(|(_, (patch, _))| self.is_trap(*patch));
            // A try that fails partway leaves the character somewhere real, from where the next goes on.
            let passes = |(gate, (patch, place)): (&Gate, (usize, Vec3))| {
                driver.go_to(patch, place, watch)?;
                let foot = foot_of(gate);
                let beyond = self
                    .nearest(foot)
                    .into_iter()
                    .map(|patch| map.patches[patch].nearest(foot));
                driver.touch(
                    gate,
                    [foot]
                        .into_iter()
                        .chain(beyond.filter(|goal| (*goal - foot).dot(flat(foot - place)) > 0.0)),
                )
            };
            places
                .into_iter()
                .find_map(passes)
                .ok_or(NoRoute::Gate(stage[0].order))?;
        }
        Ok(Route::recorded(first, driver.run))
    }
}
