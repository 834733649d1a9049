//! The cutaway: the exteriors of rooms are hidden, with the tints on them, and rooms are outlined.
//!
//! What is hidden doesn't depend on where the eye is, so nothing pops as it moves, and one set of
//! entities serves both panes and the sun's shadows.

use bevy::mesh::Indices;
use bevy::prelude::*;

use super::picture::Viewport;
use crate::settings::Settings;

/// An entity that is drawn either only with the cutaway or only without.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub(super) enum InCutaway {
    Hidden,
    Only,
}

pub(super) fn sync(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    mut entities: Query<(&InCutaway, &mut Visibility)>,
) {
    let is_on = settings.cutaway && !viewport.playing;
    for (role, mut visibility) in &mut entities {
        let is_shown = is_on == (*role == InCutaway::Only);
        visibility.set_if_neq(if is_shown {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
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
