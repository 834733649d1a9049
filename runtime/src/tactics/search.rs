//! A best-first search over the floors, which its caller drives one floor at a time.
//!
//! A way enters each floor at the nearest place. That alone would zigzag along the grid, so its
//! length is also measured straight from two floors back:
//!
//! ```text
//!   +-----+-----+
//!   |     |  .v |     to v = to the anchor + the dotted line,
//!   +-----+.--|-+     where that is less than by way of u
//!   | anchor--u |
//!   +-----+-----+
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;

use super::network::{Link, Network};

/// Every move is at least this many metres long, however it is measured.
const SHORTEST_MOVE: f32 = 0.05;

/// The best way to a floor so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    /// The number of the search that wrote it, so that nothing need be cleared for the next.
    search: u64,
    is_final: bool,
    /// In metres of a sprint, with tolls.
    pub cost: f32,
    /// The same without them.
    pub effort: f32,
    pub metres: f32,
    /// Where the way enters the floor.
    pub at: Vec3,
    /// The floor before, and the leap from it. The start has neither.
    pub previous: Option<u32>,
    pub leap: Option<u32>,
    /// Where the way entered the floor before, and after how many metres.
    anchor: Vec3,
    anchor_metres: f32,
    /// What each metre over the floor costs.
    toll: f32,
}

impl Visit {
    /// The length of the way if it walks on to a point nearby.
    pub fn metres_to(&self, point: Vec3) -> f32 {
        let by_entry = self.metres + self.at.distance(point);
        by_entry.min(self.anchor_metres + self.anchor.distance(point))
    }
}

/// What steers a search.
pub(super) trait Guide {
    /// What a floor's cost is multiplied by, from 1 up. It is asked once.
    fn toll(&mut self, _floor: u32) -> f32 {
        1.0
    }

    /// About the least cost from the end of a way to the goal. Infinity rules the way out.
    fn estimate(&self, _floor: u32, _way: &Visit) -> f32 {
        0.0
    }

    fn allows(&self, _from: u32, _link: Link) -> bool {
        true
    }
}

/// Spreads evenly in all directions.
pub(super) struct Unguided;

impl Guide for Unguided {}

#[derive(Default)]
struct Scratch {
    searches: u64,
    /// By floor.
    visits: Vec<Visit>,
    queue: Queue,
}

/// The memory of finished searches, for the next.
#[derive(Default)]
pub(super) struct ScratchPool(Mutex<Vec<Scratch>>);

/// Indices by a cost that is never negative, the cheapest first.
#[derive(Default)]
pub(super) struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    pub fn push(&mut self, cost: f32, index: u32) {
        // The bits of such a cost sort as it does.
        let key = u64::from(cost.to_bits()) << 32 | u64::from(index);
        self.0.push(Reverse(key));
    }

    pub fn pop(&mut self) -> Option<u32> {
        self.0.pop().map(|Reverse(key)| key as u32)
    }

    pub fn least_cost(&self) -> Option<f32> {
        let Reverse(key) = self.0.peek()?;
        Some(f32::from_bits((key >> 32) as u32))
    }
}

pub(super) struct Search<'a> {
    network: &'a Network,
    pool: &'a ScratchPool,
    scratch: Scratch,
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        let mut pool = self.pool.0.lock().unwrap_or_else(PoisonError::into_inner);
        pool.push(std::mem::take(&mut self.scratch));
    }
}

impl<'a> Search<'a> {
    /// A search from a place on a floor.
    pub fn new(network: &'a Network, pool: &'a ScratchPool, floor: u32, at: Vec3) -> Self {
        let spare = pool.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut scratch = spare.unwrap_or_default();
        scratch.searches += 1;
        scratch
            .visits
            .resize(network.baked.floors.len(), Visit::default());
        scratch.visits[floor as usize] = Visit {
            search: scratch.searches,
            at,
            anchor: at,
            ..Visit::default()
        };
        scratch.queue.0.clear();
        scratch.queue.push(0.0, floor);
        Self {
            network,
            pool,
            scratch,
        }
    }

    /// The way to a floor that [`Search::next_floor`] has given.
    pub fn visit(&self, floor: u32) -> &Visit {
        &self.scratch.visits[floor as usize]
    }

    /// No floor that is yet to come costs less than this.
    pub fn least_cost(&self) -> Option<f32> {
        self.scratch.queue.least_cost()
    }

    /// The next floor whose way is final.
    pub fn next_floor(&mut self) -> Option<u32> {
        loop {
            let floor = self.scratch.queue.pop()?;
            let visit = &mut self.scratch.visits[floor as usize];
            if !std::mem::replace(&mut visit.is_final, true) {
                return Some(floor);
            }
        }
    }

    /// Queues the floors that a floor leads on to.
    pub fn expand(&mut self, floor: u32, guide: &mut impl Guide) {
        let from = *self.visit(floor);
        for &link in self.network.links(floor) {
            let known = self.visit(link.to);
            let is_known = known.search == from.search;
            if (is_known && known.is_final) || !guide.allows(floor, link) {
                continue;
            }
            let toll = if is_known {
                known.toll
            } else {
                guide.toll(link.to)
            };
            let mut next = self.moved(&from, link, toll);
            if is_known && known.cost <= next.cost {
                continue;
            }
            let estimate = guide.estimate(link.to, &next);
            if estimate.is_finite() {
                next.previous = Some(floor);
                self.scratch.visits[link.to as usize] = next;
                self.scratch.queue.push(next.cost + estimate, link.to);
            }
        }
    }

    fn moved(&self, from: &Visit, link: Link, toll: f32) -> Visit {
        let mut next = Visit {
            is_final: false,
            leap: link.leap,
            toll,
            ..*from
        };
        if let Some(leap) = link.leap {
            let leap = self.network.leap(leap);
            let approach = from.at.distance(leap.start);
            next.at = leap.end;
            next.metres += approach + leap.metres;
            next.effort += approach + self.network.cost_of(leap);
            next.anchor = next.at;
            next.anchor_metres = next.metres;
        } else {
            next.at = self.network.floor(link.to).nearest(from.at);
            let length = (from.metres_to(next.at) - from.metres).max(SHORTEST_MOVE);
            next.metres += length;
            next.effort += length * self.network.slowness(link.to);
            next.anchor = from.at;
            next.anchor_metres = from.metres;
        }
        // The move is over the floor that it leaves, and ends at the edge of the next.
        next.cost += (next.effort - from.effort) * toll.max(from.toll);
        next
    }
}
