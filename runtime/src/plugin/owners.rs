//! Whose collider a ray or a sensor has met.

use std::iter::once;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::character::Actor;
use super::{BodyOf, CharacterBody, LevelObject};

/// Tells whose a collider is.
///
/// A character's colliders are its [body](CharacterBody) and its hitboxes, which are any colliders
/// on its own entity or on its descendants.
#[derive(SystemParam)]
pub struct ColliderOwners<'w, 's> {
    body_of: Query<'w, 's, &'static BodyOf>,
    bodies: Query<'w, 's, &'static CharacterBody>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    actors: Query<'w, 's, (), With<Actor>>,
    objects: Query<'w, 's, (), With<LevelObject>>,
}

impl ColliderOwners<'_, '_> {
    /// The character, or the remote player, that a collider belongs to.
    pub fn character(&self, collider: Entity) -> Option<Entity> {
        if let Ok(body_of) = self.body_of.get(collider) {
            return Some(body_of.0);
        }
        self.lineage(collider)
            .find(|entity| self.actors.contains(*entity))
    }

    /// The [`LevelObject`] that a collider belongs to.
    pub fn object(&self, collider: Entity) -> Option<Entity> {
        self.lineage(collider)
            .find(|entity| self.objects.contains(*entity))
    }

    /// A character, its body and its descendants: what its own rays should pass through.
    pub fn parts_of(&self, character: Entity) -> impl Iterator<Item = Entity> {
        let body = self.bodies.get(character).ok().map(CharacterBody::entity);
        let descendants = self.children.iter_descendants::<Children>(character);
        once(character).chain(body).chain(descendants)
    }

    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        once(entity).chain(self.parents.iter_ancestors::<ChildOf>(entity))
    }
}
