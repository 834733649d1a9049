//! A quick way over the graph, by A*. A leap that might be a shortcut is played only when the search comes to need it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use parapet_runtime::movement::TICK_SECONDS;

use super::graph::{Leap, Map};
use super::spots::Pair;

/// A leap counts as this many seconds more than it takes, so that a walk of the same length wins.
const RISK: f32 = 0.4;
/// A leap that has not been played is hoped to take this many seconds more than a sprint.
const HOPE: f32 = 1.0;
/// At most this many leaps are tried as shortcuts, and that many between two regions.
const TRIES: (usize, u8) = (400, 2);

/// One move of a way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Leg {
    /// From one patch to its neighbour.
    Walk(usize, usize),
    Leap(Leap),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Visit(usize),
    /// A spot, and the index of one of its pairs.
    Try(usize, usize),
}

pub(super) struct Search<'a> {
    map: &'a Map,
    goal: usize,
    /// By the patch that they start from.
    leaps: HashMap<usize, Vec<Leap>>,
    /// Pairs of patches between which a move has let the driver down.
    pub banned: HashSet<(usize, usize)>,
    tries: HashMap<(usize, usize), u8>,
    tried: usize,
}

/// One search from one patch.
struct Front {
    /// For each patch that has been found: the seconds to it, and the last leg.
    best: HashMap<usize, (f32, Option<Leg>)>,
    visited: HashSet<usize>,
    tasks: BinaryHeap<Reverse<(u32, Task)>>,
}

impl Leg {
    pub fn ends(self) -> (usize, usize) {
        match self {
            Self::Walk(from, to) | Self::Leap(Leap { from, to, .. }) => (from, to),
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(map: &'a Map, goal: usize, known: Vec<Leap>) -> Self {
        let mut leaps: HashMap<usize, Vec<Leap>> = HashMap::new();
        known
            .into_iter()
            .for_each(|leap| leaps.entry(leap.from).or_default().push(leap));
        Self {
            map,
            goal,
            leaps,
            banned: HashSet::new(),
            tries: HashMap::new(),
            tried: 0,
        }
    }

    fn sprint(&self, from: usize, to: usize) -> f32 {
        self.map.patches[from].at.distance(self.map.patches[to].at)
            / self.map.profile.walk.sprint_speed
    }

    pub fn way_from(&mut self, start: usize) -> Option<Vec<Leg>> {
        let tasks = BinaryHeap::from([Reverse((0, Task::Visit(start)))]);
        let (mut front, mut opened) = (
            Front {
                best: HashMap::from([(start, (0.0, None))]),
                visited: HashSet::new(),
                tasks,
            },
            HashSet::new(),
        );
        while !front.visited.contains(&self.goal) {
            match front.tasks.pop()?.0.1 {
                Task::Visit(patch) if front.visited.insert(patch) => {
                    let walks = self.map.walks[patch].iter().map(|to| Leg::Walk(patch, *to));
                    walks
                        .chain(
                            self.leaps
                                .get(&patch)
                                .into_iter()
                                .flatten()
                                .copied()
                                .map(Leg::Leap),
                        )
                        .for_each(|leg| self.relax(&mut front, leg));
                    for &spot in self
                        .map
                        .spots
                        .of_patch
                        .get(&patch)
                        .filter(|spot| opened.insert(**spot))
                        .into_iter()
                    {
                        for (index, pair) in self.map.spots.pairs[spot].iter().enumerate() {
                            let there = self.map.spots.all[pair.to].patches[0];
                            let hoped = front.best[&patch].0
                                + self.sprint(patch, there)
                                + HOPE
                                + pair.effort
                                + self.sprint(there, self.goal);
                            front
                                .tasks
                                .push(Reverse((hoped.to_bits(), Task::Try(spot, index))));
                        }
                    }
                }
                Task::Visit(_) => {}
                Task::Try(spot, index) => {
                    self.try_shortcut(&mut front, self.map.spots.pairs[spot][index])
                }
            }
        }
        let last = |patch: usize| front.best[&patch].1;
        let mut legs = Vec::from_iter(std::iter::successors(last(self.goal), |leg| {
            last(leg.ends().0)
        }));
        legs.reverse();
        Some(legs)
    }

    fn relax(&self, front: &mut Front, leg: Leg) {
        let ((from, to), walk) = (leg.ends(), &self.map.profile.walk);
        let takes = match leg {
            Leg::Walk(..) if self.map.patches[to].can_stand => self.sprint(from, to),
            Leg::Walk(..) => self.sprint(from, to) * walk.sprint_speed / walk.crouch_speed,
            Leg::Leap(leap) => (leap.ticks as f32 * TICK_SECONDS).max(self.sprint(from, to)) + RISK,
        };
        let seconds = front.best[&from].0 + takes;
        if !self.banned.contains(&(from, to))
            && !front.visited.contains(&to)
            && front.best.get(&to).is_none_or(|(best, _)| seconds < *best)
        {
            front.best.insert(to, (seconds, Some(leg)));
            front.tasks.push(Reverse((
                (seconds + self.sprint(to, self.goal)).to_bits(),
                Task::Visit(to),
            )));
        }
    }

    fn try_shortcut(&mut self, front: &mut Front, pair: Pair) {
        let (map, [from, to]) = (
            self.map,
            [pair.from, pair.to].map(|spot| &self.map.spots.all[spot]),
        );
        let tries = self.tries.entry((from.region, to.region)).or_default();
        if self.tried >= TRIES.0
            || *tries >= TRIES.1
            || to
                .patches
                .iter()
                .any(|patch| front.best.contains_key(patch))
        {
            return;
        }
        let (start, goal) = map.spots.ends(map, pair);
        let Some(leaps) = map.try_leap(start, goal, |landed| {
            map.patches[landed].nearest(goal).distance(goal) < map.profile.body.height
        }) else {
            return;
        };
        (*tries, self.tried) = (*tries + 1, self.tried + 1);
        for leap in leaps {
            self.leaps.entry(start).or_default().push(leap);
            if front.visited.contains(&start) {
                self.relax(front, Leg::Leap(leap));
            }
        }
    }
}
