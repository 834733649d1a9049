//! A quick way over the graph, by A*, with costs in seconds.
//!
//! A leap that might be a shortcut waits in the same queue as the patches, at the cost that it is
//! hoped to have. So it is played only when the search comes to need it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use parapet_runtime::movement::TICK_SECONDS;

use super::graph::Graph;
use super::leaps::Leap;
use super::map::Map;
use super::rims::{LeapEnds, Pair, Rims};

/// A leap counts as this many seconds more than it takes, so that a walk of the same length wins.
const LEAP_PENALTY: f32 = 0.4;
/// A leap that has not been played is hoped to take this many seconds more than a sprint.
const UNPLAYED_PENALTY: f32 = 1.0;
/// At most this many leaps are tried as shortcuts.
const MAX_TRIES: usize = 400;
/// At most this many of those are between any two regions.
const MAX_TRIES_PER_REGION_PAIR: u8 = 2;

/// One move of a way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Leg {
    /// From one patch to its neighbour.
    Walk {
        from: usize,
        to: usize,
    },
    Leap(Leap),
}

impl Leg {
    /// The patch that it starts on.
    pub fn from(self) -> usize {
        match self {
            Self::Walk { from, .. } | Self::Leap(Leap { from, .. }) => from,
        }
    }

    /// The patch that it ends on.
    pub fn to(self) -> usize {
        match self {
            Self::Walk { to, .. } | Self::Leap(Leap { to, .. }) => to,
        }
    }
}

/// What is kept from one search for a goal to the next.
pub(super) struct Search<'a> {
    graph: &'a Graph,
    map: &'a Map,
    rims: &'a Rims,
    goal: usize,
    /// By the patch that they start from.
    leaps: HashMap<usize, Vec<Leap>>,
    /// Pairs of patches between which a move has failed when it was driven.
    banned: HashSet<(usize, usize)>,
    tries_by_regions: HashMap<(usize, usize), u8>,
    tries: usize,
}

/// One search from one patch.
#[derive(Default)]
struct Frontier {
    /// For each patch that has been found, the quickest way to it so far.
    best: HashMap<usize, Arrival>,
    visited: HashSet<usize>,
    /// The rim segments whose pairs have been queued.
    opened: HashSet<usize>,
    /// By the bits of the estimated cost, which is never negative, so that they sort as it does.
    queue: BinaryHeap<Reverse<(u32, Task)>>,
}

#[derive(Default)]
struct Arrival {
    seconds: f32,
    last_leg: Option<Leg>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Visit {
        patch: usize,
    },
    /// `pair` is an index into the segment's pairs.
    TryLeap {
        segment: usize,
        pair: usize,
    },
}

impl Frontier {
    fn push(&mut self, estimate: f32, task: Task) {
        self.queue.push(Reverse((estimate.to_bits(), task)));
    }

    fn pop(&mut self) -> Option<Task> {
        let Reverse((_, task)) = self.queue.pop()?;
        Some(task)
    }

