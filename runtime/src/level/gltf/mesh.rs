//! Meshes in their rest pose, with strips and fans turned into plain triangles.

use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{self, Accessor, Index};

use super::material::MaterialWithUvs;
use super::{Source, extras, item, pose};
use crate::level::{Mesh, Primitive};

/// What moves the vertices of a mesh into its rest pose.
pub(super) struct Pose<'a> {
    /// Those of the node's skin, if it has one.
    pub joints: &'a [Mat4],
    /// The weight of each morph target.
    pub morph_weights: &'a [f32],
}

/// What the triangles of a primitive are made from.
#[derive(Clone, Copy)]
pub(super) struct TriangleSource {
    mode: Mode,
    positions: Index<Accessor>,
}

/// How many triangles a mesh has, without reading any of them.
pub(super) fn count_triangles(source: &Source, mesh: &json::Mesh) -> Result<usize, String> {
    let mut total = 0;
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        total += count_in_primitive(source, primitive)
            .map_err(|cause| format!("primitive {index}: {cause}"))?;
    }
    Ok(total)
}

fn count_in_primitive(source: &Source, primitive: &json::mesh::Primitive) -> Result<usize, String> {
    let Some(TriangleSource { mode, positions }) = usable_triangles(source, primitive) else {
        return Ok(0);
    };
    source.check_backed(positions)?;
    if let Some(indices) = primitive.indices {
        source.check_backed(indices)?;
    }
    let corners = source.count(primitive.indices.unwrap_or(positions))?;
    if mode == Mode::Triangles {
        Ok(corners / 3)
    } else {
        Ok(corners.saturating_sub(2))
    }
}

/// Reads a mesh in a pose. `materials` ends with the one for primitives that name none.
pub(super) fn read(
    source: &Source,
    mesh: &json::Mesh,
    materials: &[MaterialWithUvs],
    pose: &Pose,
) -> Result<Mesh, String> {
    let mut primitives = Vec::new();
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        let read = read_primitive(source, primitive, materials, pose);
        let read = read.map_err(|cause| format!("primitive {index}: {cause}"))?;
        primitives.extend(read.filter(|primitive| !primitive.triangles.is_empty()));
    }
    Ok(Mesh {
        primitives,
        tags: extras::tags_in(&mesh.extras),
        extras: extras::foreign(&mesh.extras),
    })
}

/// A warning for each primitive that is malformed, and so is left out.
pub(super) fn flaws(source: &Source, mesh: &json::Mesh) -> Vec<String> {
    let primitives = mesh.primitives.iter().enumerate();
    let described = primitives.filter_map(|(index, primitive)| {
        let flaw = flaw(source, primitive)?;
        Some(format!("primitive {index} is left out: {flaw}"))
    });
    described.collect()
}

fn flaw(source: &Source, primitive: &json::mesh::Primitive) -> Option<&'static str> {
    if primitive.mode == Invalid {
        return Some("its `mode` is none that glTF has");
    }
    if !primitive
        .attributes
        .contains_key(&Valid(Semantic::Positions))
    {
        return Some("it has no `POSITION`");
    }
    let indices = source.root.accessors.get(primitive.indices?.value())?;
    let is_unsigned = matches!(
        indices.component_type,
        Valid(GenericComponentType(
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32
        ))
    );
    let is_sound = is_unsigned && indices.type_ == Valid(Type::Scalar);
    (!is_sound).then_some("its indices are not single unsigned integers")
}

fn usable_triangles(source: &Source, primitive: &json::mesh::Primitive) -> Option<TriangleSource> {
    triangle_source(primitive).filter(|_| flaw(source, primitive).is_none())
}

/// `None` for points and lines.
pub(super) fn triangle_source(primitive: &json::mesh::Primitive) -> Option<TriangleSource> {
    let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode
    else {
        return None;
    };
    let positions = *primitive.attributes.get(&Valid(Semantic::Positions))?;
    Some(TriangleSource { mode, positions })
}

/// The vertices that a primitive uses.
struct Vertices<'a> {
    source: &'a Source<'a>,
    primitive: &'a json::mesh::Primitive,
    /// How many its accessors have.
    count: usize,
    /// Which of them, unless it is all. Some exporters share one long list among many primitives.
    used: Option<Vec<u32>>,
}

