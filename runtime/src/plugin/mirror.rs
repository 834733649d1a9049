//! Builds the collision world from the active level and the game's own avian3d colliders.
//!
//! A collider that stands still becomes part of the level, so it is cover and can be run on and
//! climbed. One on a dynamic or kinematic body is a prop: it blocks and carries, and no more.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::math::Affine3A;
use bevy::prelude::{
    Component, DetectChanges, Entity, Query, Res, ResMut, Resource, Vec3, Without,
};

use super::bodies::OwnBody;
use super::{ActiveLevel, Character, Simulation};
use crate::level::{Mesh, Model, Node, Object, Primitive, TagSwitches};
use crate::world::{Prop, PropShape, World};

/// Tags for one of the game's own colliders, such as `NoWallRun` or `Hazard`.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SurfaceTags(pub TagSwitches);

#[derive(Resource, Default)]
pub(super) struct Mirror {
    colliders: BTreeMap<Entity, Mirrored>,
    /// The world without its props.
    fixed: World,
    /// Whether physics is there to move the level's props.
    pub has_physics: bool,
}

struct Mirrored {
    source: SharedShape,
    mesh: Arc<Mesh>,
    shape: PropShape,
    transform: Affine3A,
    tags: TagSwitches,
    /// The velocity at its origin and its spin, if it is a prop.
    motion: Option<(Vec3, Vec3)>,
}

pub(super) fn build_world(
    level: Res<ActiveLevel>,
    mut mirror: ResMut<Mirror>,
    mut simulation: ResMut<Simulation>,
    characters: Query<&Character>,
    colliders: Query<
        (
            Entity,
            &Collider,
            &Position,
            &Rotation,
            Option<&ColliderOf>,
            Option<&SurfaceTags>,
        ),
        (
            Without<Sensor>,
            Without<ColliderDisabled>,
            Without<OwnBody>,
            Without<Character>,
        ),
    >,
    bodies: Query<(&RigidBody, &Position, &LinearVelocity, &AngularVelocity)>,
) {
    let mut stale = level.is_changed();
    mirror.colliders.retain(|entity, old| {
        stale |= old.motion.is_none() && !colliders.contains(*entity);
        colliders.contains(*entity)
    });
    for (entity, collider, position, rotation, body, tags) in &colliders {
        // Until physics has seen a new collider, its place is a placeholder.
        if position.abs().max_element() > crate::level::MAX_COORDINATE || !position.is_finite() {
            continue;
        }
        let body = body
            .and_then(|of| bodies.get(of.body).ok())
            .filter(|(kind, ..)| !kind.is_static());
        let motion = body.map(|(_, center, linear, spin)| {
            (linear.0 + spin.cross(position.0 - center.0), spin.0)
        });
        let (transform, tags) = (
            Affine3A::from_rotation_translation(rotation.0, position.0),
            tags.copied().unwrap_or_default().0,
        );
        match mirror
            .colliders
            .get_mut(&entity)
            .filter(|old| Arc::ptr_eq(&old.source.0, &collider.shape_scaled().0))
        {
            Some(old) => {
                stale |= old.motion.is_none() != motion.is_none()
                    || (motion.is_none() && (old.transform, old.tags) != (transform, tags));
                (old.transform, old.tags, old.motion) = (transform, tags, motion);
            }
            None => {
                let mesh = Arc::new(mesh_of(collider));
                let new = Mirrored {
                    source: collider.shape_scaled().clone(),
                    shape: PropShape::new(mesh.clone()),
                    mesh,
                    transform,
                    tags,
                    motion,
                };
                stale |= mirror
                    .colliders
                    .insert(entity, new)
                    .is_some_and(|old| old.motion.is_none())
                    || motion.is_none();
            }
        }
    }
    if stale {
        let mut whole = level.0.clone();
        for fixed in mirror
            .colliders
            .values()
            .filter(|collider| collider.motion.is_none())
        {
            let Mirrored {
                transform, tags, ..
            } = *fixed;
            let node = Node {
                mesh: Some(fixed.mesh.clone()),
                transform,
                tags,
                ..Node::default()
            };
            whole.add(Object::new(
                "Collider",
                Arc::new(Model {
                    nodes: vec![node],
                    ..Model::default()
                }),
            ));
        }
        let profile = characters
            .iter()
            .next()
            .map(|character| character.profile.clone())
            .unwrap_or_default();
        mirror.fixed = mirror.fixed.updated(&whole, &profile);
    }
    let props = mirror.colliders.iter().filter_map(|(entity, collider)| {
        let (velocity, spin) = collider.motion?;
        Some(Prop {
            id: entity.to_bits(),
            shape: &collider.shape,
            transform: collider.transform,
            tags: collider.tags.tags(),
            velocity,
            spin,
        })
    });
    simulation.world = mirror.fixed.with_props(props, mirror.has_physics);
}

/// A collider as triangles. A half-space, which has none, becomes a very large square.
fn mesh_of(collider: &Collider) -> Mesh {
    let (positions, triangles) = match collider.shape_scaled().as_halfspace() {
        Some(half) => {
            let across = half.normal.any_orthonormal_vector() * crate::level::MAX_COORDINATE / 10.0;
            let along = half.normal.cross(across);
            (
                vec![across, along, -across, -along],
                vec![[0, 1, 2], [0, 2, 3]],
            )
        }
        None => collider
            .trimesh_builder()
            .build()
            .map(|mesh| (mesh.vertices, mesh.indices))
            .unwrap_or_default(),
    };
    // Colliders are wound either way, and two-sided shells are solid regardless.
    let material = Arc::new(crate::level::Material {
        two_sided: true,
        ..Default::default()
    });
    Mesh {
        primitives: vec![Primitive {
            positions,
            triangles,
            material,
            ..Primitive::default()
        }],
        ..Mesh::default()
    }
}
