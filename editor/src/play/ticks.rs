//! What play does on each fixed tick, before and after the character's step.

use bevy::prelude::*;
use parapet_runtime::movement::{Event, Mode, State};
use parapet_runtime::net::{Client, Networked, Status};
use parapet_runtime::plugin::{Character, CharacterEvent, Simulation};

use super::playtests::Playtests;
use super::state::Play;
use super::synth::Sound;
use crate::text::sentence;

/// During a replay, gives the character the script's input in place of the player's.
pub(super) fn drive_replay(
    mut play: ResMut<Play>,
    mut simulation: ResMut<Simulation>,
    mut character: Single<&mut Character>,
) {
    if let Some(replay) = &mut play.replay {
        replay.drive(&mut character, &mut simulation);
    }
}

/// Follows the course, respawns the character if that is due, and records the tick.
pub(super) fn after_step(
    mut play: ResMut<Play>,
    mut playtests: ResMut<Playtests>,
    simulation: Res<Simulation>,
    player: Single<(&mut Character, Option<&mut Networked>)>,
    mut messages: MessageReader<CharacterEvent>,
    mut sounds: MessageWriter<Sound>,
) {
    let play = &mut *play;
    let (mut character, client) = player.into_inner();
    // The state before any respawn, since that is where the tick ended.
    let state = character.state;
    let events: Vec<Event> = messages.read().map(|message| message.event).collect();
    let Some(course) = &mut play.course else {
        return;
    };

    let respawns_before = course.respawns();
    let wants_respawn = std::mem::take(&mut play.respawn);
    if let Some(mut client) = client {
        follow_server(play, &mut client, wants_respawn);
    } else {
        let world = simulation.world();
        let respawn = course.follow(&state, &events, wants_respawn, &character.profile, world);
        if let Some(place) = respawn {
            character.teleport(place.position, place.yaw);
        }
    }
    let has_respawned = play
        .course()
        .is_some_and(|course| course.respawns() > respawns_before);

    if play.is_recorded()
        && let Some(playtest) = playtests.all.last_mut()
    {
        playtest.record(state, &events);
        if has_respawned {
            playtest.record_death();
        }
    }
    if let Some(chime) = time_run(play, &state) {
        sounds.write(chime);
    }
    play.is_in_cover = matches!(state.mode, Mode::Cover(_));
    play.modes_used.insert(state.mode.name());
    if has_respawned {
        sounds.write(Sound::Respawn);
        play.trail.clear();
    } else {
        play.extend_trail(&state);
    }
}

/// In a networked play the server decides on checkpoints and respawns, and the client predicts
/// them.
fn follow_server(play: &mut Play, client: &mut Client, wants_respawn: bool) {
    if wants_respawn {
        client.respawn();
    }
    if let Status::Ended(why) = client.status() {
        play.stop_with_failure(sentence(&why.to_string()));
    }
    if let Some(predicted) = client.course() {
        play.course = Some(predicted);
    }
}

/// Advances the stopwatch, and saves a best run. Returns the sound of a gate that was just passed.
fn time_run(play: &mut Play, state: &State) -> Option<Sound> {
    let course = play.course.as_ref()?;
    let has_passed_gate = play.stopwatch.follow(course, state);
    if !has_passed_gate {
        return None;
    }
    if let Err(error) = play.stopwatch.keep_if_best(course) {
        play.failure.get_or_insert(error.to_string());
    }
    if course.is_finished() {
        Some(Sound::Finish)
    } else {
        Some(Sound::Checkpoint)
    }
}
