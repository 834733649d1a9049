//! Beginning and ending a play: its level, its character and its camera.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::level::{Level, Motion, Start};
use parapet_runtime::movement::State;
use parapet_runtime::net::{Client, Networked};
use parapet_runtime::plugin::{ActiveLevel, Character, FollowCamera, PlayerControls, Simulation};

use super::figure::Figure;
use super::network::Network;
use super::playtests::{Playtest, Playtests};
use super::state::Play;
use super::stopwatch::Stopwatch;
use crate::document::Document;
use crate::text::sentence;
use crate::viewport::{Viewport, ViewportCamera};

/// All that is set up for a play, and taken down after it.
#[derive(SystemParam)]
pub(super) struct Setup<'w, 's> {
    commands: Commands<'w, 's>,
    document: Res<'w, Document>,
    play: ResMut<'w, Play>,
    playtests: ResMut<'w, Playtests>,
    network: ResMut<'w, Network>,
    level: ResMut<'w, ActiveLevel>,
    simulation: ResMut<'w, Simulation>,
    characters: Query<'w, 's, Entity, With<Character>>,
}

/// Whenever another play is wanted, or none, ends the one that is running and begins that.
pub(super) fn begin_and_end(
    mut setup: Setup,
    mut viewport: ResMut<Viewport>,
    camera: Single<Entity, With<ViewportCamera>>,
    mut running: Local<Option<u64>>,
) {
    let wanted = setup.play.is_on().then_some(setup.play.number);
    if *running == wanted {
        return;
    }
    *running = wanted;

    setup.end(*camera);
    let client = setup.connect();
    viewport.playing = setup.play.is_on();
    if let Some(start) = setup.play.start {
        setup.begin(start, client, *camera);
    }
}

impl Setup<'_, '_> {
    fn end(&mut self, camera: Entity) {
        for character in &self.characters {
            self.commands.entity(character).despawn();
        }
        self.commands.entity(camera).remove::<FollowCamera>();
        self.level.0 = Level::default();
        self.play.course = None;
    }

    /// Whether the play that is about to begin is neither a replay nor a resumed one.
    fn is_fresh(&self) -> bool {
        self.play.replay.is_none() && self.play.resumed.is_none()
    }

    /// The player's client, if the play is networked. A failure stops the play.
    fn connect(&mut self) -> Option<Client> {
        let fresh_start = self.play.start.filter(|_| self.is_fresh());
        match self.network.begin(&self.document, fresh_start) {
            Ok(client) => client,
            Err(error) => {
                self.play.stop_with_failure(sentence(&error.to_string()));
                None
            }
        }
    }

    fn begin(&mut self, start: Start, client: Option<Client>, camera: Entity) {
        let is_fresh = self.is_fresh();
        let resumed = self.play.resumed.take();
        let playtest = resumed.unwrap_or_else(|| Playtest::new(start));
        let resumed_state = playtest.states.last().copied();
        self.level.0 = self.document.level().clone();
        self.simulation.set_stepper(self.document.stepper().clone());
        self.simulation.restart();
        self.simulation.tick = resumed_state.map_or(0, |state| state.tick);

        let course = playtest.course(self.document.level(), self.document.profile());
        let is_whole_run =
            is_fresh && course.has_gates() && Some(start) == self.document.start_or_guess();
        self.play.stopwatch = Stopwatch::new(&self.document, &course, is_whole_run);
        self.play.course = Some(course);
        if self.play.is_recorded() {
            self.playtests.begin(playtest);
        }

        let character = self.spawn_character(start, resumed_state);
        if let Some(client) = client {
            self.commands.entity(character).insert(Networked(client));
            self.play.stopwatch.disqualify();
            freeze_props(&mut self.level.0);
        }
        let follow = FollowCamera::new(character);
        self.commands.entity(camera).insert(follow);
    }

    fn spawn_character(&mut self, start: Start, resumed_state: Option<State>) -> Entity {
        let mut entity = self.commands.spawn((
            Name::new("Character"),
            Character::new(self.document.profile().clone()),
            PlayerControls::default(),
            Figure::player(),
            Transform::from(start),
        ));
        // A new character is put at rest at its `Transform`, so the state must be set afterwards.
        if let Some(state) = resumed_state {
            entity
                .entry::<Character>()
                .and_modify(move |mut character| {
                    character.teleport(state.position, state.facing);
                    character.state = state;
                });
        }
        entity.id()
    }
}

/// A server has no physics, so its props stand still. The client's must do the same.
fn freeze_props(level: &mut Level) {
    for object in level.objects.values_mut() {
        if matches!(object.motion, Motion::Prop(_)) {
            object.motion = Motion::Fixed;
        }
    }
}
