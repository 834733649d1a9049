//! A tile's tints as one batch of triangles, ready for any renderer.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::bulk::Span;
use parapet_runtime::world::World;

use super::{Tile, TileKey, Tint};
use crate::classes::Class;
use crate::fan::fan;

/// A tint over a void counts as this many metres above a floor, since a shader can't interpolate
/// infinity.
const HEIGHT_OVER_VOID: f32 = 1000.0;
/// How much more a normal must face X than Z for its stripes to run along Z. Without it, rounding
/// would pick a different axis for each facet of a wall at 45°.
const AXIS_BIAS: f32 = 0.01;

/// The triangles of one tile's tints, in the order of [`Class::ALL`]. Each list but those of
/// indices has one entry for each vertex.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TintMesh {
    /// Relative to the tile's origin.
    pub positions: Vec<Vec3>,
    /// A shader's vector of: the [`Class::index`]; 1 if a tag rules that class out, else 0; the
    /// metres above the floor; and the metres along the wall.
    pub facts: Vec<[f32; 4]>,
    /// Which way across the ground the vertex is moved, so that its tint shows from straight above.
    /// Its length goes from 0 at the tint's top to 1 at its foot.
    pub flares: Vec<Vec2>,
    /// The normal, scaled by how far the tint may be under the mesh that is drawn.
    pub lifts: Vec<Vec3>,
    /// Three for each triangle, counter-clockwise.
    pub indices: Vec<u32>,
    /// The same for the triangles on the exteriors of rooms, which a cutaway hides.
    pub exterior_indices: Vec<u32>,
}

impl TintMesh {
    pub(crate) fn new(key: TileKey, tile: &Tile, world: &World) -> Self {
        let mut mesh = Self::default();
        for class in Class::ALL {
            for tint in tile.tints().filter(|tint| tint.class == class) {
                mesh.add(key, tint, world);
            }
        }
        mesh
    }

    fn add(&mut self, key: TileKey, tint: &Tint, world: &World) {
        let first = self.positions.len() as u32;
        // Stripes go by a world axis, so that they run on unbroken over bumps, curves and tiles.
        let stripe_axis = if tint.normal.x.abs() > tint.normal.z.abs() + AXIS_BIAS {
            Vec3::Z
        } else {
            Vec3::X
        };
        let heights = Span::over(tint.positions().map(|position| position.y));
        let height = heights.length().max(TOLERANCE);
        for corner in &tint.corners {
            let below_top = heights.high - corner.position.y;
            self.positions.push(corner.position);
            self.flares.push(tint.normal.xz() * below_top / height);
            self.lifts.push(tint.normal * tint.error);
            self.facts.push([
                tint.class.index() as f32,
                f32::from(tint.barred),
                corner.above_floor.min(HEIGHT_OVER_VOID),
                stripe_axis.dot(corner.position + key.origin()),
            ]);
        }
        let triangles = fan(first, self.positions.len());
        if world.is_cut_away(tint.outline_in_world(key).center(), tint.normal) {
            self.exterior_indices.extend(triangles.flatten());
        } else {
            self.indices.extend(triangles.flatten());
        }
    }
}
