//! Meshes, with strips and fans turned into plain triangles.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;

use super::{Source, conventions, item};
use crate::level::{Material, Mesh, Primitive};

pub(super) fn read(source: &Source, mesh: &gltf::json::Mesh, materials: &[Arc<Material>]) -> Result<Mesh, String> {
    let mut primitives = Vec::new();
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        let read =
            read_primitive(source, primitive, materials).map_err(|cause| format!("primitive {index}: {cause}"))?;
        primitives.extend(read.filter(|primitive| !primitive.triangles.is_empty()));
    }
    Ok(Mesh { primitives, tags: conventions::tags_in(&mesh.extras) })
}

/// `materials` ends with the one for primitives that name none.
fn read_primitive(
    source: &Source,
    primitive: &gltf::json::mesh::Primitive,
    materials: &[Arc<Material>],
) -> Result<Option<Primitive>, String> {
    let (Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(&positions)) =
        (primitive.mode, primitive.attributes.get(&Valid(Semantic::Positions)))
    else {
        return Ok(None);
    };
    let positions: Vec<Vec3> = source.floats(positions)?.into_iter().map(Vec3::from).collect();
    if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
        return Err(format!("vertex {vertex} is at {}, which is not a place", positions[vertex]));
    }
    let count = positions.len();
    let indices = match primitive.indices {
        Some(indices) => source.integers(indices)?,
        None => (0..count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("it refers to vertex {index}, but has only {count}"));
    }
    let material = match primitive.material {
        Some(index) => item(&source.root.materials, index, "material").map(|_| index.value())?,
        None => source.root.materials.len(),
    };
    let uvs = |set: u32| -> Result<Vec<Vec2>, String> {
        Ok(attribute(source, primitive, Semantic::TexCoords(set), count)?.into_iter().map(Vec2::from).collect())
    };
    let normals = attribute(source, primitive, Semantic::Normals, count)?;
    Ok(Some(Primitive {
        positions,
        normals: normals.into_iter().map(|normal| Vec3::from(normal).normalize_or(Vec3::Y)).collect(),
        uvs: [uvs(0)?, uvs(1)?],
        colors: attribute(source, primitive, Semantic::Colors(0), count)?,
        triangles: triangles(mode, &indices),
        material: materials[material].clone(),
    }))
}

fn attribute<const N: usize>(
    source: &Source,
    primitive: &gltf::json::mesh::Primitive,
    semantic: Semantic,
    count: usize,
) -> Result<Vec<[f32; N]>, String> {
    let Some(&accessor) = primitive.attributes.get(&Valid(semantic)) else {
        return Ok(Vec::new());
    };
    match source.floats(accessor)? {
        values if values.len() == count => Ok(values),
        values => Err(format!("accessor {accessor} has {} values for {count} vertices", values.len())),
    }
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleStrip => runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
