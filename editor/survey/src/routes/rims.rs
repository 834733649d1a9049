//! Stretches of the islands' rims, and the pairs of them that a leap might join.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use parapet_runtime::math::flat;
use parapet_runtime::world::Bounds;
use rayon::prelude::*;

use super::map::{Map, PatchPoint};
use super::plans::{self, Plan, WORTH_TRYING};
use crate::monitor::ProgressMonitor;
use crate::spatial_grid::SpatialGrid;
use crate::tints::TileKey;

/// Patches of one island's rim within a cube of this side, in metres, are one segment.
pub(super) const SEGMENT_SIZE: f32 = 2.0;
/// No leap by the built-in moves is longer than this many seconds of sprinting.
const LONGEST_LEAP_SECONDS: f32 = 5.0;
/// No leap by a game's own mode is looked for beyond this many metres.
const LONGEST_CUSTOM_LEAP: f32 = 200.0;
/// A segment is paired with at most this many regions of other islands.
const MAX_PAIRS_WITH_OTHERS: usize = 48;
/// It is paired with at most this many of its own, which can only be shortcuts.
const MAX_PAIRS_WITH_OWN: usize = 12;
/// They are first looked for within this many metres.
const FIRST_REACH: f32 = 16.0;
/// A leap that only an aid can make counts as this effort, and more for its length.
const AIDED_EFFORT: f32 = 2.0;
/// A point this many metres from a patch on each axis is beyond a corner of it.
const FAR: f32 = 1e3;

/// Some neighbouring patches on the rim of one island.
pub(super) struct RimSegment {
    pub patches: Vec<usize>,
    pub island: usize,
    /// The part of its island that is in one tile.
    pub region: usize,
    bounds: Bounds,
}

/// Two segments that a leap might join.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pair {
    pub from: usize,
    pub to: usize,
    /// About the share of the longest plain leap that it takes. Above 1 it needs an aid.
    pub effort: f32,
}

/// Where a pair's leap is played.
pub(super) struct LeapEnds {
    /// The patch to start from.
    pub from: usize,
    /// The place to aim at.
    pub goal: Vec3,
}

#[derive(Default)]
pub(super) struct Rims {
    pub segments: Vec<RimSegment>,
    /// For each patch on a rim, its segment.
    pub segment_of: HashMap<usize, usize>,
    /// For each segment, the pairs that start there, the easiest first.
    pub pairs: Vec<Vec<Pair>>,
}

impl Rims {
    /// `None` if the work was stopped.
    pub fn new(map: &Map, monitor: &ProgressMonitor) -> Option<Self> {
        let mut rims = Self::without_pairs(map);
        let centers = rims.segments.iter().map(|it| flat(it.bounds.center()));
        let pairing = Pairing {
            map,
            segments: &rims.segments,
            lookup: SpatialGrid::new(FIRST_REACH / 4.0, centers.enumerate()),
            longest: longest_leap(map),
        };
        monitor.begin(rims.segments.len());
        rims.pairs = (0..rims.segments.len())
            .into_par_iter()
            .map(|from| monitor.step().map(|()| pairing.pairs_from(from)))
            .collect::<Option<_>>()?;
        Some(rims)
    }

    fn without_pairs(map: &Map) -> Self {
        let on_rims: Vec<usize> = (0..map.patches.len())
            .into_par_iter()
            .filter(|patch| is_on_rim(map, *patch))
            .collect();
        let mut by_island_and_cube = BTreeMap::<_, Vec<usize>>::new();
        for patch in on_rims {
            let cube = (map.patches[patch].at / SEGMENT_SIZE).floor().as_ivec3();
            let key = (map.island[patch], cube.to_array());
            by_island_and_cube.entry(key).or_default().push(patch);
        }

        let mut rims = Self::default();
        let mut regions = HashMap::new();
        for ((island, _), patches) in by_island_and_cube {
            let first = map.patches[patches[0]].at;
            let next_region = regions.len();
            let region = regions.entry((island, TileKey::at(first)));
            let region = *region.or_insert(next_region);
            let corners = patches
                .iter()
                .flat_map(|patch| [-FAR, FAR].map(|far| map.patches[*patch].nearest(first + far)));
            let bounds = Bounds::around(corners);
            for &patch in &patches {
                rims.segment_of.insert(patch, rims.segments.len());
            }
            rims.segments.push(RimSegment {
                patches,
                island,
                region,
                bounds,
            });
        }
        rims
    }

    /// The places of a pair's two segments that are nearest to each other, or nearly so.
    pub fn ends(&self, map: &Map, pair: Pair) -> LeapEnds {
        let start = &self.segments[pair.from];
        let end = &self.segments[pair.to];
        let rough_goal = end.nearest(map, start.bounds.center());
        let edge = start.nearest(map, rough_goal.feet);
        let goal = end.nearest(map, edge.feet.midpoint(map.patches[edge.patch].at));
        LeapEnds {
            from: edge.patch,
            goal: goal.feet,
        }
    }
}

