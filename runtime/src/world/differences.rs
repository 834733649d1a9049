//! Where two worlds differ, so that what was worked out for one need only be redone there.

use std::sync::Arc;

use glam::Vec3;

use super::instance::Instance;
use super::movers::Mover;
use super::{Bounds, Cable, JumpPad, World};

/// Where the fixed geometry of two worlds differs.
#[derive(Debug, Clone, Default)]
pub struct Differences {
    /// Boxes that together hold all the triangles that differ.
    pub triangles: Vec<Bounds>,
    /// Boxes that hold all the surface that differs. When a door is moved its whole room gets new
    /// triangles, but only the doorway is new.
    pub surface: Vec<Bounds>,
}

impl World {
    /// Where its fixed geometry differs from another's.
    #[doc(hidden)]
    pub fn differences(&self, other: &Self) -> Differences {
        let mut differences = Differences::default();
        self.add_fixed_not_in(other, &mut differences);
        other.add_fixed_not_in(self, &mut differences);
        differences
    }

    /// Boxes around the differences that matter only in play: hazard markers, jump pads, ziplines
    /// and the paths of platforms.
    #[doc(hidden)]
    pub fn play_differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Bounds> {
        let markers = self.markers_not_in(other).chain(other.markers_not_in(self));
        let paths = self.paths_not_in(other).chain(other.paths_not_in(self));
        markers.chain(paths)
    }

    /// Adds the fixed instances that another world lacks, or has differently.
    fn add_fixed_not_in(&self, other: &Self, differences: &mut Differences) {
        let candidates: Vec<&Instance> = if Arc::ptr_eq(&self.settled, &other.settled) {
            // Both come from one build, so only what was edited since can differ.
            let replaced_there = other.replaced.difference(&self.replaced);
            let settled = replaced_there.map(|index| &self.settled.instances[*index]);
            settled.chain(&self.recent.instances).collect()
        } else {
            self.instances().collect()
        };
        // This setting changes what every surface is.
        let has_same_opt_in = self.wall_run_opt_in == other.wall_run_opt_in;
        for instance in candidates {
            let twin = other.instance_of(instance.node).filter(|_| has_same_opt_in);
            if instance.moves || twin.is_some_and(|twin| twin.same_as(instance)) {
                continue;
            }
            differences.triangles.push(instance.bounds);
            match twin.and_then(|twin| instance.recut_regions(twin)) {
                Some(regions) => differences.surface.extend(regions),
                None => differences.surface.push(instance.bounds),
            }
        }
    }

    fn markers_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Bounds> {
        let hazards = not_in(&self.hazards, &other.hazards);
        let pads = not_in(&self.jump_pads, &other.jump_pads);
        let cables = not_in(&self.cables, &other.cables);
        hazards
            .map(|hazard| Bounds::around(hazard.extremes()))
            .chain(pads.map(JumpPad::bounds))
            .chain(cables.map(Cable::bounds))
    }

    /// A box around the whole path of each mover that another world lacks, or has differently.
    fn paths_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Bounds> {
        let changed = self.movers.iter().filter(|mover| !other.has_mover(mover));
        changed.map(|mover| {
            let travel = mover.shuttle.map_or(Vec3::ZERO, |shuttle| shuttle.by);
            let bounds = mover.instance.bounds;
            bounds.union(bounds.moved(travel))
        })
    }

    fn has_mover(&self, mover: &Mover) -> bool {
        self.movers
            .iter()
            .any(|own| own.shuttle == mover.shuttle && own.instance.same_as(&mover.instance))
    }
}

fn not_in<'a, T: PartialEq>(own: &'a [T], others: &'a [T]) -> impl Iterator<Item = &'a T> {
    own.iter().filter(|item| !others.contains(item))
}
