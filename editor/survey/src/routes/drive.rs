//! Playing a way from end to end, in one run. So a route's script is a recording, and replays exactly.

use glam::Vec3;
use parapet_runtime::level::Gate;

use super::graph::{Leap, Map};
use super::run::{Gait, Run};
use super::search::{Leg, Search};
use super::spread::Spread;
use super::{gates, plans};
use crate::watch::Watch;

/// A straight run is tried to the patches that are these many legs ahead.
const LOOK_AHEAD: [usize; 8] = [48, 24, 14, 9, 6, 4, 2, 1];
/// A leap is tried without first going to its start from within this many metres of that.
const FLYING_START: f32 = 10.0;
/// The way is looked for again at most this often.
const REPLANS: usize = 300;

pub(super) struct Driver<'a> {
    pub map: &'a Map,
    pub run: Run<'a>,
    /// The patch that the character is on.
    pub patch: usize,
}

impl<'a> Driver<'a> {
    /// Drives to a place on a patch, and comes to rest there.
    pub fn go_to(&mut self, patch: usize, goal: Vec3, watch: &Watch) -> Option<()> {
        let (mut spread, island) = (Spread::forward(self.map), self.map.island[patch]);
        spread.join(self.map.island[self.patch]);
        spread
            .run(Some(island), watch)
            .filter(|()| spread.joined[island])?;
        let mut search = Search::new(self.map, patch, spread.leaps);
        for _ in (0..REPLANS).take_while(|_| !watch.is_stopped()) {
            let legs = search.way_from(self.patch)?;
            match self.follow(&legs, goal) {
                Ok(()) => return self.run.halt(),
                Err(failed) => search.banned.extend(failed.map(Leg::ends)),
            }
        }
        None
    }

    /// Leaps through a gate toward one of some `goals`, unless the body touches it already.
    pub fn touch(&mut self, gate: &Gate, goals: impl Iterator<Item = Vec3>) -> Option<()> {
        let (map, from, patch) = (self.map, self.run.state.position, self.patch);
        if gates::touches(gate, &self.run.state, map) {
            return Some(());
        }
        let leap = |run: &mut Run, goal, plan| {
            let (landed, log) = (map.fly(run, goal, plan, true), run.log.as_mut()?);
            let tick = log
                .iter()
                .position(|(_, state)| gates::touches(gate, state, map))?;
            // After a finish it doesn't matter where the body comes down.
            landed.or_else(|| {
                log.truncate(tick + 1);
                gate.order.is_none().then_some(patch)
            })
        };
        let plans = |goal| {
            plans::choose(map.rules(), &map.hooks, from, goal)
                .into_iter()
                .map(move |plan| (goal, plan))
        };
        self.patch = goals
            .flat_map(plans)
            .find_map(|(goal, plan)| self.attempt(|run| leap(run, goal, plan)))?;
        Some(())
    }

    /// Keeps what a trial plays only if it works.
    fn attempt<T>(&mut self, trial: impl FnOnce(&mut Run<'a>) -> Option<T>) -> Option<T> {
        let mut run = Run::logged(self.run.rules, self.run.state);
        let outcome = trial(&mut run)?;
        self.run.state = run.state;
        self.run
            .log
            .get_or_insert_default()
            .extend(run.log.into_iter().flatten());
        Some(outcome)
    }

    /// The error has the leg that failed, or none if the character only ended up somewhere else.
    fn follow(&mut self, mut legs: &[Leg], goal: Vec3) -> Result<(), Option<Leg>> {
        let map = self.map;
        while let Some(&first) = legs.first() {
            let walks = legs
                .iter()
                .take_while(|leg| matches!(leg, Leg::Walk(..)))
                .count();
            if let Some(&Leg::Leap(leap)) = legs.get(walks) {
                if let Some(landed) = self.leap(leap, walks == 0) {
                    (self.patch, legs) = (landed, &legs[walks + 1..]);
                    if landed != leap.to
                        && !self.walk(
                            map.patches[leap.to].nearest(self.run.state.position),
                            leap.to,
                            false,
                        )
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
                let (to, ducks) = (
                    legs[count - 1].ends().1,
                    legs[..*count]
                        .iter()
                        .any(|leg| !map.patches[leg.ends().1].can_stand),
                );
                self.walk(
                    if *count == legs.len() {
                        goal
                    } else {
                        map.patches[to].at
                    },
                    to,
                    ducks,
                )
            };
            match counts.into_iter().find(&mut ahead) {
                Some(count) => legs = &legs[count..],
                None if self.centre()
                    && self.walk(map.patches[first.ends().1].at, first.ends().1, true) =>
                {
                    legs = &legs[1..]
                }
                None => return Err(Some(first)),
            }
        }
        self.walk(goal, self.patch, true).then_some(()).ok_or(None)
    }

    fn walk(&mut self, place: Vec3, patch: usize, ducks: bool) -> bool {
        let gait = Gait {
            ducks: ducks || self.run.state.crouched,
            stops: true,
        };
        self.attempt(|run| run.walk_to(place, gait))
            .inspect(|()| self.patch = patch)
            .is_some()
    }

    /// Comes to rest where the graph's moves were played from.
    fn centre(&mut self) -> bool {
        let (at, gait) = (
            self.map.patches[self.patch].at,
            Gait {
                ducks: true,
                stops: true,
            },
        );
        self.attempt(|run| {
            run.halt()
                .and_then(|()| run.walk_to(at, gait))
                .and_then(|()| run.halt())
        })
        .is_some()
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
        let flying = (self.run.state.position.distance(start.at) <= FLYING_START)
            .then(|| fly(self, leap.plan, false))
            .flatten();
        if flying.is_some() || !has_come {
            return flying;
        }
        self.centre();
        let others = plans::choose(map.rules(), &map.hooks, start.nearest(leap.goal), leap.goal);
        [leap.plan]
            .into_iter()
            .chain(others)
            .find_map(|plan| fly(self, plan, true))
    }
}
