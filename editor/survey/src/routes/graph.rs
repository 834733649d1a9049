//! Patches of floor, the walks between them, and the islands that those make.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::level::Tag;
use parapet_runtime::math::flat;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::Polygon;
use parapet_runtime::world::World;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::floor::{CELL, FloorTile, Patch};
use super::moves::{How, Moves};
use super::plans::{Aid, Plan};
use super::run::{Gait, Run};
use super::spots::Spots;
use super::{pilot, plans};
use crate::tints::TileKey;
use crate::watch::Watch;

/// A leap that takes more than this share of its plan's range backs up first.
const RUN_UP: f32 = 0.35;

/// The floor of a plain walk is within this many metres of the feet.
const UNDERFOOT: f32 = 0.01;

/// The patches that one can walk to.
type Walks = SmallVec<[usize; 8]>;

/// Where a character can stand in one world, and where it can walk from there. A clone shares all of it.
#[derive(Clone)]
pub struct Graph(pub(super) Arc<Map>);

pub(crate) struct Map {
    pub(super) world: World,
    pub(super) profile: Profile,
    moves: Arc<Moves>,
    /// Each with the index of its first patch.
    pub tiles: BTreeMap<TileKey, (usize, Arc<FloorTile>)>,
    pub patches: Vec<Patch>,
    /// For each patch: the neighbours that it can walk to, and its island.
    pub(super) walks: Vec<Walks>,
    pub(super) island: Vec<usize>,
    pub(super) islands: usize,
    pub(super) spots: Spots,
    pub(super) hooks: Vec<Vec3>,
    /// Floors within this distance of this point are known.
    extent: (Vec3, f32),
}

/// A leap that has worked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Leap {
    /// The patch that it starts in the middle of, and the one that it comes to rest on.
    pub from: usize,
    pub to: usize,
    pub goal: Vec3,
    pub plan: Plan,
    pub ticks: u64,
}

impl Graph {
    pub(super) fn new(
        rules: Rules,
        floors: &BTreeMap<TileKey, Arc<FloorTile>>,
        moves: Arc<Moves>,
        extent: (Vec3, f32),
        watch: &Watch,
    ) -> Option<Self> {
        let (mut tiles, mut patches, mut hooks) =
            (BTreeMap::new(), Vec::new(), rules.world.hook_points());
        for (key, tile) in floors {
            tiles.insert(*key, (patches.len(), tile.clone()));
            patches.extend(&tile.patches);
            hooks.extend(&tile.hooks);
        }
        let (world, profile, (walks, island, islands, spots)) = (
            rules.world.clone(),
            rules.profile.clone(),
            Default::default(),
        );
        let mut map = Map {
            world,
            profile,
            moves,
            tiles,
            patches,
            walks,
            island,
            islands,
            spots,
            hooks,
            extent,
        };
        watch.begin(2 * map.patches.len());
        let patches = (0..map.patches.len()).into_par_iter();
        let plain = patches
            .clone()
            .map(|patch| watch.step().map(|()| map.plain_walks_from(patch)));
        let plain: Vec<Walks> = plain.collect::<Option<_>>()?;
        let walks = patches.map(|patch| watch.step().map(|()| map.walks_from(patch, &plain)));
        map.walks = walks.collect::<Option<_>>()?;
        map.find_islands();
        map.spots = Spots::new(&map, watch)?;
        (!watch.is_stopped()).then(|| Self(Arc::new(map)))
    }

    pub(crate) fn map(&self) -> &Map {
        &self.0
    }
}

impl Map {
    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    /// Whether the floors around a point have been looked at.
    pub fn knows(&self, point: Vec3) -> bool {
        point.xz().distance(self.extent.0.xz()) < self.extent.1 - TileKey::SIZE
    }

    /// The patches over and under a point.
    pub fn over(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let key = TileKey::at(point);
        self.tiles
            .get(&key)
            .into_iter()
            .flat_map(move |(first, tile)| {
                tile.over(point - key.origin())
                    .iter()
                    .map(move |it| first + *it as usize)
            })
    }

