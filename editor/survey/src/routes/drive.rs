//! Playing a way from end to end, in one run. So a route's script is a recording, and replays exactly.

use glam::Vec3;
use parapet_runtime::movement::{Script, State};

use super::graph::{Graph, Leap, Map};
use super::plans;
use super::run::{Gait, Run, TICK, flat};
use super::search::{Leg, Search};
use super::spread::Spread;
use crate::Watch;

/// A straight run is tried to the patches that are these many legs ahead.
const LOOK_AHEAD: [usize; 8] = [48, 24, 14, 9, 6, 4, 2, 1];
/// A leap is tried without first going to its start from within this many metres of that.
const FLYING_START: f32 = 10.0;
/// A route ends within this many metres of its goal.
const NEAR_ENOUGH: f32 = 1.0;
/// An end may be this many metres above its floor.
const HOVER: f32 = 3.0;
/// The way is looked for again at most this often.
const REPLANS: usize = 300;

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
}

impl Route {
    /// How long it takes.
    pub fn seconds(&self) -> f32 {
        (self.states.len() - 1) as f32 * TICK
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
        let start = map.settle(&mut run).filter(|_| is_near(&run, from)).ok_or(NoRoute::Start)?;
        let goal = map.settle(&mut at_goal).filter(|_| is_near(&at_goal, to)).ok_or(NoRoute::Goal)?;
        let mut spread = Spread::forward(map);
        spread.join(map.island[start]);
        spread
            .run(Some(map.island[goal]), watch)
            .filter(|()| spread.joined[map.island[goal]])
            .ok_or(NoRoute::NoneFound)?;
        let mut driver = Driver { map, run, patch: start };
        driver.drive(Search::new(map, goal, spread.leaps), at_goal.state.position, watch).ok_or(NoRoute::NoneFound)?;
        let (mut script, mut states) = (Script::default(), vec![first]);
        script.start = Some(from);
        for (input, state) in driver.run.log.into_iter().flatten() {
            states.push(state);
            match script.steps.last_mut().filter(|(_, last)| *last == input) {
                Some((ticks, _)) => *ticks += 1,
                None => script.steps.push((1, input)),
            }
        }
        Ok(Route { script, states })
    }
}

struct Driver<'a> {
    map: &'a Map,
    run: Run<'a>,
    /// The patch that the character is on.
    patch: usize,
}

impl<'a> Driver<'a> {
    fn drive(&mut self, mut search: Search, goal: Vec3, watch: &Watch) -> Option<()> {
        for _ in (0..REPLANS).take_while(|_| !watch.is_stopped()) {
            let legs = search.way_from(self.patch)?;
            match self.follow(&legs, goal) {
                Ok(()) => return self.run.halt(),
                Err(failed) => search.banned.extend(failed.map(Leg::ends)),
            }
        }
        None
    }

    /// Keeps what a trial plays only if it works.
    fn attempt<T>(&mut self, trial: impl FnOnce(&mut Run<'a>) -> Option<T>) -> Option<T> {
        let mut run = Run::logged(self.run.rules, self.run.state);
        let outcome = trial(&mut run)?;
        self.run.state = run.state;
        self.run.log.get_or_insert_default().extend(run.log.into_iter().flatten());
        Some(outcome)
    }

    /// The error has the leg that failed, or none if the character only ended up somewhere else.
    fn follow(&mut self, mut legs: &[Leg], goal: Vec3) -> Result<(), Option<Leg>> {
        let map = self.map;
        while let Some(&first) = legs.first() {
            let walks = legs.iter().take_while(|leg| matches!(leg, Leg::Walk(..))).count();
            if let Some(&Leg::Leap(leap)) = legs.get(walks) {
                if let Some(landed) = self.leap(leap, walks == 0) {
                    (self.patch, legs) = (landed, &legs[walks + 1..]);
                    if landed != leap.to
                        && !self.walk(map.patches[leap.to].nearest(self.run.state.position), leap.to, false)
                    {
                        return Err(None);
                    }
                    continue;
                }
                if walks == 0 {
                    return Err(Some(first));
                }
            }
            let mut counts = Vec::from(LOOK_AHEAD.map(|count| count.min(walks)));
            counts.dedup();
            let mut ahead = |count: &usize| {
                let (to, ducks) =
                    (legs[count - 1].ends().1, legs[..*count].iter().any(|leg| !map.patches[leg.ends().1].can_stand));
                self.walk(if *count == legs.len() { goal } else { map.patches[to].at }, to, ducks)
            };
            match counts.into_iter().find(&mut ahead) {
                Some(count) => legs = &legs[count..],
                None if self.centre() && self.walk(map.patches[first.ends().1].at, first.ends().1, true) => {
                    legs = &legs[1..]
                }
                None => return Err(Some(first)),
            }
        }
        self.walk(goal, self.patch, true).then_some(()).ok_or(None)
    }

    fn walk(&mut self, place: Vec3, patch: usize, ducks: bool) -> bool {
        let gait = Gait { ducks: ducks || self.run.state.crouched, stops: true };
        self.attempt(|run| run.walk_to(place, gait)).inspect(|()| self.patch = patch).is_some()
    }

    /// Comes to rest where the graph's moves were played from.
    fn centre(&mut self) -> bool {
        let (at, gait) = (self.map.patches[self.patch].at, Gait { ducks: true, stops: true });
        self.attempt(|run| run.halt().and_then(|()| run.walk_to(at, gait)).and_then(|()| run.halt())).is_some()
    }

    /// Tries a leap from where the character is and, if it has come to the leap's start, in every other way too.
    fn leap(&mut self, leap: Leap, has_come: bool) -> Option<usize> {
        let (map, start) = (self.map, self.map.patches[leap.from]);
        let is_there = |landed: &usize| {
            map.island[*landed] == map.island[leap.to]
                && map.patches[*landed].at.distance(map.patches[leap.to].at)
                    < FLYING_START / 2.0 + map.patches[*landed].half
        };
        let fly = |driver: &mut Self, plan, backs_up| {
            driver.attempt(|run| map.fly(run, leap.goal, plan, backs_up).filter(is_there))
        };
        let flying =
            (self.run.state.position.distance(start.at) <= FLYING_START).then(|| fly(self, leap.plan, false)).flatten();
        if flying.is_some() || !has_come {
            return flying;
        }
        self.centre();
        let others = plans::choose(map.rules(), &map.hooks, start.nearest(leap.goal), leap.goal);
        [leap.plan].into_iter().chain(others).find_map(|plan| fly(self, plan, true))
    }
}
