//! Builds the collision world from the active level and the game's own avian3d colliders.
//!
//! A collider that stands still becomes part of the level, so it is cover and can be run on and
//! climbed. One on a dynamic or kinematic body is a prop: it blocks and carries, and no more.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::ecs::query::{QueryData, QueryFilter};
use bevy::math::Affine3A;
use bevy::prelude::{
    Component, DetectChanges, Entity, Query, Res, ResMut, Resource, Vec3, Without,
};

use super::bodies::ProxyBody;
use super::{ActiveLevel, Character, Simulation};
use crate::level::{
    Level, MAX_COORDINATE, Material, Mesh, Model, Node, Object, Primitive, TagSwitches,
};
use crate::world::{Prop, PropShape, World};

/// Tags for one of the game's own colliders, such as `NoWallRun` or `Hazard`.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SurfaceTags(pub TagSwitches);

/// The game's colliders as they were on the latest tick.
#[derive(Resource, Default)]
pub(super) struct Mirror {
    colliders: BTreeMap<Entity, MirroredCollider>,
    /// The collision world without its props.
    fixed_world: World,
    /// Whether physics is there to move the level's props.
    pub has_physics: bool,
}

struct MirroredCollider {
    /// What `mesh` and `prop_shape` were made from.
    source: SharedShape,
    mesh: Arc<Mesh>,
    prop_shape: PropShape,
    state: ColliderState,
}

/// All that can change about a collider without a new mesh.
#[derive(Clone, Copy, PartialEq)]
struct ColliderState {
    transform: Affine3A,
    tags: TagSwitches,
    /// `None` if it stands still, and so is part of the level.
    motion: Option<PropMotion>,
}

#[derive(Clone, Copy, PartialEq)]
struct PropMotion {
    /// At the collider's origin, in metres a second.
    velocity: Vec3,
    /// In radians a second.
    spin: Vec3,
}

#[derive(QueryData)]
pub(super) struct GameCollider {
    entity: Entity,
    collider: &'static Collider,
    position: &'static Position,
    rotation: &'static Rotation,
    collider_of: Option<&'static ColliderOf>,
    tags: Option<&'static SurfaceTags>,
}

/// The colliders that block characters, and that the collision world doesn't have already.
#[derive(QueryFilter)]
pub(super) struct Blocking {
    solid: (Without<Sensor>, Without<ColliderDisabled>),
    of_the_game: (Without<ProxyBody>, Without<Character>),
}

#[derive(QueryData)]
pub(super) struct GameBody {
    kind: &'static RigidBody,
    position: &'static Position,
    velocity: &'static LinearVelocity,
    spin: &'static AngularVelocity,
}

pub(super) fn build_world(
    level: Res<ActiveLevel>,
    mut mirror: ResMut<Mirror>,
    mut simulation: ResMut<Simulation>,
    characters: Query<&Character>,
    colliders: Query<GameCollider, Blocking>,
    bodies: Query<GameBody>,
) {
    let mut is_stale = level.is_changed();
    is_stale |= mirror.forget_unless(|entity| colliders.contains(entity));
    for found in &colliders {
        // Until physics has seen a new collider, its position is a placeholder.
        if found.position.abs().max_element() > MAX_COORDINATE || !found.position.is_finite() {
            continue;
        }
        let state = ColliderState {
            transform: Affine3A::from_rotation_translation(found.rotation.0, found.position.0),
            tags: found.tags.copied().unwrap_or_default().0,
            motion: motion_of(&found, &bodies),
        };
        is_stale |= mirror.update(found.entity, found.collider, state);
    }
    if is_stale {
        // All characters share one world, which is built for the first of them.
        let first = characters.iter().next();
        let profile = first.map(|it| it.profile.clone()).unwrap_or_default();
        let whole = mirror.added_to(&level.0);
        mirror.fixed_world = mirror.fixed_world.updated(&whole, &profile);
    }
    simulation.world = mirror
        .fixed_world
        .with_props(mirror.props(), mirror.has_physics);
}

/// How a collider moves, if it is on a body that is not static.
fn motion_of(collider: &GameColliderItem, bodies: &Query<GameBody>) -> Option<PropMotion> {
    let body = bodies.get(collider.collider_of?.body).ok()?;
    if body.kind.is_static() {
        return None;
    }
    let from_body = collider.position.0 - body.position.0;
    Some(PropMotion {
        velocity: body.velocity.0 + body.spin.cross(from_body),
        spin: body.spin.0,
    })
}

impl ColliderState {
    fn is_fixed(&self) -> bool {
        self.motion.is_none()
    }
}

impl Mirror {
    /// Drops the colliders that are gone. Returns whether the fixed world had any of them.
    fn forget_unless(&mut self, exists: impl Fn(Entity) -> bool) -> bool {
        let mut lost_fixed = false;
        self.colliders.retain(|entity, collider| {
            let is_kept = exists(*entity);
            lost_fixed |= !is_kept && collider.state.is_fixed();
            is_kept
        });
        lost_fixed
    }

    /// Records a collider as it is now. Returns whether that changes the fixed world.
    fn update(&mut self, entity: Entity, collider: &Collider, state: ColliderState) -> bool {
        let shape = collider.shape_scaled();
        let old = self.colliders.get_mut(&entity);
        let was_fixed = old.as_ref().is_some_and(|old| old.state.is_fixed());
        let is_or_was_fixed = was_fixed || state.is_fixed();
        if let Some(old) = old
            && Arc::ptr_eq(&old.source.0, &shape.0)
        {
            let has_changed = old.state != state;
            old.state = state;
            return has_changed && is_or_was_fixed;
        }
        let mesh = Arc::new(mesh_of(collider));
        let new = MirroredCollider {
            source: shape.clone(),
            prop_shape: PropShape::new(mesh.clone()),
            mesh,
            state,
        };
        self.colliders.insert(entity, new);
        is_or_was_fixed
    }

    /// A level with an object for each collider that stands still.
    fn added_to(&self, level: &Level) -> Level {
        let mut whole = level.clone();
        for collider in self.colliders.values() {
            if !collider.state.is_fixed() {
                continue;
            }
            let node = Node {
                mesh: Some(collider.mesh.clone()),
                transform: collider.state.transform,
                tags: collider.state.tags,
                ..Node::default()
            };
            let model = Model {
                nodes: vec![node],
                ..Model::default()
            };
            whole.add(Object::new("Collider", Arc::new(model)));
        }
        whole
    }

    /// The colliders that move.
    fn props(&self) -> impl Iterator<Item = Prop<'_>> {
        self.colliders.iter().filter_map(|(entity, collider)| {
            let motion = collider.state.motion?;
            Some(Prop {
                id: entity.to_bits(),
                shape: &collider.prop_shape,
                transform: collider.state.transform,
                tags: collider.state.tags.tags(),
                velocity: motion.velocity,
                spin: motion.spin,
            })
        })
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
