//! The one component that makes an entity a character.

use std::sync::Arc;

use bevy::prelude::*;

use super::Simulation;
use crate::math::{turn_between, yaw_of};
use crate::movement::{Button, Buttons, Event, Input, Posture, Probe, State};
use crate::profile::Profile;

/// Moves its entity, which has no parent, with the feet at its origin. It starts where its `Transform` is.
#[derive(Component, Debug, Clone, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Character {
    /// Its numbers. They may be changed at any time.
    pub profile: Arc<Profile>,
    /// What it is asked to do. [`PlayerControls`](super::PlayerControls) sets this, or a game's own code does.
    pub input: Input,
    /// Where it is and what it is doing, as of the latest tick.
    pub state: State,
    /// If `Some`, each tick fills it with the rays and sweeps that it cast.
    pub probes: Option<Vec<Probe>>,
    /// The position and facing one tick earlier.
    previous: (Vec3, f32),
    /// What is added to the latest position for drawing, while a correction is being hidden.
    offset: Vec3,
    /// Presses that no tick has seen yet.
    presses: Buttons,
    /// The buttons that the latest tick saw.
    seen: Buttons,
}

/// A character that something other than this plugin steps.
#[derive(Component, Default)]
pub(crate) struct SteppedElsewhere;

/// Something that happened to a character.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The entity with the [`Character`].
    pub character: Entity,
    /// What happened.
    pub event: Event,
}

impl Character {
    /// A character with these numbers.
    pub fn new(profile: impl Into<Arc<Profile>>) -> Self {
        Self {
            profile: profile.into(),
            ..default()
        }
    }

    /// Makes sure that a tick sees a press of this button, however briefly it is down.
    pub fn press(&mut self, button: Button) {
        self.presses.set(button, true);
    }

    /// Puts it somewhere else, at rest, facing and looking along `yaw`, in degrees.
    pub fn teleport(&mut self, position: Vec3, yaw: f32) {
        self.state.teleport(position, yaw);
        (self.previous, self.offset, self.input.yaw, self.input.pitch) =
            ((position, yaw), Vec3::ZERO, yaw, 0.0);
    }

    /// The state to draw on this frame: the latest, with its place and facing between the last two ticks.
    pub fn state_shown(&self, time: &Time<Fixed>) -> State {
        let ((position, facing), share, mut shown) =
            (self.previous, time.overstep_fraction().min(1.0), self.state);
        shown.position = position.lerp(shown.position + self.offset, share);
        shown.facing = facing + turn_between(facing, shown.facing) * share;
        shown
    }

    /// Takes the next tick's state from elsewhere, to be drawn `offset` from where it is.
    #[cfg(feature = "net")]
    pub(crate) fn advance_to(&mut self, state: State, offset: Vec3) {
        self.previous = (self.state.position + self.offset, self.state.facing);
        (self.state, self.offset) = (state, offset);
    }

    /// The input for the next tick. A press of a button that still seems to be down gets a tick of release first.
    pub(crate) fn take_input(&mut self) -> Input {
        let mut input = self.input;
        for button in Button::all() {
            if self.presses.has(button) {
                input.held.set(button, !self.seen.has(button));
                self.presses.set(button, self.seen.has(button));
            }
        }
        self.seen = input.held;
        input
    }
}

pub(super) fn place(
    added: On<Add, Character>,
    mut characters: Query<(&mut Character, &Transform)>,
) {
    if let Ok((mut character, transform)) = characters.get_mut(added.entity) {
        let input = character.input;
        character.teleport(transform.translation, yaw_of(transform.forward().into()));
        // Input that the game has set already stands, and otherwise the view starts the way that the body faces.
        if input != Input::default() {
            character.input = input;
        }
    }
}

pub(crate) fn step(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Entity, &mut Character), Without<SteppedElsewhere>>,
    mut happened: Local<bevy::utils::Parallel<Vec<CharacterEvent>>>,
    mut messages: MessageWriter<CharacterEvent>,
) {
    let Simulation {
        tick,
        world,
        stepper,
    } = &*simulation;
    characters
        .par_iter_mut()
        .for_each(|(entity, mut character)| {
            let input = character.take_input();
            let Character {
                profile,
                state,
                probes,
                previous,
                ..
            } = &mut *character;
            (*previous, state.tick) = ((state.position, state.facing), *tick);
            let events;
            (*state, events) = match probes {
                Some(probes) => {
                    probes.clear();
                    stepper.step_traced(state, &input, profile, world, probes)
                }
                None => stepper.step(state, &input, profile, world),
            };
            happened
                .borrow_local_mut()
                .extend(events.iter().map(|&event| CharacterEvent {
                    character: entity,
                    event,
                }));
        });
    // Threads finish in any order, and a game should see the same one every time.
    let mut all: Vec<CharacterEvent> = happened.drain().collect();
    all.sort_by_key(|message| message.character);
    messages.write_batch(all);
    simulation.tick += 1;
}

pub(super) fn interpolate(
    time: Res<Time<Fixed>>,
    mut characters: Query<(&Character, &mut Transform)>,
) {
    for (character, mut transform) in &mut characters {
        let shown = character.state_shown(&time);
        *transform = Transform::from(Posture::from(&shown)).with_scale(transform.scale);
    }
}
