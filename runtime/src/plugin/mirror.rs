//! The game's own avian3d colliders, as characters meet them.
//!
//! A static collider at rest becomes part of the level, so it is cover and can be run on and
//! climbed. Any other is a prop: it blocks and carries, and no more.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::ecs::query::{QueryData, QueryFilter};
use bevy::prelude::{
    Component, Entity, Query, Reflect, ReflectComponent, Res, ResMut, Resource, Transform, Without,
};

use super::bodies::ProxyBody;
use super::live::LiveLevel;
use super::track::Track;
use super::{ColliderOwners, Simulation};
use crate::level::{
    MAX_COORDINATE, Material, Mesh, Model, Node, Object, ObjectId, Primitive, TagSwitches,
};
use crate::world::{Prop, PropShape, Velocity};

/// Tags for one of the game's own colliders, such as `NoWallRun` or `Hazard`.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[reflect(Component)]
pub struct SurfaceTags(pub TagSwitches);

/// The game's colliders as they were on the latest tick.
#[derive(Resource, Default)]
pub(super) struct Mirror {
    colliders: BTreeMap<Entity, MirroredCollider>,
    /// Whether physics is there to move the level's props.
    pub has_physics: bool,
}

struct MirroredCollider {
    /// What `mesh` and `prop_shape` were made from.
    source: SharedShape,
    mesh: Arc<Mesh>,
    prop_shape: PropShape,
    track: Track,
    tags: TagSwitches,
    layers: CollisionLayers,
    /// At its origin. It has none while it is part of the level.
    velocity: Option<Velocity>,
}

#[derive(QueryData)]
pub(super) struct GameCollider {
    entity: Entity,
    collider: &'static Collider,
    position: &'static Position,
    rotation: &'static Rotation,
    layers: &'static CollisionLayers,
    collider_of: Option<&'static ColliderOf>,
    tags: Option<&'static SurfaceTags>,
}

/// The colliders that block characters, and that the collision world doesn't have already.
#[derive(QueryFilter)]
pub(super) struct Blocking {
    solid: (Without<Sensor>, Without<ColliderDisabled>),
    of_the_game: Without<ProxyBody>,
}

#[derive(QueryData)]
pub(super) struct GameBody {
    kind: &'static RigidBody,
    position: &'static Position,
    velocity: &'static LinearVelocity,
    spin: &'static AngularVelocity,
}

pub(super) fn follow_colliders(
    mut mirror: ResMut<Mirror>,
    mut live: ResMut<LiveLevel>,
    simulation: Res<Simulation>,
    colliders: Query<GameCollider, Blocking>,
    bodies: Query<GameBody>,
    owners: ColliderOwners,
) {
    let is_hitbox = |entity| owners.character(entity).is_some();
    mirror.colliders.retain(|&entity, _| {
        let is_kept = colliders.contains(entity) && !is_hitbox(entity);
        if !is_kept {
            live.remove(object_id(entity));
        }
        is_kept
    });
    for found in &colliders {
        // Until physics has seen a new collider, its position is a placeholder.
        let position = found.position.0;
        let is_placed = position.is_finite() && position.abs().max_element() <= MAX_COORDINATE;
        if is_placed && !is_hitbox(found.entity) {
            let body = found.collider_of.and_then(|it| bodies.get(it.body).ok());
            mirror.follow(&found, body, simulation.pace.ticks_due, &mut live);
        }
    }
}

/// The id that a collider has while it is part of the level.
fn object_id(collider: Entity) -> ObjectId {
    ObjectId::outside_level(collider.index_u32())
}

/// How a collider moves, unless it is static and at rest.
fn velocity_of(track: &Track, body: Option<GameBodyItem>) -> Option<Velocity> {
    let Some(body) = body.filter(|body| !body.kind.is_static()) else {
        return track.is_moving().then_some(track.velocity);
    };
    let of_body = Velocity {
        linear: body.velocity.0,
        spin: body.spin.0,
    };
    // A kinematic body with no velocity may still be moved by its `Transform`.
    if body.kind.is_kinematic() && of_body == Velocity::default() {
        return Some(track.velocity);
    }
    Some(of_body.at(track.pose.translation - body.position.0))
}

