//! The atlas for an edited world, which keeps each answer that the edit can't have changed.
//!
//! | What was worked out | Is kept if the edit misses |
//! |---|---|
//! | A tile's grouping into walls | The tile and its margin |
//! | A wall's classes | The wall's [`Reach`](crate::rules::Reach) |
//! | Its borrowed cover | Both of those, for every wall of its tile |
//! | Its runs | Its reach, the rays that followed them, and the walls that those met |
//!
//! The grouping is of triangles, and the rest depends only on the surface that they make.

use std::sync::{Arc, Mutex, OnceLock, RwLock};

use rustc_hash::FxHashSet;

use super::{Atlas, Rows, Slot, TileWalls, Wall, lock, read, write};
use crate::rules::{FLUSH, Span, TileKey, walls};
use crate::world::{Bounds, Differences};

/// An edit, as far as it is known which tiles it leaves alone.
struct Edit<'a> {
    changes: &'a Differences,
    /// The tiles near those that surely have the same walls, with the same classes.
    unchanged: FxHashSet<TileKey>,
}

impl Atlas {
    /// How far from a change, in metres, a tile may have answers that it alters.
    ///
    /// A wall can be as long as its tile, and a change at one end can move the columns that are
    /// read at the other. That goes for the wall that the change is beside, and for the next, which
    /// a run goes on to.
    pub fn edit_reach(&self) -> f32 {
        2.0 * TileKey::SIZE + self.criteria.horizontal_reach()
    }

    /// The atlas for a world that differs only within `changes`.
    pub(crate) fn after(&self, changes: &Differences) -> Self {
        let mut rows = read(&self.rows).clone();
        let near = take_slots_near(&mut rows, &changes.triangles, self.edit_reach());
        let mut unchanged = FxHashSet::default();
        for (key, slot) in &near {
            if self.is_unchanged(*key, slot, changes) {
                unchanged.insert(*key);
            }
        }
        let edit = Edit { changes, unchanged };
        for (key, slot) in near {
            let slot = self.slot_after(key, &slot, &edit);
            write(&rows[&key.x]).insert(key.z, Arc::new(slot));
        }
        Self {
            criteria: self.criteria.clone(),
            rows: RwLock::new(rows),
        }
    }

    fn needs_regrouping(&self, key: TileKey, changes: &Differences) -> bool {
        let margin = walls::margin(&self.criteria) + FLUSH;
        changes
            .triangles
            .iter()
            .any(|change| key.is_near(*change, margin))
    }

    fn is_touched(&self, wall: &Wall, changes: &Differences) -> bool {
        let reach = self.reach_of(wall);
        changes.surface.iter().any(|change| reach.touches(*change))
    }

    /// Whether a tile surely has the same walls after some changes, with the same classes.
    fn is_unchanged(&self, key: TileKey, slot: &Slot, changes: &Differences) -> bool {
        let Some(tile) = slot.tile.get() else {
            return false;
        };
        !self.needs_regrouping(key, changes)
            && !tile.walls.iter().any(|wall| self.is_touched(wall, changes))
    }

    fn slot_after(&self, key: TileKey, slot: &Slot, edit: &Edit) -> Slot {
        let Some(tile) = slot.tile.get() else {
            // Nobody has asked for the tile since an earlier edit.
            return Slot::with_spare(self.walls_after(key, &lock(&slot.spare), edit));
        };
        let walls = self.walls_after(key, &tile.walls, edit);
        if self.needs_regrouping(key, edit.changes) {
            return Slot::with_spare(walls);
        }
        let owners = tile.owners.clone();
        Slot {
            tile: OnceLock::from(Arc::new(TileWalls { walls, owners })),
            spare: Mutex::default(),
        }
    }

    /// Copies of a tile's walls, each with the answers that still hold.
    fn walls_after(&self, key: TileKey, walls: &[Wall], edit: &Edit) -> Vec<Wall> {
        let is_tile_unchanged = edit.unchanged.contains(&key);
        let mut copies = Vec::with_capacity(walls.len());
        for wall in walls {
            let mut copy = Wall::new(wall.shape.clone());
            if is_tile_unchanged {
                copy.borrowed = wall.borrowed.clone();
            }
            if is_tile_unchanged || !self.is_touched(wall, edit.changes) {
                copy.classes = wall.classes.clone();
                copy.keep_runs_of(wall, edit);
            }
            copies.push(copy);
        }
        copies
    }
}

impl Slot {
    fn with_spare(walls: Vec<Wall>) -> Self {
        Self {
            tile: OnceLock::new(),
            spare: Mutex::new(walls),
        }
    }
}

impl Wall {
    /// Takes over the runs of the same wall before an edit, which has left its classes alone.
    fn keep_runs_of(&mut self, before: &Self, edit: &Edit) {
        let confirmed = before.runs.get();
        let Some(runs) = confirmed.or(before.earlier_runs.as_ref()) else {
            return;
        };
        if runs.has_ray_through(&edit.changes.surface) {
            return;
        }
        if confirmed.is_some() && runs.tiles_met().all(|key| edit.unchanged.contains(&key)) {
            self.runs = OnceLock::from(runs.clone());
        } else {
            self.earlier_runs = Some(runs.clone());
        }
    }
}

/// Takes out the slots that are within `reach` metres of a change. Their rows are replaced by
/// copies, since the earlier atlas shares them.
fn take_slots_near(rows: &mut Rows, changes: &[Bounds], reach: f32) -> Vec<(TileKey, Arc<Slot>)> {
    let mut near = Vec::new();
    for (&x, row) in rows {
        let places = TileKey::span(x).grown(reach);
        if !changes
            .iter()
            .any(|change| Span::x_of(*change).touches(places))
        {
            continue;
        }
        let mut slots = read(row).clone();
        slots.retain(|&z, slot| {
            let key = TileKey { x, z };
            let is_near = changes.iter().any(|change| key.is_near(*change, reach));
            if is_near {
                near.push((key, slot.clone()));
            }
            !is_near
        });
        *row = Arc::new(RwLock::new(slots));
    }
    near
}
