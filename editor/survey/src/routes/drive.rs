//! Playing a way from end to end, in one run. So a route's script is a recording, and replays
//! exactly.

use glam::Vec3;
use parapet_runtime::level::Gate;

use super::gates;
use super::graph::Graph;
use super::leaps::Leap;
use super::map::Map;
use super::plans::Plan;
use super::run::{Gait, Run};
use super::search::{Leg, Search};
use super::spread::Spread;
use crate::monitor::ProgressMonitor;

/// A straight run is tried to the patches that are these many legs ahead.
const LOOK_AHEAD: [usize; 8] = [48, 24, 14, 9, 6, 4, 2, 1];
/// A leap is tried without first going to its start from within this many metres of that.
const FLYING_START: f32 = 10.0;
/// A leap has worked if it lands on the right island within this many metres of where it did.
const LANDING_SLACK: f32 = 5.0;
/// The way is looked for again at most this often.
const MAX_REPLANS: usize = 300;

pub(super) struct Driver<'a> {
    graph: &'a Graph,
    map: &'a Map,
    pub run: Run<'a>,
    /// The patch that the character is on.
    patch: usize,
}

/// Why a way could not be followed.
enum Setback {
    /// This leg can't be made.
    Failed(Leg),
    /// The character only ended up somewhere else.
    Strayed,
}

impl<'a> Driver<'a> {
    /// Starts a recording, and gets the character onto a patch. `None` if there is none.
    pub fn new(graph: &'a Graph, start: Vec3) -> Option<Self> {
        let map = graph.map();
        let mut run = map.run_from(start).recorded();
        let patch = map.step_off(&mut run)?;
        Some(Self {
            graph,
            map,
            run,
            patch,
        })
    }

    /// Drives to a place on a patch, and comes to rest there.
    pub fn go_to(&mut self, patch: usize, goal: Vec3, monitor: &ProgressMonitor) -> Option<()> {
        let island = self.map.island[patch];
        let mut spread = Spread::forward(self.graph);
        spread.join(self.map.island[self.patch]);
        spread.run(Some(island), monitor)?;
        if !spread.joined[island] {
            return None;
        }
        let mut search = Search::new(self.graph, patch, spread.leaps);
        for _ in 0..MAX_REPLANS {
            if monitor.is_stopped() {
                break;
            }
            let legs = search.way_from(self.patch)?;
            match self.follow(&legs, goal) {
                Ok(()) => return self.run.halt(),
                Err(Setback::Failed(leg)) => search.ban(leg),
                Err(Setback::Strayed) => {}
            }
        }
        None
    }

    /// Leaps through a gate toward one of some `goals`, unless the capsule touches it already.
    pub fn touch(&mut self, gate: &Gate, goals: impl Iterator<Item = Vec3>) -> Option<()> {
        if gates::touches(gate, &self.run.state, self.map) {
            return Some(());
        }
        for goal in goals {
            for plan in self.map.plans(self.run.state.position, goal) {
                if let Some(patch) = self.leap_through(gate, goal, plan) {
                    self.patch = patch;
                    return Some(());
                }
            }
        }
        None
    }

    fn leap_through(&mut self, gate: &Gate, goal: Vec3, plan: Plan) -> Option<usize> {
        self.run.attempt(|run| {
            let landed = self.map.fly_with_run_up(run, goal, plan);
            let mut frames = run.recording.iter();
            let touched = frames.position(|frame| gates::touches(gate, &frame.state, self.map))?;
            let is_finish = gate.order.is_none();
            if landed.is_none() && is_finish {
                // After a finish it doesn't matter where the character comes down.
                run.recording.truncate(touched + 1);
                return Some(self.patch);
            }
            landed
        })
    }

