//! A tile's tints as one batch of triangles, ready for any renderer.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::bulk::Span;

use super::{Class, Tile, TileKey};
use crate::fan::fan;

/// A tint over a void counts as this many metres above a floor.
const NO_FLOOR: f32 = 1000.0;

/// The triangles of one tile's tints, relative to the tile's origin and in the order of [`Class::ALL`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TintMesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// For each: its class's index, 1 if a tag rules that out, its height above the floor, and its place along the wall.
    pub facts: Vec<[f32; 4]>,
    /// For each: which way across the ground, from 0 at a tint's top to 1 at its foot, it is moved to show from above.
    pub flares: Vec<Vec2>,
    /// For each: the normal, as long as the tint may be under the mesh that is drawn.
    pub lifts: Vec<Vec3>,
    /// Three for each triangle, counter-clockwise.
    pub indices: Vec<u32>,
}

impl TintMesh {
    pub(crate) fn new(key: TileKey, tile: &Tile) -> Self {
        let mut mesh = Self::default();
        for (index, class) in Class::ALL.into_iter().enumerate() {
            for tint in tile.tints().filter(|tint| tint.class == class) {
                let first = mesh.positions.len() as u32;
                // Stripes go by a world axis, so that they run on unbroken over bumps, curves and tiles.
                let along = if tint.normal.x.abs() > tint.normal.z.abs() + 0.01 {
                    Vec3::Z
                } else {
                    Vec3::X
                };
                let heights = Span::over(tint.corners().map(|(corner, _)| corner.y));
                for (corner, above_floor) in tint.corners() {
                    mesh.flares.push(
                        tint.normal.xz() * (heights.high - corner.y)
                            / heights.length().max(TOLERANCE),
                    );
                    mesh.positions.push(corner);
                    mesh.lifts.push(tint.normal * tint.error);
                    mesh.facts.push([
                        index as f32,
                        tint.barred.into(),
                        above_floor.min(NO_FLOOR),
                        along.dot(corner + key.origin()),
                    ]);
                }
                mesh.indices
                    .extend(fan(first, mesh.positions.len()).flatten());
            }
        }
        mesh
    }
}
