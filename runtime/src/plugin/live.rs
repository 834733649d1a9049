//! The level as it stands in play: with what the game has moved, despawned and added.

use std::collections::BTreeSet;

use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;

use crate::level::{Level, Object, ObjectId};
use crate::world::Velocity;

/// What the collision world is built from.
#[derive(Resource, Default)]
pub(super) struct LiveLevel {
    level: Level,
    changes: Changes,
    /// The objects that the game is moving by their `Transform`.
    pub driven: Vec<DrivenObject>,
    /// The objects that don't block every character.
    pub layered: Vec<(ObjectId, CollisionLayers)>,
}

/// What has happened since the collision world was last built.
#[derive(Default)]
pub(super) struct Changes {
    pub objects: BTreeSet<ObjectId>,
    pub is_everything: bool,
}

pub(super) struct DrivenObject {
    pub id: ObjectId,
    pub origin: Vec3,
    /// At its origin.
    pub velocity: Velocity,
}

impl LiveLevel {
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Begins again from a level. The objects that stand for the game's own colliders stay.
    pub fn begin(&mut self, level: &Level) {
        let mut colliders = self.level.objects.split_off(&ObjectId::outside_level(0));
        *self = Self::default();
        self.level = level.clone();
        self.level.objects.append(&mut colliders);
        self.changes.is_everything = true;
    }

    /// Takes the settings that hold for all of a level.
    pub fn take_rules_of(&mut self, level: &Level) {
        self.changes.is_everything |= self.level.take_rules_of(level);
    }

    pub fn insert(&mut self, id: ObjectId, object: Object) {
        self.level.objects.insert(id, object);
        self.changes.objects.insert(id);
    }

    pub fn remove(&mut self, id: ObjectId) {
        if self.level.objects.remove(&id).is_some() {
            self.changes.objects.insert(id);
        }
    }

    pub fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.changes.objects.insert(id);
        self.level.objects.get_mut(&id)
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// Lends out the level with some objects left out, which is cheaper than copying it.
    pub fn without<T>(&mut self, ids: &BTreeSet<ObjectId>, read: impl FnOnce(&Level) -> T) -> T {
        let objects = &mut self.level.objects;
        let left_out = Vec::from_iter(ids.iter().filter_map(|id| objects.remove_entry(id)));
        let result = read(&self.level);
        self.level.objects.extend(left_out);
        result
    }
}

pub(super) fn has_changes(live: Res<LiveLevel>) -> bool {
    live.changes.is_everything || !live.changes.objects.is_empty()
}
