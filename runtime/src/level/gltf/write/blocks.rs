//! The normals and texture coordinates of blocks and of a Quake map's brushes, which only an export
//! needs all of.

use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::level::block::{FACET_DEGREES, project};
use crate::level::imports::is_map;
use crate::level::{Block, Paint, PlacedNode, Primitive, Shape, Side};
use crate::math::{sin_cos, weld_key};

/// Facets of a round surface are shaded as one if they meet at less than this, in degrees. Those of
/// an oval turn by more than those of a circle.
const CREASE_DEGREES: f32 = 3.5 * FACET_DEGREES;
/// Triangles whose normals have at least this cosine between them, about 1°, are one facet.
const SAME_FACET_COSINE: f32 = 0.9998;

/// The normals of the facets that meet at each corner of a block's round surfaces.
#[derive(Default)]
struct Facets(FxHashMap<[u32; 3], Vec<Vec3>>);

/// A node's primitives, each with normals and with texture coordinates from the world. `None` if it
/// is from a glTF or from code, and so has what its author wanted.
pub(super) fn finished_primitives(placed: &PlacedNode) -> Option<Vec<Primitive>> {
    let block = placed.object.as_block();
    let import = placed.object.as_import();
    if block.is_none() && !import.is_some_and(|import| is_map(&import.path)) {
        return None;
    }
    let primitives = placed.primitives();
    let mut facets = Facets::default();
    for part in primitives.iter().filter(|part| may_be_round(block, part)) {
        facets.add(part);
    }
    let projection = place_in_prefab(placed).unwrap_or(placed.transform);
    let no_facets = Facets::default();
    let mut finished = Vec::new();
    for part in primitives {
        let is_round = may_be_round(block, part);
        let facets = if is_round { &facets } else { &no_facets };
        finished.push(finish(part, facets, projection));
    }
    Some(finished)
}

/// Where a block of a prefab is in that. Its texture coordinates follow from this, so that all its
/// copies share a mesh.
pub(super) fn place_in_prefab(placed: &PlacedNode) -> Option<Affine3A> {
    placed.object.as_block()?;
    Some(placed.object.member()?.original.transform())
}

/// Elsewhere a slight bend is meant as one, as in a wall along a path. A cut may be an arch.
fn may_be_round(block: Option<&Block>, part: &Primitive) -> bool {
    matches!(
        block.map(|block| block.shape),
        Some(Shape::Cylinder | Shape::CurvedWall(_) | Shape::Arch)
    ) || part.face.is_some_and(|face| face.side == Side::Reveal)
}

/// Corners that agree in everything become one vertex.
fn finish(part: &Primitive, facets: &Facets, to_world: Affine3A) -> Primitive {
    let (_, crease_cosine) = sin_cos(CREASE_DEGREES);
    let mut finished = Primitive {
        material: part.material.clone(),
        ..Primitive::default()
    };
    let mut vertices = FxHashMap::default();
    for indices in &part.triangles {
        let corners = corners_of(part, *indices);
        let flat_normal = normal_of(corners);
        let uvs = if part.uvs[0].is_empty() {
            project(corners, to_world, Vec2::splat(Paint::DEFAULT_SIZE))
        } else {
            indices.map(|index| part.uvs[0][index as usize])
        };
        let mut triangle = [0; 3];
        for ((index, position), uv) in triangle.iter_mut().zip(corners).zip(uvs) {
            let normal = facets.normal_at(position, flat_normal, crease_cosine);
            let key = [position, normal, uv.extend(0.0)].map(weld_key);
            *index = *vertices.entry(key).or_insert_with(|| {
                finished.positions.push(position);
                finished.normals.push(normal);
                finished.uvs[0].push(uv);
                finished.positions.len() as u32 - 1
            });
        }
        finished.triangles.push(triangle);
    }
    finished
}

impl Facets {
    fn add(&mut self, part: &Primitive) {
        for indices in &part.triangles {
            let corners = corners_of(part, *indices);
            let normal = normal_of(corners);
            for corner in corners {
                let known = self.0.entry(weld_key(corner)).or_default();
                if known.iter().all(|it| it.dot(normal) < SAME_FACET_COSINE) {
                    known.push(normal);
                }
            }
        }
    }

    /// The mean normal of the facets at a corner that continue the one with `own` normal.
    fn normal_at(&self, corner: Vec3, own: Vec3, crease_cosine: f32) -> Vec3 {
        let meeting = self.0.get(&weld_key(corner)).into_iter().flatten();
        let continuing = meeting.filter(|normal| normal.dot(own) > crease_cosine);
        continuing.sum::<Vec3>().normalize_or(own)
    }
}

fn corners_of(part: &Primitive, indices: [u32; 3]) -> [Vec3; 3] {
    indices.map(|index| part.positions[index as usize])
}

/// glTF wants a unit normal even for a triangle with no area.
fn normal_of(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let normal = (b - a).cross(c - a).try_normalize();
    normal.map_or(Vec3::Y, |normal| normal.as_vec3())
}
