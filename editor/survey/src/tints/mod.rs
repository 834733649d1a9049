//! Which parts of which surfaces have each class.
//!
//! The runtime's rules find the walls of each tile of the ground plan, and the regions of each wall
//! that have a class. The survey cuts the walls' triangles with those regions, which gives polygons
//! that lie on the level.
//!
//! After an edit the rules keep each wall that it can't have changed, and the survey keeps that
//! wall's polygons. The result equals a fresh survey's.

mod borders;
mod chains;
mod footholds;
mod mesh;
mod overlaps;
mod paint;
mod probe;
mod strips;
pub(crate) mod tile;
mod tint;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use footholds::Footholds;
pub(crate) use footholds::{LeapTarget, jump_height, jump_reach};
use glam::{Vec3, Vec3Swizzles};
pub use mesh::TintMesh;
pub(crate) use paint::PaintedWall;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
pub use parapet_runtime::rules::bulk::TileKey;
use parapet_runtime::world::{Bounds, Differences, World};
pub use probe::Reading;
use rayon::prelude::*;
pub(crate) use strips::{MAX_JOINT_GAP, SAME_FACING, Strip, StripColumn};
pub use tile::Tile;
pub use tint::Tint;

use crate::classes::Totals;
use crate::monitor::ProgressMonitor;

/// The tints of one world for one character. Cloning is cheap, since tiles are shared.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub(crate) world: World,
    pub(crate) profile: Profile,
    pub(crate) tiles: BTreeMap<TileKey, Arc<Tile>>,
    /// The tiles to redo, each with the changes near it.
    pub(crate) stale: BTreeMap<TileKey, Vec<Bounds>>,
    /// What the meshes fade by. The search for them is slow, so they may be older than the world.
    pub footholds: Arc<Footholds>,
}

/// What one call of [`Survey::refresh`] changed.
#[derive(Debug, Clone)]
pub struct Update {
    world: World,
    profile: Profile,
    footholds: Arc<Footholds>,
    /// Each tile as it is now. An empty one is gone.
    tiles: Vec<(TileKey, Arc<Tile>)>,
}

impl Update {
    /// The new mesh of each tile that changed.
    pub fn meshes(&self) -> Vec<(TileKey, TintMesh)> {
        let rules = Rules::new(&self.world, &self.profile);
        self.tiles
            .par_iter()
            .map(|(key, tile)| (*key, TintMesh::new(*key, tile, rules, &self.footholds)))
            .collect()
    }
}

impl Survey {
    /// Surveys a whole world, on all the threads of rayon's current pool.
    pub fn new(world: &World, profile: &Profile) -> Self {
        Self::monitored(world, profile, &ProgressMonitor::default())
    }

    /// The same, with progress for another thread to follow. If that stops the work, the tiles that
    /// are left stay stale.
    pub fn monitored(world: &World, profile: &Profile, monitor: &ProgressMonitor) -> Self {
        let _span = tracing::info_span!("survey").entered();
        let mut survey = Self {
            world: world.clone(),
            profile: profile.clone(),
            ..Self::default()
        };
        survey.mark_stale(world.bounds(), 0.0);
        survey.redo(survey.stale.keys().copied().collect(), monitor);
        survey
    }

    /// Moves on to a changed world or profile. The tiles that this may change keep their tints,
    /// but are stale until [`Survey::refresh`] redoes them.
    pub fn retarget(&mut self, world: &World, profile: &Profile) {
        let _span = tracing::info_span!("retarget survey").entered();
        let rules = Rules::new(world, profile);
        let changes = if self.rules().has_same_criteria(profile) {
            self.world.differences(world)
        } else {
            let everywhere = vec![self.world.bounds(), world.bounds()];
            Differences {
                triangles: everywhere.clone(),
                surface: everywhere,
            }
        };
        let changes = Differences {
            triangles: tile::merged(changes.triangles.into_iter()),
            surface: tile::merged(changes.surface.into_iter()),
        };
        rules.inherit(self.rules(), &changes);
        self.world = world.clone();
        self.profile = profile.clone();
        let reach = rules.atlas().edit_reach();
        for change in &changes.surface {
            self.mark_stale(*change, reach);
        }
        for region in changes.triangles {
            if !changes.surface.contains(&region) {
                self.mark_regrouped(region.grown(Vec3::splat(reach)));
            }
        }
    }

    /// Marks the tiles that have something in a changed region, and those with tints within
    /// `reach` metres of it.
    fn mark_stale(&mut self, change: Bounds, reach: f32) {
        if change.is_empty() {
            return;
        }
        let within_reach = self.tiles_near(change.grown(Vec3::splat(reach)));
        let mut keys: BTreeSet<TileKey> = within_reach.map(|(key, _)| *key).collect();
        // Which walls a tile has depends on all that is in it or in a margin around it, at any
        // height. So the whole column of each tile near the change is searched.
        let near = change.grown(Vec3::splat(2.0 * self.profile.body.radius));
        let heights = self.world.bounds().union(change);
        let first_column = TileKey::at(near.min).column(heights);
        let last_column = TileKey::at(near.max).column(heights);
        tile::find_tintable(&self.world, first_column.union(last_column), &mut keys);
        for key in keys {
            let changes = self.stale.entry(key).or_default();
            *changes = tile::merged(changes.iter().copied().chain([change]));
        }
    }