impl RimSegment {
    /// Its patch that is nearest to a point, and the nearest place on that.
    fn nearest(&self, map: &Map, point: Vec3) -> PatchPoint {
        self.patches
            .iter()
            .map(|&patch| PatchPoint {
                patch,
                feet: map.patches[patch].nearest(point),
            })
            .min_by(|a, b| a.feet.distance(point).total_cmp(&b.feet.distance(point)))
            .unwrap_or_default()
    }
}

/// Whether some cell around a patch has no floor of its island that it leads on to.
fn is_on_rim(map: &Map, patch: usize) -> bool {
    // Between single cells a walk may have been left out, since two others lead there.
    let is_single_cell = map.patches[patch].cells == 1;
    map.neighbours_by_cell(patch).any(|mut in_cell| {
        !in_cell.any(|other| {
            map.island[other] == map.island[patch]
                && (is_single_cell || map.is_two_way(patch, other))
        })
    })
}

/// In metres.
fn longest_leap(map: &Map) -> f32 {
    let mut longest = LONGEST_LEAP_SECONDS * map.profile.walk.sprint_speed;
    let deepest_drop = map.world.bounds().size().y.max(0.0);
    for mode in map.stepper.modes() {
        if let Some(range) = plans::custom_range(mode, &map.profile, -deepest_drop) {
            longest = longest.max(range.min(LONGEST_CUSTOM_LEAP));
        }
    }
    longest
}

/// What pairing up the segments needs.
struct Pairing<'a> {
    map: &'a Map,
    segments: &'a [RimSegment],
    /// Finds segments by their centres, seen from above.
    lookup: SpatialGrid,
    /// The longest leap, in metres.
    longest: f32,
}

impl Pairing<'_> {
    /// The easiest segment of each region in reach. In a crowd, the reach is only as far as it
    /// takes to find enough of them.
    fn pairs_from(&self, from: usize) -> Vec<Pair> {
        let mut reach = FIRST_REACH.min(self.longest);
        let mut pairs = self.easiest_by_region(from, reach);
        while reach < self.longest
            && pairs.iter().filter(|pair| !self.is_shortcut(pair)).count() < MAX_PAIRS_WITH_OTHERS
        {
            reach = (2.0 * reach).min(self.longest);
            pairs = self.easiest_by_region(from, reach);
        }

        pairs.sort_unstable_by_key(|pair| (pair.effort.to_bits(), pair.to));
        let mut with_own = 0;
        let mut with_others = 0;
        pairs.retain(|pair| {
            if self.is_shortcut(pair) {
                with_own += 1;
                with_own <= MAX_PAIRS_WITH_OWN
            } else {
                with_others += 1;
                with_others <= MAX_PAIRS_WITH_OTHERS
            }
        });
        pairs.shrink_to_fit();
        pairs
    }

    fn is_shortcut(&self, pair: &Pair) -> bool {
        self.segments[pair.from].island == self.segments[pair.to].island
    }

    fn easiest_by_region(&self, from: usize, reach: f32) -> Vec<Pair> {
        let center = flat(self.segments[from].bounds.center());
        // The centres of two segments are farther apart than their edges.
        let center_reach = reach + TileKey::SIZE / 2.0 + SEGMENT_SIZE;
        let near = self.lookup.level_with(center, center_reach);
        let mut pairs: Vec<Pair> = near.filter_map(|to| self.pair(from, to, reach)).collect();
        let region = |pair: &Pair| self.segments[pair.to].region;
        // An effort is never negative, so its bits sort as it does.
        pairs.sort_unstable_by_key(|pair| (region(pair), pair.effort.to_bits(), pair.to));
        pairs.dedup_by_key(|pair| region(pair));
        pairs
    }

    /// Two segments as a pair, if they are of different regions within `reach` metres, and a leap
    /// might join them.
    fn pair(&self, from: usize, to: usize, reach: f32) -> Option<Pair> {
        let profile = &self.map.profile;
        let start = &self.segments[from];
        let end = &self.segments[to];
        let gap = (end.bounds.min - start.bounds.max)
            .max(start.bounds.min - end.bounds.max)
            .max(Vec3::ZERO);
        if end.region == start.region || flat(gap).length_squared() > reach * reach {
            return None;
        }
        let distance = flat(gap).length();
        let rise = end.bounds.center().y - start.bounds.center().y;
        if !plans::is_conceivable(profile, &self.map.stepper, distance, rise) {
            return None;
        }
        let plain = Plan::utmost(profile).effort(profile, distance, rise);
        let aided = AIDED_EFFORT + distance / self.longest;
        // A short leap a long way up or down is no easier than a level one, and may well be
        // through a floor.
        let effort = plain.min(aided) + rise.abs() / self.longest;
        let pair = Pair { from, to, effort };
        (!self.is_shortcut(&pair) || effort <= 2.0 * WORTH_TRYING).then_some(pair)
    }
}
