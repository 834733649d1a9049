//! Which neighbouring patches can be walked between, and the islands that those walks make.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Mode, State};
use rayon::prelude::*;

use super::Purpose;
use super::floor::{Patch, is_thrown_from};
use super::map::{Map, PatchList};
use super::moves::{How, Landing, Played};
use super::run::{Gait, Run};
use crate::monitor::ProgressMonitor;

/// The floor of a plain walk is within this many metres of the feet.
const UNDERFOOT: f32 = 0.01;
/// A bot's walk must get within this many metres of its end, this many ticks after nearing it.
const STOPPED_WITHIN: f32 = 0.12;
const STOPPING_TICKS: u32 = 12;

/// For each patch, the neighbours that it can walk to. `None` if the work was stopped.
pub(super) fn find(map: &Map, monitor: &ProgressMonitor) -> Option<Vec<PatchList>> {
    monitor.begin(2 * map.patches.len());
    let plain = for_each_patch(map, monitor, |from, to| {
        is_plain_walk(map, &map.patches[from], &map.patches[to])
    })?;
    for_each_patch(map, monitor, |from, to| can_walk(map, &plain, from, to))
}

/// For each patch, those of its neighbours that `keep` accepts.
fn for_each_patch(
    map: &Map,
    monitor: &ProgressMonitor,
    keep: impl Fn(usize, usize) -> bool + Sync,
) -> Option<Vec<PatchList>> {
    (0..map.patches.len())
        .into_par_iter()
        .map(|patch| {
            monitor.step()?;
            let mut neighbours: PatchList = map.neighbours_by_cell(patch).flatten().collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            neighbours.retain(|other| keep(patch, *other));
            Some(neighbours)
        })
        .collect()
}

/// Whether a walk is over level floor with nothing in the way. Most are, and then one sweep tells
/// as much as playing them.
fn is_plain_walk(map: &Map, from: &Patch, to: &Patch) -> bool {
    if !(from.can_stand && to.can_stand && from.is_level_with(to)) {
        return false;
    }
    let body = &map.profile.body;
    let start = from.nearest(to.at);
    let end = to.nearest(start);
    let strides = (start.distance(end) / body.radius).ceil().max(2.0);
    let mut footfalls = (1..strides as u32).map(|index| start.lerp(end, index as f32 / strides));
    footfalls.all(|feet| has_safe_floor(map, feet)) && map.world.is_path_clear(from.at, to.at, body)
}

fn has_safe_floor(map: &Map, feet: Vec3) -> bool {
    let from = feet + Vec3::Y * UNDERFOOT;
    let floor = map.world.ray(from, Vec3::NEG_Y, 2.0 * UNDERFOOT);
    floor.is_some_and(|floor| !floor.tags.has(Tag::Hazard))
        && !map.world.is_in_hazard(feet, &map.profile.body)
        && !is_thrown_from(map.rules(), feet)
}

/// Plays a walk that is not plain, unless two plain ones lead there too, as round a corner.
fn can_walk(map: &Map, plain: &[PatchList], from: usize, to: usize) -> bool {
    if plain[from].contains(&to) {
        return true;
    }
    let start = &map.patches[from];
    let end = &map.patches[to];
    let are_single_cells = start.cells == 1 && end.cells == 1;
    if are_single_cells && plain[from].iter().any(|via| plain[*via].contains(&to)) {
        return false;
    }
    let ducks = !(start.can_stand && end.can_stand);
    let play = || play_walk(map, start.at, end.at, ducks);
    let landing = map
        .moves
        .get_or_play(start.at, end.at, How::Walk { ducks }, play);
    landing.is_some()
}

fn play_walk(map: &Map, start: Vec3, end: Vec3, ducks: bool) -> Played {
    let mut run = map.run_from(start);
    let arrived = if map.purpose == Purpose::Bots {
        walk_for_bots(&mut run, end, ducks)
    } else {
        let stops = false;
        run.walk_to(end, Gait { ducks, stops })
    };
    Played {
        landing: arrived.map(|()| Landing {
            feet: end,
            ticks: run.state.tick,
            replay: None,
        }),
        depends_on: run.bounds.grown(Vec3::splat(map.reach_of_body())),
    }
}

/// A bot comes at any speed, so for it a walk that leaves the ground is a leap. It must also be
/// able to stop at the end, rather than on the brink above it, or slide off it.
fn walk_for_bots(run: &mut Run, end: Vec3, ducks: bool) -> Option<()> {
    let is_off_its_feet = |state: &State| !matches!(state.mode, Mode::Walk);
    let gait = Gait { ducks, stops: true };
    run.walk_until(end, gait, is_off_its_feet)?;
    for _ in 0..STOPPING_TICKS {
        if is_off_its_feet(&run.state) {
            return None;
        }
        let (direction, distance) = flat(end - run.state.position).normalize_and_length();
        if run.state.position.distance(end) <= STOPPED_WITHIN {
            return Some(());
        }
        run.tick(run.walking_input(direction, distance, gait))?;
    }
    None
}

/// Numbers the islands, by flooding over the walks that go both ways.
pub(super) fn find_islands(map: &mut Map) {
    const UNSET: usize = usize::MAX;
    map.island = vec![UNSET; map.patches.len()];
    let mut pending = Vec::new();
    for seed in 0..map.patches.len() {
        if map.island[seed] != UNSET {
            continue;
        }
        let island = map.island_count;
        map.island_count += 1;
        map.island[seed] = island;
        pending.push(seed);
        while let Some(patch) = pending.pop() {
            for &other in &map.walks[patch] {
                if map.island[other] == UNSET && map.is_two_way(patch, other) {
                    map.island[other] = island;
                    pending.push(other);
                }
            }
        }
    }
}
