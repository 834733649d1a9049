//! Gathers the triangles of brushes into meshes, with a material for each texture's name.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::Vec3;

use super::contents::{Contents, TextureKind};
use super::parse::Brush;
use super::solid::Solid;
use super::to_metres;
use crate::level::{Alpha, Material, Mesh, Preset, Primitive, Tag};

/// Each channel of a texture's colour is this and up to [`COLOR_SPREAD`] more, in sRGB. Such
/// greyish colours tell textures apart, and are not mistaken for tints.
const COLOR_BASE: u8 = 140;
const COLOR_SPREAD: u8 = 56;
/// How opaque a liquid's texture is.
const LIQUID_OPACITY: f32 = 0.5;

/// The materials of one map, by their names.
#[derive(Default)]
pub(super) struct Materials(HashMap<String, Arc<Material>>);

impl Materials {
    fn named(&mut self, name: String) -> Arc<Material> {
        let entry = self.0.entry(name);
        let material = entry.or_insert_with_key(|name| Arc::new(material_for(name)));
        material.clone()
    }
}

fn material_for(name: &str) -> Material {
    let [red, green, blue, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    let color = [red, green, blue].map(|byte| COLOR_BASE + byte % COLOR_SPREAD);
    let mut material = Material::block(color);
    material.name = name.into();
    match TextureKind::of(name) {
        TextureKind::Undrawn | TextureKind::Clip => material.tags.set(Tag::CollisionOnly, true),
        // As in Quake, the sky stops the character. It is no wall to run on.
        TextureKind::Sky => {
            for tag in Preset::Blocker.tags() {
                material.tags.set(*tag, true);
            }
        }
        TextureKind::Liquid => {
            let [red, green, blue, _] = material.color;
            material.color = [red, green, blue, LIQUID_OPACITY];
            material.alpha = Alpha::Blend;
        }
        TextureKind::Plain | TextureKind::Trigger | TextureKind::Compiler => {}
    }
    material
}

/// The triangles of some brushes, by the names of their textures in lower case, since Quake ignores
/// case.
///
/// Each brush keeps all its faces, also those that lie against another. The world joins brushes
/// that share an edge into one shell, which is then still closed, and finds its inside by winding.
#[derive(Default)]
pub(super) struct MeshBuilder(BTreeMap<String, Vec<[Vec3; 3]>>);

impl MeshBuilder {
    pub fn add(&mut self, brush: &Brush, solid: &Solid) {
        for triangle in solid.triangles() {
            let [a, b, c] = triangle.corners.map(to_metres);
            // Rounding may have welded two corners.
            if a != b && b != c && c != a {
                let texture = brush.faces[triangle.face].texture.to_ascii_lowercase();
                self.0.entry(texture).or_default().push([a, b, c]);
            }
        }
    }

    pub fn finish(self, contents: Contents, materials: &mut Materials) -> Arc<Mesh> {
        let mut mesh = Mesh::default();
        for tag in contents.tags() {
            mesh.tags.set(*tag, true);
        }
        for (texture, triangles) in self.0 {
            let material = materials.named(texture);
            mesh.primitives.push(indexed(&triangles, material));
        }
        Arc::new(mesh)
    }
}

/// A primitive in which equal corners are one vertex.
fn indexed(triangles: &[[Vec3; 3]], material: Arc<Material>) -> Primitive {
    let mut primitive = Primitive {
        material,
        ..Primitive::default()
    };
    let mut vertices = HashMap::new();
    for corners in triangles {
        let indices = corners.map(|corner| {
            let bits = corner.to_array().map(f32::to_bits);
            *vertices.entry(bits).or_insert_with(|| {
                primitive.positions.push(corner);
                primitive.positions.len() as u32 - 1
            })
        });
        primitive.triangles.push(indices);
    }
    primitive
}
