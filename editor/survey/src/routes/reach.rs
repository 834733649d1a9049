//! What is reached from the start, and what has no way onward.

use std::collections::BTreeMap;

use glam::Vec3;
use parapet_runtime::level::{Gate, Level};
use parapet_runtime::movement::State;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;

use super::floor::{CELL, Patch};
use super::gates;
use super::graph::Graph;
use super::map::{Map, PatchPoint};
use super::plans::{self, Plan};
use super::rims::{LeapEnds, Pair};
use super::run::Run;
use super::spread::Spread;
use crate::floor_overlay::{FloorOverlay, Shade};
use crate::monitor::ProgressMonitor;
use crate::spatial_grid::SpatialGrid;
use crate::tints::Strip;

/// A wall or a gate is in reach of floor that is within this many metres and in sight of it.
const IN_REACH: f32 = 12.0;
/// So many of the nearest such places are tried, and about as many from farther off.
const NEAREST: usize = 12;
/// A gap may be a narrow miss from this effort on.
const NARROW_MISS_FROM: f32 = 0.7;
/// It may be one up to this effort for the faster character. The formulas are only that good.
const NARROW_MISS_TO: f32 = 1.2;
/// So many of the easiest gaps to each island are tried.
const NARROW_MISS_TRIES: usize = 3;

/// Which floors a character gets to from one start.
pub struct Reach {
    graph: Graph,
    /// Where it was spread from, and the island that the character comes to from there.
    pub(crate) start: Vec3,
    pub(super) start_island: usize,
    /// By island.
    shades: Vec<Shade>,
    /// Finds the patches that are reached.
    reached: SpatialGrid,
}

impl Graph {
    /// Spreads from a start by every move. Gives `None` if it was stopped, or if no floor is under
    /// the start.
    ///
    /// A way onward leads to the start or to a finish. With no finish reached, the largest floor
    /// stands for one.
    pub fn reach(&self, level: &Level, start: Vec3, monitor: &ProgressMonitor) -> Option<Reach> {
        let _span = tracing::info_span!("reach").entered();
        let map = self.map();
        let start_island = map.island[map.step_off(&mut map.run_from(start))?];
        let mut outward = Spread::forward(self);
        outward.join(start_island);
        outward.run(None, monitor)?;
        let mut reach = Reach::without_traps(self, start, start_island, &outward.joined);

        let mut goals = reach.islands_of_finishes(level);
        if goals.is_empty() {
            goals.extend(reach.largest_island());
        }
        goals.push(start_island);
        let mut homeward = outward.backward();
        for goal in goals {
            homeward.join(goal);
        }
        homeward.run(None, monitor)?;
        for (shade, has_way_onward) in reach.shades.iter_mut().zip(homeward.joined) {
            if *shade == Shade::Reached && !has_way_onward {
                *shade = Shade::Trap;
            }
        }
        Some(reach)
    }
}

/// An island that is reached, and has no way onward.
pub(crate) struct Trap {
    /// In square metres.
    pub area: f32,
    /// A place on its largest patch.
    pub at: Vec3,
}

impl Reach {
    /// `is_reached` is by island.
    fn without_traps(graph: &Graph, start: Vec3, start_island: usize, is_reached: &[bool]) -> Self {
        let map = graph.map();
        let shade = |is_reached: &bool| {
            if *is_reached {
                Shade::Reached
            } else {
                Shade::Unreached
            }
        };
        let reached = (0..map.patches.len())
            .filter(|patch| is_reached[map.island[*patch]])
            .map(|patch| (patch, map.patches[patch].at));
        Self {
            graph: graph.clone(),
            start,
            start_island,
            shades: is_reached.iter().map(shade).collect(),
            reached: SpatialGrid::new(IN_REACH, reached),
        }
    }

    fn islands_of_finishes(&self, level: &Level) -> Vec<usize> {
        let mut islands = Vec::new();
        for gate in Gate::all(level) {
            if gate.order.is_none()
                && let Some(place) = self.place_for(&gate)
            {
                islands.push(self.map().island[place.patch]);
            }
        }
        islands
    }

    /// Of those that are reached.
    fn largest_island(&self) -> Option<usize> {
        let map = self.map();
        let mut areas = vec![0.0f32; map.island_count];
        for (index, patch) in map.patches.iter().enumerate() {
            if self.is_reached(index) {
                areas[map.island[index]] += patch.area();
            }
        }
        (0..map.island_count).max_by(|a, b| areas[*a].total_cmp(&areas[*b]))
    }

