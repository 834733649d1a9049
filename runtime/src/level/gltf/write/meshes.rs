//! Meshes. Instances go on sharing theirs, and those that differ only in look or tags share their vertices.

use std::collections::HashMap;

use glam::{Mat3, Vec2, Vec3};
use serde_json::{Value, json};

use super::Writer;
use crate::level::{PlacedNode, Preset, Primitive, Tag, Tags};

#[derive(Default)]
pub(super) struct Known {
    /// By a mesh's address and its surfaces.
    meshes: HashMap<(usize, Vec<(Tags, Option<Preset>)>), usize>,
    /// By a primitive's address.
    geometry: HashMap<usize, Value>,
}

impl Writer {
    /// The index of a node's mesh, if it has one. Its materials get the tags that are not among the node's.
    pub(super) fn mesh(
        &mut self,
        placed: &PlacedNode,
        of_node: Tags,
        baked: Option<Mat3>,
    ) -> Option<usize> {
        let mesh = placed.node.mesh.as_deref()?;
        let key = (
            std::ptr::from_ref(mesh) as usize,
            Vec::from_iter(placed.surfaces()),
        );
        if let Some(known) = self.meshes.meshes.get(&key).filter(|_| baked.is_none()) {
            return Some(*known);
        }
        let mut primitives = Vec::new();
        for (part, &(tags, preset)) in mesh
            .primitives
            .iter()
            .zip(&key.1)
            .filter(|(part, _)| !part.triangles.is_empty())
        {
            let mut json = match baked {
                Some(matrix) => self.geometry(&part.transformed(matrix)),
                None => self.shared_geometry(part),
            };
            let dressed = preset.map(|preset| preset.dress(&part.material));
            let own = Tag::all().filter(|tag| tags.has(*tag) && !of_node.has(*tag));
            json["material"] = self
                .material(dressed.as_ref().unwrap_or(&part.material), own)
                .into();
            primitives.push(json);
        }
        let index = (!primitives.is_empty()).then(|| {
            self.add(
                "meshes",
                json!({"name": placed.name(), "primitives": primitives}),
            )
        })?;
        self.meshes
            .meshes
            .extend(baked.is_none().then_some((key, index)));
        Some(index)
    }

    fn shared_geometry(&mut self, part: &Primitive) -> Value {
        let address = std::ptr::from_ref(part) as usize;
        let json = self
            .meshes
            .geometry
            .get(&address)
            .cloned()
            .unwrap_or_else(|| self.geometry(part));
        self.meshes.geometry.entry(address).or_insert(json).clone()
    }

    fn geometry(&mut self, part: &Primitive) -> Value {
        let mut attributes =
            json!({"POSITION": self.floats(part.positions.iter().map(Vec3::to_array))});
        if !part.normals.is_empty() {
            attributes["NORMAL"] = self.floats(part.normals.iter().map(Vec3::to_array)).into();
        }
        if !part.colors.is_empty() {
            attributes["COLOR_0"] = self
                .floats(
                    part.colors
                        .iter()
                        .map(|color| color.map(|it| it.clamp(0.0, 1.0))),
                )
                .into();
        }
        // A texture needs its set, and a second set needs a first.
        let wanted = part
            .material
            .textures()
            .into_iter()
            .flatten()
            .map(|texture| usize::from(texture.second_uv));
        let last = wanted
            .chain(part.uvs.iter().rposition(|uvs| !uvs.is_empty()))
            .max();
        for (set, uvs) in part
            .uvs
            .iter()
            .enumerate()
            .filter(|(set, _)| Some(*set) <= last)
        {
            let padded = uvs
                .iter()
                .chain(std::iter::repeat(&Vec2::ZERO))
                .take(part.positions.len());
            attributes[format!("TEXCOORD_{set}")] = self.floats(padded.map(Vec2::to_array)).into();
        }
        json!({"attributes": attributes, "indices": self.indices(part.triangles.as_flattened())})
    }
}
