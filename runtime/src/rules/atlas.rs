//! Keeps what the rules have found in one world for one character. All of it is worked out when first asked for.
//!
//! The survey and the movement modes read the same atlas, so a tint, its reason and the character
//! can't disagree. Each answer depends only on the geometry and the criteria, and never on the order
//! of asking, so it is the same on a server and its clients.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::regions::{Borrowed, Classes, Regions, Runs};
use super::walls::{self, WallShape};
use super::{Criteria, Reach, TileKey};
use crate::world::{Bounds, FaceId, World};

/// The walls of one world, with their classes for one character.
pub struct Atlas {
    pub(super) criteria: Criteria,
    /// By the tiles' place along X. An edit copies only the rows near it.
    rows: RwLock<BTreeMap<i32, Arc<Row>>>,
}

/// By the tiles' place along Z.
type Row = RwLock<BTreeMap<i32, Arc<Slot>>>;

#[derive(Default)]
struct Slot {
    tile: OnceLock<Arc<TileWalls>>,
    /// Walls from before an edit, whose classes still hold if they are found again.
    spare: Mutex<Vec<Wall>>,
}

/// The walls of one tile.
pub struct TileWalls {
    walls: Vec<Wall>,
    owners: Arc<FxHashMap<FaceId, u32>>,
}

/// One wall, with its classes once they have been asked for.
#[derive(Clone)]
pub struct Wall {
    shape: Arc<WallShape>,
    classes: OnceLock<Arc<Classes>>,
    runs: OnceLock<Arc<Runs>>,
    borrowed: OnceLock<Arc<Borrowed>>,
    /// The runs from before an edit, which hold if the walls that they go on to are unchanged.
    earlier_runs: Option<Arc<Runs>>,
}

/// Keeps a wall's tile alive.
pub(super) struct WallHandle {
    pub tile: Arc<TileWalls>,
    pub index: usize,
}

impl Atlas {
    pub(super) fn new(criteria: Criteria) -> Self {
        Self {
            criteria,
            rows: RwLock::default(),
        }
    }

    /// The walls of a tile of the atlas's world.
    pub fn tile(&self, world: &World, key: TileKey) -> Arc<TileWalls> {
        let row = entry(&self.rows, key.x);
        let slot = entry(&row, key.z);
        let tile = slot.tile.get_or_init(|| {
            let spare =
                std::mem::take(&mut *slot.spare.lock().unwrap_or_else(PoisonError::into_inner));
            Arc::new(TileWalls::new(
                walls::find(world, &self.criteria, key),
                spare,
            ))
        });
        tile.clone()
    }

    /// Whether the character has a hook, so that what holds it is tinted.
    pub fn has_hook(&self) -> bool {
        self.criteria.has_hook
    }

    /// The wall that one side of a triangle is part of, within a tile.
    pub(super) fn wall_of(&self, world: &World, key: TileKey, face: FaceId) -> Option<WallHandle> {
        let tile = self.tile(world, key);
        let index = *tile.owners.get(&face)? as usize;
        Some(WallHandle { tile, index })
    }

    /// How far from a change, in metres, a tile may have answers that it alters.
    ///
    /// A wall can be as long as its tile, and a change at one end can move the columns that are read at the other.
    /// That goes for the wall that the change is beside, and for the next, which a run goes on to.
    pub fn edit_reach(&self) -> f32 {
        2.0 * TileKey::SIZE + self.criteria.horizontal_reach()
    }

