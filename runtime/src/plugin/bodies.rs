//! The other direction: the level and the characters as avian3d bodies, and pushes on the game's own.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{ActiveLevel, Character, CharacterEvent, ParapetSystems, Simulation};
use crate::level::{Motion, PlacedNode, Shuttle};
use crate::movement::{Event, TICK_RATE, seconds_at};

/// A character pushes as if it had this mass, in kilograms.
const MASS: f32 = 80.0;

/// A body that stands for something the collision world has already.
#[derive(Component)]
pub(super) enum OwnBody {
    Level(Option<Shuttle>),
    /// A character, with the radius and height that its collider has.
    Character(Entity, (f32, f32)),
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        spawn_level.run_if(resource_changed::<ActiveLevel>),
        spawn_characters,
        drive,
        push,
    );
    app.add_systems(FixedUpdate, systems.chain().after(ParapetSystems::Step));
}

fn spawn_level(mut commands: Commands, level: Res<ActiveLevel>, old: Query<(Entity, &OwnBody)>) {
    for (entity, _) in old
        .iter()
        .filter(|(_, own)| matches!(own, OwnBody::Level(_)))
    {
        commands.entity(entity).despawn();
    }
    for placed in level
        .0
        .placed_nodes()
        .into_iter()
        .filter(|placed| !matches!(placed.object.motion, Motion::Prop(_)))
    {
        let shuttle = placed.object.motion.shuttle();
        let kind = if shuttle.is_some() {
            RigidBody::Kinematic
        } else {
            RigidBody::Static
        };
        if let Some(collider) = collider_of(&placed) {
            commands.spawn((
                OwnBody::Level(shuttle),
                Name::new(placed.name().to_owned()),
                kind,
                collider,
            ));
        }
    }
}

/// In world space, since avian3d drops the sign of a mirroring scale.
fn collider_of(placed: &PlacedNode) -> Option<Collider> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (primitive, _) in placed.colliding() {
        triangles.extend(
            primitive
                .triangles
                .iter()
                .map(|corners| corners.map(|corner| corner + vertices.len() as u32)),
        );
        vertices.extend(
            primitive
                .positions
                .iter()
                .map(|position| placed.transform.transform_point3(*position)),
        );
    }
    Collider::try_trimesh(vertices, triangles).ok()
}

fn spawn_characters(mut commands: Commands, new: Query<(Entity, &Character), Added<Character>>) {
    for (entity, character) in &new {
        let place = Transform::from_translation(character.state.center(&character.profile));
        commands.spawn((
            OwnBody::Character(entity, (0.0, 0.0)),
            RigidBody::Kinematic,
            place,
        ));
    }
}

/// Gives each kinematic body the velocity that takes it to where its original is.
fn drive(
    mut commands: Commands,
    simulation: Res<Simulation>,
    characters: Query<&Character>,
    mut bodies: Query<(Entity, &mut OwnBody, &mut Position, &mut LinearVelocity)>,
) {
    let rate = TICK_RATE as f32;
    for (entity, mut own, mut position, mut velocity) in &mut bodies {
        match &mut *own {
            OwnBody::Level(None) => {}
            OwnBody::Level(Some(shuttle)) => {
                velocity.0 = (shuttle.offset_at(seconds_at(simulation.tick)) - position.0) * rate
            }
            OwnBody::Character(owner, size) => {
                let Ok(Character { state, profile, .. }) = characters.get(*owner) else {
                    commands.entity(entity).despawn();
                    continue;
                };
                let wanted @ (radius, height) = (
                    profile.body.radius,
                    profile.body.height_when(state.crouched),
                );
                if std::mem::replace(size, wanted) != wanted {
                    commands
                        .entity(entity)
                        .insert(Collider::capsule(radius, (height - 2.0 * radius).max(0.0)));
                }
                // Placed a tick back rather than steered, so that a teleport throws nothing.
                (position.0, velocity.0) = (
                    state.center(profile) - state.velocity / rate,
                    state.velocity,
                );
            }
        }
    }
}

/// A character stops at a body, and gives it the impulse of an inelastic hit.
fn push(
    mut events: MessageReader<CharacterEvent>,
    colliders: Query<&ColliderOf>,
    mut bodies: Query<(Forces, &ComputedMass)>,
) {
    for message in events.read() {
        let Event::Pushed {
            body,
            point,
            velocity,
        } = message.event
        else {
            continue;
        };
        let owner = Entity::try_from_bits(body).and_then(|collider| colliders.get(collider).ok());
        if let Some((mut forces, mass)) = owner.and_then(|of| bodies.get_mut(of.body).ok()) {
            let (direction, speed) = velocity.normalize_and_length();
            let closing = (speed - forces.velocity_at_point(point).dot(direction)).max(0.0);
            forces.apply_linear_impulse(direction * closing / (mass.inverse() + MASS.recip()));
        }
    }
}
