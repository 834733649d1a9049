//! The one component that makes an entity a character.

use std::sync::Arc;

use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;

use super::Simulation;
use super::track::is_same_pose;
use crate::level::Start;
use crate::math::{turn_between, yaw_of};
use crate::movement::{Button, Buttons, Event, Events, Input, Posture, Probe, State, Stepper};
use crate::profile::Profile;

/// Moves its entity, which has no parent, with the feet at its origin. It starts where its
/// `Transform` is. Writing another position there teleports it, and another rotation turns it.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Actor, DrawnPose)]
#[non_exhaustive]
pub struct Character {
    /// Its numbers. They may be changed at any time.
    #[reflect(ignore)]
    pub profile: Arc<Profile>,
    /// What it is asked to do. [`PlayerControls`](super::PlayerControls) sets this, or a game's own
    /// code does.
    pub input: Input,
    /// Where it is and what it is doing, as of the latest tick.
    pub state: State,
    /// If `Some`, each tick fills it with the rays and sweeps that it cast.
    #[reflect(ignore)]
    pub probes: Option<Vec<Probe>>,
    #[reflect(ignore)]
    smoothing: Smoothing,
    #[reflect(ignore)]
    pub(super) presses: Presses,
    /// False until it has been put anywhere, as when it has just replaced another.
    #[reflect(ignore)]
    is_placed: bool,
}

/// What it takes to draw a character between ticks.
#[derive(Debug, Clone, Copy, Default)]
struct Smoothing {
    /// Where it was drawn when the latest fixed timestep began.
    previous_position: Vec3,
    previous_facing: f32,
    /// What is added to the latest position, while a correction is being hidden.
    visual_offset: Vec3,
    /// How far the latest tick moved it, and by how many degrees it turned it.
    motion: Vec3,
    turn: f32,
    /// The share of that tick which lies beyond the end of the timestep.
    lead: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Presses {
    /// Those that no tick has seen yet.
    waiting: Buttons,
    /// The buttons that the latest tick saw.
    pub seen: Buttons,
    /// Buttons that went down during a pause, and count as up until they have been let go.
    pub ignored: Buttons,
}

/// A character or a remote player. Its colliders are hitboxes, and no part of the level.
#[derive(Component, Default)]
pub(crate) struct Actor;

/// What the plugin last wrote to a character's `Transform`. Anything else there is the game's.
#[derive(Component, Default)]
pub(super) struct DrawnPose(Transform);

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
        self.presses.waiting.set(button, true);
    }

    /// Puts it somewhere else, at rest, facing and looking along `yaw`, in degrees.
    pub fn teleport(&mut self, position: Vec3, yaw: f32) {
        self.state.teleport(position, yaw);
        self.smoothing = Smoothing {
            previous_position: position,
            previous_facing: yaw,
            ..default()
        };
        self.is_placed = true;
        self.input.yaw = yaw;
        self.input.pitch = 0.0;
    }

    /// The state to draw on this frame: the latest, with its position and facing interpolated
    /// between ticks.
    pub fn state_shown(&self, time: &Time<Fixed>) -> State {
        let share = time.overstep_fraction().min(1.0);
        let from = &self.smoothing;
        let to = self.at_end_of_timestep();
        let mut shown = self.state;
        shown.position = from.previous_position.lerp(to.position, share);
        shown.facing = from.previous_facing + turn_between(from.previous_facing, to.yaw) * share;
        shown
    }

    /// Where it is drawn when the latest fixed timestep is over.
    fn at_end_of_timestep(&self) -> Start {
        let smoothing = &self.smoothing;
        let position = self.state.position + smoothing.visual_offset;
        Start {
            position: position - smoothing.motion * smoothing.lead,
            yaw: self.state.facing - smoothing.turn * smoothing.lead,
        }
    }

    /// Takes the next tick's state, to be drawn `visual_offset` from where it is.
    pub(crate) fn advance_to(&mut self, state: State, visual_offset: Vec3) {
        let before = self.state.position + self.smoothing.visual_offset;
        self.smoothing.motion = state.position + visual_offset - before;
        self.smoothing.turn = turn_between(self.state.facing, state.facing);
        self.smoothing.visual_offset = visual_offset;
        self.state = state;
    }

    /// The input for the next tick. A press of a button that the last tick saw down gets a tick of
    /// release first, since a step would not see it as a press otherwise.
    pub(crate) fn take_input(&mut self) -> Input {
        let mut input = self.input;
        for button in self.presses.waiting.iter() {
            let needs_release = self.presses.seen.has(button);
            input.held.set(button, !needs_release);
            self.presses.waiting.set(button, needs_release);
        }
        self.presses.seen = input.held;
        input
    }

    fn step(&mut self, tick: u64, stepper: &Stepper, world: &crate::world::World) -> Events {
        let input = self.take_input();
        self.state.tick = tick;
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

    /// Input that the game has set already is kept. Otherwise the view starts as the body faces.
    fn place_at(&mut self, transform: &Transform) {
        let input = self.input;
        self.teleport(transform.translation, yaw_of(transform.forward().into()));
        if input != Input::default() {
            self.input = input;
        }
    }

    /// Goes by what the game has written to its `Transform`, which was `drawn` before.
    fn follow_write(&mut self, drawn: &Transform, written: &Transform) {
        let has_moved = !is_same_pose(drawn, &drawn.with_translation(written.translation));
        let has_turned = !is_same_pose(drawn, &drawn.with_rotation(written.rotation));
        let view = self.input;
        if has_moved {
            self.teleport(written.translation, self.state.facing);
            self.input = view;
        }
        if has_turned {
            let yaw = yaw_of(written.forward().into());
            self.state.facing = yaw;
            self.input.yaw = yaw;
            self.smoothing.previous_facing = yaw;
            self.smoothing.turn = 0.0;
        }
    }
}

