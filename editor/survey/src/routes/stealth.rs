//! Routes that prefer ground which is out of some threats' sight.

use glam::Vec3;
use parapet_runtime::tactics::{Sight, exposure_toll};
use rayon::prelude::*;

use super::floor::CELL;
use super::graph::Graph;
use super::search::Leg;

/// So many patches are looked at by one thread at a time.
const BATCH: usize = 512;
/// A corner is cut if that costs no more than this many times as much as going round.
const CUT_ALLOWANCE: f32 = 1.05;

impl Graph {
    /// The same graph, whose routes avoid the sight of threats with their feet at these points. It
    /// should have been made for [`Purpose::Stealth`](super::Purpose::Stealth).
    #[must_use]
    pub fn avoiding(mut self, threats: &[Vec3]) -> Self {
        if threats.is_empty() {
            return self;
        }
        let map = self.map();
        let threats = threats.iter();
        let sights: Vec<Sight> = threats
            .map(|it| Sight::of_threat(*it, map.rules()))
            .collect();
        // Each batch has sights of its own, so that no answer depends on the threads.
        let tolls = map.patches.par_chunks(BATCH).flat_map_iter(|patches| {
            let mut sights = sights.clone();
            let patches = patches.iter();
            patches.map(move |patch| exposure_toll(&mut sights, patch.at, !patch.can_stand))
        });
        self.tolls = Some(tolls.collect::<Vec<f32>>().into());
        self
    }

    /// What the cost of a leg is multiplied by.
    pub(super) fn toll(&self, leg: Leg) -> f32 {
        let tolls = self.tolls.as_ref();
        tolls.map_or(1.0, |tolls| tolls[leg.from()].midpoint(tolls[leg.to()]))
    }

    /// Whether a straight walk in place of some legs would be more exposed than they are.
    pub(super) fn cut_is_exposed(&self, from: Vec3, to: Vec3, legs: &[Leg]) -> bool {
        let Some(tolls) = self.tolls.as_ref().filter(|_| legs.len() > 1) else {
            return false;
        };
        let map = self.map();
        let length = |leg: &Leg| {
            map.patches[leg.from()]
                .at
                .distance(map.patches[leg.to()].at)
        };
        let round: f32 = legs.iter().map(|leg| length(leg) * self.toll(*leg)).sum();
        let strides = (from.distance(to) / CELL).ceil();
        let footfalls = (0..strides as u32).map(|it| from.lerp(to, (it as f32 + 0.5) / strides));
        let straight = footfalls.map(|feet| map.patch_at(feet).map_or(1.0, |patch| tolls[patch]));
        // Only the tolls are compared, so that being shorter doesn't buy a look into the open.
        let length_round: f32 = legs.iter().map(length).sum();
        let toll_straight = (straight.sum::<f32>() - strides) * CELL;
        toll_straight > CUT_ALLOWANCE * (round - length_round) + CELL
    }
}
