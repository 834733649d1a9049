//! The edges of a block's own shape, which the editor draws.

use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::carve::Operand;
use super::polyhedron::Side;
use crate::level::Object;
use crate::math::weld_key;

/// Triangles whose normals have at least this cosine between them, about 1°, are one face.
const FLAT_COSINE: f64 = 0.9998;

impl Object {
    /// The triangles of a block's shape less its clips, in its own space. For a cut or a room, that
    /// is the space that it takes out.
    #[doc(hidden)]
    pub fn shape_triangles(&self) -> Vec<[Vec3; 3]> {
        let Some(block) = self.as_block() else {
            return Vec::new();
        };
        let operand = Operand::new(block, &self.form, DAffine3::IDENTITY, false);
        let shape = operand.shape(0, Side::Outside);
        shape.rounded().map(|(triangle, _)| triangle).collect()
    }
}

/// The edges between the faces of a closed shape.
pub fn edges_between_faces(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let mut edges = Vec::new();
    // The normal of the first triangle on each edge, until the second comes.
    let mut waiting: FxHashMap<[[u32; 3]; 2], DVec3> = FxHashMap::default();
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).as_dvec3().normalize_or_zero();
        for [from, to] in [[a, b], [b, c], [c, a]] {
            match waiting.remove(&[to, from].map(weld_key)) {
                Some(other) if other.dot(normal) < FLAT_COSINE => edges.push([from, to]),
                Some(_) => {}
                None => {
                    waiting.insert([from, to].map(weld_key), normal);
                }
            }
        }
    }
    edges
}
