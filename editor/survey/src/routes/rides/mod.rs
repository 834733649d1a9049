//! Rides: ways on which something of the level takes the character from one floor to another.
//!
//! Each kind has a file with the `candidates` that are worth playing, and the pilot that takes one.
//! A level has few, so all are played when its graph is made.

mod jump_pad;
mod ladder;
mod platform;
mod vault;
mod zipline;

use std::collections::BTreeMap;

use glam::Vec3;
use parapet_runtime::movement::{State, TICK_RATE};
use rayon::prelude::*;

use super::Purpose;
use super::leaps::Leap;
use super::map::Map;
use super::pilot;
use super::plans::{Aid, Plan};
use super::run::{Gait, Run};
use crate::monitor::ProgressMonitor;
use crate::tints::TileKey;

/// A ride is tried from the floors of at most this many islands at one place.
const MOST_ISLANDS: usize = 4;
/// A ride is given up after this many ticks.
const MAX_TICKS: u32 = 300 * TICK_RATE;

/// What takes the character, and how.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ride {
    Ladder(ladder::Climb),
    JumpPad(jump_pad::Throw),
    Zipline(zipline::Descent),
    Platform(platform::Passage),
    Vault,
}

/// A ride to try from one patch.
struct Candidate {
    from: usize,
    /// About where it should end.
    goal: Vec3,
    ride: Ride,
}

/// The rides of a map that work.
pub(super) fn find(map: &Map, monitor: &ProgressMonitor) -> Vec<Leap> {
    let _span = tracing::info_span!("rides").entered();
    let mut candidates = ladder::candidates(map);
    candidates.extend(jump_pad::candidates(map));
    candidates.extend(zipline::candidates(map));
    // A recorded input can't wait for a platform.
    if map.purpose != Purpose::Bots {
        candidates.extend(platform::candidates(map));
    }
    let leaps = candidates.into_par_iter().filter_map(|candidate| {
        let plan = Plan {
            aid: Aid::Ride(candidate.ride),
            ..Plan::default()
        };
        (!monitor.is_stopped()).then(|| map.try_plan(candidate.from, candidate.goal, plan))?
    });
    leaps.collect()
}

impl Ride {
    /// Plays it from where the character is, until it is on the ground at the other end.
    pub fn take(self, map: &Map, run: &mut Run, goal: Vec3) -> Option<()> {
        match self {
            Self::Ladder(climb) => climb.take(map, run),
            Self::JumpPad(throw) => throw.take(map, run),
            Self::Zipline(descent) => descent.take(map, run, goal),
            Self::Platform(passage) => passage.take(map, run, goal),
            Self::Vault => vault::take(map, run, goal),
        }
    }
}

/// Of each island within `range` metres of a point, the nearest patch whose nearest place
/// `is_usable` accepts. The nearest come first.
fn floors_near(map: &Map, point: Vec3, range: f32, is_usable: impl Fn(Vec3) -> bool) -> Vec<usize> {
    let distance = |patch: usize| map.patches[patch].nearest(point).distance(point);
    let mut by_island: BTreeMap<usize, usize> = BTreeMap::new();
    let low = TileKey::at(point - range);
    let high = TileKey::at(point + range);
    for (key, (first, tile)) in map.tiles.range(low..=high) {
        if !(low.z..=high.z).contains(&key.z) {
            continue;
        }
        for patch in *first..first + tile.patches.len() {
            if distance(patch) > range || !is_usable(map.patches[patch].nearest(point)) {
                continue;
            }
            let nearest = by_island.entry(map.island[patch]).or_insert(patch);
            if distance(patch) < distance(*nearest) {
                *nearest = patch;
            }
        }
    }
    let mut patches: Vec<usize> = by_island.into_values().collect();
    patches.sort_by(|a, b| distance(*a).total_cmp(&distance(*b)));
    patches.truncate(MOST_ISLANDS);
    patches
}

/// Walks or else leaps toward a goal, until the character is in a state that `is_there` accepts.
/// `open_goal` is the same place, or one beside it that is in the open.
fn get_to(
    map: &Map,
    run: &mut Run,
    [goal, open_goal]: [Vec3; 2],
    is_there: impl Fn(&State) -> bool + Copy,
) -> Option<()> {
    let on_foot = run.attempt(|run| {
        run.walk_until(goal, Gait::CAREFUL, is_there)?;
        is_there(&run.state).then_some(())
    });
    if on_foot.is_some() {
        return on_foot;
    }
    let mut plans = map.plans(run.state.position, open_goal).into_iter();
    plans.find_map(|plan| {
        run.attempt(|run| {
            map.take_run_up(run, goal, plan)?;
            pilot::fly_until(run, goal, plan, &map.hooks, is_there)?;
            is_there(&run.state).then_some(())
        })
    })
}

/// Touches nothing until the character is on the ground.
fn ride_out(map: &Map, run: &mut Run) -> Option<()> {
    for _ in 0..MAX_TICKS {
        if run.state.is_grounded() {
            return Some(());
        }
        if map.world.is_fallen_out(run.state.position) {
            break;
        }
        run.idle()?;
    }
    None
}
