//! Places on the rims of islands, and the pairs of them that a leap might join.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use parapet_runtime::math::flat;
use parapet_runtime::world::Bounds;
use rayon::prelude::*;

use super::graph::Map;
use super::plans::{self, Plan, WORTH_TRYING};
use crate::lookup::Lookup;
use crate::tints::TileKey;
use crate::watch::Watch;

/// Patches of one rim within a cube of this side, in metres, are one spot.
const SPOT: f32 = 2.0;
/// No leap is longer than this many seconds of sprinting.
const LONGEST: f32 = 5.0;
/// A spot is paired with at most this many regions of other islands, and that many of its own.
const MOST_OTHER_PAIRS: usize = 48;
const MOST_OWN_PAIRS: usize = 12;
/// They are first looked for within this many metres.
const FIRST_REACH: f32 = 16.0;

pub(super) struct Spot {
    pub patches: Vec<usize>,
    pub island: usize,
    /// The part of its island that is in one tile.
    pub region: usize,
    bounds: Bounds,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pair {
    pub from: usize,
    pub to: usize,
    /// The share of the longest plain leap that it takes. Above 1 it needs a wall or a hook.
    pub effort: f32,
}

#[derive(Default)]
pub(super) struct Spots {
    pub all: Vec<Spot>,
    /// For each patch on a rim, its spot.
    pub of_patch: HashMap<usize, usize>,
    /// For each spot, the pairs that start there.
    pub pairs: Vec<Vec<Pair>>,
}

impl Spots {
    pub fn new(map: &Map, watch: &Watch) -> Option<Self> {
        let is_rim = |patch: &usize| {
            map.neighbours(*patch).any(|mut there| {
                !there.any(|other| {
                    map.island[other] == map.island[*patch]
                        && (map.is_two_way(*patch, other) || map.patches[*patch].cells == 1)
                })
            })
        };
        let (mut groups, mut regions, mut spots) = (
            BTreeMap::<_, Vec<usize>>::new(),
            HashMap::new(),
            Self::default(),
        );
        for patch in (0..map.patches.len())
            .into_par_iter()
            .filter(is_rim)
            .collect::<Vec<_>>()
        {
            groups
                .entry((
                    map.island[patch],
                    (map.patches[patch].at / SPOT).floor().as_ivec3().to_array(),
                ))
                .or_default()
                .push(patch);
        }
        for ((island, _), patches) in groups {
            let (first, count) = (map.patches[patches[0]].at, regions.len());
            let corners = patches
                .iter()
                .flat_map(|patch| [-1e3, 1e3].map(|far| map.patches[*patch].nearest(first + far)));
            let (region, bounds) = (
                *regions.entry((island, TileKey::at(first))).or_insert(count),
                Bounds::around(corners),
            );
            spots
                .of_patch
                .extend(patches.iter().map(|patch| (*patch, spots.all.len())));
            spots.all.push(Spot {
                patches,
                island,
                region,
                bounds,
            });
        }
        let reach = LONGEST * map.profile.walk.sprint_speed;
        let centers = spots.all.iter().map(|spot| flat(spot.bounds.center()));
        let lookup = Lookup::new(FIRST_REACH / 4.0, centers.enumerate());
        watch.begin(spots.all.len());
        let pairs = |from: usize| {
            watch
                .step()
                .map(|()| spots.pairs_from(map, from, &lookup, reach))
        };
        spots.pairs = (0..spots.all.len())
            .into_par_iter()
            .map(pairs)
            .collect::<Option<_>>()?;
        Some(spots)
    }

    /// The easiest spot of each region in reach. In a crowd, the reach is only as far as it takes to find enough of them.
    fn pairs_from(&self, map: &Map, from: usize, lookup: &Lookup, longest: f32) -> Vec<Pair> {
        let own = &self.all[from];
        let is_own = |pair: &Pair| self.all[pair.to].island == own.island;
        let mut reach = FIRST_REACH.min(longest);
        let mut pairs = loop {
            // Their middles are farther apart than their rims.
            let near = lookup.level_with(
                flat(own.bounds.center()),
                reach + TileKey::SIZE / 2.0 + SPOT,
            );
            let mut pairs: Vec<Pair> = near
                .filter_map(|to| self.pair(map, from, to, reach, longest))
                .collect();
            pairs.sort_unstable_by_key(|pair| {
                (self.all[pair.to].region, pair.effort.to_bits(), pair.to)
            });
            pairs.dedup_by_key(|pair| self.all[pair.to].region);
            if reach >= longest
                || pairs.iter().filter(|pair| !is_own(pair)).count() >= MOST_OTHER_PAIRS
            {
                break pairs;
            }
            reach = (2.0 * reach).min(longest);
        };
        pairs.sort_unstable_by_key(|pair| (pair.effort.to_bits(), pair.to));
        let mut own_pairs = 0;
        let mut other_pairs = 0;
        pairs.retain(|pair| {
            if is_own(pair) {
                own_pairs += 1;
                own_pairs <= MOST_OWN_PAIRS
            } else {
                other_pairs += 1;
                other_pairs <= MOST_OTHER_PAIRS
            }
        });
        pairs.shrink_to_fit();
        pairs
    }

    /// Two spots as a pair, if they are of different regions within `reach` metres, and a leap might join them.
    fn pair(&self, map: &Map, from: usize, to: usize, reach: f32, longest: f32) -> Option<Pair> {
        let own = &self.all[from];
        let other = &self.all[to];
        let apart = (other.bounds.min - own.bounds.max)
            .max(own.bounds.min - other.bounds.max)
            .max(Vec3::ZERO);
        if other.region == own.region || flat(apart).length_squared() > reach * reach {
            return None;
        }
        let distance = flat(apart).length();
        let rise = other.bounds.center().y - own.bounds.center().y;
        if !plans::is_conceivable(&map.profile, distance, rise) {
            return None;
        }
        let plain = Plan::utmost(&map.profile).effort(&map.profile, distance, rise);
        // A short leap a long way up or down is no easier than a level one, and may well be through a floor.
        let effort = plain.min(2.0 + distance / longest) + rise.abs() / longest;
        (other.island != own.island || effort <= 2.0 * WORTH_TRYING).then_some(Pair {
            from,
            to,
            effort,
        })
    }

    /// The patch to start a pair's leap from, and the place to aim it at.
    pub fn ends(&self, map: &Map, pair: Pair) -> (usize, Vec3) {
        let nearest = |spot: usize, to: Vec3| {
            let places = self.all[spot]
                .patches
                .iter()
                .map(|patch| (*patch, map.patches[*patch].nearest(to)));
            places
                .min_by(|a, b| a.1.distance(to).total_cmp(&b.1.distance(to)))
                .unwrap_or_default()
        };
        let (from, edge) = nearest(
            pair.from,
            nearest(pair.to, self.all[pair.from].bounds.center()).1,
        );
        (
            from,
            nearest(pair.to, edge.midpoint(map.patches[from].at)).1,
        )
    }
}
