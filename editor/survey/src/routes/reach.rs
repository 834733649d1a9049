//! What is reached from the start, and what has no way onward.

use glam::Vec3;
use parapet_runtime::level::{Gate, Level};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;

use super::CELL;
use super::graph::{Graph, Map};
use super::plans::{self, Plan};
use super::run::Run;
use super::spread::Spread;
use crate::lookup::Lookup;
use crate::tints::Strip;
use crate::wash::{Shade, Wash};
use crate::watch::Watch;

/// A wall or a gate counts as in reach of floor that is within this many metres and in sight of it.
const IN_REACH: f32 = 12.0;
/// So many of the nearest such places are tried.
const NEAREST: usize = 12;

/// Which floors a character gets to from one start.
pub struct Reach {
    graph: Graph,
    /// By island.
    shades: Vec<Shade>,
    /// Finds the patches that are reached.
    reached: Lookup,
}

impl Graph {
    /// Spreads from a start by every move. Gives `None` if it was stopped, or no floor is under the start.
    ///
    /// A way onward leads to the start or to a finish. With no finish reached, the largest floor stands for one.
    pub fn reach(&self, level: &Level, start: Vec3, watch: &Watch) -> Option<Reach> {
        let _span = tracing::info_span!("reach").entered();
        let map = self.map();
        let (first, mut out) = (
            map.island[map.step_off(&mut Run::new(map.rules(), start))?],
            Spread::forward(map),
        );
        out.join(first);
        out.run(None, watch)?;
        let reached = (0..map.patches.len()).filter(|patch| out.joined[map.island[*patch]]);
        let (mut areas, mut back) = (vec![0.0; map.islands], out.backward());
        reached
            .clone()
            .for_each(|patch| areas[map.island[patch]] += map.patches[patch].area());
        let mut reach = Reach {
            graph: self.clone(),
            shades: out
                .joined
                .iter()
                .map(|joined| {
                    if *joined {
                        Shade::Reached
                    } else {
                        Shade::Unreached
                    }
                })
                .collect(),
            reached: Lookup::new(
                IN_REACH,
                reached.map(|patch| (patch, map.patches[patch].at)),
            ),
        };
        let finishes = Gate::all(level)
            .into_iter()
            .filter(|gate| gate.order.is_none());
        let finishes =
            Vec::from_iter(finishes.filter_map(|gate| Some(map.island[reach.place_for(&gate)?.0])));
        let largest = (0..map.islands)
            .max_by(|a, b| f32::total_cmp(&areas[*a], &areas[*b]))
            .filter(|_| finishes.is_empty());
        finishes
            .into_iter()
            .chain(largest)
            .chain([first])
            .for_each(|goal| back.join(goal));
        back.run(None, watch)?;
        let shade = |(reached, onward): (&bool, &bool)| {
            [Shade::Unreached, Shade::Trap, Shade::Reached]
                [usize::from(*reached) + usize::from(*onward)]
        };
        reach.shades = out.joined.iter().zip(&back.joined).map(shade).collect();
        Some(reach)
    }
}

impl Reach {
    /// The graph that it was found in.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// What the floor at a point is, if the body fits there.
    pub fn at(&self, feet: Vec3) -> Option<Shade> {
        self.graph
            .map()
            .patch_at(feet)
            .map(|patch| self.shade_of(patch))
    }

    /// The square metres of floor that have a shade.
    pub fn area(&self, shade: Shade) -> f32 {
        let patches = self.graph.map().patches.iter().enumerate();
        patches
            .filter(|(patch, _)| self.shade_of(*patch) == shade)
            .fold(0.0, |sum, (_, patch)| sum + patch.area())
    }

    /// All floors, shaded.
    pub fn wash(&self) -> Wash {
        let mut wash = Wash::default();
        for (patch, piece) in self
            .graph
            .map()
            .tiles
            .values()
            .flat_map(|(first, tile)| self.graph.map().pieces(*first, tile))
        {
            wash.add(
                Vec3::Y,
                piece.0.iter().map(|corner| (*corner, self.shade_of(patch))),
            );
        }
        wash
    }

    pub(super) fn has(&self, patch: usize) -> bool {
        self.shade_of(patch) != Shade::Unreached
    }

