//! A client in a Bevy game: it drives the player's [`Character`], and other players become entities.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Client, PlayerId};
use crate::movement::Posture;
use crate::plugin::{Character, CharacterEvent, ParapetSystems, Simulation, SteppedElsewhere};

/// Ticks each [`Networked`] character's client, and keeps a [`RemotePlayer`] for everyone else.
#[derive(Debug, Clone, Copy, Default)]
pub struct NetPlugin;

/// Makes this entity's [`Character`] a player on a server. It stands still until the server lets it in.
#[derive(Component, Deref, DerefMut)]
#[require(Character, SteppedElsewhere)]
pub struct Networked(pub Client);

/// Another player. Its entity has a `Transform` with the feet at its origin, and lasts while the player is there.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct RemotePlayer {
    /// Who it is.
    pub id: PlayerId,
    /// What it is doing on this frame.
    pub posture: Posture,
}

impl Plugin for NetPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            FixedUpdate,
            tick.in_set(ParapetSystems::Step)
                .after(crate::plugin::step_characters),
        )
        .add_systems(PostUpdate, show_others.before(ParapetSystems::Present));
    }
}

fn tick(
    mut simulation: ResMut<Simulation>,
    mut players: Query<(Entity, &mut Character, &mut Networked)>,
    mut messages: MessageWriter<CharacterEvent>,
) {
    for (entity, mut character, mut client) in &mut players {
        let respawns = |client: &Client| client.course().map(|course| course.respawns());
        let before = respawns(&client);
        let events = client.tick(&character.take_input());
        messages.write_batch(events.into_iter().map(|event| CharacterEvent {
            character: entity,
            event,
        }));
        if let Some(own) = &client.prediction {
            let state = own.latest().state;
            if respawns(&client) != before {
                character.teleport(state.position, state.facing);
            }
            character.advance_to(state, own.offset);
            (character.profile, simulation.tick) = (client.arena.profile.clone(), state.tick);
        }
    }
}

fn show_others(
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    clients: Query<&Networked>,
    mut shown: Query<(Entity, &mut RemotePlayer, &mut Transform)>,
) {
    let mut others = BTreeMap::from_iter(
        clients
            .iter()
            .take(1)
            .flat_map(|it| it.others(time.overstep_fraction())),
    );

    for (entity, mut player, mut transform) in &mut shown {
        match others.remove(&player.id) {
            Some(posture) => (player.posture, *transform) = (posture, posture.into()),
            None => commands.entity(entity).despawn(),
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