    /// The graph that it was found in.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    fn map(&self) -> &Map {
        self.graph.map()
    }

    /// What the floor at a point is, if the capsule fits there.
    pub fn at(&self, feet: Vec3) -> Option<Shade> {
        Some(self.shade_of(self.map().patch_at(feet)?))
    }

    /// The square metres of floor that have a shade.
    pub fn area(&self, shade: Shade) -> f32 {
        let mut area = 0.0;
        for (index, patch) in self.map().patches.iter().enumerate() {
            if self.shade_of(index) == shade {
                area += patch.area();
            }
        }
        area
    }

    /// All floors, shaded.
    pub fn floor_overlay(&self) -> FloorOverlay {
        let mut floor_overlay = FloorOverlay::default();
        for (first, tile) in self.map().tiles.values() {
            for (patch, piece) in self.map().pieces(*first, tile) {
                let shade = self.shade_of(patch);
                floor_overlay.add(Vec3::Y, piece.corners.iter().map(|corner| (*corner, shade)));
            }
        }
        floor_overlay.with_exterior_apart(&self.map().world)
    }

    pub(super) fn is_reached(&self, patch: usize) -> bool {
        self.shade_of(patch) != Shade::Unreached
    }

    pub(super) fn is_trap(&self, patch: usize) -> bool {
        self.shade_of(patch) == Shade::Trap
    }

    fn shade_of(&self, patch: usize) -> Shade {
        self.shades[self.map().island[patch]]
    }

    pub(crate) fn traps(&self) -> impl Iterator<Item = Trap> {
        let map = self.map();
        let mut traps: BTreeMap<usize, (f32, &Patch)> = BTreeMap::new();
        for (index, patch) in map.patches.iter().enumerate() {
            if self.is_trap(index) {
                let (area, largest) = traps.entry(map.island[index]).or_insert((0.0, patch));
                *area += patch.area();
                if patch.cells > largest.cells {
                    *largest = patch;
                }
            }
        }
        traps.into_values().map(|(area, largest)| Trap {
            area,
            at: largest.at,
        })
    }

    /// The reached patches that are nearest to a point, and then a sample of those farther off,
    /// since the nearest may all be behind one wall.
    pub(super) fn patches_near(&self, point: Vec3) -> Vec<usize> {
        let distance = |patch: &usize| self.map().patches[*patch].nearest(point).distance(point);
        let candidates = self.reached.near(point);
        let mut near: Vec<usize> = candidates
            .filter(|patch| distance(patch) <= IN_REACH)
            .collect();
        near.sort_by_cached_key(|patch| distance(patch).to_bits());
        let stride = (near.len() / NEAREST).max(1);
        let sample = near.iter().step_by(stride).skip(1);
        near.iter().take(NEAREST).chain(sample).copied().collect()
    }

    /// A reached patch, and a place on it at which the character touches a gate, or from which it
    /// leaps through that. A place in a trap is taken only if there is no other.
    pub(crate) fn place_for(&self, gate: &Gate) -> Option<PatchPoint> {
        let goal = gates::foot_of(gate);
        let standing = gates::places_within(self.map(), gate)
            .filter(|place| self.is_reached(place.patch))
            .min_by_key(|place| {
                (
                    self.is_trap(place.patch),
                    place.feet.distance(goal).to_bits(),
                )
            });
        if standing.is_some_and(|place| !self.is_trap(place.patch)) {
            return standing;
        }
        let mut near = self.patches_near(goal);
        near.sort_by_key(|patch| self.is_trap(*patch));
        let mut near = near.into_iter();
        match near.find(|patch| gates::can_leap_through(self.map(), gate, *patch)) {
            Some(patch) if standing.is_none() || !self.is_trap(patch) => {
                let feet = self.map().patches[patch].nearest(goal);
                Some(PatchPoint { patch, feet })
            }
            _ => standing,
        }
    }

    /// Whether a character that keeps to reached floors can use a strip.
    pub(crate) fn serves(&self, strip: &Strip) -> bool {
        let map = self.map();
        let radius = map.profile.body.radius;
        let in_front = strip.at(0.5).bottom + strip.out * (radius + CELL / 2.0);
        if strip.class.is_cover()
            && let Some(shade) = self.at(in_front)
        {
            return shade != Shade::Unreached;
        }
        if !map.knows(in_front) {
            return true;
        }
        self.patches_near(in_front).into_iter().any(|patch| {
            let from = map.patches[patch].nearest(in_front);
            plans::is_open(map.rules(), from, in_front - Vec3::Y * radius)
        })
    }

    /// For each unreached island, the two ends of a gap to it that a character which sprints
    /// `faster` times as fast gets across.
    pub(crate) fn narrow_misses(&self, faster: f32) -> Vec<[Vec3; 2]> {
        let rims = self.graph.rims();
        let mut quick = self.map().profile.clone();
        quick.walk.sprint_speed *= faster;
        quick.dash.distance *= faster;

        let island = |segment: usize| rims.segments[segment].island;
        let is_reached = |segment: usize| self.shades[island(segment)] != Shade::Unreached;
        let efforts = NARROW_MISS_FROM..NARROW_MISS_TO * faster;
        let mut pairs: Vec<&Pair> = (rims.pairs.iter().flatten())
            .filter(|pair| is_reached(pair.from) && !is_reached(pair.to))
            .filter(|pair| efforts.contains(&pair.effort))
            .collect();
        pairs.sort_by_key(|pair| (island(pair.to), pair.effort.to_bits()));

        let mut gaps = Vec::new();
        for to_one_island in pairs.chunk_by(|a, b| island(a.to) == island(b.to)) {
            let mut easiest = to_one_island.iter().take(NARROW_MISS_TRIES);
            gaps.extend(easiest.find_map(|pair| self.gap_crossed_by(&quick, **pair)));
        }
        gaps
    }

    /// The two ends of a pair's gap, if another character's utmost leap gets across it.
    fn gap_crossed_by(&self, profile: &Profile, pair: Pair) -> Option<[Vec3; 2]> {
        let map = self.map();
        let rims = self.graph.rims();
        let LeapEnds { from, goal } = rims.ends(map, pair);
        let start = &map.patches[from];
        if !plans::is_open(map.rules(), start.at, goal) {
            return None;
        }
        let rules = Rules::new(&map.world, profile);
        let mut run = Run::new(rules, &map.stepper, State::new(start.at, 0.0));
        let landed = map.fly_with_run_up(&mut run, goal, Plan::utmost(profile))?;
        let has_crossed = map.island[landed] == rims.segments[pair.to].island;
        has_crossed.then_some([start.nearest(goal), goal])
    }
}