/// Puts a new character where its `Transform` is.
pub(super) fn place(
    added: On<Add, Character>,
    mut characters: Query<(&mut Character, &Transform, &mut DrawnPose)>,
) {
    if let Ok((mut character, transform, mut drawn)) = characters.get_mut(added.entity) {
        character.place_at(transform);
        drawn.0 = *transform;
    }
}

/// Acts on a `Transform` that the game has written, and on a [`Character`] that it has replaced.
pub(super) fn follow_writes(
    mut characters: Query<(&mut Character, &Transform, &mut DrawnPose), Without<SteppedElsewhere>>,
) {
    for (mut character, transform, mut drawn) in &mut characters {
        if !transform.is_finite() {
            continue;
        }
        // A new one that has been given a state is meant to be where that says.
        if !character.is_placed && character.state.position == Vec3::ZERO {
            character.place_at(transform);
        } else if *transform != drawn.0 {
            character.follow_write(&drawn.0, transform);
        }
        character.is_placed = true;
        drawn.0 = *transform;
    }
}

pub(super) fn begin_timestep(simulation: Res<Simulation>, mut characters: Query<&mut Character>) {
    for mut character in &mut characters {
        let from = character.at_end_of_timestep();
        character.smoothing.previous_position = from.position;
        character.smoothing.previous_facing = from.yaw;
        character.smoothing.lead = simulation.pace.lead();
    }
}

pub(crate) fn step(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<
        (Entity, &mut Character, Option<&CollisionLayers>),
        Without<SteppedElsewhere>,
    >,
    mut by_thread: Local<bevy::utils::Parallel<Vec<CharacterEvent>>>,
    mut messages: MessageWriter<CharacterEvent>,
) {
    let ticks = simulation.tick..simulation.tick + u64::from(simulation.pace.ticks_due);
    characters
        .par_iter_mut()
        .for_each(|(entity, mut character, layers)| {
            let world = simulation.world_for(layers);
            for tick in ticks.clone() {
                for &event in character.step(tick, simulation.stepper(), world).iter() {
                    by_thread.borrow_local_mut().push(CharacterEvent {
                        character: entity,
                        event,
                    });
                }
            }
        });
    // Threads finish in any order, and a game should see the same one every time.
    let mut all: Vec<CharacterEvent> = by_thread.drain().collect();
    all.sort_by_key(|message| message.character);
    messages.write_batch(all);
    simulation.tick = ticks.end;
}

pub(super) fn interpolate(
    time: Res<Time<Fixed>>,
    mut characters: Query<(&Character, &mut Transform, &mut DrawnPose)>,
) {
    for (character, mut transform, mut drawn) in &mut characters {
        let shown = character.state_shown(&time);
        *transform = Transform::from(Posture::from(&shown)).with_scale(transform.scale);
        drawn.0 = *transform;
    }
}