    /// The atlas for a world that differs only within `changes`. It keeps each answer that they can't alter.
    pub(super) fn after(&self, changes: &[Bounds]) -> Self {
        let mut rows = self
            .rows
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let reach = self.edit_reach();
        let mut near: Vec<(TileKey, Arc<Slot>)> = Vec::new();
        for (&x, row) in &mut rows {
            let places = TileKey::span(x).grown(reach);
            if !changes
                .iter()
                .any(|change| change.min.x <= places.high && change.max.x >= places.low)
            {
                continue;
            }
            let mut slots = row.read().unwrap_or_else(PoisonError::into_inner).clone();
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

        let unchanged = near
            .iter()
            .filter(|(key, slot)| self.is_unchanged(*key, slot, changes));
        let unchanged: FxHashSet<TileKey> = unchanged.map(|(key, _)| *key).collect();
        for (key, slot) in near {
            let slot = self.carried_over(key, &slot, changes, &unchanged);
            rows[&key.x]
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(key.z, Arc::new(slot));
        }
        Self {
            criteria: self.criteria.clone(),
            rows: RwLock::new(rows),
        }
    }

    fn needs_regrouping(&self, key: TileKey, changes: &[Bounds]) -> bool {
        let margin = walls::margin(&self.criteria) + crate::rules::FLUSH;
        changes.iter().any(|change| key.is_near(*change, margin))
    }

    /// The surroundings that a wall's own classes depend on.
    pub fn reach_of(&self, wall: &Wall) -> Reach {
        wall.shape.reach(&self.criteria)
    }

    fn is_touched(&self, wall: &Wall, changes: &[Bounds]) -> bool {
        let reach = self.reach_of(wall);
        changes.iter().any(|change| reach.touches(*change))
    }

    /// Whether a tile surely has the same walls after some changes, with the same classes.
    fn is_unchanged(&self, key: TileKey, slot: &Slot, changes: &[Bounds]) -> bool {
        slot.tile.get().is_some_and(|tile| {
            !self.needs_regrouping(key, changes)
                && !tile.walls.iter().any(|wall| self.is_touched(wall, changes))
        })
    }

    fn carried_over(
        &self,
        key: TileKey,
        slot: &Slot,
        changes: &[Bounds],
        unchanged: &FxHashSet<TileKey>,
    ) -> Slot {
        let carry = |wall: &Wall| {
            if unchanged.contains(&key) {
                Wall {
                    borrowed: wall.borrowed.clone(),
                    ..wall.carried_over(changes, unchanged)
                }
            } else if self.is_touched(wall, changes) {
                Wall::new(wall.shape.clone())
            } else {
                wall.carried_over(changes, unchanged)
            }
        };
        let Some(tile) = slot.tile.get() else {
            let spare = slot.spare.lock().unwrap_or_else(PoisonError::into_inner);
            return Slot {
                tile: OnceLock::new(),
                spare: Mutex::new(spare.iter().map(carry).collect()),
            };
        };
        let walls: Vec<Wall> = tile.walls.iter().map(carry).collect();
        if self.needs_regrouping(key, changes) {
            return Slot {
                tile: OnceLock::new(),
                spare: Mutex::new(walls),
            };
        }
        let tile = TileWalls {
            walls,
            owners: tile.owners.clone(),
        };
        Slot {
            tile: OnceLock::from(Arc::new(tile)),
            spare: Mutex::default(),
        }
    }
}

/// The value for a key, which is made if there is none.
fn entry<T: Default>(map: &RwLock<BTreeMap<i32, Arc<T>>>, key: i32) -> Arc<T> {
    if let Some(value) = map.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
        return value.clone();
    }
    map.write()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(key)
        .or_default()
        .clone()
}

impl TileWalls {
    fn new(found: walls::Found, spare: Vec<Wall>) -> Self {
        let plane_bits = |shape: &WallShape| [shape.plane.origin, shape.plane.out].map(bits);
        let mut spare: FxHashMap<_, Wall> = spare
            .into_iter()
            .map(|wall| (plane_bits(&wall.shape), wall))
            .collect();
        let walls = found.shapes.into_iter().map(|shape| {
            let same = spare
                .remove(&plane_bits(&shape))
                .filter(|wall| *wall.shape == shape);
            same.unwrap_or_else(|| Wall::new(Arc::new(shape)))
        });
        Self {
            walls: walls.collect(),
            owners: Arc::new(found.owners),
        }
    }

    /// Its walls, in an order that depends only on the geometry.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }
}

fn bits(vector: Vec3) -> [u32; 3] {
    vector.to_array().map(f32::to_bits)
}

impl Wall {
    fn new(shape: Arc<WallShape>) -> Self {
        Self {
            shape,
            classes: OnceLock::new(),
            runs: OnceLock::new(),
            borrowed: OnceLock::new(),
            earlier_runs: None,
        }
    }

    /// A copy of a wall whose own surroundings have not changed.
    fn carried_over(&self, changes: &[Bounds], unchanged: &FxHashSet<TileKey>) -> Self {
        let mut wall = Self {
            classes: self.classes.clone(),
            ..Self::new(self.shape.clone())
        };
        let known = self.runs.get().or(self.earlier_runs.as_ref());
        if let Some(runs) = known.filter(|runs| !runs.looked_into(changes)) {
            let is_sure =
                self.runs.get().is_some() && runs.tiles_seen().all(|key| unchanged.contains(&key));
            if is_sure {
                wall.runs = OnceLock::from(runs.clone());
            } else {
                wall.earlier_runs = Some(runs.clone());
            }
        }
        wall
    }

    /// Its plane and its facets.
    pub fn shape(&self) -> &WallShape {
        &self.shape
    }

    /// Where on it each class is. The wall must be one of the tile's, and that one of the atlas's.
    pub fn regions(&self, world: &World, atlas: &Atlas, tile: &TileWalls) -> Regions {
        let borrowed = self.borrowed(world, atlas, tile).clone();
        Regions::new(
            self.classes(world, atlas).clone(),
            self.runs(world, atlas).clone(),
            borrowed,
        )
    }

    pub(super) fn borrowed(
        &self,
        world: &World,
        atlas: &Atlas,
        tile: &TileWalls,
    ) -> &Arc<Borrowed> {
        self.borrowed
            .get_or_init(|| Arc::new(Borrowed::new(world, atlas, self, &tile.walls)))
    }

    pub(super) fn classes(&self, world: &World, atlas: &Atlas) -> &Arc<Classes> {
        self.classes
            .get_or_init(|| Arc::new(Classes::new(world, &atlas.criteria, &self.shape)))
    }

    pub(super) fn runs(&self, world: &World, atlas: &Atlas) -> &Arc<Runs> {
        self.runs.get_or_init(|| match &self.earlier_runs {
            Some(runs) if runs.still_hold(world, atlas) => runs.clone(),
            _ => Arc::new(Runs::new(world, atlas, self)),
        })
    }
}

impl std::ops::Deref for WallHandle {
    type Target = Wall;

    fn deref(&self) -> &Wall {
        &self.tile.walls[self.index]
    }
}
