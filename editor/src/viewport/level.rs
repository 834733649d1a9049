//! Keeps one entity for each primitive of the level.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use parapet_runtime::level::{self, Motion, ObjectId, Preset, Primitive, Tag};

use super::{Look, Viewport};
use crate::document::Document;

/// A drawn part of the level.
#[derive(Component)]
pub(crate) struct LevelPart;

/// A part that moves in play.
#[derive(Component)]
pub(crate) struct Moving {
    pub object: ObjectId,
    pub motion: Motion,
    /// Where it is when nothing has moved it.
    pub home: Transform,
}

/// A primitive's address, and the bits of any matrix that is baked into it.
type MeshKey = (usize, Option<[u32; 9]>);

/// Blocks of one colour share a look. Any other material goes by its address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Block([u32; 4]),
    Address(usize),
}

#[derive(Clone, Copy)]
struct Part {
    entity: Entity,
    made_of: (MeshKey, (Source, Option<Preset>, bool)),
    place: (Transform, Motion),
}

/// Each `Weak` keeps an address from being used again, and tells when its entry is no longer needed.
#[derive(Default)]
pub(super) struct Drawn {
    /// The document's generation, whether it was being played, and its revision.
    shown: (u64, bool, u64),
    /// By object, and then by node and primitive.
    parts: HashMap<ObjectId, HashMap<(usize, usize), Part>>,
    meshes: HashMap<MeshKey, (Weak<level::Mesh>, Handle<Mesh>)>,
    looks: HashMap<(Source, Option<Preset>), (Weak<level::Material>, Look)>,
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut drawn: Local<Drawn>,
) {
    let now = (document.generation(), viewport.playing, document.revision());
    let before = std::mem::replace(&mut drawn.shown, now);
    if before == now {
        return;
    }
    let changed = document.changed_since(before.2).filter(|_| (before.0, before.1) == (now.0, now.1));
    for id in changed.unwrap_or_else(|| document.level().objects.keys().chain(drawn.parts.keys()).copied().collect()) {
        let mut old = drawn.parts.remove(&id).unwrap_or_default();
        for placed in document.level().placed_nodes_of(id).into_iter().filter(|placed| placed.transform.is_finite()) {
            let ((transform, baked), motion) = (split(placed.transform), placed.object.motion);
            let primitives =
                placed.node.mesh.iter().flat_map(|source| source.primitives.iter().map(move |it| (source, it)));
            for (index, ((source, primitive), (tags, preset))) in primitives.zip(placed.surfaces()).enumerate() {
                let (proxy, slot) = (tags.has(Tag::CollisionOnly), (placed.id.node, index));
                if proxy && viewport.playing {
                    continue;
                }
                let key =
                    (std::ptr::from_ref(primitive) as usize, baked.map(|it| it.to_cols_array().map(f32::to_bits)));
                let made_of = (key, (Source::of(&primitive.material), preset, proxy));
                let kept =
                    old.get(&slot).copied().filter(|part| part.made_of == made_of).inspect(|_| _ = old.remove(&slot));
                let entity = kept.map(|part| part.entity).unwrap_or_else(|| {
                    let made = || (Arc::downgrade(source), meshes.add(mesh(primitive, baked)));
                    let mesh = Mesh3d(drawn.meshes.entry(key).or_insert_with(made).1.clone());
                    let look = if proxy && preset != Some(Preset::Blocker) {
                        Look::proxy()
                    } else {
                        drawn.look(&primitive.material, preset)
                    };
                    commands.spawn((Name::new(placed.name().to_owned()), LevelPart, mesh, look)).id()
                });
                if motion != Motion::Fixed {
                    commands.entity(entity).insert((transform, Moving { object: id, motion, home: transform }));
                } else if kept.is_none_or(|part| part.place != (transform, motion)) {
                    commands.entity(entity).insert(transform).remove::<Moving>();
                }
                drawn.parts.entry(id).or_default().insert(slot, Part { entity, made_of, place: (transform, motion) });
            }
        }
        old.into_values().for_each(|part| commands.entity(part.entity).despawn());
    }
    if !document.is_previewing() || document.revision().is_multiple_of(64) {
        drawn.meshes.retain(|_, (source, _)| source.strong_count() > 0);
        drawn
            .looks
            .retain(|(source, _), (material, _)| matches!(source, Source::Block(_)) || material.strong_count() > 0);
    }
}

impl Source {
    fn of(material: &Arc<level::Material>) -> Self {
        if material.metre_grid {
            Self::Block(material.color.map(f32::to_bits))
        } else {
            Self::Address(Arc::as_ptr(material) as usize)
        }
    }
}

impl Drawn {
    fn look(&mut self, material: &Arc<level::Material>, preset: Option<Preset>) -> Look {
        let dressed = || Look(Arc::new(preset.map_or_else(|| (**material).clone(), |preset| preset.dress(material))));
        self.looks
            .entry((Source::of(material), preset))
            .or_insert_with(|| (Arc::downgrade(material), dressed()))
            .1
            .clone()
    }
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
