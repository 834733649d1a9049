//! The cache of what the rules have found in one world for one character. All of it is worked out
//! when first asked for.
//!
//! The survey and the movement modes read the same atlas, so a tint, its reason and the character
//! can't disagree. Each answer depends only on the geometry and the criteria, and never on the
//! order of asking, so it is the same on a server and its clients.
//!
//! Two classes depend on more than one wall, and are finished here. `runs` keeps the running room
//! that is long enough, for which `follow` goes from wall to wall. `borrowed` adds the cover that a
//! wall has while the body leans on another.

mod borrowed;
mod edits;
mod follow;
mod runs;

use std::collections::BTreeMap;
use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
};

use rustc_hash::FxHashMap;

use self::borrowed::Borrowed;
pub(super) use self::runs::Runs;
use super::regions::{Classes, Region};
use super::walls::{self, WallShape};
use super::{Criteria, Reach, TileKey};
use crate::world::{FaceId, World};

/// The walls of one world, with their classes for one character.
pub struct Atlas {
    pub(super) criteria: Criteria,
    rows: RwLock<Rows>,
}

/// By the tiles' place along X. An edit copies only the rows near it.
type Rows = BTreeMap<i32, Arc<Row>>;
/// By the tiles' place along Z.
type Row = RwLock<BTreeMap<i32, Arc<Slot>>>;

/// The place for one tile's walls.
#[derive(Default)]
struct Slot {
    tile: OnceLock<Arc<TileWalls>>,
    /// Walls from before an edit, whose classes still hold if they are found again.
    spare: Mutex<Vec<Wall>>,
}

/// The walls of one tile.
pub struct TileWalls {
    walls: Vec<Wall>,
    /// For each side of a triangle that is part of a wall, the index of that wall.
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

/// All the regions of one wall.
#[derive(Debug, Clone)]
pub struct Regions {
    classes: Arc<Classes>,
    runs: Arc<Runs>,
    borrowed: Arc<Borrowed>,
}

/// A reference to a wall that keeps its tile alive.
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
            let spare = std::mem::take(&mut *lock(&slot.spare));
            let found = walls::find(world, &self.criteria, key);
            Arc::new(TileWalls::new(found, spare))
        });
        tile.clone()
    }

    /// Whether the character has a hook, so that what holds it is tinted.
    pub fn has_hook(&self) -> bool {
        self.criteria.has_hook
    }

    /// Whether the character climbs a surface with this normal, if that is tagged as a ladder.
    pub fn climbs_ladder(&self, normal: glam::Vec3) -> bool {
        self.criteria.climbs_ladders && self.criteria.wall.is_upright(normal.y)
    }

    /// The wall that one side of a triangle is part of, within a tile.
    pub(super) fn wall_of(&self, world: &World, key: TileKey, face: FaceId) -> Option<WallHandle> {
        let tile = self.tile(world, key);
        let index = *tile.owners.get(&face)? as usize;
        Some(WallHandle { tile, index })
    }

    /// The surroundings that a wall's own classes depend on.
    pub fn reach_of(&self, wall: &Wall) -> Reach {
        wall.shape.reach(&self.criteria)
    }
}

impl TileWalls {
    /// Takes the `spare` wall in place of each that is found just as it was.
    fn new(found: walls::Found, spare: Vec<Wall>) -> Self {
        let mut by_plane = FxHashMap::default();
        for wall in spare {
            by_plane.insert(plane_bits(&wall.shape), wall);
        }
        let mut walls = Vec::with_capacity(found.shapes.len());
        for shape in found.shapes {
            match by_plane.remove(&plane_bits(&shape)) {
                Some(wall) if *wall.shape == shape => walls.push(wall),
                _ => walls.push(Wall::new(Arc::new(shape))),
            }
        }
        Self {
            walls,
            owners: Arc::new(found.owners),
        }
    }

    /// Its walls, in an order that depends only on the geometry.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }
}

/// A wall's plane, in a form that can be hashed.
fn plane_bits(shape: &WallShape) -> [[u32; 3]; 2] {
    [shape.plane.origin, shape.plane.out].map(|vector| vector.to_array().map(f32::to_bits))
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

    /// Its plane and its facets.
    pub fn shape(&self) -> &WallShape {
        &self.shape
    }

    /// Where on it each class is. The wall must be one of the tile's, and that one of the atlas's.
    pub fn regions(&self, world: &World, atlas: &Atlas, tile: &TileWalls) -> Regions {
        Regions {
            borrowed: self.borrowed(world, atlas, tile).clone(),
            classes: self.classes(world, atlas).clone(),
            runs: self.runs(world, atlas).clone(),
        }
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

impl Regions {
    /// Each region. Tags may still rule out its class.
    pub fn iter(&self) -> impl Iterator<Item = &Region> {
        let runs = self.runs.regions.iter();
        let cover = self.borrowed.with_own(&self.classes.cover);
        runs.chain(cover).chain(self.classes.finished_regions())
    }

    /// A number that two `Regions` share only if they are of the same wall, for as long as either
    /// is alive.
    pub fn wall_identity(&self) -> usize {
        Arc::as_ptr(&self.classes).addr()
    }
}

impl std::ops::Deref for WallHandle {
    type Target = Wall;

    fn deref(&self) -> &Wall {
        &self.tile.walls[self.index]
    }
}

/// The value for a key, which is made if there is none.
fn entry<T: Default>(map: &RwLock<BTreeMap<i32, Arc<T>>>, key: i32) -> Arc<T> {
    if let Some(value) = read(map).get(&key) {
        return value.clone();
    }
    write(map).entry(key).or_default().clone()
}

// A thread that panics leaves nothing half changed under these locks, so poison is ignored.

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
