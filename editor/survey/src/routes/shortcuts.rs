//! Leaps that save a long way round. Spreading finds only the first leap to each island, and a bot
//! that knew no other would walk to the one place where it may drop off a terrace. Nor would a
//! mirrored level be even, if only one side's leap onto its middle were known.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::{Vec3, Vec3Swizzles};
use parapet_runtime::math::flat;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::leaps::Leap;
use super::map::Map;
use super::plans::{Aid, Plan};
use super::rides::Ride;
use super::rims::{LeapEnds, Pair};
use crate::monitor::ProgressMonitor;

/// A shortcut within one island is at most this many metres long, seen from above.
const LONGEST: f32 = 7.0;
/// An easy one takes at most this share of the longest plain leap.
const MAX_EFFORT: f32 = 0.6;
/// It joins islands of at least this many square metres.
const MIN_ISLAND_AREA: f32 = 4.0;
/// Harder leaps are tried too onto an island of this many, or one that has a seed.
const MAJOR_ISLAND_AREA: f32 = 36.0;
/// Those are tried from each square of this many metres.
const HARD_SPACING: f32 = 16.0;
/// A shortcut is of use if a sprint round takes longer than this many seconds, as a leap from rest does.
const LEAP_SECONDS: f32 = 1.6;
/// Two regions get this many tries.
const TRIES: usize = 2;

/// The shortcuts between the islands that `is_reached`. `vaults` are the near and the far side of
/// places on half cover.
pub(super) fn find(
    graph: &Graph,
    is_reached: &[bool],
    seeded: &[usize],
    vaults: &[[Vec3; 2]],
    monitor: &ProgressMonitor,
) -> Vec<Leap> {
    let map = graph.map();
    let groups = pairs_by_regions(graph, is_reached, seeded);
    monitor.begin(groups.len() + vaults.len());
    let leaps = groups.par_iter().filter_map(|group| {
        monitor.step()?;
        group.iter().find_map(|ends| try_shortcut(map, ends))
    });
    let vaults = vaults.par_iter().filter_map(|&[near, goal]| {
        monitor.step()?;
        let from = map
            .patch_at(near)
            .filter(|it| is_reached[map.island[*it]])?;
        try_vault(map, &LeapEnds { from, goal })
    });
    leaps.chain(vaults).collect()
}

/// The ends of the easiest leaps for each two regions that have easy ones, and for each square from
/// which only hard ones lead to another major island. The islands of `seeded` are major too.
fn pairs_by_regions(graph: &Graph, is_reached: &[bool], seeded: &[usize]) -> Vec<Vec<LeapEnds>> {
    let map = graph.map();
    let rims = graph.rims();
    let mut areas = vec![0.0; map.island_count];
    for (patch, island) in map.patches.iter().zip(&map.island) {
        areas[*island] += patch.area();
    }
    let counts = |segment: usize| {
        let island = rims.segments[segment].island;
        is_reached[island] && (areas[island] >= MIN_ISLAND_AREA || seeded.contains(&island))
    };

    let is_major = |segment: usize| {
        let island = rims.segments[segment].island;
        areas[island] >= MAJOR_ISLAND_AREA || seeded.contains(&island)
    };

    let mut easy: BTreeMap<[usize; 2], Vec<Pair>> = BTreeMap::new();
    let mut by_island: BTreeMap<_, Vec<Pair>> = BTreeMap::new();
    for &pair in rims.pairs.iter().flatten() {
        let [from, to] = [pair.from, pair.to].map(|it| &rims.segments[it]);
        if pair.effort <= MAX_EFFORT && counts(pair.from) && counts(pair.to) {
            easy.entry([from.region, to.region]).or_default().push(pair);
        }
        let is_between_majors =
            from.island != to.island && is_major(pair.from) && is_major(pair.to);
        if is_between_majors && is_reached[from.island] && is_reached[to.island] {
            let block = (map.patches[from.patches[0]].at.xz() / HARD_SPACING)
                .floor()
                .as_ivec2();
            by_island
                .entry(([from.island, to.island], block.to_array()))
                .or_default()
                .push(pair);
        }
    }
    let hard = by_island.into_values();
    let hard = hard.filter(|pairs| pairs.iter().all(|pair| pair.effort > MAX_EFFORT));
    let groups = easy.into_values().chain(hard).map(|mut pairs| {
        pairs.sort_by(|a, b| a.effort.total_cmp(&b.effort));
        let easiest = pairs.iter().take(TRIES);
        easiest.map(|pair| rims.ends(map, *pair)).collect()
    });
    groups.collect()
}

/// The patch at a leap's goal, if the leap is short, and would be quicker than walking round.
fn worthwhile_goal(map: &Map, ends: &LeapEnds) -> Option<usize> {
    let to = map.patch_at(ends.goal)?;
    let length = flat(ends.goal - map.patches[ends.from].at).length();
    let way_round = length + LEAP_SECONDS * map.profile.walk.sprint_speed;
    let is_same_island = map.island[ends.from] == map.island[to];
    if is_same_island && (length > LONGEST || walks_within(map, ends.from, to, way_round)) {
        return None;
    }
    Some(to)
}

fn try_vault(map: &Map, ends: &LeapEnds) -> Option<Leap> {
    let to = worthwhile_goal(map, ends)?;
    let plan = Plan {
        aid: Aid::Ride(Ride::Vault),
        ..Plan::default()
    };
    let vault = map.try_plan(ends.from, ends.goal, plan);
    vault.filter(|vault| map.island[vault.to] == map.island[to])
}

fn try_shortcut(map: &Map, ends: &LeapEnds) -> Option<Leap> {
    let to = worthwhile_goal(map, ends)?;
    let is_there = |landed: usize| {
        map.island[landed] == map.island[to]
            && map.patches[landed].nearest(ends.goal).distance(ends.goal) < map.profile.body.height
    };
    let leaps = map.try_leap(ends.from, ends.goal, is_there)?;
    leaps.into_iter().find(|leap| is_there(leap.to))
}

/// Whether a walk of at most `metres` leads from one patch to another.
fn walks_within(map: &Map, from: usize, to: usize, metres: f32) -> bool {
    let between = |a: usize, b: usize| map.patches[a].at.distance(map.patches[b].at);
    let mut visited = FxHashSet::default();
    // By the bits of the estimate and of the length so far, which sort as those do.
    let mut queue = BinaryHeap::from([Reverse((0, 0, from))]);
    while let Some(Reverse((_, so_far, patch))) = queue.pop() {
        if patch == to {
            return true;
        }
        if !visited.insert(patch) {
            continue;
        }
        for &next in &map.walks[patch] {
            let length = f32::from_bits(so_far) + between(patch, next);
            let estimate = length + between(next, to);
            if estimate <= metres && !visited.contains(&next) {
                queue.push(Reverse((estimate.to_bits(), length.to_bits(), next)));
            }
        }
    }
    false
}
