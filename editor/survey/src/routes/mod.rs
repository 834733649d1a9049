//! Where the character can get, and how. Every move but a plain walk has been played through `step`.
//!
//! 1. `floor` cuts each tile's floors into square patches on which the body fits.
//! 2. `graph` walks between neighbouring patches. Those that are joined both ways are an island.
//! 3. `spots` pairs up places on the islands' rims, and `plans` says which leaps might join a pair.
//! 4. `pilot` flies a plan. `reach` tries only the leaps that would join something new, the easiest first.
//! 5. `search` finds a quick way over all that, and `drive` plays it in one go, which gives a `route`.
//!
//! Each move is remembered with the box that it passed through, so an edit redoes only those that it touches.
//! Not finding a way proves nothing: a player may be cleverer than the pilot, and platforms are not ridden.

mod arcs;
mod ballistics;
mod drive;
mod floor;
mod gates;
mod graph;
mod moves;
mod pilot;
mod plans;
mod reach;
mod route;
mod run;
mod search;
mod spots;
mod spread;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use arcs::{Arc as JumpArc, Takeoff};
pub(crate) use floor::CELL;
use floor::FloorTile;
use glam::{Vec3, Vec3Swizzles};
pub use graph::Graph;
use moves::Moves;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use rayon::prelude::*;
pub use reach::Reach;
pub use route::{NoRoute, Route};

use crate::tints::{TileKey, tile};
use crate::watch::Watch;

/// The floors of at most this many tiles are searched, which is a quarter of a square kilometre.
const MOST_TILES: usize = 4096;

/// What has been learnt about moving through a world, kept from one edit to the next.
#[derive(Default)]
pub struct Routes {
    world: World,
    profile: Profile,
    floors: BTreeMap<TileKey, Arc<FloorTile>>,
    moves: Arc<Moves>,
}

impl Routes {
    /// The graph of a world, or `None` if that was stopped. Of a very large one, only the part around a point.
    pub fn graph(
        &mut self,
        world: &World,
        profile: &Profile,
        around: Vec3,
        watch: &Watch,
    ) -> Option<Graph> {
        let _span = tracing::info_span!("floor graph").entered();
        self.retarget(world, profile);
        let mut keys = BTreeSet::new();
        if !world.bounds().is_empty() {
            tile::find_holding(world, world.bounds(), &mut keys, |triangle| {
                profile.body.is_floor(triangle.normal.y.abs())
            });
        }
        let (mut keys, distance) = (Vec::from_iter(keys), |key: &TileKey| {
            key.origin().xz().distance(around.xz())
        });
        keys.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let extent = keys.get(MOST_TILES).map_or(f32::INFINITY, distance);
        keys.truncate(MOST_TILES);
        let (rules, known) = (Rules::new(world, profile), &self.floors);
        watch.begin(keys.len());
        let floor = |key: TileKey| {
            let make = || watch.step().map(|()| Arc::new(FloorTile::new(rules, key)));
            Some((key, known.get(&key).cloned().or_else(make)?))
        };
        self.floors = keys.into_par_iter().filter_map(floor).collect();
        Graph::new(
            rules,
            &self.floors,
            self.moves.clone(),
            (around, extent),
            watch,
        )
    }

    /// How many moves have been played since it was made, or since the profile last changed.
    pub fn moves_played(&self) -> usize {
        self.moves.played()
    }

    fn retarget(&mut self, world: &World, profile: &Profile) {
        if self.profile != *profile {
            *self = Self {
                profile: profile.clone(),
                ..Self::default()
            };
        }
        let changes = tile::merged(
            self.world
                .differences(world)
                .into_iter()
                .chain(self.world.play_differences(world)),
        );
        let (reach, extent) = (
            Vec3::splat(2.0 * profile.body.height),
            self.world.bounds().union(world.bounds()),
        );
        self.floors.retain(|key, _| {
            !changes
                .iter()
                .any(|change| change.grown(reach).touches(key.column(extent)))
        });
        // A graph that is still in use keeps the old moves, so that it can't teach the new world anything stale.
        (self.world, self.moves) = (world.clone(), Arc::new(self.moves.without(&changes)));
    }
}
