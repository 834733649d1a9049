//! The one component that makes an entity a character.

use std::sync::Arc;

use bevy::prelude::*;

use super::Simulation;
use crate::math::{turn_between, yaw_of};
use crate::movement::{Button, Buttons, Event, Events, Input, Posture, Probe, State};
use crate::profile::Profile;

/// Moves its entity, which has no parent, with the feet at its origin. It starts where its
/// `Transform` is.
#[derive(Component, Debug, Clone, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Character {
    /// Its numbers. They may be changed at any time.
    pub profile: Arc<Profile>,
    /// What it is asked to do. [`PlayerControls`](super::PlayerControls) sets this, or a game's own
    /// code does.
    pub input: Input,
    /// Where it is and what it is doing, as of the latest tick.
    pub state: State,
    /// If `Some`, each tick fills it with the rays and sweeps that it cast.
    pub probes: Option<Vec<Probe>>,
    /// Where it was drawn one tick earlier.
    previous_position: Vec3,
    previous_facing: f32,
    /// What is added to the latest position for drawing, while a correction is being hidden.
    visual_offset: Vec3,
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
        self.previous_position = position;
        self.previous_facing = yaw;
        self.visual_offset = Vec3::ZERO;
        self.input.yaw = yaw;
        self.input.pitch = 0.0;
    }

    /// The state to draw on this frame: the latest, with its position and facing interpolated
    /// between the last two ticks.
    pub fn state_shown(&self, time: &Time<Fixed>) -> State {
        let share = time.overstep_fraction().min(1.0);
        let position = self.state.position + self.visual_offset;
        let turn = turn_between(self.previous_facing, self.state.facing);
        let mut shown = self.state;
        shown.position = self.previous_position.lerp(position, share);
        shown.facing = self.previous_facing + turn * share;
        shown
    }

    /// Takes the next tick's state, to be drawn `visual_offset` from where it is.
    pub(crate) fn advance_to(&mut self, state: State, visual_offset: Vec3) {
        self.previous_position = self.state.position + self.visual_offset;
        self.previous_facing = self.state.facing;
        self.state = state;
        self.visual_offset = visual_offset;
    }

    /// The input for the next tick. A press of a button that the last tick saw down gets a tick of
    /// release first, since a step would not see it as a press otherwise.
    pub(crate) fn take_input(&mut self) -> Input {
        let mut input = self.input;
        for button in self.presses.iter() {
            let needs_release = self.seen.has(button);
            input.held.set(button, !needs_release);
            self.presses.set(button, needs_release);
        }
        self.seen = input.held;
        input
    }

    fn step(&mut self, simulation: &Simulation) -> Events {
        let Simulation {
            tick,
            world,
            stepper,
        } = simulation;
        let input = self.take_input();
        self.state.tick = *tick;
        let (state, events) = match &mut self.probes {
            Some(probes) => {
                probes.clear();
                stepper.step_traced(&self.state, &input, &self.profile, world, probes)
            }
            None => stepper.step(&self.state, &input, &self.profile, world),
        };
        self.advance_to(state, Vec3::ZERO);
        events
    }
}

/// Puts a new character where its `Transform` is.
pub(super) fn place(
    added: On<Add, Character>,
    mut characters: Query<(&mut Character, &Transform)>,
) {
    let Ok((mut character, transform)) = characters.get_mut(added.entity) else {
        return;
    };
    let input = character.input;
    character.teleport(transform.translation, yaw_of(transform.forward().into()));
    // Input that the game has set already is kept. Otherwise the view starts as the body faces.
    if input != Input::default() {
        character.input = input;
    }
}

pub(crate) fn step(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Entity, &mut Character), Without<SteppedElsewhere>>,
    mut by_thread: Local<bevy::utils::Parallel<Vec<CharacterEvent>>>,
    mut messages: MessageWriter<CharacterEvent>,
) {
    characters
        .par_iter_mut()
        .for_each(|(entity, mut character)| {
            for &event in character.step(&simulation).iter() {
                by_thread.borrow_local_mut().push(CharacterEvent {
                    character: entity,
                    event,
                });
            }
        });
    // Threads finish in any order, and a game should see the same one every time.
    let mut all: Vec<CharacterEvent> = by_thread.drain().collect();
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
