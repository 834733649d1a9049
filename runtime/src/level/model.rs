//! Geometry and looks as plain data. One model feeds both drawing and collision.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Affine3A, Mat3, Vec2, Vec3};

use super::TagSwitches;

/// A tree of nodes that place meshes: one glTF file, or one block.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Model {
    /// The nodes, depth first, so each comes after its parent.
    pub nodes: Vec<Node>,
    /// The other files that it was read from, or would be if they were there: buffers and textures.
    pub files: Vec<PathBuf>,
    pub(crate) notes: super::gltf::Notes,
    pub(crate) names: super::imports::KnownNames,
}

impl Model {
    /// The indices of a node and of all below it.
    pub fn subtree(&self, root: usize) -> Range<usize> {
        // Nodes are depth first, so a subtree ends at the first node whose parent is before its root.
        let below = self.nodes.iter().skip(root + 1).take_while(|node| node.parent >= Some(root));
        root.min(self.nodes.len())..(root + 1 + below.count()).min(self.nodes.len())
    }

    /// A node and its ancestors, upward.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors((node < self.nodes.len()).then_some(node), |node| self.nodes[*node].parent)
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
    /// Whether its own mesh is only drawn, as when a proxy collides in its place. Children don't inherit this.
    pub passable: bool,
    /// Whether the character starts here, feet at the origin and facing −Z.
    pub is_start: bool,
}

/// Triangles, in groups that each have one material.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// The groups.
    pub primitives: Vec<Primitive>,
    /// The tags that the file gives the mesh.
    pub tags: TagSwitches,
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
}

impl Primitive {
    /// A copy with a matrix baked into it, which faces the same way even if that mirrors it.
    pub(crate) fn transformed(&self, matrix: Mat3) -> Self {
        let (mut copy, turn) = (self.clone(), matrix.inverse().transpose());
        copy.positions.iter_mut().for_each(|position| *position = matrix * *position);
        copy.normals.iter_mut().for_each(|normal| *normal = (turn * *normal).normalize_or(Vec3::Y));
        if matrix.determinant() < 0.0 {
            copy.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        copy
    }
}

/// How a surface looks, in glTF's metallic-roughness terms.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Material {
    /// Its name in the file, or the name of the block's face that it covers.
    pub name: String,
    /// Linear RGBA.
    pub color: [f32; 4],
    /// Multiplies the colour.
    pub color_texture: Option<Texture>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Multiplies roughness by green and metallic by blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// A tangent-space normal map.
    pub normal_texture: Option<Texture>,
    /// Ambient occlusion, in red.
    pub occlusion_texture: Option<Texture>,
    /// Emitted light, in linear RGB.
    pub emissive: [f32; 3],
    /// Multiplies the emitted light.
    pub emissive_texture: Option<Texture>,
    /// Applied to texture coordinates.
    pub uv_transform: Affine2,
    /// What the colour's alpha does.
    pub alpha: Alpha,
    /// Whether the back of each triangle shows too.
    pub two_sided: bool,
    /// Whether the colour is shown as it is, without light.
    pub unlit: bool,
    /// Whether it wears the world-aligned metre grid of blocks.
    pub metre_grid: bool,
    /// The tags that the file gives the material.
    pub tags: TagSwitches,
}

impl Default for Material {
    /// A matt grey, for geometry that names no material.
    fn default() -> Self {
        Self {
            name: String::new(),
            color: [0.45, 0.45, 0.45, 1.0],
            color_texture: None,
            metallic: 0.0,
            roughness: 0.9,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
            emissive: [0.0; 3],
            emissive_texture: None,
            uv_transform: Affine2::IDENTITY,
            alpha: Alpha::Opaque,
            two_sided: false,
            unlit: false,
            metre_grid: false,
            tags: TagSwitches::default(),
        }
    }
}

impl Material {
    /// A block's material, of a colour in sRGB.
    pub(super) fn block(color: [u8; 3]) -> Self {
        let [red, green, blue] = color.map(|channel| match f32::from(channel) / 255.0 {
            value @ ..=0.04045 => value / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        });
        Self { color: [red, green, blue, 1.0], metre_grid: true, ..Self::default() }
    }

    /// Its textures: colour, metallic and roughness, normal, occlusion, emissive.
    pub(crate) fn textures(&self) -> [Option<&Texture>; 5] {
        [
            &self.color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .map(Option::as_ref)
    }

    pub(super) fn sided_like(self, other: &Self) -> Self {
        Self { two_sided: other.two_sided, ..self }
    }
}

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Cuts holes where it is below this value.
    Mask(f32),
    /// Blends with what is behind.
    Blend,
}

/// An image and how it is laid on a surface.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Texture {
    /// The image. Many textures may share it.
    pub image: Arc<EncodedImage>,
    /// Whether it uses the second set of texture coordinates.
    pub second_uv: bool,
    /// What lies beyond its edges, across and down.
    pub wrap: [Wrap; 2],
    /// Whether it shows as sharp pixels from close by.
    pub pixelated: bool,
}

/// What lies beyond a texture's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its last pixel.
    Clamp,
}

/// An image file's bytes. The runtime never decodes them, so a server does not pay for it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EncodedImage {
    /// What to call it in a message.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

impl EncodedImage {
    /// Its format by its first bytes, if that is one that glTF allows.
    pub(super) fn media_type(&self) -> Option<&'static str> {
        match self.bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
            [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
            _ => None,
        }
    }
}
