//! Each character as a kinematic avian3d body, and the pushes that it gives to dynamic ones.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::bodies::ProxyBody;
use super::{Character, CharacterEvent, ParapetSystems};
use crate::movement::Event;

/// A character pushes as if it had this mass, in kilograms.
const CHARACTER_MASS: f32 = 80.0;

/// On the capsule that stands for a character in avian3d. It names the entity with the
/// [`Character`], whose `CollisionLayers` it takes.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = CharacterBody)]
pub struct BodyOf(pub Entity);

/// On a character, from its first tick with avian3d. It names the entity with its [`BodyOf`].
#[derive(Component, Reflect, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[relationship_target(relationship = BodyOf, linked_spawn)]
pub struct CharacterBody(Entity);

impl CharacterBody {
    /// The entity with the capsule.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// That of a body's collider, in metres.
#[derive(Component, Clone, Copy, PartialEq)]
struct CapsuleSize {
    radius: f32,
    /// From end to end.
    height: f32,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (spawn, follow_characters, push_bodies);
    app.add_systems(FixedUpdate, systems.chain().after(ParapetSystems::Step));
}

fn spawn(mut commands: Commands, new: Query<(Entity, &Character), Without<CharacterBody>>) {
    for (owner, character) in &new {
        let size = CapsuleSize::of(character);
        commands.spawn((
            Name::new("Character's body"),
            BodyOf(owner),
            ProxyBody,
            RigidBody::Kinematic,
            size,
            size.collider(),
            Transform::from_translation(character.state.center(&character.profile)),
        ));
    }
}

/// Gives each body the velocity that takes it, in one timestep, to where its character is.
fn follow_characters(
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    characters: Query<(&Character, Option<&CollisionLayers>)>,
    mut bodies: Query<(
        Entity,
        &BodyOf,
        &CapsuleSize,
        &CollisionLayers,
        &mut Position,
        &mut LinearVelocity,
    )>,
) {
    for (entity, owner, size, layers, mut position, mut velocity) in &mut bodies {
        let Ok((character, wanted_layers)) = characters.get(owner.0) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        let wanted_size = CapsuleSize::of(character);
        if *size != wanted_size {
            let capsule = (wanted_size, wanted_size.collider());
            commands.entity(entity).try_insert(capsule);
        }
        let wanted_layers = wanted_layers.copied().unwrap_or_default();
        if *layers != wanted_layers {
            commands.entity(entity).try_insert(wanted_layers);
        }
        // It is put a step back rather than steered, so that a teleport throws nothing.
        let state = &character.state;
        let step_back = state.velocity * time.timestep().as_secs_f32();
        position.0 = state.center(&character.profile) - step_back;
        velocity.0 = state.velocity;
    }
}

impl CapsuleSize {
    fn of(character: &Character) -> Self {
        let body = &character.profile.body;
        Self {
            radius: body.radius,
            height: body.height_when(character.state.crouched),
        }
    }

    fn collider(self) -> Collider {
        let between_caps = (self.height - 2.0 * self.radius).max(0.0);
        Collider::capsule(self.radius, between_caps)
    }
}

/// A character stops at a body, and gives a dynamic one the impulse of an inelastic collision.
fn push_bodies(
    mut events: MessageReader<CharacterEvent>,
    colliders: Query<&ColliderOf>,
    mut bodies: Query<(Forces, &ComputedMass, &RigidBody)>,
) {
    for message in events.read() {
        if let Event::Pushed {
            body,
            point,
            velocity,
        } = message.event
            && let Some(collider) = Entity::try_from_bits(body)
            && let Ok(collider_of) = colliders.get(collider)
            && let Ok((mut forces, mass, kind)) = bodies.get_mut(collider_of.body)
            && kind.is_dynamic()
        {
            let (direction, speed) = velocity.normalize_and_length();
            let body_speed = forces.velocity_at_point(point).dot(direction);
            let closing_speed = (speed - body_speed).max(0.0);
            let inverse_masses = mass.inverse() + CHARACTER_MASS.recip();
            forces.apply_linear_impulse(direction * closing_speed / inverse_masses);
        }
    }
}
