//! Growing a set of islands by leaps: out from a start, or back from some goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::{Leap, Map};
use super::plans::WORTH_TRYING;
use super::spots::Pair;
use crate::watch::Watch;

/// So many leaps are tried at once, of which at most that many for one island.
const BATCH: (usize, usize) = (24, 2);
/// Two regions get this many tries, and a spot that many, unless a new one is much easier than all so far.
const TRIES: (u8, u8) = (3, 4);
const MUCH_EASIER: f32 = 0.7;

pub(super) struct Spread<'a> {
    map: &'a Map,
    backward: bool,
    /// The islands that have been joined, and those that may be.
    pub joined: Vec<bool>,
    allowed: Vec<bool>,
    pub leaps: Vec<Leap>,
    /// By island: the islands that it is known to join, and the pairs that might join more.
    links: Vec<Vec<usize>>,
    pairs: Vec<Vec<Pair>>,
    /// By the bits of the effort, and then the two spots.
    waiting: BinaryHeap<Reverse<(u32, usize, usize)>>,
    /// Plain leaps and aided ones count apart. A spot also has the least effort that has failed.
    region_tries: FxHashMap<(usize, usize, bool), u8>,
    spot_tries: FxHashMap<(usize, bool), (u8, f32)>,
}

impl<'a> Spread<'a> {
    pub fn forward(map: &'a Map) -> Self {
        Self::new(map, false, vec![true; map.islands], Vec::new())
    }

    /// Finds which of the islands that this has joined can get to some goals in turn.
    pub fn backward(&self) -> Self {
        Self::new(self.map, true, self.joined.clone(), self.leaps.clone())
    }

    fn new(map: &'a Map, backward: bool, allowed: Vec<bool>, leaps: Vec<Leap>) -> Self {
        let (joined, links, pairs) = (
            vec![false; map.islands],
            vec![Vec::new(); map.islands],
            vec![Vec::new(); map.islands],
        );
        let (waiting, region_tries, spot_tries) = Default::default();
        let mut spread = Self {
            map,
            backward,
            joined,
            allowed,
            leaps,
            links,
            pairs,
            waiting,
            region_tries,
            spot_tries,
        };
        let walks = map
            .walks
            .iter()
            .enumerate()
            .flat_map(|(from, all)| all.iter().map(move |to| (from, *to)));
        walks
            .chain(spread.leaps.clone().iter().map(|leap| (leap.from, leap.to)))
            .for_each(|(from, to)| _ = spread.link(from, to));
        for pair in map.spots.pairs.iter().flatten() {
            let (near, far) = spread.islands_of(*pair);
            spread.pairs[near].extend((near != far && spread.allowed[far]).then_some(*pair));
        }
        spread
    }

    /// The end that the spreading comes from, and the one that it goes to.
    fn ordered(&self, from: usize, to: usize) -> (usize, usize) {
        if self.backward {
            (to, from)
        } else {
            (from, to)
        }
    }

    fn islands_of(&self, pair: Pair) -> (usize, usize) {
        self.ordered(
            self.map.spots.all[pair.from].island,
            self.map.spots.all[pair.to].island,
        )
    }

    /// Records a move between two patches. Returns the island that it joins, if any.
    fn link(&mut self, from: usize, to: usize) -> Option<usize> {
        let (near, far) = self.ordered(self.map.island[from], self.map.island[to]);
        self.links[near].extend((near != far).then_some(far));
        self.joined[near].then_some(far)
    }

    pub fn join(&mut self, island: usize) {
        let mut pending = vec![island];
        while let Some(island) = pending.pop() {
            if self.allowed[island] && !std::mem::replace(&mut self.joined[island], true) {
                pending.extend(&self.links[island]);
                for pair in std::mem::take(&mut self.pairs[island]) {
                    if !self.joined[self.islands_of(pair).1] {
                        self.waiting
                            .push(Reverse((pair.effort.to_bits(), pair.from, pair.to)));
                    }
                }
            }
        }
    }

    /// Goes on until no leap is left to try, or a wanted island is joined.
    pub fn run(&mut self, wanted: Option<usize>, watch: &Watch) -> Option<()> {
        watch.begin(self.waiting.len() + self.pairs.iter().map(Vec::len).sum::<usize>());
        while !self.waiting.is_empty() && wanted.is_none_or(|wanted| !self.joined[wanted]) {
            let (batch, map) = (self.next_batch(watch)?, self.map);
            let attempt = |pair: &Pair| {
                let (from, goal) = map.spots.ends(map, *pair);
                map.try_leap(from, goal, |to| {
                    if self.backward {
                        self.joined[map.island[to]]
                    } else {
                        map.island[to] == self.islands_of(*pair).1
                    }
                })
            };
            for (pair, leaps) in batch
                .iter()
                .zip(batch.par_iter().map(attempt).collect::<Vec<_>>())
            {
                leaps.iter().for_each(|_| self.count_try(*pair));
                for leap in leaps
                    .into_iter()
                    .flatten()
                    .filter(|leap| map.island[leap.from] != map.island[leap.to])
                {
                    self.leaps.push(leap);
                    self.link(leap.from, leap.to)
                        .into_iter()
                        .for_each(|island| self.join(island));
                }
            }
        }
        Some(())
    }

    fn next_batch(&mut self, watch: &Watch) -> Option<Vec<Pair>> {
        let (mut batch, mut later) = (Vec::<Pair>::new(), Vec::new());
        while batch.len().max(later.len() / 4) < BATCH.0 {
            let Some(entry @ Reverse((effort, from, to))) = self.waiting.pop() else {
                break;
            };
            let pair = Pair {
                from,
                to,
                effort: f32::from_bits(effort),
            };
            let (island, is_open) = (self.islands_of(pair).1, self.has_tries_left(pair));
            if self.joined[island] || !is_open {
                watch.step()?;
            } else if batch
                .iter()
                .filter(|other| self.islands_of(**other).1 == island)
                .count()
                < BATCH.1
            {
                batch.push(watch.step().map(|()| pair)?);
            } else {
                later.push(entry);
            }
        }
        self.waiting.extend(later);
        Some(batch)
    }

    fn keys(&self, pair: Pair) -> ((usize, usize, bool), (usize, bool)) {
        let (spots, is_aided) = (&self.map.spots.all, pair.effort > WORTH_TRYING);
        (
            (spots[pair.from].region, spots[pair.to].region, is_aided),
            (self.ordered(pair.from, pair.to).1, is_aided),
        )
    }

    fn has_tries_left(&self, pair: Pair) -> bool {
        let (regions, spot) = self.keys(pair);
        self.region_tries
            .get(&regions)
            .is_none_or(|tries| *tries < TRIES.0)
            && self.spot_tries.get(&spot).is_none_or(|(tries, easiest)| {
                *tries < TRIES.1 || pair.effort < MUCH_EASIER * easiest
            })
    }

    fn count_try(&mut self, pair: Pair) {
        let (regions, spot) = self.keys(pair);
        *self.region_tries.entry(regions).or_default() += 1;
        let (tries, easiest) = self.spot_tries.entry(spot).or_insert((0, f32::MAX));
        (*tries, *easiest) = (tries.saturating_add(1), easiest.min(pair.effort));
    }
}
