//! Which parts of which surfaces are cover, runnable walls and ledges.
//!
//! The survey asks the runtime's rules, a column of wall at a time, and keeps the answers as
//! polygons that lie on the level's own triangles. For each tile of the ground plan it:
//!
//! 1. groups the steep triangles into walls that share a plane;
//! 2. reads columns along each wall, and bisects only between columns that differ;
//! 3. joins the columns into trapezoids, and cuts the wall's triangles with them.
//!
//! A tile depends only on the geometry within the rules' reach of it, so after an edit only the
//! tiles in reach are done again, and the result equals a fresh survey's.

mod chains;
mod long_runs;
mod mesh;
mod overlaps;
mod paint;
mod planes;
mod probe;
mod stations;
mod strips;
mod sweep;
pub(crate) mod tile;
mod tint;
mod walls;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
pub use mesh::TintMesh;
pub(crate) use paint::Painted;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Bounds, World};
pub use probe::Reading;
use rayon::prelude::*;
pub(crate) use strips::{MEET, SAME_WAY, Strip};
pub use tile::{Tile, TileKey};
pub use tint::{Class, Tint, Totals};

/// The tints of one world for one character. Cloning is cheap, since tiles are shared.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub(crate) world: World,
    pub(crate) profile: Profile,
    pub(crate) tiles: BTreeMap<TileKey, Arc<Tile>>,
    /// The tiles to redo, each with the changes near it.
    pub(crate) stale: BTreeMap<TileKey, Vec<Bounds>>,
}

/// What one call of [`Survey::refresh`] changed.
#[derive(Debug, Clone)]
pub struct Update {
    world: World,
    profile: Profile,
    /// Each tile as it is now. An empty one is gone.
    tiles: Vec<(TileKey, Arc<Tile>)>,
}

impl Update {
    /// The new mesh of each tile that changed.
    pub fn meshes(&self) -> Vec<(TileKey, TintMesh)> {
        self.tiles
            .par_iter()
            .map(|(key, tile)| (*key, TintMesh::new(*key, tile)))
            .collect()
    }
}

impl Survey {
    /// Surveys a whole world, on all the threads of rayon's current pool.
    pub fn new(world: &World, profile: &Profile) -> Self {
        let mut survey = Self::default();
        survey.retarget(world, profile);
        survey.refresh(Vec3::ZERO, usize::MAX);
        survey
    }

    /// Moves on to a changed world or profile. The tiles that this may change stay as they are, but are stale.
    pub fn retarget(&mut self, world: &World, profile: &Profile) {
        let changes = match self.profile.tints_like(profile) {
            true => self.world.differences(world),
            false => vec![self.world.bounds(), world.bounds()],
        };
        (self.world, self.profile) = (world.clone(), profile.clone());
        let reach = Vec3::splat(Rules::new(world, profile).horizontal_reach());
        for change in tile::merged(changes.into_iter()) {
            let region = change.grown(reach);
            let mut keys: BTreeSet<TileKey> = TileKey::rows(region)
                .flat_map(|row| self.tiles.range(row))
                .map(|(key, _)| *key)
                .collect();
            tile::find_occupied(world, region, &mut keys);
            for key in keys {
                let changes = self.stale.entry(key).or_default();
                *changes = tile::merged(changes.iter().copied().chain([change]));
            }
        }
    }

    /// Redoes up to `count` stale tiles, those nearest to a point first.
    pub fn refresh(&mut self, near: Vec3, count: usize) -> Update {
        let mut keys: Vec<TileKey> = self.stale.keys().copied().collect();
        if count < keys.len() {
            let distance = |key: &TileKey| key.origin().xz().distance_squared(near.xz());
            keys.select_nth_unstable_by(count, |a, b| distance(a).total_cmp(&distance(b)));
            keys.truncate(count);
        }
        let (rules, extent) = (self.rules(), self.world.bounds());
        let redo = |key: &TileKey| {
            let old = self.tiles.get(key).map(Arc::as_ref);
            Some((
                *key,
                Arc::new(Tile::survey(rules, *key, extent, old, &self.stale[key])?),
            ))
        };
        let tiles = keys.par_iter().with_max_len(1).filter_map(redo).collect();
        let update = Update {
            world: self.world.clone(),
            profile: self.profile.clone(),
            tiles,
        };
        keys.iter().for_each(|key| _ = self.stale.remove(key));
        self.follow(&update);
        update
    }

    /// Takes in what another survey has just done, so that a copy on another thread keeps up at little cost.
    pub fn follow(&mut self, update: &Update) {
        (self.world, self.profile) = (update.world.clone(), update.profile.clone());
        for (key, tile) in &update.tiles {
            if tile.is_empty() {
                self.tiles.remove(key)
            } else {
                self.tiles.insert(*key, tile.clone())
            };
        }
    }

    /// The mesh of every tile.
    pub fn meshes(&self) -> Vec<(TileKey, TintMesh)> {
        self.tiles
            .par_iter()
            .map(|(key, tile)| (*key, TintMesh::new(*key, tile)))
            .collect()
    }

    /// Every tint, tile by tile.
    pub fn tints(&self) -> impl Iterator<Item = &Tint> {
        self.tiles.values().flat_map(|tile| tile.tints())
    }

    /// How many tiles are waiting for [`Survey::refresh`].
    pub fn stale_tiles(&self) -> usize {
        self.stale.len()
    }

    /// The tiles that have walls. A tile keeps its address for as long as it is unchanged.
    pub fn tiles(&self) -> &BTreeMap<TileKey, Arc<Tile>> {
        &self.tiles
    }

    /// The world and the character that are surveyed.
    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    /// How much there is of each class.
    pub fn totals(&self) -> Totals {
        self.tiles
            .values()
            .fold(Totals::default(), |sum, tile| sum.plus(tile.totals()))
    }
}
