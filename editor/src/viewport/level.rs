//! Keeps one entity for each primitive of the level.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use parapet_runtime::level::{self, NodeId, Primitive, Shuttle, Tag};

use super::{Look, Viewport};
use crate::document::Document;

/// A drawn part of the level.
#[derive(Component)]
pub(crate) struct LevelPart {
    /// Where it is when nothing has moved it in play.
    pub home: Vec3,
    pub shuttle: Option<Shuttle>,
}

/// A primitive's address, and the bits of any matrix that is baked into it.
type MeshKey = (usize, Option<[u32; 9]>);

#[derive(Default)]
pub(super) struct Drawn {
    /// The document's revision, and whether it was being played.
    shown: Option<(u64, bool)>,
    generation: u64,
    entities: HashMap<(NodeId, usize), (Entity, MeshKey, Affine3A, bool)>,
    /// The source is kept so that its address stays its own.
    meshes: HashMap<MeshKey, (Arc<level::Mesh>, Handle<Mesh>)>,
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut drawn: Local<Drawn>,
) {
    let now = (document.revision(), viewport.playing);
    if drawn.shown.replace(now) == Some(now) {
        return;
    }
    if std::mem::replace(&mut drawn.generation, document.generation()) != document.generation() {
        drawn.entities.drain().for_each(|(_, (entity, ..))| commands.entity(entity).despawn());
        drawn.meshes.clear();
    }
    let mut old = std::mem::take(&mut drawn.entities);
    for placed in document.level().placed_nodes() {
        let Some(source) = placed.node.mesh.as_ref().filter(|_| placed.transform.is_finite()) else {
            continue;
        };
        let (transform, baked) = split(placed.transform);
        let shuttle = document.level().objects[&placed.id.object].shuttle;
        for (index, (primitive, tags)) in source.primitives.iter().zip(placed.primitive_tags()).enumerate() {
            let proxy = tags.has(Tag::CollisionOnly);
            if proxy && viewport.playing {
                continue;
            }
            let key =
                (std::ptr::from_ref(primitive) as usize, baked.map(|matrix| matrix.to_cols_array().map(f32::to_bits)));
            let same_mesh = old.get(&(placed.id, index)).is_some_and(|was| (was.1, was.3) == (key, proxy));
            let entity = match same_mesh.then(|| old.remove(&(placed.id, index))).flatten() {
                Some((entity, _, was, _)) if was == placed.transform && shuttle.is_none() => entity,
                Some((entity, ..)) => {
                    commands.entity(entity).insert((transform, LevelPart { home: transform.translation, shuttle })).id()
                }
                None => {
                    let (_, mesh) =
                        drawn.meshes.entry(key).or_insert_with(|| (source.clone(), meshes.add(mesh(primitive, baked))));
                    let look = if proxy { Look::proxy() } else { Look(primitive.material.clone()) };
                    let part = LevelPart { home: transform.translation, shuttle };
                    commands
                        .spawn((Name::new(placed.node.name.clone()), Mesh3d(mesh.clone()), look, transform, part))
                        .id()
                }
            };
            drawn.entities.insert((placed.id, index), (entity, key, placed.transform, proxy));
        }
    }
    old.into_values().for_each(|(entity, ..)| commands.entity(entity).despawn());
}

/// A `Transform` can't shear, and a mirroring one would turn faces inside out, so those are baked into the mesh.
fn split(placement: Affine3A) -> (Transform, Option<Mat3>) {
    let (scale, rotation, translation) = placement.to_scale_rotation_translation();
    let rebuilt = Affine3A::from_scale_rotation_translation(scale, rotation.normalize(), translation);
    match scale.min_element() > 0.0 && rebuilt.matrix3.abs_diff_eq(placement.matrix3, 1e-4 * scale.max_element()) {
        true => (Transform { translation, rotation: rotation.normalize(), scale }, None),
        false => (Transform::from_translation(translation), Some(placement.matrix3.into())),
    }
}

fn mesh(primitive: &Primitive, baked: Option<Mat3>) -> Mesh {
    let matrix = baked.unwrap_or_default();
    let mirrored = matrix.determinant() < 0.0;
    let indices = primitive.triangles.iter().flat_map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            primitive.positions.iter().map(|position| matrix * *position).collect::<Vec3s>(),
        )
        .with_inserted_indices(Indices::U32(indices.collect()));
    for (attribute, uvs) in
        [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].into_iter().zip(&primitive.uvs).filter(|(_, uvs)| !uvs.is_empty())
    {
        mesh.insert_attribute(attribute, uvs.clone());
    }
    if !primitive.colors.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, primitive.colors.clone());
    }
    let turn = matrix.inverse().transpose();
    if primitive.normals.is_empty() || !turn.is_finite() {
        mesh.duplicate_vertices();
        mesh.compute_flat_normals();
    } else {
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            primitive.normals.iter().map(|normal| (turn * *normal).normalize_or(Vec3::Y)).collect::<Vec3s>(),
        );
    }
    if primitive.material.normal_texture.is_some() {
        // Without tangents the normal map is just not used.
        let _ = mesh.generate_tangents();
    }
    mesh
}

type Vec3s = Vec<Vec3>;
