//! A script that drives the character in place of the player, again and again.

use bevy::prelude::*;
use parapet_runtime::movement::{Input, Script};
use parapet_runtime::plugin::{Character, Simulation};

use super::Play;

/// It starts again this many ticks after its script ends.
const PAUSE: usize = 12;

pub(super) struct Replay {
    script: Script,
    /// The spot that it is about.
    pub spot: Vec3,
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
}

pub(super) fn drive(
    mut play: ResMut<Play>,
    mut simulation: ResMut<Simulation>,
    mut character: Single<&mut Character>,
) {
    let Some(Replay { script, spot, tick }) = &mut play.replay else {
        return;
    };
    if *tick == 0 {
        character.teleport(script.start.unwrap_or(*spot), script.yaw);
        (character.state, simulation.tick) = (script.first_state(|| *spot), 0);
    }
    let idle = Input::new(Vec2::ZERO, script.yaw, []);
    character.input = script.inputs().nth(*tick).unwrap_or(idle);
    *tick = (*tick + 1) % (script.inputs().count() + PAUSE);
}
