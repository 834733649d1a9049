//! The cutaway: the exteriors of rooms are hidden, with the tints on them, and rooms are outlined.
//!
//! What is hidden doesn't depend on where the eye is, so nothing pops as it moves, and one set of
//! entities serves both panes.

use bevy::light::NotShadowCaster;
use bevy::mesh::Indices;
use bevy::prelude::*;
use parapet_runtime::level::{Object, Primitive};

use super::picture::Viewport;
use crate::settings::Settings;

/// What the cutaway does to an entity.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub(super) enum InCutaway {
    /// It is drawn only without the cutaway.
    Hidden,
    /// It is drawn only with it.
    Only,
    /// It casts no shadow. What is left of a room would cast those of walls that aren't seen.
    Shadowless,
}

impl InCutaway {
    /// That of a primitive of the level, if the cutaway affects it.
    pub fn of(object: &Object, primitive: &Primitive) -> Option<Self> {
        if primitive.is_room_exterior() {
            return Some(Self::Hidden);
        }
        object.as_block()?.room().map(|_| Self::Shadowless)
    }
}

pub(super) fn sync(
    mut commands: Commands,
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    entities: Query<(Entity, Ref<InCutaway>)>,
    mut was_on: Local<bool>,
) {
    let is_on = settings.cutaway && !viewport.playing;
    let has_switched = std::mem::replace(&mut *was_on, is_on) != is_on;
    for (entity, effect) in &entities {
        if !has_switched && !effect.is_changed() {
            continue;
        }
        let mut entity = commands.entity(entity);
        match (*effect, is_on) {
            (InCutaway::Hidden, true) | (InCutaway::Only, false) => {
                entity.insert(Visibility::Hidden)
            }
            (InCutaway::Hidden, false) | (InCutaway::Only, true) => {
                entity.insert(Visibility::Inherited)
            }
            (InCutaway::Shadowless, true) => entity.insert(NotShadowCaster),
            (InCutaway::Shadowless, false) => entity.remove::<NotShadowCaster>(),
        };
    }
}

/// Spawns a decal as up to two entities: its triangles on the exteriors of rooms, and the rest.
pub(super) fn spawn_decal(
    commands: &mut Commands,
    meshes: &mut Assets<Mesh>,
    decal: Decal,
    bundle: impl Bundle + Clone,
) -> Vec<Entity> {
    let mut entities = Vec::new();
    if !decal.exterior_indices.is_empty() {
        let indices = Indices::U32(decal.exterior_indices);
        let mesh = meshes.add(decal.vertices.clone().with_inserted_indices(indices));
        let exterior = (bundle.clone(), Mesh3d(mesh), InCutaway::Hidden);
        entities.push(commands.spawn(exterior).id());
    }
    if !decal.indices.is_empty() {
        let indices = Indices::U32(decal.indices);
        let mesh = meshes.add(decal.vertices.with_inserted_indices(indices));
        entities.push(commands.spawn((bundle, Mesh3d(mesh))).id());
    }
    entities
}

/// Tints or shades, ready to be drawn.
pub(super) struct Decal {
    /// A mesh with no indices.
    pub vertices: Mesh,
    pub indices: Vec<u32>,
    pub exterior_indices: Vec<u32>,
}
