//! A tile's tints as one batch of triangles, ready for any renderer.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::Span;
use parapet_runtime::world::World;

use super::borders::{self, Bordered, NO_BORDER};
use super::{Footholds, LeapTarget, Strip, Tile, TileKey, Tint};
use crate::classes::Class;
use crate::fan::fan;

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
    /// metres above where it can be leapt at from, or 0 for a class that doesn't fade; and the
    /// metres along the wall.
    pub facts: Vec<[f32; 4]>,
    /// How many metres inside the left, right, bottom and top borders of its patch it is.
    pub margins: Vec<Vec4>,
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

/// What the tints of one region share.
struct DrawnRegion {
    bordered: Bordered,
    /// The heights from which its left and right ends can be leapt at, if it fades.
    leap_heights: Option<[f32; 2]>,
}

impl DrawnRegion {
    fn height_above_footholds(&self, point: Vec3) -> f32 {
        let Some([left, right]) = self.leap_heights else {
            return 0.0;
        };
        let share = self.bordered.extent.share_at(point).clamp(0.0, 1.0);
        point.y - (left + (right - left) * share)
    }
}

/// The height from which a target can be leapt at, or one far below it.
pub(super) fn leap_height(rules: Rules, footholds: &Footholds, target: LeapTarget) -> f32 {
    let lowest = target.column.bottom.y - TintMesh::OUT_OF_REACH;
    let height = footholds.height_for(rules, target);
    height.map_or(lowest, |height| height.max(lowest))
}

/// Each end is judged a little way in, since the end itself may be in the next wall.
fn leap_heights(rules: Rules, footholds: &Footholds, extent: &Strip) -> [f32; 2] {
    let height_at = |share: f32| {
        let column = extent.at(share);
        let out = extent.out;
        leap_height(rules, footholds, LeapTarget { column, out })
    };
    let inset = rules.profile.body.radius / extent.length();
    if inset >= 0.25 {
        return [height_at(0.5); 2];
    }
    [height_at(inset), height_at(1.0 - inset)]
}

impl TintMesh {
    /// A tint that can't be leapt at counts as starting this many metres above a foothold. A shader
    /// can't interpolate infinity, and a huge height would dim all the way to a reachable end.
    pub const OUT_OF_REACH: f32 = 12.0;

    pub(crate) fn new(key: TileKey, tile: &Tile, rules: Rules, footholds: &Footholds) -> Self {
        let extents = tile.walls().iter().flat_map(|wall| &wall.extents);
        let mut regions = Vec::new();
        for bordered in borders::find(extents.copied()) {
            let fades = bordered.extent.class.fades() && footholds.knows(key);
            regions.push(DrawnRegion {
                bordered,
                leap_heights: fades.then(|| leap_heights(rules, footholds, &bordered.extent)),
            });
        }

        let mut mesh = Self::default();
        for class in Class::ALL {
            let mut later_regions = regions.as_slice();
            for wall in tile.walls() {
                for tint in wall.tints.iter().filter(|tint| tint.class == class) {
                    let region = tint.extent.map(|index| &later_regions[index as usize]);
                    mesh.add(key, tint, region, rules.world);
                }
                later_regions = &later_regions[wall.extents.len()..];
            }
            for tint in tile.tagged_tints().iter().filter(|it| it.class == class) {
                mesh.add(key, tint, None, rules.world);
            }
        }
        mesh
    }

    fn add(&mut self, key: TileKey, tint: &Tint, region: Option<&DrawnRegion>, world: &World) {
        let first = self.positions.len() as u32;
        // Stripes go by a world axis, so that they run on unbroken over bumps, curves and tiles.
        let stripe_axis = if tint.normal.x.abs() > tint.normal.z.abs() + AXIS_BIAS {
            Vec3::Z
        } else {
            Vec3::X
        };
        let heights = Span::over(tint.positions().map(|position| position.y));
        let height = heights.length().max(TOLERANCE);
        for corner in tint.positions() {
            let in_world = corner + key.origin();
            let below_top = heights.high - corner.y;
            let margins = region.map(|region| region.bordered.margins_at(in_world));
            self.positions.push(corner);
            self.margins.push(margins.unwrap_or(Vec4::splat(NO_BORDER)));
            self.flares.push(tint.normal.xz() * below_top / height);
            self.lifts.push(tint.normal * tint.error);
            self.facts.push([
                tint.class.index() as f32,
                f32::from(tint.barred),
                region.map_or(0.0, |region| region.height_above_footholds(in_world)),
                stripe_axis.dot(in_world),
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