impl Mirror {
    /// Records a collider as it is after some ticks, and keeps its object in the level true.
    fn follow(
        &mut self,
        found: &GameColliderItem,
        body: Option<GameBodyItem>,
        ticks: u32,
        live: &mut LiveLevel,
    ) {
        let pose = Transform::from_translation(found.position.0).with_rotation(found.rotation.0);
        let known = self.colliders.entry(found.entity);
        let mirrored = known.or_insert_with(|| MirroredCollider::new(found.collider, pose));
        let has_new_shape = !Arc::ptr_eq(&mirrored.source.0, &found.collider.shape_scaled().0);
        if has_new_shape {
            *mirrored = MirroredCollider::new(found.collider, mirrored.track.pose);
        }
        let tags = found.tags.copied().unwrap_or_default().0;
        let has_new_tags = mirrored.tags != tags;
        let has_moved = mirrored.track.follow(pose, ticks);
        mirrored.tags = tags;
        mirrored.layers = *found.layers;
        mirrored.velocity = velocity_of(&mirrored.track, body);

        let id = object_id(found.entity);
        let is_in_level = live.level().objects.contains_key(&id);
        if mirrored.velocity.is_some() {
            live.remove(id);
        } else if !is_in_level || has_new_shape || has_new_tags || has_moved {
            live.insert(id, mirrored.object());
        }
    }

    /// The layers of the colliders that are part of the level.
    pub fn fixed_layers(&self) -> impl Iterator<Item = (ObjectId, CollisionLayers)> {
        let fixed = self
            .colliders
            .iter()
            .filter(|(_, it)| it.velocity.is_none());
        fixed.map(|(entity, collider)| (object_id(*entity), collider.layers))
    }

    /// The colliders that move, of those that some layers meet.
    pub fn props(&self, layers: CollisionLayers) -> impl Iterator<Item = Prop<'_>> {
        let colliders = self.colliders.iter();
        let met = colliders.filter(move |(_, collider)| layers.interacts_with(collider.layers));
        met.filter_map(|(entity, collider)| {
            Some(Prop {
                id: entity.to_bits(),
                velocity: collider.velocity?,
                shape: &collider.prop_shape,
                transform: collider.track.pose.compute_affine(),
                tags: collider.tags.tags(),
            })
        })
    }
}

impl MirroredCollider {
    fn new(collider: &Collider, pose: Transform) -> Self {
        let mesh = Arc::new(mesh_of(collider));
        Self {
            source: collider.shape_scaled().clone(),
            prop_shape: PropShape::new(mesh.clone()),
            mesh,
            track: Track::at_rest(pose),
            tags: TagSwitches::default(),
            layers: CollisionLayers::default(),
            velocity: None,
        }
    }

    fn object(&self) -> Object {
        let node = Node {
            mesh: Some(self.mesh.clone()),
            transform: self.track.pose.compute_affine(),
            tags: self.tags,
            ..Node::default()
        };
        let model = Model {
            nodes: vec![node],
            ..Model::default()
        };
        Object::new("Collider", Arc::new(model))
    }
}

/// A collider as triangles. A half-space, which has none, becomes a very large square.
fn mesh_of(collider: &Collider) -> Mesh {
    // Colliders are wound either way, and two-sided shells are solid regardless.
    let material = Material {
        two_sided: true,
        ..Material::default()
    };
    let mut primitive = Primitive {
        material: Arc::new(material),
        ..Primitive::default()
    };
    if let Some(half_space) = collider.shape_scaled().as_halfspace() {
        // A tenth of the limit, so that its corners stay within that when it is off the origin.
        let across = half_space.normal.any_orthonormal_vector() * MAX_COORDINATE / 10.0;
        let along = half_space.normal.cross(across);
        primitive.positions = vec![across, along, -across, -along];
        primitive.triangles = vec![[0, 1, 2], [0, 2, 3]];
    } else if let Ok(trimesh) = collider.trimesh_builder().build() {
        primitive.positions = trimesh.vertices;
        primitive.triangles = trimesh.indices;
    }
    Mesh {
        primitives: vec![primitive],
        ..Mesh::default()
    }
}
