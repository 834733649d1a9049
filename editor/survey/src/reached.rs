//! A survey without the tints that no player gets to.

use std::sync::Arc;

use parapet_runtime::level::Level;
use parapet_runtime::movement::{Stepper, default_start};
use rayon::prelude::*;

use crate::routes::{Reach, Routes};
use crate::tints::{Class, Painted, Strip, Survey, TileKey, Tint, Totals};
use crate::watch::Watch;

impl Survey {
    /// What its character reaches from where play would begin in its level, searched afresh.
    pub fn reach(&self, level: &Level, watch: &Watch) -> Option<Reach> {
        self.reach_with(level, &Stepper::default(), watch)
    }

    /// The same for a character that has a game's own modes too.
    pub fn reach_with(&self, level: &Level, stepper: &Stepper, watch: &Watch) -> Option<Reach> {
        let start = default_start(level, &self.profile, &self.world)?.position;
        Routes::with_stepper(stepper.clone())
            .graph(&self.world, &self.profile, start, watch)?
            .reach(level, start, watch)
    }

    /// A copy to draw, count or export, without the tints in sealed or unreached space. It can't follow edits.
    #[must_use]
    pub fn only_reached(&self, reach: &Reach) -> Self {
        let tiles = self.tiles.par_iter().map(|(key, tile)| {
            (
                *key,
                Arc::new(tile.with_walls(|painted| kept(*key, painted, reach))),
            )
        });
        Self {
            tiles: tiles.collect(),
            ..self.clone()
        }
    }
}

fn kept(key: TileKey, painted: &Arc<Painted>, reach: &Reach) -> Arc<Painted> {
    let (strips, lost): (Vec<Strip>, Vec<_>) =
        painted.strips.iter().partition(|strip| reach.serves(strip));
    if lost.is_empty() {
        return painted.clone();
    }
    let mut totals = Totals::default();
    for strip in &strips {
        let [bottom, top] = strip.at(0.5);
        totals.add(
            strip.class,
            strip.length()
                * if strip.class == Class::WallRun {
                    top.y - bottom.y
                } else {
                    1.0
                },
        );
    }
    let is_kept = |tint: &&Tint| {
        let own = painted.strip_near(tint.class, tint.outline().center() + key.origin());
        own.map_or(!strips.is_empty(), |own| strips.contains(own))
    };
    Arc::new(Painted {
        tints: painted.tints.iter().filter(is_kept).cloned().collect(),
        strips,
        totals,
        regions: painted.regions.clone(),
        reach: painted.reach,
    })
}
