//! The level's objects as entities.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_camera::visibility::Visibility;

use super::Simulation;
use crate::level::{Kind, Marker, Motion, Object, ObjectId, PlacedNode, Placement, Shuttle};

/// One of the active level's objects. Its entity has the object's `Name` and `Transform` and, with
/// avian3d, its `Collider`. Its meshes are its children.
///
/// Move the entity or despawn it, and characters meet that too. It must not be given a parent.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct LevelObject {
    /// The object that it stands for.
    pub id: ObjectId,
}

/// One of the active level's markers. Its entity has the marker's `Name` and `Transform`.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct LevelMarker {
    /// The object that it stands for.
    pub object: ObjectId,
    /// Its kind and its numbers.
    pub marker: Marker,
}

/// Finds the entities of the active level's objects.
#[derive(Resource, Debug, Default)]
pub struct LevelObjects(pub(super) BTreeMap<ObjectId, Entity>);

impl LevelObjects {
    /// An object's entity. A cut, a sketch, and what is hidden or has been despawned have none.
    pub fn entity(&self, id: ObjectId) -> Option<Entity> {
        self.0.get(&id).copied()
    }
}

/// An object as it is placed in its entity's own space. Colliders and meshes are made from this, so
/// moving the entity makes neither again.
#[derive(Component)]
#[component(immutable)]
pub(super) struct LocalObject {
    pub id: ObjectId,
    pub object: Object,
}

/// A moving platform, whose `Transform` follows from the time.
#[derive(Component)]
pub(super) struct Platform {
    pub home: Vec3,
    pub shuttle: Shuttle,
}

/// The part of an object's placement that is its entity's, and the part that is left inside that.
struct Frames {
    outer: Placement,
    inner: Placement,
}

impl Frames {
    fn of(object: &Object) -> Self {
        let mut outer = object.placement;
        let mut inner = Placement::default();
        // A scale stays inside, since avian3d drops the sign of one that mirrors.
        if !matches!(object.kind(), Kind::Marker(_) | Kind::Entity { .. }) {
            std::mem::swap(&mut outer.scale, &mut inner.scale);
        }
        // A prop's body begins unturned, as `LevelProp` promises.
        if matches!(object.motion, Motion::Prop(_)) {
            std::mem::swap(&mut outer.turn, &mut inner.turn);
        }
        Self { outer, inner }
    }
}

/// The `Transform` that an object's entity begins with.
pub(super) fn transform_of(object: &Object) -> Transform {
    Transform::from_matrix(Frames::of(object).outer.transform().into())
}

impl LocalObject {
    pub fn new(id: ObjectId, placed: &Object) -> Self {
        let mut object = placed.clone();
        object.placement = Frames::of(placed).inner;
        Self { id, object }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.object == other.object && Arc::ptr_eq(self.object.model(), other.object.model())
    }

    pub fn nodes(&self) -> Vec<PlacedNode<'_>> {
        self.object.placed_nodes(self.id)
    }
}

impl Platform {
    pub fn position_at(&self, seconds: f64) -> Vec3 {
        self.home + self.shuttle.offset_at(seconds)
    }
}

pub(super) fn place_platforms(
    simulation: Res<Simulation>,
    time: Res<Time<Fixed>>,
    mut platforms: Query<(&Platform, &mut Transform)>,
) {
    for (platform, mut transform) in &mut platforms {
        transform.translation = platform.position_at(simulation.seconds_shown(&time));
    }
}
