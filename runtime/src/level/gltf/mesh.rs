//! Meshes in their rest pose, with strips and fans turned into plain triangles.

use glam::{Mat4, Vec2, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{self, Accessor, Index};

use super::material::Look;
use super::{Source, extras, item, pose};
use crate::level::{Mesh, Primitive};

/// Without reading any of them.
pub(super) fn count_triangles(source: &Source, mesh: &json::Mesh) -> Result<usize, String> {
    let count = |(index, primitive): (usize, &json::mesh::Primitive)| {
        let Some((mode, positions)) = sound_surface(source, primitive) else {
            return Ok(0);
        };
        let mut shaping = [positions].into_iter().chain(primitive.indices);
        shaping
            .try_for_each(|accessor| source.check_backed(accessor))
            .map_err(|cause| format!("primitive {index}: {cause}"))?;
        let corners = source
            .count(primitive.indices.unwrap_or(positions))
            .map_err(|cause| format!("primitive {index}: {cause}"))?;
        Ok(if mode == Mode::Triangles {
            corners / 3
        } else {
            corners.saturating_sub(2)
        })
    };
    mesh.primitives.iter().enumerate().map(count).sum()
}

/// `materials` ends with the one for primitives that name none. `joints` are those of the skin, if there is one.
/// A node's own `weights` for the morph targets overrule the mesh's.
pub(super) fn read(
    source: &Source,
    mesh: &json::Mesh,
    materials: &[Look],
    joints: &[Mat4],
    weights: Option<&[f32]>,
) -> Result<Mesh, String> {
    let weights = weights.or(mesh.weights.as_deref()).unwrap_or_default();
    let mut primitives = Vec::new();
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        let read = read_primitive(source, primitive, materials, weights, joints);
        let read = read.map_err(|cause| format!("primitive {index}: {cause}"))?;
        primitives.extend(read.filter(|primitive| !primitive.triangles.is_empty()));
    }
    Ok(Mesh {
        primitives,
        tags: extras::tags_in(&mesh.extras),
    })
}

/// Why each primitive that is not points or lines is skipped all the same.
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

fn sound_surface(
    source: &Source,
    primitive: &json::mesh::Primitive,
) -> Option<(Mode, Index<Accessor>)> {
    surface(primitive).filter(|_| flaw(source, primitive).is_none())
}

/// The mode and the positions, unless it is points or lines.
pub(super) fn surface(primitive: &json::mesh::Primitive) -> Option<(Mode, Index<Accessor>)> {
    let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode
    else {
        return None;
    };
    Some((
        mode,
        *primitive.attributes.get(&Valid(Semantic::Positions))?,
    ))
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
    fn attribute<const N: usize>(&self, semantic: Semantic) -> Result<Vec<[f32; N]>, String> {
        self.primitive
            .attributes
            .get(&Valid(semantic))
            .map_or(Ok(Vec::new()), |accessor| self.read(*accessor))
    }

    fn read<const N: usize>(&self, accessor: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        match self.source.count(accessor)? {
            count if count == self.count => self.source.floats(accessor, self.used.as_deref()),
            count => Err(format!(
                "accessor {accessor} has {count} values for {} vertices",
                self.count
            )),
        }
    }
}

fn read_primitive(
    source: &Source,
    primitive: &json::mesh::Primitive,
    materials: &[Look],
    morph_weights: &[f32],
    joints: &[Mat4],
) -> Result<Option<Primitive>, String> {
    let Some((mode, positions)) = sound_surface(source, primitive) else {
        return Ok(None);
    };
    let count = source.count(positions)?;
    let mut indices = primitive.indices.map_or_else(
        || Ok((0..count as u32).collect()),
        |all| source.integers(all),
    )?;
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("it refers to vertex {index}, but has only {count}"));
    }
    let vertices = Vertices {
        source,
        primitive,
        count,
        used: (indices.len() < count).then(|| compact(&mut indices)),
    };
    let material = match primitive.material {
        Some(index) => item(&source.root.materials, index, "material").map(|_| index.value())?,
        None => source.root.materials.len(),
    };
    let look = &materials[material];
    let uvs = |set: u32| {
        vertices
            .attribute(Semantic::TexCoords(set))
            .map(|uvs| uvs.into_iter().map(Vec2::from).collect())
    };
    let normals = vertices.attribute(Semantic::Normals)?;
    let mut part = Primitive {
        positions: vertices
            .read(positions)?
            .into_iter()
            .map(Vec3::from)
            .collect(),
        normals: normals
            .into_iter()
            .map(|normal| Vec3::from(normal).normalize_or(Vec3::Y))
            .collect(),
        uvs: [uvs(look.uv_sets[0])?, uvs(look.uv_sets[1])?],
        colors: vertices.attribute(Semantic::Colors(0))?,
        triangles: triangles(mode, &indices),
        material: look.material.clone(),
    };
    for (target, weight) in primitive
        .targets
        .iter()
        .flatten()
        .zip(morph_weights)
        .filter(|(_, weight)| **weight != 0.0)
    {
        let offsets = target
            .positions
            .map_or(Ok(Vec::new()), |offsets| vertices.read(offsets))?;
        part.positions
            .iter_mut()
            .zip(offsets)
            .for_each(|(position, offset)| *position += Vec3::from(offset) * weight);
    }
    if !joints.is_empty() {
        pose::skin(
            &mut part,
            joints,
            &vertices.attribute(Semantic::Joints(0))?,
            &vertices.attribute(Semantic::Weights(0))?,
        );
    }
    if let Some(at) = part
        .positions
        .iter()
        .position(|position| !position.is_finite())
    {
        let vertex = vertices.used.map_or(at, |used| used[at] as usize);
        return Err(format!(
            "vertex {vertex} is at {}, which is not a place",
            part.positions[at]
        ));
    }
    Ok(Some(part))
}

/// Renumbers the indices to count only the vertices that they use, and returns those in order.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices
        .iter_mut()
        .for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    used
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleStrip => runs
            .enumerate()
            .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
            .collect(),
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
