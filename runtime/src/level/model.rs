//! Geometry as plain data. One model feeds both drawing and collision.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

use super::{BlockFace, Material, TagSwitches};

/// The custom properties in a glTF file that mean nothing to us. They are kept for export.
pub(crate) type ForeignExtras = Option<Arc<serde_json::Map<String, serde_json::Value>>>;

/// A tree of nodes that place meshes: one glTF file, one Quake map, or one block. That of a prefab
/// has no nodes, since its objects become objects of the level.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Model {
    /// The nodes, depth first, so each comes after its parent.
    pub nodes: Vec<Node>,
    /// The other files that it was read from, or would be if they were there: buffers and textures.
    pub files: Vec<PathBuf>,
    pub(crate) notes: super::notes::Notes,
    pub(crate) prefab: Option<Arc<super::Prefab>>,
    /// Those of its scene.
    pub(crate) extras: ForeignExtras,
    pub(crate) names: super::node_names::KnownNames,
}

impl Model {
    /// The indices of a node and of all below it.
    #[doc(hidden)]
    pub fn subtree(&self, root: usize) -> Range<usize> {
        // Nodes are depth first, so a subtree ends at the first node whose parent is before its
        // root.
        let later = self.nodes.iter().skip(root + 1);
        let descendants = later.take_while(|node| node.parent >= Some(root)).count();
        let count = self.nodes.len();
        root.min(count)..(root + 1 + descendants).min(count)
    }

    /// A node and its ancestors, upward.
    #[doc(hidden)]
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        let first = (node < self.nodes.len()).then_some(node);
        std::iter::successors(first, |node| self.nodes[*node].parent)
    }

    /// The primitives of all its nodes. Those of a shared mesh come once for each node.
    pub(crate) fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        let meshes = self.nodes.iter().filter_map(|node| node.mesh.as_ref());
        meshes.flat_map(|mesh| &mesh.primitives)
    }
}

/// One node of a [`Model`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Node {
    /// Its name in the file.
    pub name: String,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// Its place relative to its parent.
    pub transform: Affine3A,
    /// What it shows. Many nodes may share a mesh.
    pub mesh: Option<Arc<Mesh>>,
    /// The tags that the file gives it and its children.
    pub tags: TagSwitches,
    /// Whether its own mesh is only drawn, as when a proxy collides in its place. Children don't
    /// inherit this.
    pub passable: bool,
    /// Whether its own mesh only collides. Children don't inherit this.
    pub is_unseen: bool,
    /// Whether the character starts here, feet at the origin and facing −Z.
    pub is_start: bool,
    /// Whether its own mesh stays solid even if it holds the start.
    pub(crate) is_never_room: bool,
    pub(crate) extras: ForeignExtras,
}

/// Triangles, in groups that each have one material.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// The groups.
    pub primitives: Vec<Primitive>,
    /// The tags that the file gives the mesh.
    pub tags: TagSwitches,
    pub(crate) extras: ForeignExtras,
}

/// Triangles that share a material. Each attribute is empty or has one value for each position.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Primitive {
    /// Vertex positions, all finite.
    pub positions: Vec<Vec3>,
    /// Vertex normals. Without them the triangles are flat-shaded.
    pub normals: Vec<Vec3>,
    /// The two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Vertex colours, in linear RGBA.
    pub colors: Vec<[f32; 4]>,
    /// Indices into the vertices, counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// How the triangles look.
    pub material: Arc<Material>,
    pub(crate) face: Option<BlockFace>,
    /// Those that its normal map was baked for, with the handedness last. They are kept for export.
    pub(crate) tangents: Vec<Vec4>,
}

impl Primitive {
    /// How its triangles came to be, if they are a block's.
    #[doc(hidden)]
    pub fn face(&self) -> Option<&BlockFace> {
        self.face.as_ref()
    }

    /// Whether it is the outside of a room's walls, which the editor's cutaway leaves out.
    #[doc(hidden)]
    pub fn is_room_exterior(&self) -> bool {
        self.face.is_some_and(|face| face.is_room_exterior)
    }

    /// The name that its entry in [`Object::parts`](super::Object::parts) would have: that of a
    /// block's face or of an import's material.
    #[doc(hidden)]
    pub fn part_name(&self) -> &str {
        match &self.face {
            Some(face) => face.part,
            None => &self.material.name,
        }
    }

    /// A copy with a matrix baked into it, which faces the same way even if that mirrors it.
    pub(crate) fn transformed(&self, matrix: Mat3) -> Self {
        let normal_matrix = matrix.inverse().transpose();
        let mut copy = self.clone();
        for position in &mut copy.positions {
            *position = matrix * *position;
        }
        for normal in &mut copy.normals {
            *normal = (normal_matrix * *normal).normalize_or(Vec3::Y);
        }
        let mirrors = matrix.determinant() < 0.0;
        for tangent in &mut copy.tangents {
            let handedness = if mirrors { -tangent.w } else { tangent.w };
            *tangent = (matrix * tangent.truncate()).extend(handedness);
        }
        if mirrors {
            for corners in &mut copy.triangles {
                corners.swap(1, 2);
            }
        }
        copy
    }
}
