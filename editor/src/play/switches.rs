//! Passes the switches of [`Play`] on to the window, the clock and the character.

use bevy::app::FixedMain;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
use parapet_runtime::net::Networked;
use parapet_runtime::plugin::{Character, PlayerControls};

use super::state::Play;
use crate::document::Document;

/// The speed of slow motion, as a share of full speed.
const SLOW_MOTION: f32 = 0.2;

/// Hides and locks the cursor while the character has the mouse.
pub(super) fn grab_cursor(
    play: Res<Play>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
) {
    let should_show = !play.has_mouse();
    if cursor.visible == should_show {
        return;
    }
    cursor.visible = should_show;
    cursor.grab_mode = if should_show {
        CursorGrabMode::None
    } else {
        CursorGrabMode::Locked
    };
}

/// Time stands still during editing too, when physics would only use up the frame.
pub(super) fn set_speed(play: Res<Play>, mut time: ResMut<Time<Virtual>>) {
    let speed = if !play.is_on() || play.paused {
        0.0
    } else if play.slow {
        SLOW_MOTION
    } else {
        1.0
    };
    time.set_relative_speed(speed);
}

/// Gives the character the document's profile, and turns its controls and probes on or off.
pub(super) fn update_characters(
    mut play: ResMut<Play>,
    document: Res<Document>,
    mut players: Query<(&mut Character, &mut PlayerControls, Has<Networked>)>,
) {
    let is_edited = play.stopwatch.revision != document.revision();
    if play.slow || play.pending_steps > 0 || is_edited {
        play.stopwatch.disqualify();
    }
    for (mut character, mut controls, is_networked) in &mut players {
        controls.enabled = play.has_mouse();
        // A pause is for looking round, and for stepping with keys held.
        controls.while_paused = true;
        // A client must keep the profile that its server has.
        if !is_networked {
            character.profile = document.profile().clone();
        }
        if character.probes.is_some() != play.debug {
            character.probes = play.debug.then(Vec::new);
        }
    }
}

/// Runs the ticks that have been asked for during a pause.
pub(super) fn single_step(world: &mut World) {
    let mut play = world.resource_mut::<Play>();
    let mut steps = std::mem::take(&mut play.pending_steps);
    // A respawn happens in a tick, so it needs one.
    if play.is_on() && play.paused && play.respawn {
        steps = steps.max(1);
    }
    for _ in 0..steps {
        world.run_schedule(FixedMain);
    }
}
