//! Meshes in their rest pose, with strips and fans turned into plain triangles.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};

use super::{Source, conventions, item, pose};
use crate::level::{Material, Mesh, Primitive};

/// Without reading any of them.
pub(super) fn count_triangles(source: &Source, mesh: &json::Mesh) -> Result<usize, String> {
    let count = |(index, primitive): (usize, &json::mesh::Primitive)| {
        let Some((mode, positions)) = surface(primitive) else {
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
pub(super) fn read(
    source: &Source,
    mesh: &json::Mesh,
    materials: &[Arc<Material>],
    joints: &[Mat4],
) -> Result<Mesh, String> {
    let mut primitives = Vec::new();
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        let read = read_primitive(
            source,
            primitive,
            materials,
            mesh.weights.as_deref().unwrap_or_default(),
            joints,
        );
        let read = read.map_err(|cause| format!("primitive {index}: {cause}"))?;
        primitives.extend(read.filter(|primitive| !primitive.triangles.is_empty()));
    }
    Ok(Mesh {
        primitives,
        tags: conventions::tags_in(&mesh.extras),
    })
}

/// The mode and the positions, unless it is points or lines.
fn surface(primitive: &json::mesh::Primitive) -> Option<(Mode, Index<Accessor>)> {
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
    materials: &[Arc<Material>],
    morph_weights: &[f32],
    joints: &[Mat4],
) -> Result<Option<Primitive>, String> {
    let Some((mode, positions)) = surface(primitive) else {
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
        uvs: [uvs(0)?, uvs(1)?],
        colors: vertices.attribute(Semantic::Colors(0))?,
        triangles: triangles(mode, &indices),
        material: materials[material].clone(),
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
