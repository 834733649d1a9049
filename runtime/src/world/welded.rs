//! A mesh as one list of triangles whose corners are shared wherever they meet.

use glam::{IVec3, Mat3A, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Bounds;
use crate::level::Mesh;

/// Vertices closer than this share of the mesh's size are one vertex.
const WELD: f32 = 1e-6;

/// Exporters split a vertex for each normal and texture coordinate that it has. This joins them again.
pub(super) struct WeldedMesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<WeldedTriangle>,
    pub bounds: Bounds,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct WeldedTriangle {
    /// Three different indices into the positions.
    pub vertices: [u32; 3],
    pub primitive: u32,
    /// How far it may be from the source mesh, in metres.
    pub error: f32,
}

impl WeldedMesh {
    /// Welds a mesh with `baked` applied to its vertices. Triangles that have no area or no place are dropped.
    pub fn new(mesh: &Mesh, baked: Mat3A) -> Self {
        let mut source: Vec<Vec3> = Vec::new();
        let mut triangles: Vec<WeldedTriangle> = Vec::new();
        let mut bounds = Bounds::EMPTY;
        for (primitive, part) in (0..).zip(&mesh.primitives) {
            let first = source.len();
            source.extend(part.positions.iter().map(|position| baked * *position));
            let own = &source[first..];
            for indices in &part.triangles {
                let corners =
                    indices.map(|index| own.get(index as usize).copied().unwrap_or(Vec3::NAN));
                if corners.iter().all(|corner| corner.is_finite()) {
                    bounds = bounds.union(Bounds::around(corners));
                    triangles.push(WeldedTriangle {
                        vertices: indices.map(|index| first as u32 + index),
                        primitive,
                        error: 0.0,
                    });
                }
            }
        }

        let cell = (bounds.size().max_element() * WELD).max(f32::MIN_POSITIVE);
        let mut by_cell: FxHashMap<IVec3, u32> =
            FxHashMap::with_capacity_and_hasher(source.len(), FxBuildHasher);
        let mut welded: Vec<Option<u32>> = vec![None; source.len()];
        let mut positions: Vec<Vec3> = Vec::new();
        for vertex in triangles
            .iter_mut()
            .flat_map(|triangle| &mut triangle.vertices)
        {
            let position = source[*vertex as usize];
            *vertex = *welded[*vertex as usize].get_or_insert_with(|| {
                let nearest_cell = ((position - bounds.min) / cell + 0.5).as_ivec3();
                *by_cell.entry(nearest_cell).or_insert_with(|| {
                    positions.push(position);
                    positions.len() as u32 - 1
                })
            });
        }
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.vertices;
            a != b && b != c && c != a
        });
        Self {
            positions,
            triangles,
            bounds,
        }
    }

    pub fn corners(&self, triangle: &WeldedTriangle) -> [Vec3; 3] {
        triangle
            .vertices
            .map(|vertex| self.positions[vertex as usize])
    }
}