impl Vertices<'_> {
    /// Empty if the primitive lacks the attribute.
    fn attribute<const N: usize>(&self, semantic: Semantic) -> Result<Vec<[f32; N]>, String> {
        match self.primitive.attributes.get(&Valid(semantic)) {
            Some(accessor) => self.read(*accessor),
            None => Ok(Vec::new()),
        }
    }

    fn read<const N: usize>(&self, accessor: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        let count = self.source.count(accessor)?;
        if count != self.count {
            return Err(format!(
                "accessor {accessor} has {count} values for {} vertices",
                self.count
            ));
        }
        self.source.floats(accessor, self.used.as_deref())
    }

    fn uvs(&self, set: u32) -> Result<Vec<Vec2>, String> {
        let uvs = self.attribute(Semantic::TexCoords(set))?;
        Ok(uvs.into_iter().map(Vec2::from).collect())
    }

    /// Adds the primitive's morph targets to its positions, each by its weight.
    fn morph(&self, positions: &mut [Vec3], weights: &[f32]) -> Result<(), String> {
        for (target, &weight) in self.primitive.targets.iter().flatten().zip(weights) {
            if weight != 0.0
                && let Some(offsets) = target.positions
            {
                for (position, offset) in positions.iter_mut().zip(self.read(offsets)?) {
                    *position += Vec3::from(offset) * weight;
                }
            }
        }
        Ok(())
    }

    /// The error has the vertex's number in the file.
    fn check_finite(&self, positions: &[Vec3]) -> Result<(), String> {
        let Some(at) = positions.iter().position(|position| !position.is_finite()) else {
            return Ok(());
        };
        let vertex = self.used.as_ref().map_or(at, |used| used[at] as usize);
        Err(format!(
            "vertex {vertex} is at {}, which is not a place",
            positions[at]
        ))
    }
}

/// `None` if it has no triangles that can be used.
fn read_primitive(
    source: &Source,
    primitive: &json::mesh::Primitive,
    materials: &[MaterialWithUvs],
    pose: &Pose,
) -> Result<Option<Primitive>, String> {
    let Some(TriangleSource { mode, positions }) = usable_triangles(source, primitive) else {
        return Ok(None);
    };
    let count = source.count(positions)?;
    let mut indices = match primitive.indices {
        Some(accessor) => source.integers(accessor)?,
        None => (0..count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("it refers to vertex {index}, but has only {count}"));
    }
    let vertices = Vertices {
        source,
        primitive,
        count,
        used: (indices.len() < count).then(|| compact(&mut indices)),
    };
    let MaterialWithUvs { material, uv_sets } = match primitive.material {
        Some(index) => {
            item(&source.root.materials, index, "material")?;
            &materials[index.value()]
        }
        None => &materials[source.root.materials.len()],
    };
    let [first_uvs, second_uvs] = *uv_sets;
    let normals = vertices.attribute(Semantic::Normals)?.into_iter();
    let positions = vertices.read(positions)?.into_iter();
    let mut part = Primitive {
        face: None,
        tangents: Vec::new(),
        positions: positions.map(Vec3::from).collect(),
        normals: normals
            .map(|normal| Vec3::from(normal).normalize_or(Vec3::Y))
            .collect(),
        uvs: [vertices.uvs(first_uvs)?, vertices.uvs(second_uvs)?],
        colors: vertices.attribute(Semantic::Colors(0))?,
        triangles: triangles(mode, &indices),
        material: material.clone(),
    };
    vertices.morph(&mut part.positions, pose.morph_weights)?;
    if !pose.joints.is_empty() {
        let joint_indices = vertices.attribute(Semantic::Joints(0))?;
        let weights = vertices.attribute(Semantic::Weights(0))?;
        pose::skin(&mut part, pose.joints, &joint_indices, &weights);
    }
    // Only an export uses tangents, so a fault in them is no reason to refuse the file.
    if material.normal_texture.is_some() && pose.joints.is_empty() {
        let tangents = vertices.attribute(Semantic::Tangents).unwrap_or_default();
        part.tangents = tangents.into_iter().map(Vec4::from_array).collect();
    }
    vertices.check_finite(&part.positions)?;
    Ok(Some(part))
}

/// Renumbers the indices to count only the vertices that they use, and returns those in order.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|other| other < index) as u32;
    }
    used
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        // Every other triangle of a strip is turned over, so that all face the same way.
        Mode::TriangleStrip => runs
            .enumerate()
            .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
            .collect(),
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
