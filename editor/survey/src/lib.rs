//! Whole-level analysis: which parts of which surfaces are cover, runnable walls and ledges.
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

mod long_runs;
mod overlaps;
mod paint;
mod probe;
mod sweep;
mod tile;
mod tint;
mod walls;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Bounds, World};
pub use probe::Reading;
use rayon::prelude::*;
pub use tile::{Tile, TileKey};
pub use tint::{Class, Tint, Totals};

/// The tints of one world for one character. Cloning is cheap, since tiles are shared.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    world: World,
    profile: Profile,
    tiles: BTreeMap<TileKey, Arc<Tile>>,
    /// The tiles to redo, each with the changes near it.
    stale: BTreeMap<TileKey, Vec<Bounds>>,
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
        let reach = Vec3::splat(Rules::new(world, profile).horizontal_reach(true));
        for change in tile::merged(changes.into_iter()) {
            let region = change.grown(reach);
            let mut keys: BTreeSet<TileKey> =
                self.tiles.keys().filter(|key| key.column(region).touches(region)).copied().collect();
            tile::find_occupied(world, region, &mut keys);
            for key in keys {
                let changes = self.stale.entry(key).or_default();
                *changes = tile::merged(changes.iter().copied().chain([change]));
            }
        }
    }

    /// Redoes up to `count` stale tiles, those nearest to a point first.
    pub fn refresh(&mut self, near: Vec3, count: usize) {
        let mut keys: Vec<TileKey> = self.stale.keys().copied().collect();
        let distance = |key: &TileKey| key.origin().xz().distance_squared(near.xz());
        keys.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        keys.truncate(count);
        let (rules, extent) = (self.rules(), self.world.bounds());
        let redo =
            |key: &TileKey| Tile::survey(rules, *key, extent, self.tiles.get(key).map(Arc::as_ref), &self.stale[key]);
        let fresh: Vec<Tile> = keys.par_iter().with_max_len(1).map(redo).collect();
        for (key, tile) in keys.into_iter().zip(fresh) {
            self.stale.remove(&key);
            if tile.is_empty() {
                self.tiles.remove(&key);
            } else if self.tiles.get(&key).is_none_or(|old| !tile.is_same_as(old)) {
                self.tiles.insert(key, Arc::new(tile));
            }
        }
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
        self.tiles.values().fold(Totals::default(), |sum, tile| sum.plus(tile.totals()))
    }
}
