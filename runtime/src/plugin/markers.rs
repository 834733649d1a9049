//! The level's markers as entities.

use bevy::prelude::*;

use super::ActiveLevel;
use crate::level::{Marker, ObjectId};

/// One of the active level's markers. Its entity has the marker's `Name` and `Transform`.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LevelMarker {
    /// The object that it stands for.
    pub object: ObjectId,
    /// Its kind and its numbers.
    pub marker: Marker,
}

/// Replaces the entities of all markers.
pub(super) fn spawn(
    mut commands: Commands,
    level: Res<ActiveLevel>,
    old: Query<Entity, With<LevelMarker>>,
) {
    for entity in &old {
        commands.entity(entity).despawn();
    }
    for (object, marker, transform) in level.0.markers() {
        if matches!(marker, Marker::Image { .. }) {
            continue;
        }
        let name = Name::new(level.0.objects[&object].name.clone());
        commands.spawn((
            name,
            LevelMarker { object, marker },
            Transform::from_matrix(transform.into()),
        ));
    }
}