    /// The nearest patch that is about level with a point, and no more than a cell aside.
    pub fn patch_at(&self, feet: Vec3) -> Option<usize> {
        let offset = |patch: &usize| self.patches[*patch].nearest(feet) - feet;
        let around = (0..9).flat_map(|at| {
            self.over(feet + Vec3::new((at / 3 - 1) as f32, 0.0, (at % 3 - 1) as f32) * CELL)
        });
        let level = around.filter(|patch| {
            offset(patch).y.abs()
                <= self.profile.body.step_height + flat(offset(patch)).length() / 2.0
        });
        level.min_by(|a, b| offset(a).length().total_cmp(&offset(b).length()))
    }

    /// For each cell around a patch, the patches there that are not too high or too low to walk to.
    pub(super) fn neighbours(
        &self,
        patch: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let own = self.patches[patch];
        let rise = self.profile.body.step_height
            + 1.2 * CELL * self.profile.body.max_slope.to_radians().tan();
        // Cells touch at their corners too, which matters only where the way is as narrow as one.
        let ends = if own.cells == 1 { -1..2 } else { 0..own.cells };
        let sides = ends
            .flat_map(move |along| [(along, -1), (along, own.cells)])
            .chain((0..own.cells).flat_map(move |along| [(-1, along), (own.cells, along)]));
        sides.map(move |(x, z)| {
            let place = own.corner + Vec2::new(x as f32, z as f32) * CELL;
            let point = Vec3::new(place.x, 0.0, place.y);
            self.over(point).filter(move |other| {
                (self.patches[*other].nearest(point).y - own.nearest(point).y).abs() <= rise
            })
        })
    }

    fn all_neighbours(&self, patch: usize) -> Walks {
        let mut others: Walks = self.neighbours(patch).flatten().collect();
        others.sort_unstable();
        others.dedup();
        others
    }

    fn plain_walks_from(&self, patch: usize) -> Walks {
        let mut others = self.all_neighbours(patch);
        others.retain(|other| self.is_plain_walk(&self.patches[patch], &self.patches[*other]));
        others
    }

    /// Plays the walks that are not plain, unless two plain ones lead there too, as round a corner.
    fn walks_from(&self, patch: usize, plain: &[Walks]) -> Walks {
        let mut others = self.all_neighbours(patch);
        others.retain(|other| {
            if plain[patch].contains(other) {
                return true;
            }
            let from = self.patches[patch];
            let to = self.patches[*other];
            if from.cells == 1
                && to.cells == 1
                && plain[patch].iter().any(|via| plain[*via].contains(other))
            {
                return false;
            }
            let ducks = !(from.can_stand && to.can_stand);
            let play = || {
                let mut run = Run::new(self.rules(), from.at);
                let arrived = run.walk_to(
                    to.at,
                    Gait {
                        ducks,
                        stops: false,
                    },
                );
                (
                    arrived.map(|()| (to.at, run.state.tick)),
                    run.bounds.grown(Vec3::splat(self.reach_of_body())),
                )
            };
            self.moves
                .recall([from.at, to.at], How::Walk { ducks }, play)
                .is_some()
        });
        others
    }

    /// Whether a walk is over level floor with nothing in the way. Most are, and one sweep tells as much as playing them.
    fn is_plain_walk(&self, from: &Patch, to: &Patch) -> bool {
        let body = &self.profile.body;
        let start = from.nearest(to.at);
        let end = to.nearest(start);
        let has_floor = |share: f32| {
            let feet = start.lerp(end, share);
            let floor = self
                .world
                .ray(feet + Vec3::Y * UNDERFOOT, Vec3::NEG_Y, 2.0 * UNDERFOOT);
            floor.is_some_and(|floor| !floor.tags.has(Tag::Hazard))
                && !self.world.is_in_hazard(feet, body)
        };
        let stretches = (start.distance(end) / body.radius).ceil().max(2.0);
        from.can_stand
            && to.can_stand
            && from.is_level_with(to)
            && (1..stretches as u32).all(|index| has_floor(index as f32 / stretches))
            && self.world.is_way_clear(from.at, to.at, body)
    }

    /// How far from the feet geometry can change a tick, the wall rules aside.
    fn reach_of_body(&self) -> f32 {
        self.profile.body.height + self.profile.ledge.reach_up + self.profile.body.radius
    }

    pub(super) fn is_two_way(&self, a: usize, b: usize) -> bool {
        self.walks[a].contains(&b) && self.walks[b].contains(&a)
    }