    fn follow(&mut self, mut legs: &[Leg], goal: Vec3) -> Result<(), Setback> {
        while let Some(&first) = legs.first() {
            let walks = legs
                .iter()
                .take_while(|leg| matches!(leg, Leg::Walk { .. }));
            let walks = walks.count();
            if let Some(&Leg::Leap(leap)) = legs.get(walks) {
                let mut landed = self.leap_from_here(leap);
                if landed.is_none() && walks == 0 {
                    landed = self.leap_from_rest(leap);
                }
                if let Some(landed) = landed {
                    self.rejoin(landed, leap.to)?;
                    legs = &legs[walks + 1..];
                    continue;
                }
                if walks == 0 {
                    return Err(Setback::Failed(first));
                }
            }
            let walked = self.walk_ahead(legs, walks, goal);
            legs = &legs[walked.ok_or(Setback::Failed(first))?..];
        }
        if self.walk(goal, self.patch, true) {
            Ok(())
        } else {
            Err(Setback::Strayed)
        }
    }

    /// Walks from where a leap has landed to where the way goes on.
    fn rejoin(&mut self, landed: usize, expected: usize) -> Result<(), Setback> {
        self.patch = landed;
        let place = self.map.patches[expected].nearest(self.run.state.position);
        if landed == expected || self.walk(place, expected, false) {
            Ok(())
        } else {
            Err(Setback::Strayed)
        }
    }

    /// Runs straight past as many of the first `walks` legs as it can. Returns how many that was.
    fn walk_ahead(&mut self, legs: &[Leg], walks: usize, goal: Vec3) -> Option<usize> {
        let patches = &self.map.patches;
        let mut counts = Vec::from(LOOK_AHEAD.map(|count| count.min(walks)));
        counts.dedup();
        for count in counts {
            let to = legs[count - 1].to();
            let ducks = legs[..count].iter().any(|leg| !patches[leg.to()].can_stand);
            let place = if count == legs.len() {
                goal
            } else {
                patches[to].at
            };
            let feet = self.run.state.position;
            let is_exposed = self.graph.cut_is_exposed(feet, place, &legs[..count]);
            if !is_exposed && self.walk(place, to, ducks) {
                return Some(count);
            }
        }
        // The first leg is known to work from rest in the middle of the patch.
        let to = legs[0].to();
        (self.go_to_middle() && self.walk(patches[to].at, to, true)).then_some(1)
    }

    /// Walks to a place on a patch, or stays where it is if that fails.
    fn walk(&mut self, place: Vec3, patch: usize, ducks: bool) -> bool {
        let gait = Gait {
            ducks: ducks || self.run.state.crouched,
            stops: true,
        };
        let has_arrived = self.run.attempt(|run| run.walk_to(place, gait)).is_some();
        if has_arrived {
            self.patch = patch;
        }
        has_arrived
    }

    /// Comes to rest in the middle of the patch, where the graph's moves were played from.
    fn go_to_middle(&mut self) -> bool {
        let middle = self.map.patches[self.patch].at;
        let outcome = self.run.attempt(|run| {
            run.halt()?;
            run.walk_to(middle, Gait::CAREFUL)?;
            run.halt()
        });
        outcome.is_some()
    }

    /// Tries a leap as the character is, with whatever speed it has, if it is near the start.
    fn leap_from_here(&mut self, leap: Leap) -> Option<usize> {
        let map = self.map;
        if self.run.state.position.distance(map.patches[leap.from].at) > FLYING_START {
            return None;
        }
        self.run.attempt(|run| {
            let landed = map.fly(run, leap.goal, leap.plan)?;
            is_as_planned(map, landed, leap).then_some(landed)
        })
    }

    /// Tries a leap as it was first played, and then with every other plan.
    fn leap_from_rest(&mut self, leap: Leap) -> Option<usize> {
        let map = self.map;
        self.go_to_middle();
        let others = map.plans(map.patches[leap.from].nearest(leap.goal), leap.goal);
        [leap.plan].into_iter().chain(others).find_map(|plan| {
            self.run.attempt(|run| {
                let landed = map.fly_with_run_up(run, leap.goal, plan)?;
                is_as_planned(map, landed, leap).then_some(landed)
            })
        })
    }
}

fn is_as_planned(map: &Map, landed: usize, leap: Leap) -> bool {
    let patch = &map.patches[landed];
    map.island[landed] == map.island[leap.to]
        && patch.at.distance(map.patches[leap.to].at) < LANDING_SLACK + patch.half
}
