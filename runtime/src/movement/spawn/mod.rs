//! Choosing where play begins.

mod enclosure;
mod guess;
mod nearby;

pub use nearby::{nearest_floor, start_near};

use crate::level::{Level, Start};
use crate::profile::Profile;
use crate::world::World;

/// The level's own start or, if it has none, a floor that is roomy, central, at the usual height
/// and among walls.
pub fn default_start(level: &Level, profile: &Profile, world: &World) -> Option<Start> {
    level
        .start()
        .or_else(|| guess::likely_start(profile, world))
}

/// So many yaws, evenly round.
fn compass(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |turn| turn as f32 * 360.0 / count as f32)
}