    /// Marks the tiles in a region whose walls may be made of other triangles now. Each wall that is
    /// found as it was keeps its tints.
    fn mark_regrouped(&mut self, region: Bounds) {
        let keys: Vec<TileKey> = self.tiles_near(region).map(|(key, _)| *key).collect();
        for key in keys {
            self.stale.entry(key).or_default();
        }
    }

    /// Redoes up to `count` stale tiles, those nearest to a point first.
    pub fn refresh(&mut self, near: Vec3, count: usize) -> Update {
        let _span = tracing::info_span!("refresh survey").entered();
        let mut keys: Vec<TileKey> = self.stale.keys().copied().collect();
        if count < keys.len() {
            let distance = |key: &TileKey| key.origin().xz().distance_squared(near.xz());
            keys.select_nth_unstable_by(count, |a, b| distance(a).total_cmp(&distance(b)));
            keys.truncate(count);
        }
        self.redo(keys, &ProgressMonitor::default())
    }

    fn redo(&mut self, keys: Vec<TileKey>, monitor: &ProgressMonitor) -> Update {
        let rules = self.rules();
        let atlas = rules.atlas();
        let empty = Tile::default();
        monitor.begin(keys.len());
        // One tile a task, since some cost far more than others.
        let outcomes = keys.into_par_iter().with_max_len(1).filter_map(|key| {
            monitor.step()?;
            let old = self.tiles.get(&key).map_or(&empty, Arc::as_ref);
            let changed = old.resurvey(rules, &atlas, key, &self.stale[&key]);
            Some((key, changed))
        });
        let outcomes: Vec<(TileKey, Option<Tile>)> = outcomes.collect();
        let mut update = Update {
            world: self.world.clone(),
            profile: self.profile.clone(),
            footholds: self.footholds.clone(),
            tiles: Vec::new(),
        };
        for (key, changed) in outcomes {
            self.stale.remove(&key);
            if let Some(tile) = changed {
                update.tiles.push((key, Arc::new(tile)));
            }
        }
        self.follow(&update);
        update
    }

    /// Takes in what another survey has just done, so that a copy on another thread keeps up at
    /// little cost.
    pub fn follow(&mut self, update: &Update) {
        self.world = update.world.clone();
        self.profile = update.profile.clone();
        for (key, tile) in &update.tiles {
            if tile.is_empty() {
                self.tiles.remove(key);
            } else {
                self.tiles.insert(*key, tile.clone());
            }
        }
    }

    /// The mesh of every tile.
    pub fn meshes(&self) -> Vec<(TileKey, TintMesh)> {
        self.meshes_where(|_| true)
    }

    /// Takes new footholds, and returns the mesh of each tile that they may fade otherwise.
    pub fn refade(&mut self, footholds: Arc<Footholds>) -> Vec<(TileKey, TintMesh)> {
        let changed = footholds.tiles_changed_since(&self.footholds);
        self.footholds = footholds;
        self.meshes_where(|key| changed.contains(key))
    }

    fn meshes_where(
        &self,
        is_wanted: impl Fn(&TileKey) -> bool + Sync,
    ) -> Vec<(TileKey, TintMesh)> {
        let rules = self.rules();
        self.tiles
            .par_iter()
            .filter(|(key, _)| is_wanted(key))
            .map(|(key, tile)| (*key, TintMesh::new(*key, tile, rules, &self.footholds)))
            .collect()
    }

    /// How many metres a point on a wall is above the highest place from which the character can
    /// leap at it. It is [`TintMesh::OUT_OF_REACH`] if there is no such place.
    pub fn height_above_footholds(&self, point: Vec3, out: Vec3) -> f32 {
        if !self.footholds.knows(TileKey::at(point)) {
            return 0.0;
        }
        let column = StripColumn {
            bottom: point,
            top: point,
        };
        point.y - mesh::leap_height(self.rules(), &self.footholds, LeapTarget { column, out })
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

    /// The tiles that touch a region, seen from above.
    pub(crate) fn tiles_near(
        &self,
        region: Bounds,
    ) -> impl Iterator<Item = (&TileKey, &Arc<Tile>)> {
        TileKey::rows(region).flat_map(|row| self.tiles.range(row))
    }

    /// The world and the character that are surveyed.
    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    /// How much there is of each class.
    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for tile in self.tiles.values() {
            totals += tile.totals();
        }
        totals
    }
}
