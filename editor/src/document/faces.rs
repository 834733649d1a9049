//! Reading what stands of blocks: its triangles, and how they came to be.

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{BlockFace, NodeId, Object, Primitive, Side};

use super::Document;

impl Document {
    /// How a primitive came to be, if it is a block's.
    pub fn block_face(&self, node: NodeId, primitive: usize) -> Option<&BlockFace> {
        let model = self.level.objects.get(&node.object)?.model();
        let mesh = model.nodes.get(node.node)?.mesh.as_ref()?;
        mesh.primitives.get(primitive)?.face()
    }
}

/// A primitive's triangles in the world, counter-clockwise from the front even if they are mirrored.
pub(crate) fn triangles_in_world(
    primitive: &Primitive,
    to_world: Affine3A,
) -> impl Iterator<Item = [Vec3; 3]> {
    let is_mirrored = to_world.matrix3.determinant() < 0.0;
    primitive.triangles.iter().map(move |indices| {
        let corners = indices.map(|index| primitive.positions[index as usize]);
        let [a, b, c] = corners.map(|corner| to_world.transform_point3(corner));
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    })
}

/// The same for the faces of a block that `counts` accepts. Any other object has none.
pub(crate) fn block_triangles(object: &Object, counts: impl Fn(Side) -> bool) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    // A block's model is one node, at the block's own place.
    let node = object.as_block().and(object.model().nodes.first());
    let Some(mesh) = node.and_then(|node| node.mesh.as_ref()) else {
        return triangles;
    };
    let to_world = object.placement.transform();
    for primitive in &mesh.primitives {
        if primitive.face().is_some_and(|face| counts(face.side)) {
            triangles.extend(triangles_in_world(primitive, to_world));
        }
    }
    triangles
}
