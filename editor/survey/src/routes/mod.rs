//! Where the character can get, and how. Every move but a plain walk has been played by a stepper.
//!
//! 1. `floor` cuts each tile's floors into square patches on which the capsule fits. `map` holds
//!    those of all tiles, much like a navmesh.
//! 2. `walks` links neighbouring patches. Those that are linked both ways are an island.
//! 3. `rims` pairs up places on the islands' rims, and `plans` says which leaps might join a pair.
//! 4. `pilot` flies a plan, for `leaps`. `spread` tries only the leaps that would join something
//!    new, the easiest first, which gives the `reach`.
//! 5. `rides` plays each ladder, jump pad, zipline and platform, from the floors near it.
//! 6. `search` finds a quick way over all that, and `drive` plays it in one go, giving a `route`.
//!    With `stealth` it keeps out of sight.
//! 7. For bots, `bake` lists the floors that are reached, with `shortcuts` among their leaps, and
//!    `replays` records each leap's input.
//!
//! Each move is cached with the box that it passed through, so an edit redoes only those that it
//! touches. Not finding a way proves nothing: a player may be cleverer than the pilot.

mod arcs;
mod bake;
mod ballistics;
mod drive;
mod exits;
mod floor;
mod footholds;
mod gates;
mod graph;
mod leaps;
mod map;
mod moves;
mod pilot;
mod plans;
mod reach;
mod replays;
mod rides;
mod rims;
mod route;
mod run;
mod search;
mod shortcuts;
mod spread;
mod stealth;
mod walks;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use arcs::{JumpArc, Takeoff};
pub(crate) use floor::CELL;
use floor::FloorTile;
use glam::{Vec3, Vec3Swizzles};
pub use graph::Graph;
use map::{Extent, Map};
use moves::MoveCache;
use parapet_runtime::movement::Stepper;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::baked::MAX_FLOOR_CELLS;
use parapet_runtime::world::World;
use rayon::prelude::*;
pub use reach::Reach;
pub(crate) use reach::Trap;
pub use route::{NoRoute, Route};

use crate::monitor::ProgressMonitor;
use crate::tints::{TileKey, tile};

/// The floors of at most this many tiles are searched, which is a quarter of a square kilometre.
const MAX_TILES: usize = 4096;

/// What a graph is made for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Finding what is reached, and quick routes. Its patches are as large as they can be.
    #[default]
    Routes,
    /// Routes that keep out of sight. Its patches are small enough to be seen or hidden whole.
    Stealth,
    /// Baking tactics. Its patches are as small, and its leaps work by the same input every time.
    Bots,
}

/// What has been learnt about moving through a world, kept from one edit to the next.
#[derive(Default)]
pub struct Routes {
    purpose: Purpose,
    stepper: Stepper,
    world: World,
    profile: Profile,
    floors: BTreeMap<TileKey, Arc<FloorTile>>,
    moves: Arc<MoveCache>,
}

impl Routes {
    /// Routes for a character that has a game's own modes too. Their scripts replay with the same
    /// stepper.
    pub fn with_stepper(stepper: Stepper) -> Self {
        Self {
            stepper,
            ..Self::default()
        }
    }

    /// The same, with graphs for another purpose.
    pub fn for_purpose(self, purpose: Purpose) -> Self {
        Self {
            purpose,
            ..Self::with_stepper(self.stepper)
        }
    }

    /// The graph of a world, or `None` if that was stopped. Of a very large world, it has only the
    /// part around a point.
    pub fn graph(
        &mut self,
        world: &World,
        profile: &Profile,
        around: Vec3,
        monitor: &ProgressMonitor,
    ) -> Option<Graph> {
        let _span = tracing::info_span!("floor graph").entered();
        self.forget_what_changed(world, profile);
        let rules = Rules::new(world, profile);
        let (keys, extent) = tiles_with_floor(rules, around);
        monitor.begin(keys.len());
        self.floors = keys
            .into_par_iter()
            .filter_map(|key| Some((key, self.floor(rules, key, monitor)?)))
            .collect();
        let mut map = Map::new(rules, &self.stepper, &self.floors, &self.moves, extent);
        map.purpose = self.purpose;
        Graph::new(map, monitor)
    }

    /// How many moves have been played since it was made, or since the profile last changed.
    pub fn moves_played(&self) -> usize {
        self.moves.played()
    }

    /// A tile's floor, which is made if it is not known. `None` if the work was stopped.
    fn floor(
        &self,
        rules: Rules,
        key: TileKey,
        monitor: &ProgressMonitor,
    ) -> Option<Arc<FloorTile>> {
        if let Some(known) = self.floors.get(&key) {
            return Some(known.clone());
        }
        monitor.step()?;
        let max_cells = match self.purpose {
            Purpose::Routes => i32::MAX,
            Purpose::Stealth | Purpose::Bots => MAX_FLOOR_CELLS,
        };
        Some(Arc::new(FloorTile::new(rules, key, max_cells)))
    }

    fn forget_what_changed(&mut self, world: &World, profile: &Profile) {
        // The view and the rifle don't bear on movement.
        if self.profile.fingerprint() != profile.fingerprint() {
            *self = Self::with_stepper(self.stepper.clone()).for_purpose(self.purpose);
            self.profile = profile.clone();
        }
        let geometry = self.world.differences(world).triangles.into_iter();
        let changes = tile::merged(geometry.chain(self.world.play_differences(world)));
        let margin = Vec3::splat(2.0 * profile.body.height);
        let bounds = self.world.bounds().union(world.bounds());
        self.floors.retain(|key, _| {
            let column = key.column(bounds);
            !changes
                .iter()
                .any(|change| change.grown(margin).touches(column))
        });
        // A graph that is still in use keeps the old cache, so it can't put stale moves in this.
        self.moves = Arc::new(self.moves.without(&changes));
        self.world = world.clone();
    }
}

/// The tiles to search, nearest to a point first, and how far out they are complete.
fn tiles_with_floor(rules: Rules, center: Vec3) -> (Vec<TileKey>, Extent) {
    let world = rules.world;
    let mut keys = BTreeSet::new();
    if !world.bounds().is_empty() {
        tile::find_holding(world, world.bounds(), &mut keys, |triangle| {
            rules.profile.body.is_floor(triangle.normal.y.abs())
        });
    }
    let distance = |key: &TileKey| key.origin().xz().distance(center.xz());
    let mut keys = Vec::from_iter(keys);
    keys.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let radius = keys.get(MAX_TILES).map_or(f32::INFINITY, distance);
    keys.truncate(MAX_TILES);
    (keys, Extent { center, radius })
}
