//! A client in a Bevy game: it drives the player's [`Character`], and others become entities.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::reflect::impl_reflect_opaque;

use super::{Client, PlayerId};
use crate::movement::{Event, Posture};
#[cfg(feature = "render")]
use crate::plugin::figures::{FigureSystems, RiggedFigure};
use crate::plugin::{
    Actor, Character, CharacterEvent, ParapetSystems, Simulation, SteppedElsewhere,
};

/// Ticks each [`Networked`] character's client, and keeps a [`RemotePlayer`] for everyone else.
#[derive(Debug, Clone, Copy, Default)]
pub struct NetPlugin;

/// Makes this entity's [`Character`] a player on a server. It stands still until the server lets
/// it in.
///
/// It has the modes of its client's [`Arena`](super::Arena). A [`Simulation`] that has none of the
/// game's own takes those too, so that all characters move alike.
#[derive(Component, Deref, DerefMut)]
#[require(Character, SteppedElsewhere)]
pub struct Networked(pub Client);

/// Another player. Its entity has a `Transform` with the feet at its origin, and lasts while the
/// player is there.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[require(Transform, Actor)]
#[non_exhaustive]
pub struct RemotePlayer {
    /// Who it is.
    pub id: PlayerId,
    /// What it is doing on this frame.
    pub posture: Posture,
}

impl_reflect_opaque!((in parapet_runtime::net) PlayerId(Clone, Debug, PartialEq, Hash));

impl Plugin for NetPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            FixedUpdate,
            tick.in_set(ParapetSystems::Step)
                .after(crate::plugin::step_characters),
        )
        .add_systems(PostUpdate, show_others.before(ParapetSystems::Present))
        .add_observer(share_modes);
        #[cfg(feature = "render")]
        app.add_systems(
            PostUpdate,
            dress_others.after(show_others).before(FigureSystems),
        );
    }
}

fn share_modes(
    added: On<Add, Networked>,
    clients: Query<&Networked>,
    mut simulation: ResMut<Simulation>,
) {
    let Ok(client) = clients.get(added.entity) else {
        return;
    };
    let networked = &client.arena.stepper;
    let local_names = simulation.stepper().mode_names();
    if local_names.is_empty() {
        simulation.set_stepper(networked.clone());
    } else if local_names != networked.mode_names() {
        warn!(
            "the simulation has the modes {local_names:?}, but a networked character has {:?}: \
             give the simulation's stepper to `Arena::with_stepper`",
            networked.mode_names()
        );
    }
}

fn tick(
    mut simulation: ResMut<Simulation>,
    mut players: Query<(Entity, &mut Character, &mut Networked)>,
    mut messages: MessageWriter<CharacterEvent>,
) {
    for (entity, mut character, mut client) in &mut players {
        for _ in 0..simulation.pace.ticks_due {
            for event in play_tick(&mut character, &mut client) {
                messages.write(CharacterEvent {
                    character: entity,
                    event,
                });
            }
        }
        if let Some(state) = client.state() {
            simulation.tick = state.tick;
        }
    }
}

fn play_tick(character: &mut Character, client: &mut Client) -> Vec<Event> {
    let respawns_before = respawns(client);
    let events = client.tick(&character.take_input());
    if let Some(prediction) = &client.prediction {
        let state = prediction.latest().state;
        if respawns(client) != respawns_before {
            character.teleport(state.position, state.facing);
        }
        character.advance_to(state, prediction.visual_offset());
        character.profile = client.arena.profile.clone();
    }
    events
}

fn respawns(client: &Client) -> Option<u32> {
    client.course().map(|course| course.respawns())
}

fn show_others(
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    simulation: Res<Simulation>,
    clients: Query<&Networked>,
    mut shown: Query<(Entity, &mut RemotePlayer, &mut Transform)>,
) {
    let mut others = BTreeMap::new();
    if let Some(client) = clients.iter().next() {
        others.extend(client.others(simulation.pace.share_shown(&time)));
    }
    for (entity, mut player, mut transform) in &mut shown {
        if let Some(posture) = others.remove(&player.id) {
            player.posture = posture;
            *transform = posture.into();
        } else {
            commands.entity(entity).despawn();
        }
    }
    for (id, posture) in others {
        commands.spawn((
            Name::new(id.to_string()),
            RemotePlayer { id, posture },
            Transform::from(posture),
        ));
    }
}

/// Gives the others the figure of the player's own profile, which everyone on a server has.
#[cfg(feature = "render")]
fn dress_others(
    mut commands: Commands,
    own: Query<&Character, With<Networked>>,
    mut others: Query<(Entity, &RemotePlayer, Option<&mut RiggedFigure>)>,
) {
    let Some(own) = own.iter().next() else {
        return;
    };
    for (entity, other, mut rigged) in &mut others {
        let entity = commands.entity(entity);
        RiggedFigure::follow(entity, rigged.as_deref_mut(), &own.profile, other.posture);
    }
}