    fn find_islands(&mut self) {
        self.island = vec![usize::MAX; self.patches.len()];
        for seed in 0..self.patches.len() {
            let mut pending = Vec::from_iter((self.island[seed] == usize::MAX).then_some(seed));
            let island = self.islands;
            self.islands += pending.len();
            while let Some(patch) = pending.pop() {
                if std::mem::replace(&mut self.island[patch], island) != island {
                    pending.extend(self.walks[patch].iter().filter(|other| {
                        self.is_two_way(patch, **other) && self.island[**other] != island
                    }));
                }
            }
        }
    }

    /// Plays a leap until the body is at rest on a patch.
    pub(super) fn fly(
        &self,
        run: &mut Run,
        goal: Vec3,
        plan: Plan,
        backs_up: bool,
    ) -> Option<usize> {
        let offset = goal - run.state.position;
        if backs_up
            && (plan.aid != Aid::None
                || (!plan.eager
                    && plan.effort(&self.profile, flat(offset).length(), offset.y) > RUN_UP))
        {
            pilot::back_up(run, goal, plan)?;
        }
        pilot::fly(run, goal, plan, &self.hooks)?;
        self.settle(run)
    }

    /// Stops, and steps onto the nearest patch.
    pub(super) fn settle(&self, run: &mut Run) -> Option<usize> {
        run.halt()?;
        let patch = self.patch_at(run.state.position)?;
        run.walk_to(
            self.patches[patch].nearest(run.state.position),
            Gait {
                ducks: !self.patches[patch].can_stand,
                stops: true,
            },
        )?;
        Some(patch)
    }

    /// The same at a start, which may be on a lift or a prop. That has no patch, so it walks to one nearby.
    pub(super) fn step_off(&self, run: &mut Run) -> Option<usize> {
        self.settle(run).or_else(|| {
            let around = (0..48).map(|at| {
                Vec2::from_angle(at as f32 * std::f32::consts::FRAC_PI_4)
                    * (1 + at / 8) as f32
                    * CELL
            });
            let mut near = around.filter_map(|offset| {
                self.patch_at(run.state.position + Vec3::new(offset.x, 0.0, offset.y))
            });
            let (from, gait) = (
                run.state.position,
                Gait {
                    ducks: true,
                    stops: true,
                },
            );
            let walk =
                |run: &mut Run, patch: usize| run.walk_to(self.patches[patch].nearest(from), gait);
            let patch =
                near.find(|patch| walk(&mut Run { log: None, ..*run }, *patch).is_some())?;
            walk(run, patch).map(|()| patch)
        })
    }

    /// Tries the plans for a leap until one ends on a patch that `will_do`. Returns all that worked, or `None` if there was no plan.
    pub(super) fn try_leap(
        &self,
        from: usize,
        goal: Vec3,
        will_do: impl Fn(usize) -> bool,
    ) -> Option<Vec<Leap>> {
        let (start, mut leaps) = (self.patches[from].at, Vec::new());
        let plans = plans::choose(
            self.rules(),
            &self.hooks,
            self.patches[from].nearest(goal),
            goal,
        );
        for &plan in &plans {
            let play = || {
                let mut run = Run::new(self.rules(), start);
                let landed = self.fly(&mut run, goal, plan, true);
                let rope = if plan.aid.is_hook() {
                    self.profile.grapple.range()
                } else {
                    0.0
                };
                let reach = self.reach_of_body() + self.rules().horizontal_reach().max(rope);
                (
                    landed.map(|_| (run.state.position, run.state.tick)),
                    run.bounds.grown(Vec3::splat(reach)),
                )
            };
            let landed = self.moves.recall([start, goal], How::Leap(plan), play);
            leaps.extend(landed.and_then(|(feet, ticks)| {
                Some(Leap {
                    from,
                    to: self.patch_at(feet)?,
                    goal,
                    plan,
                    ticks,
                })
            }));
            if leaps.last().is_some_and(|leap| will_do(leap.to)) {
                break;
            }
        }
        (!plans.is_empty()).then_some(leaps)
    }

    /// A tile's pieces of floor, each with its patch. One that has none goes with the nearest, so that shades reach the walls.
    pub fn pieces<'a>(
        &'a self,
        first: usize,
        tile: &'a FloorTile,
    ) -> impl Iterator<Item = (usize, &'a Polygon)> {
        tile.pieces.iter().filter_map(move |(own, piece)| {
            Some((
                own.map(|own| first + own as usize)
                    .or_else(|| self.patch_at(piece.center()))?,
                piece,
            ))
        })
    }
}