    fn legs_to(&self, mut patch: usize) -> Vec<Leg> {
        let mut legs = Vec::new();
        while let Some(leg) = self.best[&patch].last_leg {
            legs.push(leg);
            patch = leg.from();
        }
        legs.reverse();
        legs
    }
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph, goal: usize, known: Vec<Leap>) -> Self {
        let mut leaps: HashMap<usize, Vec<Leap>> = HashMap::new();
        for leap in known {
            leaps.entry(leap.from).or_default().push(leap);
        }
        Self {
            graph,
            map: graph.map(),
            rims: graph.rims(),
            goal,
            leaps,
            banned: HashSet::new(),
            tries_by_regions: HashMap::new(),
            tries: 0,
        }
    }

    /// Keeps later searches from any move between a leg's two patches.
    pub fn ban(&mut self, leg: Leg) {
        self.banned.insert((leg.from(), leg.to()));
    }

    pub fn way_from(&mut self, start: usize) -> Option<Vec<Leg>> {
        let mut frontier = Frontier::default();
        frontier.best.insert(start, Arrival::default());
        frontier.push(0.0, Task::Visit { patch: start });
        while !frontier.visited.contains(&self.goal) {
            match frontier.pop()? {
                Task::Visit { patch } => self.visit(&mut frontier, patch),
                Task::TryLeap { segment, pair } => {
                    self.try_shortcut(&mut frontier, self.rims.pairs[segment][pair]);
                }
            }
        }
        Some(frontier.legs_to(self.goal))
    }

    /// The seconds of a straight sprint between two patches.
    fn sprint(&self, from: usize, to: usize) -> f32 {
        let patches = &self.map.patches;
        patches[from].at.distance(patches[to].at) / self.map.profile.walk.sprint_speed
    }

    fn visit(&self, frontier: &mut Frontier, patch: usize) {
        if !frontier.visited.insert(patch) {
            return;
        }
        for &to in &self.map.walks[patch] {
            self.relax(frontier, Leg::Walk { from: patch, to });
        }
        for &leap in self.leaps.get(&patch).into_iter().flatten() {
            self.relax(frontier, Leg::Leap(leap));
        }
        if let Some(&segment) = self.rims.segment_of.get(&patch)
            && frontier.opened.insert(segment)
        {
            self.queue_leaps(frontier, patch, segment);
        }
    }

    fn queue_leaps(&self, frontier: &mut Frontier, patch: usize, segment: usize) {
        let so_far = frontier.best[&patch].seconds;
        for (index, pair) in self.rims.pairs[segment].iter().enumerate() {
            let landing = self.rims.segments[pair.to].patches[0];
            // The effort counts as seconds, so that easy leaps are tried first.
            let on_landing = so_far + self.sprint(patch, landing) + UNPLAYED_PENALTY + pair.effort;
            let task = Task::TryLeap {
                segment,
                pair: index,
            };
            frontier.push(on_landing + self.sprint(landing, self.goal), task);
        }
    }

    fn seconds_of(&self, leg: Leg) -> f32 {
        let walk = &self.map.profile.walk;
        let sprint = self.sprint(leg.from(), leg.to());
        match leg {
            Leg::Walk { to, .. } if self.map.patches[to].can_stand => sprint,
            Leg::Walk { .. } => sprint * walk.sprint_speed / walk.crouch_speed,
            // Never less than a sprint, which A* takes as the least that any way costs.
            Leg::Leap(leap) => (leap.ticks as f32 * TICK_SECONDS).max(sprint) + LEAP_PENALTY,
        }
    }

    /// Takes a leg, if it is the quickest way to its end so far.
    fn relax(&self, frontier: &mut Frontier, leg: Leg) {
        let to = leg.to();
        let cost = self.seconds_of(leg) * self.graph.toll(leg);
        let seconds = frontier.best[&leg.from()].seconds + cost;
        if self.banned.contains(&(leg.from(), to)) || frontier.visited.contains(&to) {
            return;
        }
        if frontier
            .best
            .get(&to)
            .is_none_or(|best| seconds < best.seconds)
        {
            let last_leg = Some(leg);
            frontier.best.insert(to, Arrival { seconds, last_leg });
            frontier.push(
                seconds + self.sprint(to, self.goal),
                Task::Visit { patch: to },
            );
        }
    }

    fn try_shortcut(&mut self, frontier: &mut Frontier, pair: Pair) {
        let map = self.map;
        let start = &self.rims.segments[pair.from];
        let end = &self.rims.segments[pair.to];
        let region_tries = self
            .tries_by_regions
            .entry((start.region, end.region))
            .or_default();
        let has_tries_left = self.tries < MAX_TRIES && *region_tries < MAX_TRIES_PER_REGION_PAIR;
        if !has_tries_left
            || end
                .patches
                .iter()
                .any(|patch| frontier.best.contains_key(patch))
        {
            return;
        }
        let LeapEnds { from, goal } = self.rims.ends(map, pair);
        let leaps = map.try_leap(from, goal, |landed| {
            map.patches[landed].nearest(goal).distance(goal) < map.profile.body.height
        });
        let Some(leaps) = leaps else {
            return;
        };
        *region_tries += 1;
        self.tries += 1;
        for leap in leaps {
            self.leaps.entry(from).or_default().push(leap);
            if frontier.visited.contains(&from) {
                self.relax(frontier, Leg::Leap(leap));
            }
        }
    }
}
