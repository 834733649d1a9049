//! A script that drives the character in place of the player, again and again.

use bevy::prelude::*;
use parapet_runtime::movement::{Input, Script};
use parapet_runtime::plugin::{Character, Simulation};

/// A replay starts again this many ticks after its script ends.
const PAUSE_TICKS: usize = 12;

pub(super) struct Replay {
    script: Script,
    /// The place in the level that the script tests.
    pub spot: Vec3,
    /// How many ticks of this round have been played.
    tick: usize,
}

impl Replay {
    pub fn new(script: Script, spot: Vec3) -> Self {
        Self {
            script,
            spot,
            tick: 0,
        }
    }

    /// Sets the input for the next tick. Each round begins with the character and the clock reset.
    pub fn drive(&mut self, character: &mut Character, simulation: &mut Simulation) {
        let script = &self.script;
        if self.tick == 0 {
            character.teleport(script.start.unwrap_or(self.spot), script.yaw);
            character.state = script.first_state(|| self.spot);
            simulation.tick = 0;
        }
        let idle = Input::new(Vec2::ZERO, script.yaw, []);
        character.input = script.inputs().nth(self.tick).unwrap_or(idle);

        let round_ticks = script.inputs().count() + PAUSE_TICKS;
        self.tick = (self.tick + 1) % round_ticks;
    }
}
