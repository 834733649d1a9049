//! Blocks: simple solids that are described by a few numbers.

mod shapes;
mod solid;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
pub use shapes::{Shape, ShapeInfo, ShapeRole};

use super::{Material, Mesh, Model, Node, Primitive};

/// A solid whose origin is the middle of its base.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Its form.
    pub shape: Shape,
    /// Its width, height and depth, in metres.
    pub size: Vec3,
    /// In sRGB.
    pub color: [u8; 3],
}

impl Block {
    /// The names of the faces, toward −X, +X, −Y, +Y, −Z and +Z.
    pub const FACES: [&str; 6] = ["left", "right", "bottom", "top", "back", "front"];

    /// A light grey block.
    pub const fn new(shape: Shape, size: Vec3) -> Self {
        Self {
            shape,
            size,
            color: [0xb5, 0xb1, 0xa8],
        }
    }

    /// The face that has this normal at this point, both in the block's own space.
    #[doc(hidden)]
    pub fn face_at(&self, point: Vec3, normal: Vec3) -> &'static str {
        let direction = match self.shape.info().face_direction {
            Some(face_direction) => face_direction(self, point, normal),
            None => normal,
        };
        let axis = direction.abs().max_position();
        let is_positive = direction[axis] > 0.0;
        Self::FACES[2 * axis + usize::from(is_positive)]
    }

    /// Its geometry. Only a face that `has_own_surface` gets a primitive of its own, so most blocks
    /// are drawn in one go.
    pub(super) fn model(&self, has_own_surface: impl Fn(&str) -> bool) -> Model {
        let mut parts: BTreeMap<&str, Primitive> = BTreeMap::new();
        for [a, b, c] in (self.shape.info().triangles)(self) {
            let center = (a + b + c) / 3.0;
            let normal = (b - a).cross(c - a);
            let face = self.face_at(center, normal);
            let name = if has_own_surface(face) { face } else { "" };
            let part = parts.entry(name).or_insert_with(|| self.empty_part(name));
            let first = part.positions.len() as u32;
            part.positions.extend([a, b, c]);
            part.triangles.push([first, first + 1, first + 2]);
        }
        let mesh = Mesh {
            primitives: parts.into_values().collect(),
            ..Mesh::default()
        };
        let node = Node {
            mesh: Some(Arc::new(mesh)),
            ..Node::default()
        };
        Model {
            nodes: vec![node],
            ..Model::default()
        }
    }

    fn empty_part(&self, name: &str) -> Primitive {
        let material = Material {
            name: name.into(),
            ..Material::block(self.color)
        };
        Primitive {
            material: Arc::new(material),
            ..Primitive::default()
        }
    }
}
