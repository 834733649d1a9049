//! The numbers that a level may hold. The reader and the editor both keep to them, so whatever is
//! saved opens again.

use std::ops::RangeInclusive;

use super::MAX_COORDINATE;

/// A coordinate, in metres.
pub const PLACE: RangeInclusive<f32> = -MAX_COORDINATE..=MAX_COORDINATE;
/// A node's place in its parent, which may be in any unit.
pub const LOCAL_PLACE: RangeInclusive<f32> = -1e6 * MAX_COORDINATE..=1e6 * MAX_COORDINATE;
/// A side of a block or of a marker, in metres.
pub const SIZE: RangeInclusive<f32> = 0.001..=5000.0;
/// A scale, apart from its sign.
pub const SCALE: RangeInclusive<f32> = 1e-6..=1e6;
/// How far a curved wall bends, in degrees.
pub const BEND: RangeInclusive<f32> = 1.0..=359.0;
/// A window's sill, in metres.
pub const SILL: RangeInclusive<f32> = 0.0..=5000.0;
/// How thick a wall is, or a room's walls are, in metres.
pub const THICKNESS: RangeInclusive<f32> = 0.01..=100.0;
/// A coordinate of a point of an outline or a path, from its block's origin, in metres.
pub const POINT: RangeInclusive<f32> = -*SIZE.end()..=*SIZE.end();
/// What one repeat of a material covers, in metres.
pub const MATERIAL_SIZE: RangeInclusive<f32> = 0.01..=5000.0;
/// How long a platform travels, in seconds.
pub const TRAVEL: RangeInclusive<f32> = 0.1..=3600.0;
/// How long it waits, in seconds.
pub const WAIT: RangeInclusive<f32> = 0.0..=3600.0;
/// A prop's mass, in kilograms.
pub const MASS: RangeInclusive<f32> = 0.1..=100_000.0;
/// A checkpoint's number.
pub const ORDER: RangeInclusive<f32> = 1.0..=100_000.0;
/// A light's brightness, in lumens.
pub const LUMENS: RangeInclusive<f32> = 0.0..=1e9;
/// A light's reach, in metres.
pub const RANGE: RangeInclusive<f32> = 0.1..=1000.0;
/// How far a jump pad's arc rises above its ends, in metres.
pub const RISE: RangeInclusive<f32> = 0.2..=100.0;

/// The points of an outline or a path.
pub const POINTS: usize = 2000;
/// The clips of a block.
pub const CLIPS: usize = 64;
/// The rooms and cuts that overlap one block.
pub const OVERLAPS_OF_BLOCK: usize = 10_000;
/// The same, added up over a level's blocks.
pub const OVERLAPS: usize = 200_000;
/// How many groups an object can be in, each within the one before.
pub const GROUP_DEPTH: usize = 16;

/// How deep prefabs can be nested.
pub const PREFAB_DEPTH: usize = 16;
/// The objects that a level's prefabs and imports bring, counting each copy.
pub const MEMBERS: usize = 200_000;
/// The classes of a game.
pub const CLASSES: usize = 2000;
/// The fields of a class.
pub const FIELDS: usize = 200;

/// The file of a material or of a sketch, in bytes.
pub const PICTURE_BYTES: u64 = 256 << 20;
/// A glTF file, or all its buffers, in bytes.
pub const FILE_BYTES: u64 = 2 << 30;
/// The triangles of a file or a level, counting each instance.
pub const TRIANGLES: usize = 50_000_000;
/// The nodes of a file, counting each GPU instance.
pub const NODES: usize = 1_000_000;
/// How deep a file's nodes may be nested.
pub const NESTING: usize = 1000;

/// The faces of one brush of a Quake map. A brush's cost grows with the square of this.
pub const BRUSH_FACES: usize = 1024;
/// The faces of all brushes of a Quake map.
pub const MAP_FACES: usize = 1_000_000;
/// The entities of a Quake map, counting layers and groups.
pub const MAP_ENTITIES: usize = 200_000;

// A convex solid has fewer than four triangles for each face, and an entity makes at most four
// nodes. So a map that is too large is refused before any geometry is made.
const _: () = assert!(4 * MAP_FACES <= TRIANGLES && 4 * MAP_ENTITIES <= NODES);
