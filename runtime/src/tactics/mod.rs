//! What a game's AI asks of a level: where to take cover, how to get there, and with what input.
//!
//! [`Tactics`] are baked for one level and one profile by `parapet export LEVEL --out F.tactics`,
//! so a game needs no survey. Points are feet, and a threat sees from the profile's eye height
//! above its point.
//!
//! | To | Use |
//! |---|---|
//! | Find cover | [`Tactics::cover`], and [`Claims`] to keep two bots from one [`Spot`] |
//! | Find a way | [`Tactics::path`] |
//! | Go there | A [`Follower`], which gives [`Input`](crate::movement::Input) as a player does |
//! | Ask who sees what | [`Sight`] |
//!
//! ```no_run
//! use parapet_runtime::glam::Vec3;
//! use parapet_runtime::movement::{State, step};
//! use parapet_runtime::tactics::{CoverQuery, Follower, Progress, Tactics};
//! use parapet_runtime::{level::Level, profile::Profile, rules::Rules, world::World};
//!
//! # let level = Level::default();
//! let profile = Profile::default();
//! let world = World::new(&level, &profile);
//! let rules = Rules::new(&world, &profile);
//! let tactics = Tactics::load("arena.tactics", &level, &profile)?;
//!
//! let mut bot = State::new(Vec3::new(0.0, 0.0, 17.0), 0.0);
//! let threats = [Vec3::new(5.0, 2.0, -15.5)];
//! let mut follower = Follower::new(&tactics);
//! if let Some(spot) = tactics.cover(&CoverQuery::new(bot.position, threats), rules).next() {
//!     follower.take_cover(spot, threats);
//! }
//! while follower.progress() == Progress::Moving {
//!     let input = follower.input(&bot, rules, &[]);
//!     (bot, _) = step(&bot, &input, &profile, &world);
//! }
//! # Ok::<(), parapet_runtime::FileError>(())
//! ```

#[doc(hidden)]
pub mod baked;
mod claims;
mod cover;
mod file;
mod follower;
mod gait;
mod landmarks;
mod network;
mod patch;
mod path;
mod search;
mod sight;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use baked::Baked;
pub use claims::Claims;
pub use cover::{CoverQuery, Spot, Spots};
#[doc(hidden)]
pub use follower::peeking_input;
pub use follower::{Follower, Progress};
#[doc(hidden)]
pub use gait::{Gait, Pace, REST_SPEED};
use landmarks::Landmarks;
#[doc(hidden)]
pub use network::{Link, Network};
#[doc(hidden)]
pub use patch::{CELL, Patch};
#[doc(hidden)]
pub use path::exposure_toll;
pub use path::{Path, PathQuery};
use search::ScratchPool;
pub use sight::Sight;

/// The floors, leaps and cover of one level, for one profile.
///
/// A clone is cheap, and any number of threads may ask at once.
#[derive(Clone)]
pub struct Tactics(Arc<Shared>);

/// Counts the tactics that have been loaded.
static LOADED: AtomicU64 = AtomicU64::new(0);

struct Shared {
    /// Tells its paths and spots from those of others, whose indices mean nothing here.
    id: u64,
    network: Network,
    landmarks: Landmarks,
    scratch: ScratchPool,
}

impl Tactics {
    /// Indexes what has been baked. Its indices must be in range.
    #[doc(hidden)]
    pub fn from_baked(baked: Baked) -> Self {
        let network = Network::new(baked);
        let scratch = ScratchPool::default();
        let landmarks = Landmarks::new(&network, &scratch);
        Self(Arc::new(Shared {
            id: LOADED.fetch_add(1, Ordering::Relaxed),
            network,
            landmarks,
            scratch,
        }))
    }

    /// The floors, with their links.
    #[doc(hidden)]
    pub fn network(&self) -> &Network {
        &self.0.network
    }
}

impl fmt::Debug for Tactics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let baked = &self.network().baked;
        formatter
            .debug_struct("Tactics")
            .field("floors", &baked.floors.len())
            .field("leaps", &baked.leaps.len())
            .field("spots", &baked.spots.len())
            .finish()
    }
}
