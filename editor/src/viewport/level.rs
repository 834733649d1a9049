//! Keeps one entity for each primitive of the level.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::prelude::*;
use parapet_runtime::level::{self, Motion, ObjectId, Preset, Tag};
use parapet_runtime::plugin::meshes::convert::{MeshKey, mesh, mesh_key, split};
use parapet_runtime::plugin::meshes::moving::Moving;

use super::{Look, Viewport};
use crate::document::Document;

/// A drawn part of the level.
#[derive(Component)]
pub(crate) struct LevelPart;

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
    let changed = document
        .changed_since(before.2)
        .filter(|_| (before.0, before.1) == (now.0, now.1));
    for id in changed.unwrap_or_else(|| {
        document
            .level()
            .objects
            .keys()
            .chain(drawn.parts.keys())
            .copied()
            .collect()
    }) {
        let mut old = drawn.parts.remove(&id).unwrap_or_default();
        for placed in document
            .level()
            .placed_nodes_of(id)
            .into_iter()
            .filter(|placed| placed.transform.is_finite())
        {
            let ((transform, baked), motion) = (split(placed.transform), placed.object.motion);
            let primitives = placed
                .node
                .mesh
                .iter()
                .flat_map(|source| source.primitives.iter().map(move |it| (source, it)));
            for (index, ((source, primitive), (tags, preset))) in
                primitives.zip(placed.surfaces()).enumerate()
            {
                let (proxy, slot) = (tags.has(Tag::CollisionOnly), (placed.id.node, index));
                if proxy && viewport.playing {
                    continue;
                }
                let key = mesh_key(primitive, baked);
                let made_of = (key, (Source::of(&primitive.material), preset, proxy));
                let kept = old
                    .get(&slot)
                    .copied()
                    .filter(|part| part.made_of == made_of)
                    .inspect(|_| _ = old.remove(&slot));
                let entity = kept.map(|part| part.entity).unwrap_or_else(|| {
                    let made = || (Arc::downgrade(source), meshes.add(mesh(primitive, baked)));
                    let mesh = Mesh3d(drawn.meshes.entry(key).or_insert_with(made).1.clone());
                    let look = if proxy && preset != Some(Preset::Blocker) {
                        Look::proxy()
                    } else {
                        drawn.look(&primitive.material, preset)
                    };
                    commands
                        .spawn((Name::new(placed.name().to_owned()), LevelPart, mesh, look))
                        .id()
                });
                if motion != Motion::Fixed {
                    commands.entity(entity).insert((
                        transform,
                        Moving {
                            object: id,
                            motion,
                            home: transform,
                        },
                    ));
                } else if kept.is_none_or(|part| part.place != (transform, motion)) {
                    commands.entity(entity).insert(transform).remove::<Moving>();
                }
                drawn.parts.entry(id).or_default().insert(
                    slot,
                    Part {
                        entity,
                        made_of,
                        place: (transform, motion),
                    },
                );
            }
        }
        old.into_values()
            .for_each(|part| commands.entity(part.entity).despawn());
    }
    if !document.is_previewing() || document.revision().is_multiple_of(64) {
        drawn
            .meshes
            .retain(|_, (source, _)| source.strong_count() > 0);
        drawn.looks.retain(|(source, _), (material, _)| {
            matches!(source, Source::Block(_)) || material.strong_count() > 0
        });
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
        let dressed = || {
            Look(Arc::new(preset.map_or_else(
                || (**material).clone(),
                |preset| preset.dress(material),
            )))
        };
        self.looks
            .entry((Source::of(material), preset))
            .or_insert_with(|| (Arc::downgrade(material), dressed()))
            .1
            .clone()
    }
}
