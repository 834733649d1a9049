//! A mesh as one list of triangles whose corners are shared wherever they meet.

use glam::{IVec3, Mat3A, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Bounds;
use crate::level::Mesh;

/// Vertices closer than this share of the mesh's size are one vertex.
const WELD: f32 = 1e-6;

/// Exporters split a vertex for each normal and texture coordinate that it has. This joins them
/// again.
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
    /// Welds a mesh with `baked` applied to its vertices. Triangles are dropped if a corner is
    /// missing or not finite, or if two corners become one.
    pub fn new(mesh: &Mesh, baked: Mat3A) -> Self {
        let mut welded = Self::unwelded(mesh, baked);
        welded.weld();
        welded.triangles.retain(|triangle| {
            let [a, b, c] = triangle.vertices;
            a != b && b != c && c != a
        });
        welded
    }

    /// Puts the vertices and the triangles of all primitives in one list each.
    fn unwelded(mesh: &Mesh, baked: Mat3A) -> Self {
        let mut positions: Vec<Vec3> = Vec::new();
        let mut triangles: Vec<WeldedTriangle> = Vec::new();
        let mut bounds = Bounds::EMPTY;
        for (primitive, part) in (0..).zip(&mesh.primitives) {
            let first = positions.len();
            positions.extend(part.positions.iter().map(|position| baked * *position));
            for indices in &part.triangles {
                let Some(corners) = finite_corners(&positions[first..], *indices) else {
                    continue;
                };
                bounds = bounds.union(Bounds::around(corners));
                triangles.push(WeldedTriangle {
                    vertices: indices.map(|index| first as u32 + index),
                    primitive,
                    error: 0.0,
                });
            }
        }
        Self {
            positions,
            triangles,
            bounds,
        }
    }

    /// Joins the vertices that are in one cell of a fine grid. The first of them stands for all.
    fn weld(&mut self) {
        let source = std::mem::take(&mut self.positions);
        let cell_size = (self.bounds.size().max_element() * WELD).max(f32::MIN_POSITIVE);
        let mut by_cell: FxHashMap<IVec3, u32> =
            FxHashMap::with_capacity_and_hasher(source.len(), FxBuildHasher);
        // Saves looking a source vertex up again for each of its triangles.
        let mut by_source: Vec<Option<u32>> = vec![None; source.len()];
        for triangle in &mut self.triangles {
            for vertex in &mut triangle.vertices {
                let source_index = *vertex as usize;
                if let Some(known) = by_source[source_index] {
                    *vertex = known;
                    continue;
                }
                let position = source[source_index];
                let cell = ((position - self.bounds.min) / cell_size + 0.5).as_ivec3();
                *vertex = *by_cell.entry(cell).or_insert_with(|| {
                    self.positions.push(position);
                    self.positions.len() as u32 - 1
                });
                by_source[source_index] = Some(*vertex);
            }
        }
    }

    pub fn corners(&self, triangle: &WeldedTriangle) -> [Vec3; 3] {
        triangle
            .vertices
            .map(|vertex| self.positions[vertex as usize])
    }
}

/// The corners of a triangle of a source mesh, unless one is missing or not finite.
pub(super) fn finite_corners(positions: &[Vec3], [a, b, c]: [u32; 3]) -> Option<[Vec3; 3]> {
    let a = *positions.get(a as usize)?;
    let b = *positions.get(b as usize)?;
    let c = *positions.get(c as usize)?;
    (a.is_finite() && b.is_finite() && c.is_finite()).then_some([a, b, c])
}
