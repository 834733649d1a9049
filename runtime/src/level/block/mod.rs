//! Blocks: simple solids that are described by a few numbers.

mod solid;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Material, Mesh, Model, Node, Primitive};

/// The form of a block.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box,
    /// Half a box, cut upright from corner to corner. It keeps the sides toward −X and −Z.
    Wedge,
    /// A slope that rises toward −Z.
    Ramp,
    /// Steps of about 0.2 m that rise toward −Z.
    Stairs,
    /// An upright cylinder.
    Cylinder,
    /// A wall along X, `size.x` long, that bends toward +Z through this many degrees.
    CurvedWall(f32),
    /// A wall along X, with a door of this width and height in its middle.
    Doorway(Vec2),
    /// A wall along X, with a window of this width and height, and a sill this high.
    Window(Vec2, f32),
}

impl Shape {
    /// One of each kind with its name in files, as it is unless the designer changes it.
    #[doc(hidden)]
    pub const KINDS: [(&str, Self); 8] = [
        ("box", Self::Box),
        ("wedge", Self::Wedge),
        ("ramp", Self::Ramp),
        ("stairs", Self::Stairs),
        ("cylinder", Self::Cylinder),
        ("curved-wall", Self::CurvedWall(90.0)),
        ("doorway", Self::Doorway(Vec2::new(1.4, 2.3))),
        ("window", Self::Window(Vec2::new(1.6, 1.15), 1.15)),
    ];

    /// Its kind's name in files.
    pub fn name(&self) -> &'static str {
        super::name_of_variant(&Self::KINDS, self)
    }
}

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
        let normal = match self.shape {
            Shape::CurvedWall(turn) => {
                let inward = (Vec3::Z * self.radius(turn) - point)
                    .with_y(0.0)
                    .normalize_or(Vec3::Z);
                Vec3::new(
                    normal.dot(Vec3::Y.cross(inward)),
                    normal.y,
                    normal.dot(inward),
                )
            }
            Shape::Ramp if normal.y > 0.0 => Vec3::Y,
            Shape::Wedge if normal.z > 0.0 && normal.x > 0.0 => Vec3::Z,
            _ => normal,
        };
        let axis = normal.abs().max_position();
        Self::FACES[2 * axis + usize::from(normal[axis] > 0.0)]
    }

    /// To the middle of a curved wall's thickness.
    fn radius(&self, turn: f32) -> f32 {
        (self.size.x / turn.to_radians()).max(self.size.z * 0.505)
    }

    /// Only the faces that `is_apart` get a primitive of their own, so most blocks are drawn in one go.
    pub(super) fn model(&self, is_apart: impl Fn(&str) -> bool) -> Model {
        let mut parts: BTreeMap<&str, Primitive> = BTreeMap::new();
        for corners @ [a, b, c] in solid::triangles(self) {
            let face = self.face_at((a + b + c) / 3.0, (b - a).cross(c - a));
            let part = parts
                .entry(if is_apart(face) { face } else { "" })
                .or_insert_with_key(|name| Primitive {
                    material: Arc::new(Material {
                        name: (*name).into(),
                        ..Material::block(self.color)
                    }),
                    ..Primitive::default()
                });
            let first = part.positions.len() as u32;
            part.positions.extend(corners);
            part.triangles.push([first, first + 1, first + 2]);
        }
        let mesh = Mesh {
            primitives: parts.into_values().collect(),
            ..Mesh::default()
        };
        Model {
            nodes: vec![Node {
                mesh: Some(Arc::new(mesh)),
                ..Node::default()
            }],
            ..Model::default()
        }
    }
}
