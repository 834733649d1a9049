//! A survey without the tints that no player gets to.

use std::sync::Arc;

use parapet_runtime::level::Level;
use parapet_runtime::movement::{Stepper, default_start};
use rayon::prelude::*;

use crate::classes::{Measure, Totals};
use crate::monitor::ProgressMonitor;
use crate::routes::{Reach, Routes};
use crate::tints::{PaintedWall, Strip, Survey, TileKey, Tint};

impl Survey {
    /// What its character reaches from where play would begin in its level, searched afresh.
    pub fn reach(&self, level: &Level, monitor: &ProgressMonitor) -> Option<Reach> {
        self.reach_with(level, &Stepper::default(), monitor)
    }

    /// The same for a character that has a game's own modes too.
    pub fn reach_with(
        &self,
        level: &Level,
        stepper: &Stepper,
        monitor: &ProgressMonitor,
    ) -> Option<Reach> {
        let start = default_start(level, &self.profile, &self.world)?.position;
        Routes::with_stepper(stepper.clone())
            .graph(&self.world, &self.profile, start, monitor)?
            .reach(level, start, monitor)
    }

    /// A copy without the tints in sealed or unreached space, to draw, count or export. It can't
    /// follow edits.
    #[must_use]
    pub fn only_reached(&self, reach: &Reach) -> Self {
        let tiles = self.tiles.par_iter().map(|(key, tile)| {
            let tile = tile.with_walls(|wall| reached_part(*key, wall, reach));
            (*key, Arc::new(tile))
        });
        Self {
            tiles: tiles.collect(),
            ..self.clone()
        }
    }
}

/// A wall with only the strips that a player can use, and the tints on those.
fn reached_part(key: TileKey, wall: &Arc<PaintedWall>, reach: &Reach) -> Arc<PaintedWall> {
    let mut strips = wall.strips.clone();
    strips.retain(|strip| reach.serves(strip));
    if strips.len() == wall.strips.len() {
        return wall.clone();
    }
    let mut totals = Totals::default();
    for strip in &strips {
        totals.add(strip.class, amount_of(strip));
    }
    let kept = |tint: &&Tint| is_on_any(tint, &strips, wall, key);
    Arc::new(PaintedWall {
        tints: wall.tints.iter().filter(kept).cloned().collect(),
        strips,
        extents: wall.extents.clone(),
        totals,
        regions: wall.regions.clone(),
        reach: wall.reach,
    })
}

/// Its length in metres, or its area in square metres if its class is measured so.
fn amount_of(strip: &Strip) -> f32 {
    if strip.class.measure() == Some(Measure::Area) {
        strip.length() * strip.at(0.5).height()
    } else {
        strip.length()
    }
}

/// Whether a tint of a wall belongs to one of the `kept` strips.
fn is_on_any(tint: &Tint, kept: &[Strip], wall: &PaintedWall, key: TileKey) -> bool {
    let center = tint.outline().center() + key.origin();
    match wall.nearest_strip(tint.class, center) {
        Some(own) => kept.contains(own),
        // Barred tints have no strips, and stay if any of their wall does.
        None => !kept.is_empty(),
    }
}
