//! The sounds, made from sine sweeps and filtered noise when the program starts.

use std::f32::consts::TAU;

use bevy::prelude::Message;

/// Samples a second.
const RATE: u32 = 32_000;

#[derive(Message, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sound {
    Step,
    WallStep,
    Jump,
    DoubleJump,
    Land,
    Slide,
    Dash,
    Grapple,
    Bounce,
    Brush,
    Checkpoint,
    Finish,
    Respawn,
}

/// One voice of a sound.
#[derive(Clone, Copy)]
struct Layer {
    is_noise: bool,
    /// The pitch, or the middle of the noise's band, at the start and at the end, in hertz.
    hertz: (f32, f32),
    /// When it starts, how long it swells, and how long it lasts in all.
    seconds: (f32, f32, f32),
    gain: f32,
}

const fn tone(hertz: (f32, f32), length: f32, gain: f32) -> Layer {
    Layer {
        is_noise: false,
        hertz,
        seconds: (0.0, 0.004, length),
        gain,
    }
}

const fn noise(hertz: (f32, f32), swell: f32, length: f32, gain: f32) -> Layer {
    Layer {
        is_noise: true,
        hertz,
        seconds: (0.0, swell, length),
        gain,
    }
}

const fn note(start: f32, hertz: f32, length: f32) -> Layer {
    Layer {
        seconds: (start, 0.004, length),
        ..tone((hertz, hertz), length, 0.26)
    }
}

static SOUNDS: [(Sound, &[Layer]); 13] = [
    (
        Sound::Step,
        &[
            tone((130.0, 60.0), 0.07, 0.2),
            noise((900.0, 400.0), 0.003, 0.08, 0.25),
        ],
    ),
    (
        Sound::WallStep,
        &[
            tone((190.0, 110.0), 0.05, 0.16),
            noise((2200.0, 1300.0), 0.01, 0.15, 0.2),
        ],
    ),
    (
        Sound::Jump,
        &[
            tone((150.0, 260.0), 0.11, 0.2),
            noise((500.0, 1400.0), 0.02, 0.18, 0.25),
        ],
    ),
    (
        Sound::DoubleJump,
        &[
            tone((260.0, 520.0), 0.14, 0.18),
            noise((900.0, 2600.0), 0.03, 0.24, 0.22),
        ],
    ),
    (
        Sound::Land,
        &[
            tone((105.0, 42.0), 0.2, 0.5),
            noise((650.0, 200.0), 0.003, 0.17, 0.45),
        ],
    ),
    (Sound::Slide, &[noise((1500.0, 500.0), 0.04, 0.8, 0.28)]),
    (
        Sound::Dash,
        &[
            tone((90.0, 170.0), 0.16, 0.18),
            noise((2800.0, 450.0), 0.04, 0.36, 0.4),
        ],
    ),
    (
        Sound::Grapple,
        &[
            noise((3800.0, 1600.0), 0.01, 0.12, 0.2),
            note(0.06, 1320.0, 0.12),
            note(0.06, 1870.0, 0.08),
        ],
    ),
    (
        Sound::Bounce,
        &[
            tone((140.0, 480.0), 0.26, 0.42),
            tone((280.0, 960.0), 0.18, 0.12),
        ],
    ),
    (
        Sound::Brush,
        &[
            tone((100.0, 65.0), 0.08, 0.18),
            noise((1100.0, 600.0), 0.03, 0.2, 0.22),
        ],
    ),
    (
        Sound::Checkpoint,
        &[note(0.0, 659.3, 0.35), note(0.09, 987.8, 0.6)],
    ),
    (
        Sound::Finish,
        &[
            note(0.0, 523.3, 0.5),
            note(0.11, 659.3, 0.5),
            note(0.22, 784.0, 0.6),
            note(0.33, 1046.5, 1.2),
        ],
    ),
    (
        Sound::Respawn,
        &[
            tone((420.0, 160.0), 0.3, 0.24),
            noise((1600.0, 300.0), 0.05, 0.3, 0.14),
        ],
    ),
];

/// Each sound as a WAV file.
pub(super) fn all() -> impl Iterator<Item = (Sound, Vec<u8>)> {
    SOUNDS
        .iter()
        .map(|(sound, layers)| (*sound, wav(&samples(layers))))
}

fn samples(layers: &[Layer]) -> Vec<f32> {
    let (mut mix, mut random, count) = (Vec::new(), fastrand::Rng::with_seed(1), |seconds| {
        (seconds * RATE as f32) as usize
    });
    for &Layer {
        is_noise,
        hertz: (from, to),
        seconds: (start, swell, length),
        gain,
    } in layers
    {
        mix.resize(mix.len().max(count(start) + count(length)), 0.0);
        let (mut phase, mut low, mut band) = (0.0f32, 0.0, 0.0);
        for (index, sample) in mix
            .iter_mut()
            .skip(count(start))
            .take(count(length))
            .enumerate()
        {
            let share = index as f32 / count(length) as f32;
            let turn = TAU * from * (to / from).powf(share) / RATE as f32;
            // A state-variable filter, whose band follows the pitch.
            low += turn * band;
            band += turn * (2.0 * random.f32() - 1.0 - low - band);
            phase += turn;
            let envelope = (share * length / swell).min(1.0) * (1.0 - share).powi(3);
            *sample += gain
                * envelope
                * if is_noise {
                    0.8 * band / turn.sqrt()
                } else {
                    phase.sin()
                };
        }
    }
    mix
}

/// Mono, 16 bits.
fn wav(samples: &[f32]) -> Vec<u8> {
    let data = Vec::from_iter(
        samples
            .iter()
            .flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes()),
    );
    let format = [16, 1 | 1 << 16, RATE, 2 * RATE, 2 | 16 << 16]
        .map(u32::to_le_bytes)
        .concat();
    let [whole, own] = [data.len() as u32 + 36, data.len() as u32].map(u32::to_le_bytes);
    [
        b"RIFF",
        &whole[..],
        b"WAVEfmt ",
        &format,
        b"data",
        &own,
        &data,
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use bevy::audio::{AudioSource, Decodable};

    use super::*;

    #[test]
    fn every_sound_decodes_is_audible_and_neither_clips_nor_clicks() {
        for (sound, bytes) in all() {
            let decoded = Vec::from_iter(
                AudioSource {
                    bytes: bytes.into(),
                }
                .decoder(),
            );
            let peak = decoded
                .iter()
                .fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.1..0.95).contains(&peak), "{sound:?} peaks at {peak}");
            assert!(
                decoded[0].abs() < 0.002 && decoded[decoded.len() - 1].abs() < 0.002,
                "{sound:?}"
            );
        }
    }
}
