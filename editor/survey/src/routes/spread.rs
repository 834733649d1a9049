//! Growing a set of islands by leaps: out from a start, or back from some goals.
//!
//! Of the two ends of a move, the *near* one is where the spreading comes from, and the *far* one
//! is what it would join.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::leaps::Leap;
use super::map::Map;
use super::plans::WORTH_TRYING;
use super::rims::{Pair, Rims};
use crate::monitor::ProgressMonitor;

/// So many leaps are tried at once, in parallel.
const BATCH_SIZE: usize = 24;
/// At most this many of those are to one island, since the first may well join it.
const BATCH_SIZE_PER_ISLAND: usize = 2;
/// A batch is cut short once this many pairs have been put off for that reason.
const MAX_DEFERRED: usize = 4 * BATCH_SIZE;
/// Two regions get this many tries.
const TRIES_PER_REGION_PAIR: u8 = 3;
/// A far segment gets this many, and more only for leaps that are much easier than all so far.
const TRIES_PER_SEGMENT: u8 = 4;
/// Much easier is under this share of the effort.
const MUCH_EASIER: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

pub(super) struct Spread<'a> {
    map: &'a Map,
    rims: &'a Rims,
    direction: Direction,
    /// For each island, whether it has been joined.
    pub joined: Vec<bool>,
    /// For each island, whether it may be.
    allowed: Vec<bool>,
    /// The leaps between islands that have worked.
    pub leaps: Vec<Leap>,
    /// For each island, the islands that it is known to join.
    links: Vec<Vec<usize>>,
    /// For each island that is not joined yet, the pairs that might join more from it.
    pairs: Vec<Vec<Pair>>,
    /// The pairs from joined islands, the easiest first.
    queue: BinaryHeap<Reverse<Queued>>,
    region_tries: FxHashMap<RegionKey, u8>,
    segment_tries: FxHashMap<SegmentKey, SegmentTries>,
}

/// A pair that sorts by its effort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    effort_bits: u32,
    from: usize,
    to: usize,
}

/// Plain leaps and aided ones count apart, so that failures of one don't use up the other's tries.
#[derive(PartialEq, Eq, Hash)]
struct RegionKey {
    from: usize,
    to: usize,
    is_aided: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct SegmentKey {
    far: usize,
    is_aided: bool,
}

struct SegmentTries {
    count: u8,
    least_effort: f32,
}

struct Ends {
    near: usize,
    far: usize,
}

impl<'a> Spread<'a> {
    pub fn forward(graph: &'a Graph) -> Self {
        let allowed = vec![true; graph.map().island_count];
        Self::new(
            graph.map(),
            graph.rims(),
            Direction::Forward,
            allowed,
            graph.rides(),
        )
    }

    /// Finds which of the islands that this has joined can get to some goals in turn.
    pub fn backward(&self) -> Self {
        self.among_joined(Direction::Backward)
    }

    /// Finds which of them are reached from other starts.
    pub fn again(&self) -> Self {
        self.among_joined(Direction::Forward)
    }

    fn among_joined(&self, direction: Direction) -> Self {
        let allowed = self.joined.clone();
        Self::new(self.map, self.rims, direction, allowed, &self.leaps)
    }

    fn new(
        map: &'a Map,
        rims: &'a Rims,
        direction: Direction,
        allowed: Vec<bool>,
        known_leaps: &[Leap],
    ) -> Self {
        let mut spread = Self {
            map,
            rims,
            direction,
            joined: vec![false; map.island_count],
            allowed,
            leaps: known_leaps.to_vec(),
            links: vec![Vec::new(); map.island_count],
            pairs: vec![Vec::new(); map.island_count],
            queue: BinaryHeap::new(),
            region_tries: FxHashMap::default(),
            segment_tries: FxHashMap::default(),
        };
        for (from, neighbours) in map.walks.iter().enumerate() {
            for &to in neighbours {
                spread.link(from, to);
            }
        }
        for leap in known_leaps {
            spread.link(leap.from, leap.to);
        }
        for &pair in rims.pairs.iter().flatten() {
            let Ends { near, far } = spread.islands_of(pair);
            if near != far && spread.allowed[far] {
                spread.pairs[near].push(pair);
            }
        }
        spread
    }

    fn ends(&self, from: usize, to: usize) -> Ends {
        match self.direction {
            Direction::Forward => Ends {
                near: from,
                far: to,
            },
            Direction::Backward => Ends {
                near: to,
                far: from,
            },
        }
    }

    fn islands_of(&self, pair: Pair) -> Ends {
        let segments = &self.rims.segments;
        self.ends(segments[pair.from].island, segments[pair.to].island)
    }

    /// Records a move between two patches, and joins what that joins.
    fn link(&mut self, from: usize, to: usize) {
        let Ends { near, far } = self.ends(self.map.island[from], self.map.island[to]);
        if near != far {
            self.links[near].push(far);
            if self.joined[near] {
                self.join(far);
            }
        }
    }

