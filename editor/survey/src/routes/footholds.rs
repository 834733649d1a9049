//! Finds the footholds of a level: the reached floors, and the walls and hooks that lead on.
//!
//! Walls and hooks are chained by the range of a leap, and are not played. So this errs toward
//! calling a place reachable, which suits what it is for: fading tints that surely are not.

use std::collections::BTreeSet;

use glam::Vec3;
use parapet_runtime::rules::Rules;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Reach;
use super::plans::Plan;
use crate::classes::Class;
use crate::monitor::ProgressMonitor;
use crate::tints::{Footholds, LeapTarget, StripColumn, Survey, TileKey, jump_reach};

/// One foothold stands for all the floor in a cube of this side, in metres.
const SPACING: f32 = 2.0;
/// A runnable wall has a foothold this often along it, in metres.
const WALL_SPACING: f32 = 4.0;

impl Reach {
    /// Where the character can leap from. `None` if the work was stopped.
    pub fn footholds(&self, survey: &Survey, monitor: &ProgressMonitor) -> Option<Footholds> {
        let _span = tracing::info_span!("footholds").entered();
        let mut footholds = self.footholds_on_floors(survey);
        let rules = Rules::new(survey.rules().world, &self.graph().map().profile);
        let mut waiting = self.aids(survey);
        let mut tiles_to_try: BTreeSet<TileKey> = waiting.iter().map(tile_of).collect();
        while !tiles_to_try.is_empty() {
            if monitor.is_stopped() {
                return None;
            }
            let is_due = |aid: &LeapTarget| tiles_to_try.contains(&tile_of(aid));
            let arrivals: Vec<Option<Vec3>> = waiting
                .par_iter()
                .map(|aid| is_due(aid).then(|| arrival_at(rules, &footholds, *aid))?)
                .collect();

            let mut gained = BTreeSet::new();
            for (aid, arrival) in std::mem::take(&mut waiting).into_iter().zip(arrivals) {
                match arrival {
                    Some(feet) => {
                        footholds.add(feet);
                        gained.insert(TileKey::at(feet));
                    }
                    None => waiting.push(aid),
                }
            }
            let in_range = gained.iter().flat_map(|key| footholds.tiles_in_range(*key));
            tiles_to_try = in_range.collect();
        }
        Some(footholds)
    }

    fn footholds_on_floors(&self, survey: &Survey) -> Footholds {
        let map = self.graph().map();
        let range = Plan::utmost(&map.profile).range(&map.profile, 0.0);
        let tiles = survey.tiles().keys().copied();
        let searched = tiles.filter(|key| map.knows(key.origin()));
        let mut footholds = Footholds::new(range.unwrap_or(SPACING), searched);
        let mut cubes = FxHashSet::default();
        for (index, patch) in map.patches.iter().enumerate() {
            if self.is_reached(index) && cubes.insert((patch.at / SPACING).floor().as_ivec3()) {
                footholds.add(patch.at);
            }
        }
        footholds
    }

    /// The places at which a leap can go on without landing.
    fn aids(&self, survey: &Survey) -> Vec<LeapTarget> {
        let map = self.graph().map();
        let mut aids = Vec::new();
        for strip in survey.strips() {
            if strip.class != Class::WallRun || !map.profile.wall_run.enabled {
                continue;
            }
            let count = (strip.length() / WALL_SPACING).ceil();
            aids.extend((0..count as u32).map(|index| LeapTarget {
                column: strip.at((index as f32 + 0.5) / count),
                out: strip.out,
            }));
        }
        let grapple = &map.profile.grapple;
        if grapple.enabled {
            aids.extend(map.hooks.iter().map(|hook| LeapTarget {
                column: StripColumn {
                    bottom: *hook - Vec3::Y * grapple.reach,
                    top: *hook - Vec3::Y * grapple.min_length,
                },
                out: Vec3::ZERO,
            }));
        }
        aids
    }
}

/// Where the feet are once a leap has got to a wall or a hook, if one can.
fn arrival_at(rules: Rules, footholds: &Footholds, aid: LeapTarget) -> Option<Vec3> {
    let StripColumn { bottom, top } = aid.column;
    let from = footholds.height_for(rules, aid)?;
    let beside = bottom + aid.out * rules.profile.body.radius;
    (from + jump_reach(rules) >= bottom.y).then(|| beside.with_y(from.min(top.y)))
}

fn tile_of(aid: &LeapTarget) -> TileKey {
    TileKey::at(aid.column.bottom)
}
