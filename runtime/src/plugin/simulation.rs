//! What all characters share: the clock, the collision world and the game's own modes.

use avian3d::prelude::CollisionLayers;
use bevy::prelude::{Fixed, Res, ResMut, Resource, Time};

use super::pace::Pace;
use crate::movement::{CustomMode, Stepper, TICK_RATE, TICK_SECONDS, seconds_at};
use crate::world::World;

/// What all characters share.
#[derive(Resource, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// How many ticks have been played. Moving platforms go by it.
    pub tick: u64,
    pub(super) world: World,
    /// The worlds of the characters that have other collision layers than the default.
    pub(super) layered_worlds: Vec<(CollisionLayers, World)>,
    stepper: Stepper,
    pub(crate) pace: Pace,
    /// How often the level has begun again.
    pub(super) restarts: u64,
}

impl Simulation {
    /// The collision world of the latest tick, as a character in the default layers meets it.
    pub fn world(&self) -> &World {
        &self.world
    }

    pub(super) fn world_for(&self, layers: Option<&CollisionLayers>) -> &World {
        let mut layered = self.layered_worlds.iter();
        let found = layered.find(|(other, _)| Some(other) == layers);
        found.map_or(&self.world, |(_, world)| world)
    }

    /// Begins the level again: the tick goes back to 0, and each object gets a new entity, as the
    /// [`ActiveLevel`](super::ActiveLevel) has it. Characters stay where they are.
    pub fn restart(&mut self) {
        self.tick = 0;
        self.restarts += 1;
    }

    /// Gives every character a mode of the game's own.
    pub fn add_mode(&mut self, mode: impl CustomMode) {
        self.stepper.add_mode(mode);
    }

    /// What steps the characters, with the modes that the game has added.
    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    /// Gives every character this stepper's modes, in place of any that were added before.
    pub fn set_stepper(&mut self, stepper: Stepper) {
        self.stepper = stepper;
    }

    /// The seconds of play at which this frame is drawn, within the latest fixed timestep.
    pub fn seconds_shown(&self, time: &Time<Fixed>) -> f64 {
        let ticks = self.tick as f64 - 1.0 + f64::from(self.pace.share_shown(time));
        ticks.max(0.0) / f64::from(TICK_RATE)
    }

    /// The seconds of play at the end of the latest fixed timestep.
    pub(super) fn seconds(&self) -> f64 {
        seconds_at(self.tick) - f64::from(self.pace.lead() * TICK_SECONDS)
    }
}

pub(super) fn count_ticks(time: Res<Time<Fixed>>, mut simulation: ResMut<Simulation>) {
    simulation.pace.advance(time.timestep());
}

pub(super) fn is_tick_due(simulation: Res<Simulation>) -> bool {
    simulation.pace.ticks_due > 0
}
