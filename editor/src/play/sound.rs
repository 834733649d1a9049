//! Which sound plays when. With no sound device, none does.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use bevy::audio::{AudioPlugin, Volume};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::movement::{Event, ModeSound, State};
use parapet_runtime::plugin::{Character, CharacterEvent};

use super::figure::Figure;
use super::synth::{self, Sound};
use crate::settings::Settings;

/// No sound is longer than this.
const LONGEST_SOUND: Duration = Duration::from_secs(2);
/// A landing is silent up to this speed, in metres a second.
const SILENT_LANDING_SPEED: f32 = 1.5;
/// A landing and a footstep are at their loudest from these speeds, in metres a second.
const LOUDEST_LANDING_SPEED: f32 = 12.0;
const LOUDEST_STEP_SPEED: f32 = 9.0;
/// Each move's sound is played at a random speed from this range, so that no two are quite alike.
const SLOWEST_PLAYBACK: f32 = 0.92;
const PLAYBACK_RANGE: f32 = 0.16;

#[derive(Resource)]
struct SoundBank(HashMap<Sound, Handle<AudioSource>>);

/// A sound that has been started.
#[derive(Component)]
struct Voice {
    /// On the real clock.
    started: Duration,
}

/// A sound to play.
struct Cue {
    sound: Sound,
    /// From 0 to 1.
    loudness: f32,
}

#[derive(SystemParam)]
struct Speaker<'w, 's> {
    commands: Commands<'w, 's>,
    bank: Res<'w, SoundBank>,
    settings: Res<'w, Settings>,
    time: Res<'w, Time<Real>>,
}

/// Whether sound could go anywhere.
///
/// On Linux this looks for a sound card or server, because asking ALSA when there is none fills the
/// terminal with complaints.
pub(crate) fn has_device() -> bool {
    if !cfg!(target_os = "linux") || std::env::var_os("PULSE_SERVER").is_some() {
        return true;
    }
    let mut places = vec![PathBuf::from("/dev/snd")];
    if let Some(runtime) = dirs::runtime_dir() {
        places.push(runtime.join("pulse"));
        places.push(runtime.join("pipewire-0"));
    }
    if let Some(home) = dirs::home_dir() {
        places.push(home.join(".asoundrc"));
    }
    places.iter().any(|place| place.exists())
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Sound>();
    if !app.is_plugin_added::<AudioPlugin>() {
        return;
    }
    let mut sources = app.world_mut().resource_mut::<Assets<AudioSource>>();
    let mut bank = HashMap::new();
    for (sound, wav) in synth::all() {
        bank.insert(sound, sources.add(AudioSource { bytes: wav.into() }));
    }
    app.insert_resource(SoundBank(bank));
    let systems = (despawn_finished, play_moves, play_footsteps, play_signals);
    app.add_systems(Update, systems.chain());
}

impl Speaker<'_, '_> {
    /// Plays the sound of one of the character's moves.
    fn play_move(&mut self, cue: Cue) {
        let volume = cue.loudness * self.settings.play.movement_volume;
        let speed = SLOWEST_PLAYBACK + PLAYBACK_RANGE * fastrand::f32();
        self.play(cue.sound, volume, speed);
    }

    /// Plays the sound of a checkpoint, the finish, a respawn or a shot.
    fn play_signal(&mut self, sound: Sound) {
        self.play(sound, self.settings.play.signal_volume, 1.0);
    }

    fn play(&mut self, sound: Sound, volume: f32, speed: f32) {
        let Some(source) = self.bank.0.get(&sound) else {
            return;
        };
        let volume = Volume::Linear(volume * self.settings.play.volume);
        let started = self.time.elapsed();
        self.commands.spawn((
            Name::new("Sound"),
            Voice { started },
            AudioPlayer(source.clone()),
            PlaybackSettings::ONCE.with_volume(volume).with_speed(speed),
        ));
    }
}

impl Cue {
    fn loud(sound: Sound) -> Self {
        Self {
            sound,
            loudness: 1.0,
        }
    }

    fn for_event(event: Event) -> Option<Self> {
        match event {
            Event::Landed(speed) if speed > SILENT_LANDING_SPEED => Some(Self {
                sound: Sound::Land,
                loudness: (speed / LOUDEST_LANDING_SPEED).min(1.0),
            }),
            Event::Jumped | Event::WallJumped => Some(Self::loud(Sound::Jump)),
            Event::DoubleJumped => Some(Self::loud(Sound::DoubleJump)),
            Event::Bounced | Event::Thrown => Some(Self::loud(Sound::Bounce)),
            Event::CoverMoveStarted(_) => Some(Self::loud(Sound::Brush)),
            Event::ModeChanged { sound, .. } => Some(Self::loud(sound_of(sound?))),
            _ => None,
        }
    }

    fn for_footstep(state: &State) -> Option<Self> {
        let sound = state.mode.info().step_sound?;
        let mut cue = Self::loud(sound_of(sound));
        // A run on a wall is always at speed, but a step on the floor may be a creep.
        if sound == ModeSound::Step {
            let effort = (state.velocity.length() / LOUDEST_STEP_SPEED).min(1.0);
            cue.loudness = effort.sqrt();
        }
        Some(cue)
    }
}

fn sound_of(sound: ModeSound) -> Sound {
    match sound {
        ModeSound::Step => Sound::Step,
        ModeSound::WallStep => Sound::WallStep,
        ModeSound::Slide => Sound::Slide,
        ModeSound::Dash => Sound::Dash,
        ModeSound::Grapple => Sound::Grapple,
        ModeSound::Brush => Sound::Brush,
    }
}

/// This goes by the clock, since Bevy despawns only the sounds that it had a device to play on.
fn despawn_finished(
    mut commands: Commands,
    time: Res<Time<Real>>,
    voices: Query<(Entity, &Voice)>,
) {
    for (entity, voice) in &voices {
        if time.elapsed() - voice.started > LONGEST_SOUND {
            commands.entity(entity).despawn();
        }
    }
}

fn play_moves(mut speaker: Speaker, mut messages: MessageReader<CharacterEvent>) {
    for message in messages.read() {
        if let Some(cue) = Cue::for_event(message.event) {
            speaker.play_move(cue);
        }
    }
}

fn play_footsteps(
    mut speaker: Speaker,
    player: Single<(&Character, &Figure)>,
    mut was_left_leading: Local<bool>,
) {
    let (character, figure) = *player;
    if *was_left_leading == figure.is_left_foot_leading() {
        return;
    }
    *was_left_leading = figure.is_left_foot_leading();
    if let Some(cue) = Cue::for_footstep(&character.state) {
        speaker.play_move(cue);
    }
}

fn play_signals(mut speaker: Speaker, mut signals: MessageReader<Sound>) {
    for &sound in signals.read() {
        speaker.play_signal(sound);
    }
}