    /// Joins an island and all that it is known to lead to, and queues their pairs.
    pub fn join(&mut self, island: usize) {
        let mut pending = vec![island];
        while let Some(island) = pending.pop() {
            if self.joined[island] || !self.allowed[island] {
                continue;
            }
            self.joined[island] = true;
            pending.extend(&self.links[island]);
            for pair in std::mem::take(&mut self.pairs[island]) {
                if !self.joined[self.islands_of(pair).far] {
                    self.enqueue(pair);
                }
            }
        }
    }

    fn enqueue(&mut self, pair: Pair) {
        self.queue.push(Reverse(Queued {
            effort_bits: pair.effort.to_bits(),
            from: pair.from,
            to: pair.to,
        }));
    }

    fn dequeue(&mut self) -> Option<Pair> {
        let Reverse(queued) = self.queue.pop()?;
        Some(Pair {
            from: queued.from,
            to: queued.to,
            effort: f32::from_bits(queued.effort_bits),
        })
    }

    /// Goes on until no leap is left to try, or a wanted island is joined. `None` if stopped.
    pub fn run(&mut self, wanted: Option<usize>, monitor: &ProgressMonitor) -> Option<()> {
        monitor.begin(self.queue.len() + self.pairs.iter().map(Vec::len).sum::<usize>());
        while !self.queue.is_empty() && wanted.is_none_or(|wanted| !self.joined[wanted]) {
            let batch = self.next_batch(monitor)?;
            let outcomes: Vec<_> = batch.par_iter().map(|pair| self.try_pair(*pair)).collect();
            for (pair, outcome) in batch.into_iter().zip(outcomes) {
                // A pair with no plan costs no try.
                let Some(leaps) = outcome else {
                    continue;
                };
                self.count_try(pair);
                for leap in leaps {
                    if self.map.island[leap.from] != self.map.island[leap.to] {
                        self.leaps.push(leap);
                        self.link(leap.from, leap.to);
                    }
                }
            }
        }
        Some(())
    }

    fn try_pair(&self, pair: Pair) -> Option<Vec<Leap>> {
        let ends = self.rims.ends(self.map, pair);
        self.map.try_leap(ends.from, ends.goal, |landed| {
            let island = self.map.island[landed];
            match self.direction {
                Direction::Forward => island == self.islands_of(pair).far,
                Direction::Backward => self.joined[island],
            }
        })
    }

    fn next_batch(&mut self, monitor: &ProgressMonitor) -> Option<Vec<Pair>> {
        let mut batch: Vec<Pair> = Vec::new();
        let mut deferred = Vec::new();
        while batch.len() < BATCH_SIZE
            && deferred.len() < MAX_DEFERRED
            && let Some(pair) = self.dequeue()
        {
            let island = self.islands_of(pair).far;
            if self.joined[island] || !self.has_tries_left(pair) {
                monitor.step()?;
                continue;
            }
            let rivals = batch
                .iter()
                .filter(|it| self.islands_of(**it).far == island);
            if rivals.count() < BATCH_SIZE_PER_ISLAND {
                monitor.step()?;
                batch.push(pair);
            } else {
                deferred.push(pair);
            }
        }
        for pair in deferred {
            self.enqueue(pair);
        }
        Some(batch)
    }

    fn region_key(&self, pair: Pair) -> RegionKey {
        RegionKey {
            from: self.rims.segments[pair.from].region,
            to: self.rims.segments[pair.to].region,
            is_aided: pair.effort > WORTH_TRYING,
        }
    }

    fn segment_key(&self, pair: Pair) -> SegmentKey {
        SegmentKey {
            far: self.ends(pair.from, pair.to).far,
            is_aided: pair.effort > WORTH_TRYING,
        }
    }

    fn has_tries_left(&self, pair: Pair) -> bool {
        let by_region = self.region_tries.get(&self.region_key(pair));
        if by_region.is_some_and(|count| *count >= TRIES_PER_REGION_PAIR) {
            return false;
        }
        let by_segment = self.segment_tries.get(&self.segment_key(pair));
        by_segment.is_none_or(|tries| {
            tries.count < TRIES_PER_SEGMENT || pair.effort < MUCH_EASIER * tries.least_effort
        })
    }

    fn count_try(&mut self, pair: Pair) {
        *self.region_tries.entry(self.region_key(pair)).or_default() += 1;
        let untried = SegmentTries {
            count: 0,
            least_effort: f32::MAX,
        };
        let tries = self
            .segment_tries
            .entry(self.segment_key(pair))
            .or_insert(untried);
        tries.count = tries.count.saturating_add(1);
        tries.least_effort = tries.least_effort.min(pair.effort);
    }
}
