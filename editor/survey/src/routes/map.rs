//! The patches of floor of a whole world, and finding them by place. A patch is known by its index.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{State, Stepper};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::Polygon;
use parapet_runtime::world::World;
use smallvec::SmallVec;

use super::Purpose;
use super::floor::{CELL, FloorTile, Patch};
use super::moves::MoveCache;
use super::run::Run;
use crate::tints::TileKey;

/// Neighbours may differ in height by a step, and by the steepest slope over this many cells.
const SLOPE_CELLS: f32 = 1.2;

/// The indices of a few patches.
pub(super) type PatchList = SmallVec<[usize; 8]>;

/// A place for the feet, with the index of the patch that it is on.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PatchPoint {
    pub patch: usize,
    pub feet: Vec3,
}

pub(crate) struct Map {
    pub(super) world: World,
    pub(super) profile: Profile,
    pub stepper: Stepper,
    pub(super) purpose: Purpose,
    pub(super) moves: Arc<MoveCache>,
    /// Each with the index of its first patch.
    pub tiles: BTreeMap<TileKey, (usize, Arc<FloorTile>)>,
    pub patches: Vec<Patch>,
    /// For each patch, the neighbours that it can walk to.
    pub(super) walks: Vec<PatchList>,
    /// For each patch, its island.
    pub(super) island: Vec<usize>,
    pub(super) island_count: usize,
    /// Places where the hook holds.
    pub(super) hooks: Vec<Vec3>,
    extent: Extent,
}

/// The circle, seen from above, that holds the tiles whose floors are known.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub center: Vec3,
    pub radius: f32,
}

impl Map {
    /// A map that has no walks or islands yet.
    pub(super) fn new(
        rules: Rules,
        stepper: &Stepper,
        floors: &BTreeMap<TileKey, Arc<FloorTile>>,
        moves: &Arc<MoveCache>,
        extent: Extent,
    ) -> Self {
        let mut tiles = BTreeMap::new();
        let mut patches = Vec::new();
        let mut hooks = rules.world.hook_points();
        for (key, tile) in floors {
            tiles.insert(*key, (patches.len(), tile.clone()));
            patches.extend(&tile.patches);
            hooks.extend(&tile.hooks);
        }
        Self {
            world: rules.world.clone(),
            profile: rules.profile.clone(),
            stepper: stepper.clone(),
            purpose: Purpose::default(),
            moves: moves.clone(),
            tiles,
            patches,
            walks: Vec::new(),
            island: Vec::new(),
            island_count: 0,
            hooks,
            extent,
        }
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    /// A character at rest, to try something with.
    pub(super) fn run_from(&self, feet: Vec3) -> Run<'_> {
        Run::new(self.rules(), &self.stepper, State::new(feet, 0.0))
    }

    /// How many metres from the feet geometry can change a tick, the wall rules aside.
    pub(super) fn reach_of_body(&self) -> f32 {
        self.profile.body.height + self.profile.ledge.reach_up + self.profile.body.radius
    }

    /// Whether the floors around a point have been looked at.
    pub fn knows(&self, point: Vec3) -> bool {
        point.xz().distance(self.extent.center.xz()) < self.extent.radius - TileKey::SIZE
    }

    /// The patches over and under a point.
    pub fn over(&self, point: Vec3) -> impl Iterator<Item = usize> {
        let key = TileKey::at(point);
        let (first, in_tile) = match self.tiles.get(&key) {
            Some((first, tile)) => (*first, tile.over(point - key.origin())),
            None => (0, &[][..]),
        };
        in_tile.iter().map(move |patch| first + *patch as usize)
    }

    /// The nearest patch that is about level with a point, and no more than a cell aside.
    pub fn patch_at(&self, feet: Vec3) -> Option<usize> {
        let mut nearest = None;
        let mut least_distance = f32::INFINITY;
        for x in [-CELL, 0.0, CELL] {
            for z in [-CELL, 0.0, CELL] {
                for patch in self.over(feet + Vec3::new(x, 0.0, z)) {
                    let offset = self.patches[patch].nearest(feet) - feet;
                    let max_rise = self.profile.body.step_height + flat(offset).length() / 2.0;
                    if offset.y.abs() <= max_rise && offset.length() < least_distance {
                        least_distance = offset.length();
                        nearest = Some(patch);
                    }
                }
            }
        }
        nearest
    }

    /// For each cell around a patch, the patches there that are not too high or low to walk to.
    pub(super) fn neighbours_by_cell(
        &self,
        patch: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let own = self.patches[patch];
        let body = &self.profile.body;
        let max_rise = body.step_height + SLOPE_CELLS * CELL * body.max_slope.to_radians().tan();
        cells_around(own.cells).map(move |cell| {
            let place = own.first_cell + cell * CELL;
            let point = Vec3::new(place.x, 0.0, place.y);
            self.over(point).filter(move |other| {
                let rise = self.patches[*other].nearest(point).y - own.nearest(point).y;
                rise.abs() <= max_rise
            })
        })
    }

    pub(super) fn is_two_way(&self, a: usize, b: usize) -> bool {
        self.walks[a].contains(&b) && self.walks[b].contains(&a)
    }

    /// A tile's pieces of floor, each with its patch. One that has none goes with the nearest, so
    /// that shades reach the walls.
    pub fn pieces<'a>(
        &'a self,
        first: usize,
        tile: &'a FloorTile,
    ) -> impl Iterator<Item = (usize, &'a Polygon)> {
        tile.pieces.iter().filter_map(move |piece| {
            let patch = match piece.patch {
                Some(own) => first + own as usize,
                None => self.patch_at(piece.polygon.center())?,
            };
            Some((patch, &piece.polygon))
        })
    }
}

/// The cells that touch a square of this many cells a side, counted from its first.
fn cells_around(side: i32) -> impl Iterator<Item = Vec2> {
    // Cells touch at their corners too, which matters only where the way is as narrow as one.
    let columns = if side == 1 { -1..2 } else { 0..side };
    let before_and_behind = columns.flat_map(move |x| [[x, -1], [x, side]]);
    let left_and_right = (0..side).flat_map(move |z| [[-1, z], [side, z]]);
    before_and_behind
        .chain(left_and_right)
        .map(|[x, z]| Vec2::new(x as f32, z as f32))
}