    pub(super) fn is_trap(&self, patch: usize) -> bool {
        self.shade_of(patch) == Shade::Trap
    }

    fn shade_of(&self, patch: usize) -> Shade {
        self.shades[self.graph.map().island[patch]]
    }

    /// For each island that is a trap: its area, and a place on its largest patch.
    pub(crate) fn traps(&self) -> impl Iterator<Item = (f32, Vec3)> {
        let (map, mut traps) = (self.graph.map(), std::collections::BTreeMap::new());
        for (index, patch) in map
            .patches
            .iter()
            .enumerate()
            .filter(|(patch, _)| self.is_trap(*patch))
        {
            let (area, largest) = traps.entry(map.island[index]).or_insert((0.0, *patch));
            (*area, *largest) = (
                *area + patch.area(),
                if patch.cells > largest.cells {
                    *patch
                } else {
                    *largest
                },
            );
        }
        traps.into_values().map(|(area, patch)| (area, patch.at))
    }

    /// The reached patches that are nearest to a point.
    pub(super) fn nearest(&self, point: Vec3) -> Vec<usize> {
        let distance = |patch: &usize| {
            self.graph.map().patches[*patch]
                .nearest(point)
                .distance(point)
        };
        let mut near = Vec::from_iter(
            self.reached
                .near(point)
                .filter(|patch| distance(patch) <= IN_REACH),
        );
        near.sort_by_cached_key(|patch| distance(patch).to_bits());
        // Some from farther off too, since the nearest may all be behind one wall.
        let stride = (near.len() / NEAREST).max(1);
        near.iter()
            .take(NEAREST)
            .chain(near.iter().step_by(stride).skip(1))
            .copied()
            .collect()
    }

    /// Whether a character that keeps to reached floors can use a strip.
    pub(crate) fn serves(&self, strip: &Strip) -> bool {
        let (map, radius) = (self.graph.map(), self.graph.map().profile.body.radius);
        let before = strip.at(0.5).bottom + strip.out * (radius + CELL / 2.0);
        if strip.class.is_cover()
            && let Some(shade) = self.at(before)
        {
            return shade != Shade::Unreached;
        }
        !map.knows(before)
            || self.nearest(before).into_iter().any(|patch| {
                plans::is_open(
                    map.rules(),
                    map.patches[patch].nearest(before),
                    before - Vec3::Y * radius,
                )
            })
    }

    /// For each unreached island, the gap to it that a character which sprints `faster` times as fast gets across.
    pub(crate) fn narrow_misses(&self, faster: f32) -> Vec<[Vec3; 2]> {
        let (map, mut quick) = (self.graph.map(), self.graph.map().profile.clone());
        quick.walk.sprint_speed *= faster;
        quick.dash.distance *= faster;
        let is_reached = |spot: usize| self.shades[map.spots.all[spot].island] != Shade::Unreached;
        let mut pairs = Vec::from_iter(
            map.spots
                .pairs
                .iter()
                .flatten()
                .filter(|pair| is_reached(pair.from) && !is_reached(pair.to)),
        );
        pairs.retain(|pair| (0.7..1.2 * faster).contains(&pair.effort));
        pairs.sort_by_key(|pair| (map.spots.all[pair.to].island, pair.effort.to_bits()));
        let islands =
            pairs.chunk_by(|a, b| map.spots.all[a.to].island == map.spots.all[b.to].island);
        let gap = |pair: &&super::spots::Pair| {
            let (from, goal) = map.spots.ends(map, **pair);
            (lands(map, &quick, from, goal) == Some(map.spots.all[pair.to].island))
                .then(|| [map.patches[from].nearest(goal), goal])
        };
        islands
            .filter_map(|pairs| pairs.iter().take(3).find_map(gap))
            .collect()
    }
}

/// The island on which another character's utmost leap ends.
fn lands(map: &Map, profile: &Profile, from: usize, goal: Vec3) -> Option<usize> {
    let (mut run, plan) = (
        Run::new(Rules::new(&map.world, profile), map.patches[from].at),
        Plan::utmost(profile),
    );
    plans::is_open(map.rules(), run.state.position, goal).then_some(())?;
    map.fly(&mut run, goal, plan, true)
        .map(|patch| map.island[patch])
}
