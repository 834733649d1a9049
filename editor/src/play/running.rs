//! Beginning and ending a play, and following each of its ticks.

use bevy::app::FixedMain;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
use parapet_runtime::level::Motion;
use parapet_runtime::movement::TICK_RATE;
use parapet_runtime::net::{Networked, Status};
use parapet_runtime::plugin::{
    ActiveLevel, Character, CharacterEvent, FollowCamera, PlayerControls, Simulation,
};

use super::synth::Sound;
use super::{Figure, Network, Play, Playtest, Playtests, Stopwatch};
use crate::document::Document;
use crate::palette::sentence;
use crate::viewport::{Viewport, ViewportCamera};

const SLOW_MOTION: f32 = 0.2;
/// The trail keeps this many seconds.
const TRAIL: usize = 12;

pub(super) fn begin_and_end(
    mut commands: Commands,
    (mut play, mut playtests, mut network): (ResMut<Play>, ResMut<Playtests>, ResMut<Network>),
    (mut viewport, mut level, mut simulation): (
        ResMut<Viewport>,
        ResMut<ActiveLevel>,
        ResMut<Simulation>,
    ),
    (document, camera): (Res<Document>, Single<Entity, With<ViewportCamera>>),
    characters: Query<Entity, With<Character>>,
    mut running: Local<Option<u64>>,
) {
    let wanted = play.start.map(|_| play.number);
    if std::mem::replace(&mut *running, wanted) == wanted {
        return;
    }
    characters
        .iter()
        .for_each(|character| commands.entity(character).despawn());
    commands.entity(*camera).remove::<FollowCamera>();
    let is_fresh = play.replay.is_none() && play.resumed.is_none();
    let client = network
        .begin(&document, play.start.filter(|_| is_fresh))
        .unwrap_or_else(|error| {
            (play.start, play.failure) = (None, Some(sentence(&error.to_string())));
            None
        });
    (viewport.playing, level.0, play.course) = (play.is_on(), default(), None);
    let Some(start) = play.start else {
        return;
    };
    let playtest = play.resumed.take().unwrap_or_else(|| Playtest::new(start));
    let (resumed, course) = (
        playtest.states.last().copied(),
        playtest.course(document.level(), document.profile()),
    );
    (level.0, simulation.tick) = (
        document.level().clone(),
        resumed.map_or(0, |state| state.tick),
    );
    let is_whole_run = is_fresh && course.has_gates() && Some(start) == document.start_or_guess();
    (play.stopwatch, play.course) = (
        Stopwatch::new(&document, &course, is_whole_run),
        Some(course),
    );
    if play.replay.is_none() {
        playtests.begin(playtest);
    }

    let parts = (
        Character::new(document.profile().clone()),
        PlayerControls::default(),
        Figure::player(),
    );
    let mut character = commands.spawn((Name::new("Character"), parts, Transform::from(start)));
    character
        .entry::<Character>()
        .and_modify(move |mut character| {
            if let Some(state) = resumed {
                character.teleport(state.position, state.facing);
                character.state = state;
            }
        });
    if let Some(client) = client {
        character.insert(Networked(client));
        play.stopwatch.disqualify();
        // A server has no physics, so its props stand still.
        let props = level
            .0
            .objects
            .values_mut()
            .filter(|object| matches!(object.motion, Motion::Prop(_)));
        props.for_each(|prop| prop.motion = Motion::Fixed);
    }
    let follow = FollowCamera::new(character.id());
    commands.entity(*camera).insert(follow);
}

/// Passes the editor's switches on to the game.
pub(super) fn steer(
    (mut play, document, mut time): (ResMut<Play>, Res<Document>, ResMut<Time<Virtual>>),
    mut players: Query<(&mut Character, &mut PlayerControls, Has<Networked>)>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
) {
    if cursor.visible == play.has_mouse() {
        (cursor.visible, cursor.grab_mode) = (
            !play.has_mouse(),
            if play.has_mouse() {
                CursorGrabMode::Locked
            } else {
                CursorGrabMode::None
            },
        );
    }
    // While editing, physics would only use up the frame.
    time.set_relative_speed(
        f32::from(play.is_on() && !play.paused) * if play.slow { SLOW_MOTION } else { 1.0 },
    );
    if play.slow || play.steps_owed > 0 || play.stopwatch.revision != document.revision() {
        play.stopwatch.disqualify();
    }
    for (mut character, mut controls, is_networked) in &mut players {
        controls.enabled = play.has_mouse();
        if !is_networked {
            character.profile = document.profile().clone();
        }
        if character.probes.is_some() != play.debug {
            character.probes = play.debug.then(Vec::new);
        }
    }
}

pub(super) fn single_step(world: &mut World) {
    let mut play = world.resource_mut::<Play>();
    for _ in 0..std::mem::take(&mut play.steps_owed)
        .max((play.is_on() && play.paused && play.respawn).into())
    {
        world.run_schedule(FixedMain);
    }
}

pub(super) fn after_tick(
    (mut play, mut playtests, simulation): (ResMut<Play>, ResMut<Playtests>, Res<Simulation>),
    player: Single<(&mut Character, Option<&mut Networked>)>,
    (mut events, mut sounds): (MessageReader<CharacterEvent>, MessageWriter<Sound>),
) {
    let (play, (mut character, client)) = (&mut *play, player.into_inner());
    let (state, events) = (
        character.state,
        Vec::from_iter(events.read().map(|message| message.event)),
    );
    let Some(course) = play.course.as_mut() else {
        return;
    };
    let (respawns, wants_respawn) = (course.respawns(), std::mem::take(&mut play.respawn));
    if let Some(mut client) = client {
        if wants_respawn {
            client.respawn();
        }
        if let Status::Ended(why) = client.status() {
            (play.start, play.failure) = (None, Some(sentence(&why.to_string())));
        }
        client
            .course()
            .into_iter()
            .for_each(|predicted| *course = predicted);
    } else if let Some(place) = course.follow(
        &state,
        &events,
        wants_respawn,
        &character.profile,
        simulation.world(),
    ) {
        character.teleport(place.position, place.yaw);
    }
    let has_respawned = course.respawns() > respawns;
    if let Some(playtest) = playtests.all.last_mut().filter(|_| play.replay.is_none()) {
        playtest.record(state, &events);
        has_respawned.then(|| playtest.record_death());
    }
    if play.stopwatch.follow(course, &state) {
        sounds.write(if course.is_finished() {
            Sound::Finish
        } else {
            Sound::Checkpoint
        });
        play.failure = play.failure.take().or(play
            .stopwatch
            .keep_if_best(course)
            .err()
            .map(|error| error.to_string()));
    }
    play.modes_used.insert(state.mode.name());
    if has_respawned {
        sounds.write(Sound::Respawn);
        play.trail.clear();
    } else if play
        .trail
        .back()
        .is_none_or(|(last, _)| *last != state.position)
    {
        play.trail.push_back((state.position, state.mode.name()));
        play.trail
            .drain(..play.trail.len().saturating_sub(TRAIL * TICK_RATE as usize));
    }
}
