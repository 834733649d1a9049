//! Meshes. Instances go on sharing theirs, and those that differ only in look or tags share their
//! vertices. Blocks share nothing, since their texture coordinates depend on where they are.

use std::collections::HashMap;

use glam::{Mat3, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::{Writer, blocks};
use crate::level::gltf::extras;
use crate::level::{PlacedNode, Preset, Primitive, Tag, Tags};

/// A mesh as one node shows it.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    address: usize,
    /// The bits of a block's place in its prefab.
    in_prefab: Option<[u32; 12]>,
    surfaces: Vec<(Tags, Option<Preset>)>,
}

/// What has been written, and can be shared.
#[derive(Default)]
pub(super) struct Written {
    indices: HashMap<MeshKey, usize>,
    /// The attributes and indices of each primitive, by its address.
    geometry: HashMap<usize, Value>,
}

impl Writer {
    /// The index of a node's mesh, if it has one. Its materials get the tags that are not among the
    /// node's. A mesh with a matrix `baked` into it is not shared.
    pub(super) fn mesh(
        &mut self,
        placed: &PlacedNode,
        node_tags: Tags,
        baked: Option<Mat3>,
    ) -> Option<usize> {
        let mesh = placed.node.mesh.as_deref()?;
        let in_prefab = blocks::place_in_prefab(placed);
        let key = MeshKey {
            in_prefab: in_prefab.map(|it| it.to_cols_array().map(f32::to_bits)),
            address: std::ptr::from_ref(mesh) as usize,
            surfaces: placed.surfaces().collect(),
        };
        if baked.is_none()
            && let Some(index) = self.meshes.indices.get(&key)
        {
            return Some(*index);
        }
        let finished = blocks::finished_primitives(placed);
        let is_shared = baked.is_none() && (finished.is_none() || in_prefab.is_some());
        let parts = finished.as_ref().unwrap_or(&mesh.primitives);
        let mut primitives = Vec::new();
        for (part, &(tags, preset)) in parts.iter().zip(&key.surfaces) {
            if part.triangles.is_empty() {
                continue;
            }
            let mut json = match baked {
                Some(matrix) => self.geometry(&part.transformed(matrix)),
                None if finished.is_none() => self.shared_geometry(part),
                None => self.geometry(part),
            };
            let dressed = preset.map(|preset| preset.dress(&part.material));
            let material = dressed.as_ref().unwrap_or(&part.material);
            let own_tags = Tag::all().filter(|tag| tags.has(*tag) && !node_tags.has(*tag));
            json["material"] = self.material(material, own_tags).into();
            primitives.push(json);
        }
        if primitives.is_empty() {
            return None;
        }
        let mut json = json!({"name": placed.name(), "primitives": primitives});
        extras::write_foreign(&mesh.extras, &mut json);
        let index = self.add("meshes", json);
        if is_shared {
            self.meshes.indices.insert(key, index);
        }
        Some(index)
    }

    fn shared_geometry(&mut self, part: &Primitive) -> Value {
        let address = std::ptr::from_ref(part) as usize;
        if let Some(json) = self.meshes.geometry.get(&address) {
            return json.clone();
        }
        let json = self.geometry(part);
        self.meshes.geometry.insert(address, json.clone());
        json
    }

    /// A primitive without its material.
    fn geometry(&mut self, part: &Primitive) -> Value {
        let positions = self.floats(part.positions.iter().map(Vec3::to_array));
        let mut attributes = json!({"POSITION": positions});
        if !part.normals.is_empty() {
            attributes["NORMAL"] = self.floats(part.normals.iter().map(Vec3::to_array)).into();
        }
        if !part.normals.is_empty() && !part.tangents.is_empty() {
            attributes["TANGENT"] = self.floats(part.tangents.iter().map(unit_tangent)).into();
        }
        if !part.colors.is_empty() {
            let clamped = |color: &[f32; 4]| color.map(|channel| channel.clamp(0.0, 1.0));
            attributes["COLOR_0"] = self.floats(part.colors.iter().map(clamped)).into();
        }
        for (set, uvs) in part.uvs.iter().enumerate().take(uv_set_count(part)) {
            let padded = uvs.iter().chain(std::iter::repeat(&Vec2::ZERO));
            let one_a_vertex = padded.take(part.positions.len()).map(Vec2::to_array);
            attributes[format!("TEXCOORD_{set}")] = self.floats(one_a_vertex).into();
        }
        let indices = self.indices(part.triangles.as_flattened());
        json!({"attributes": attributes, "indices": indices})
    }
}

/// glTF wants a unit direction, and a handedness of 1 or −1.
fn unit_tangent(tangent: &Vec4) -> [f32; 4] {
    let direction = tangent.truncate().normalize_or(Vec3::X);
    direction.extend(1.0_f32.copysign(tangent.w)).to_array()
}

/// How many sets of texture coordinates to write. In glTF a texture needs its set even if the
/// primitive lacks it, and a second set needs a first.
fn uv_set_count(part: &Primitive) -> usize {
    let last_present = part.uvs.iter().rposition(|uvs| !uvs.is_empty());
    let textures = part.material.textures().into_iter().flatten();
    let last_used = textures.map(|texture| usize::from(texture.second_uv)).max();
    last_present.max(last_used).map_or(0, |last| last + 1)
}
