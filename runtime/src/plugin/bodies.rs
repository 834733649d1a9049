//! The level and the characters as avian3d bodies, so that the game's own bodies collide with them,
//! and the pushes that characters give to those. `mirror` is the other direction.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{ActiveLevel, Character, CharacterEvent, ParapetSystems, Simulation};
use crate::level::{Motion, PlacedNode, Shuttle};
use crate::movement::{Event, TICK_RATE, seconds_at};

/// A character pushes as if it had this mass, in kilograms.
const CHARACTER_MASS: f32 = 80.0;

/// A body that stands for something that the collision world has already.
#[derive(Component)]
pub(super) enum ProxyBody {
    /// A node of the level that stays where it is.
    Fixed,
    /// A node of a moving platform.
    Platform(Shuttle),
    Character {
        owner: Entity,
        /// The size of its collider, once it has one.
        capsule: Option<CapsuleSize>,
    },
}

/// In metres.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CapsuleSize {
    radius: f32,
    /// From end to end.
    height: f32,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        respawn_level.run_if(resource_changed::<ActiveLevel>),
        spawn_characters,
        move_proxies,
        push_bodies,
    );
    app.add_systems(FixedUpdate, systems.chain().after(ParapetSystems::Step));
}

fn respawn_level(
    mut commands: Commands,
    level: Res<ActiveLevel>,
    old: Query<(Entity, &ProxyBody)>,
) {
    for (entity, proxy) in &old {
        if matches!(proxy, ProxyBody::Fixed | ProxyBody::Platform(_)) {
            commands.entity(entity).despawn();
        }
    }
    for placed in level.0.placed_nodes() {
        // Props are real bodies, which `props` spawns.
        if matches!(placed.object.motion, Motion::Prop(_)) {
            continue;
        }
        let Some(collider) = trimesh_of(&placed) else {
            continue;
        };
        let body = match placed.object.motion.shuttle() {
            Some(shuttle) => (ProxyBody::Platform(shuttle), RigidBody::Kinematic),
            None => (ProxyBody::Fixed, RigidBody::Static),
        };
        commands.spawn((Name::new(placed.name().to_owned()), body, collider));
    }
}

/// It is in world space, since avian3d drops the sign of a mirroring scale.
fn trimesh_of(placed: &PlacedNode) -> Option<Collider> {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for (primitive, _) in placed.colliding() {
        let first = vertices.len() as u32;
        for corners in &primitive.triangles {
            triangles.push(corners.map(|corner| first + corner));
        }
        for position in &primitive.positions {
            vertices.push(placed.transform.transform_point3(*position));
        }
    }
    Collider::try_trimesh(vertices, triangles).ok()
}

fn spawn_characters(mut commands: Commands, new: Query<(Entity, &Character), Added<Character>>) {
    for (owner, character) in &new {
        let center = character.state.center(&character.profile);
        commands.spawn((
            ProxyBody::Character {
                owner,
                capsule: None,
            },
            RigidBody::Kinematic,
            Transform::from_translation(center),
        ));
    }
}

/// Gives each kinematic proxy the velocity that takes it, in one tick, to where its original is.
fn move_proxies(
    mut commands: Commands,
    simulation: Res<Simulation>,
    characters: Query<&Character>,
    mut proxies: Query<(Entity, &mut ProxyBody, &mut Position, &mut LinearVelocity)>,
) {
    let rate = TICK_RATE as f32;
    for (entity, mut proxy, mut position, mut velocity) in &mut proxies {
        match &mut *proxy {
            ProxyBody::Fixed => {}
            ProxyBody::Platform(shuttle) => {
                // Its collider is in world space, so its position is only its offset.
                let goal = shuttle.offset_at(seconds_at(simulation.tick));
                velocity.0 = (goal - position.0) * rate;
            }
            ProxyBody::Character { owner, capsule } => {
                let Ok(Character { state, profile, .. }) = characters.get(*owner) else {
                    commands.entity(entity).despawn();
                    continue;
                };
                let size = CapsuleSize {
                    radius: profile.body.radius,
                    height: profile.body.height_when(state.crouched),
                };
                if *capsule != Some(size) {
                    *capsule = Some(size);
                    commands.entity(entity).insert(size.collider());
                }
                // It is put a tick back rather than steered, so that a teleport throws nothing.
                position.0 = state.center(profile) - state.velocity / rate;
                velocity.0 = state.velocity;
            }
        }
    }
}

impl CapsuleSize {
    fn collider(self) -> Collider {
        let between_caps = (self.height - 2.0 * self.radius).max(0.0);
        Collider::capsule(self.radius, between_caps)
    }
}

/// A character stops at a body, and gives it the impulse of an inelastic collision.
fn push_bodies(
    mut events: MessageReader<CharacterEvent>,
    colliders: Query<&ColliderOf>,
    mut bodies: Query<(Forces, &ComputedMass)>,
) {
    for message in events.read() {
        if let Event::Pushed {
            body,
            point,
            velocity,
        } = message.event
            && let Some(collider) = Entity::try_from_bits(body)
            && let Ok(collider_of) = colliders.get(collider)
            && let Ok((mut forces, mass)) = bodies.get_mut(collider_of.body)
        {
            let (direction, speed) = velocity.normalize_and_length();
            let body_speed = forces.velocity_at_point(point).dot(direction);
            let closing_speed = (speed - body_speed).max(0.0);
            let inverse_masses = mass.inverse() + CHARACTER_MASS.recip();
            forces.apply_linear_impulse(direction * closing_speed / inverse_masses);
        }
    }
}
