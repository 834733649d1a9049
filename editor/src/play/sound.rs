//! Which sound plays when. With no sound device, none does.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::time::Duration;

use bevy::audio::{AudioPlugin, Volume};
use bevy::prelude::*;
use parapet_runtime::movement::{Event, Mode};
use parapet_runtime::plugin::{Character, CharacterEvent};

use super::Figure;
use super::synth::{self, Sound};
use crate::settings::Settings;

/// No sound is longer than this.
const LONGEST: Duration = Duration::from_secs(2);
/// A landing is silent below the first speed and loudest from the second, in metres a second.
const LANDING: (f32, f32) = (1.5, 12.0);

#[derive(Resource)]
struct Bank(HashMap<Sound, Handle<AudioSource>>);

/// Since when it has played. Bevy only clears away what it had a device for.
#[derive(Component)]
struct Voice(Duration);

/// Whether sound could go anywhere. Where it can't, ALSA fills the terminal with complaints, so it is not asked.
pub(crate) fn has_device() -> bool {
    let sockets = dirs::runtime_dir()
        .into_iter()
        .flat_map(|folder| ["pulse", "pipewire-0"].map(|it| folder.join(it)));
    let mut places = sockets
        .chain(["/dev/snd".into()])
        .chain(dirs::home_dir().map(|home| home.join(".asoundrc")));
    !cfg!(target_os = "linux")
        || std::env::var_os("PULSE_SERVER").is_some()
        || places.any(|place| place.exists())
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Sound>();
    if app.is_plugin_added::<AudioPlugin>() {
        let mut sources = app.world_mut().resource_mut::<Assets<AudioSource>>();
        let bank = synth::all()
            .map(|(sound, bytes)| {
                (
                    sound,
                    sources.add(AudioSource {
                        bytes: bytes.into(),
                    }),
                )
            })
            .collect();
        app.insert_resource(Bank(bank))
            .add_systems(Update, sound_off);
    }
}

/// With how loud it is, from 0 to 1.
fn sound_of(event: Event) -> Option<(Sound, f32)> {
    let sound = match event {
        Event::Landed(speed) if speed > LANDING.0 => {
            return Some((Sound::Land, (speed / LANDING.1).min(1.0)));
        }
        Event::Jumped | Event::WallJumped => Sound::Jump,
        Event::DoubleJumped => Sound::DoubleJump,
        Event::Bounced => Sound::Bounce,
        Event::ModeChanged { to: "wall_run", .. } => Sound::WallStep,
        Event::ModeChanged { to: "slide", .. } => Sound::Slide,
        Event::ModeChanged { to: "dash", .. } => Sound::Dash,
        Event::ModeChanged { to: "grapple", .. } => Sound::Grapple,
        Event::ModeChanged {
            to: "climb" | "cover",
            ..
        }
        | Event::CoverMoveStarted(_) => Sound::Brush,
        _ => return None,
    };
    Some((sound, 1.0))
}

fn sound_off(
    mut commands: Commands,
    (bank, settings, time): (Res<Bank>, Res<Settings>, Res<Time<Real>>),
    (mut events, mut signals): (MessageReader<CharacterEvent>, MessageReader<Sound>),
    (player, voices): (Query<(&Character, &Figure)>, Query<(Entity, &Voice)>),
    mut left_foot: Local<bool>,
) {
    let over = voices
        .iter()
        .filter(|(_, since)| time.elapsed() - since.0 > LONGEST);
    over.for_each(|(voice, _)| commands.entity(voice).despawn());
    let footfall = player
        .single()
        .ok()
        .and_then(|(Character { state, .. }, figure)| {
            let is_new = std::mem::replace(&mut *left_foot, figure.phase < PI) != *left_foot;
            match state.mode {
                Mode::Walk | Mode::Cover(_) if is_new => {
                    Some((Sound::Step, (state.velocity.length() / 9.0).min(1.0).sqrt()))
                }
                Mode::WallRun(_) if is_new => Some((Sound::WallStep, 1.0)),
                _ => None,
            }
        });
    let chosen = &settings.play;
    // No two footfalls sound quite alike.
    let moves = events
        .read()
        .filter_map(|message| sound_of(message.event))
        .chain(footfall);
    let moves = moves.map(|(sound, loudness)| {
        (
            sound,
            loudness * chosen.movement_volume,
            0.92 + 0.16 * fastrand::f32(),
        )
    });
    for (sound, loudness, speed) in moves.chain(
        signals
            .read()
            .map(|sound| (*sound, chosen.signal_volume, 1.0)),
    ) {
        let playback = PlaybackSettings::ONCE
            .with_volume(Volume::Linear(loudness * chosen.volume))
            .with_speed(speed);
        if let Some(source) = bank.0.get(&sound) {
            commands.spawn((
                Name::new("Sound"),
                Voice(time.elapsed()),
                AudioPlayer(source.clone()),
                playback,
            ));
        }
    }
}
