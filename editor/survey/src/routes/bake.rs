//! The floors that are reached from some places, with their walks and leaps, as a game gets them.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::tactics::baked::{Baked, BakedLeap};
use rayon::prelude::*;

use super::floor::{Patch, is_thrown_from};
use super::graph::Graph;
use super::leaps::Leap;
use super::map::Map;
use super::run::Gait;
use super::shortcuts;
use super::spread::Spread;
use crate::monitor::ProgressMonitor;

impl Graph {
    /// Bakes all that is reached from some seeds, but for cover and fingerprints. It comes with each
    /// patch's floor, if it has one. Gives `None` if it was stopped.
    ///
    /// `vaults` are the two sides of pieces of half cover.
    pub(crate) fn bake(
        &self,
        seeds: &[Vec3],
        vaults: &[[Vec3; 2]],
        monitor: &ProgressMonitor,
    ) -> Option<(Baked, Vec<Option<u32>>)> {
        let _span = tracing::info_span!("bake floors").entered();
        let map = self.map();
        let patches = seeds
            .par_iter()
            .filter_map(|seed| map.step_off(&mut map.run_from(*seed)));
        let islands: Vec<usize> = patches.map(|patch| map.island[patch]).collect();
        let mut outward = Spread::forward(self);
        for &island in &islands {
            outward.join(island);
        }
        outward.run(None, monitor)?;
        let is_reached = outward.joined.clone();
        outward.leaps.extend(shortcuts::find(
            self,
            &is_reached,
            &islands,
            vaults,
            monitor,
        ));
        let leaps = self.with_ways_between(outward, &islands, monitor)?;

        let patches = 0..map.patches.len();
        let reached = Vec::from_iter(patches.filter(|patch| is_reached[map.island[*patch]]));
        let mut floor_of: Vec<Option<u32>> = vec![None; map.patches.len()];
        for (floor, &patch) in (0..).zip(&reached) {
            floor_of[patch] = Some(floor);
        }
        let mut baked = Baked {
            sprint_speed: map.profile.walk.sprint_speed,
            crouch_speed: map.profile.walk.crouch_speed,
            ..Baked::default()
        };
        (baked.floors, baked.walks) = reached
            .into_par_iter()
            .map(|patch| {
                let walks = map.walks[patch].iter().filter_map(|to| floor_of[*to]);
                (baked_floor(map, map.patches[patch]), walks.collect())
            })
            .unzip();
        let leaps = leaps.par_iter();
        baked.leaps = leaps
            .filter_map(|leap| baked_leap(map, leap, &floor_of))
            .collect();
        (!monitor.is_stopped()).then_some((baked, floor_of))
    }

    /// A spread's leaps, and more that lead from each of some islands to the first and back, and
    /// from all that was reached to that.
    fn with_ways_between(
        &self,
        outward: Spread,
        islands: &[usize],
        monitor: &ProgressMonitor,
    ) -> Option<Vec<Leap>> {
        let Some(&first) = islands.first() else {
            return Some(Vec::new());
        };
        let mut from_first = outward.again();
        from_first.join(first);
        from_first.run(None, monitor)?;
        from_first.joined = outward.joined;
        let mut homeward = from_first.backward();
        homeward.join(first);
        homeward.run(None, monitor)?;
        // What has no way to the first may still have one to another.
        for &island in islands {
            homeward.join(island);
        }
        homeward.run(None, monitor)?;
        Some(homeward.leaps)
    }

    /// Where on a patch a character that is put at a point comes to stand.
    pub(crate) fn footing(&self, point: Vec3) -> Option<Vec3> {
        let mut run = self.map().run_from(point);
        self.map().step_off(&mut run)?;
        Some(run.state.position)
    }

    /// Whether the character gets from one place to another by walking straight.
    pub(crate) fn walks_straight(&self, from: Vec3, to: Vec3) -> bool {
        let mut run = self.map().run_from(from);
        run.halt().is_some() && run.walk_to(to, Gait::CAREFUL).is_some()
    }
}

/// A floor is not to be cut across if any corner of it would kill or throw the character.
fn baked_floor(map: &Map, mut patch: Patch) -> Patch {
    let body = &map.profile.body;
    let is_safe = |corner: Vec3| {
        let above = corner + Vec3::Y * body.step_height;
        let below = map.world.ray(above, Vec3::NEG_Y, 2.0 * body.step_height);
        !below.is_some_and(|floor| floor.tags.has(Tag::Hazard))
            && !map.world.is_in_hazard(corner, body)
            && !is_thrown_from(map.rules(), corner)
    };
    patch.is_whole = patch.is_whole && patch.corners().into_iter().all(is_safe);
    patch
}

fn baked_leap(map: &Map, leap: &Leap, floor_of: &[Option<u32>]) -> Option<BakedLeap> {
    floor_of[leap.from]?;
    let replay = map.landing_of(leap.from, leap.goal, leap.plan)?.replay?;
    Some(BakedLeap {
        from: floor_of[map.patch_at(replay.start)?]?,
        to: floor_of[leap.to]?,
        ..BakedLeap::clone(&replay)
    })
}
