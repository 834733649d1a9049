//! The sounds, made from sine sweeps and filtered noise when the program starts.

use std::f32::consts::TAU;

use bevy::prelude::Message;

/// Samples a second.
const SAMPLE_RATE: u32 = 32_000;
/// A tone fades in over this many seconds, since a sudden start would click.
const TONE_ATTACK: f32 = 0.004;
const NOTE_GAIN: f32 = 0.26;
const NOISE_GAIN: f32 = 0.8;

/// As a message, it asks for the sound to be played as a signal of the course.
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
    /// Cloth against a wall.
    Brush,
    Shot,
    /// An opponent's.
    FarShot,
    /// The player has hit someone.
    Hit,
    /// The player has been hit.
    Hurt,
    Checkpoint,
    Finish,
    Respawn,
}

#[derive(Clone, Copy)]
enum Waveform {
    Sine,
    /// White noise through a band-pass filter.
    Noise,
}

/// One voice of a sound.
#[derive(Clone, Copy)]
struct Layer {
    waveform: Waveform,
    /// The pitch, or the middle of the noise's band, sweeps from the first to the second.
    from_hertz: f32,
    to_hertz: f32,
    /// When it starts, in seconds.
    delay: f32,
    /// How long it takes to fade in, in seconds.
    attack: f32,
    /// How long it lasts in all, in seconds.
    length: f32,
    gain: f32,
}

const fn tone(from_hertz: f32, to_hertz: f32, length: f32, gain: f32) -> Layer {
    Layer {
        waveform: Waveform::Sine,
        from_hertz,
        to_hertz,
        delay: 0.0,
        attack: TONE_ATTACK,
        length,
        gain,
    }
}

const fn noise(from_hertz: f32, to_hertz: f32, attack: f32, length: f32, gain: f32) -> Layer {
    Layer {
        waveform: Waveform::Noise,
        attack,
        ..tone(from_hertz, to_hertz, length, gain)
    }
}

/// A tone of one pitch.
const fn note(delay: f32, hertz: f32, length: f32) -> Layer {
    Layer {
        delay,
        ..tone(hertz, hertz, length, NOTE_GAIN)
    }
}

static SOUNDS: [(Sound, &[Layer]); 17] = [
    (
        Sound::Step,
        &[
            tone(130.0, 60.0, 0.07, 0.2),
            noise(900.0, 400.0, 0.003, 0.08, 0.25),
        ],
    ),
    (
        Sound::WallStep,
        &[
            tone(190.0, 110.0, 0.05, 0.16),
            noise(2200.0, 1300.0, 0.01, 0.15, 0.2),
        ],
    ),
    (
        Sound::Jump,
        &[
            tone(150.0, 260.0, 0.11, 0.2),
            noise(500.0, 1400.0, 0.02, 0.18, 0.25),
        ],
    ),
    (
        Sound::DoubleJump,
        &[
            tone(260.0, 520.0, 0.14, 0.18),
            noise(900.0, 2600.0, 0.03, 0.24, 0.22),
        ],
    ),
    (
        Sound::Land,
        &[
            tone(105.0, 42.0, 0.2, 0.5),
            noise(650.0, 200.0, 0.003, 0.17, 0.45),
        ],
    ),
    (Sound::Slide, &[noise(1500.0, 500.0, 0.04, 0.8, 0.28)]),
    (
        Sound::Dash,
        &[
            tone(90.0, 170.0, 0.16, 0.18),
            noise(2800.0, 450.0, 0.04, 0.36, 0.4),
        ],
    ),
    (
        Sound::Grapple,
        &[
            noise(3800.0, 1600.0, 0.01, 0.12, 0.2),
            note(0.06, 1320.0, 0.12),
            note(0.06, 1870.0, 0.08),
        ],
    ),
    (
        Sound::Bounce,
        &[
            tone(140.0, 480.0, 0.26, 0.42),
            tone(280.0, 960.0, 0.18, 0.12),
        ],
    ),
    (
        Sound::Brush,
        &[
            tone(100.0, 65.0, 0.08, 0.18),
            noise(1100.0, 600.0, 0.03, 0.2, 0.22),
        ],
    ),
    (
        Sound::Shot,
        &[
            tone(220.0, 55.0, 0.09, 0.3),
            noise(3200.0, 500.0, 0.002, 0.14, 0.4),
        ],
    ),
    (Sound::FarShot, &[noise(1100.0, 300.0, 0.002, 0.16, 0.2)]),
    (Sound::Hit, &[note(0.0, 1760.0, 0.06)]),
    (Sound::Hurt, &[tone(150.0, 70.0, 0.16, 0.4)]),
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
            tone(420.0, 160.0, 0.3, 0.24),
            noise(1600.0, 300.0, 0.05, 0.3, 0.14),
        ],
    ),
];

/// Each sound, with its WAV file.
pub(super) fn all() -> impl Iterator<Item = (Sound, Vec<u8>)> {
    SOUNDS
        .iter()
        .map(|(sound, layers)| (*sound, wav_file(&mix(layers))))
}

/// The sum of the layers, as samples from −1 to 1.
fn mix(layers: &[Layer]) -> Vec<f32> {
    let mut samples = Vec::new();
    let mut random = fastrand::Rng::with_seed(1);
    for layer in layers {
        let first = sample_count(layer.delay);
        let end = first + sample_count(layer.length);
        samples.resize(samples.len().max(end), 0.0);
        layer.add_to(&mut samples[first..end], &mut random);
    }
    samples
}

fn sample_count(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

impl Layer {
    /// `samples` are as long as the layer.
    fn add_to(&self, samples: &mut [f32], random: &mut fastrand::Rng) {
        let count = samples.len() as f32;
        let mut phase = 0.0f32;
        let mut filter = BandPass::default();
        for (index, sample) in samples.iter_mut().enumerate() {
            let progress = index as f32 / count;
            // An exponential sweep, which is heard as an even glide.
            let sweep = (self.to_hertz / self.from_hertz).powf(progress);
            let radians_per_sample = TAU * self.from_hertz * sweep / SAMPLE_RATE as f32;
            phase += radians_per_sample;
            let white_noise = 2.0 * random.f32() - 1.0;
            let band = filter.next(white_noise, radians_per_sample);
            let wave = match self.waveform {
                Waveform::Sine => phase.sin(),
                // A higher band is wider and lets more through, which the root evens out.
                Waveform::Noise => NOISE_GAIN * band / radians_per_sample.sqrt(),
            };
            *sample += self.gain * self.envelope(progress) * wave;
        }
    }

    /// The loudness at a share of the layer's length: a straight rise, and a decay to silence.
    fn envelope(&self, progress: f32) -> f32 {
        let rise = (progress * self.length / self.attack).min(1.0);
        let decay = (1.0 - progress).powi(3);
        rise * decay
    }
}

/// A state-variable filter, whose band may move from one sample to the next.
#[derive(Default)]
struct BandPass {
    low: f32,
    band: f32,
}

impl BandPass {
    /// Filters one sample. `frequency` is the middle of the band, in radians a sample.
    fn next(&mut self, input: f32, frequency: f32) -> f32 {
        self.low += frequency * self.band;
        let high = input - self.low - self.band;
        self.band += frequency * high;
        self.band
    }
}

/// The samples as 16-bit mono PCM.
fn wav_file(samples: &[f32]) -> Vec<u8> {
    const PCM: u16 = 1;
    const CHANNELS: u16 = 1;
    const BYTES_PER_SAMPLE: u16 = 2;
    const FORMAT_CHUNK_BYTES: u32 = 16;
    /// What follows the file's own size, up to the first sample.
    const REST_OF_HEADER_BYTES: u32 = 36;

    let data_bytes = samples.len() as u32 * u32::from(BYTES_PER_SAMPLE);
    let bytes_per_second = SAMPLE_RATE * u32::from(BYTES_PER_SAMPLE);
    let bits_per_sample = 8 * BYTES_PER_SAMPLE;

    let mut file = Vec::new();
    file.extend(b"RIFF");
    file.extend((REST_OF_HEADER_BYTES + data_bytes).to_le_bytes());
    file.extend(b"WAVE");

    file.extend(b"fmt ");
    file.extend(FORMAT_CHUNK_BYTES.to_le_bytes());
    file.extend(PCM.to_le_bytes());
    file.extend(CHANNELS.to_le_bytes());
    file.extend(SAMPLE_RATE.to_le_bytes());
    file.extend(bytes_per_second.to_le_bytes());
    file.extend(BYTES_PER_SAMPLE.to_le_bytes());
    file.extend(bits_per_sample.to_le_bytes());

    file.extend(b"data");
    file.extend(data_bytes.to_le_bytes());
    for sample in samples {
        let value = (sample * f32::from(i16::MAX)) as i16;
        file.extend(value.to_le_bytes());
    }
    file
}

#[cfg(test)]
mod tests {
    use bevy::audio::{AudioSource, Decodable};

    use super::*;

    #[test]
    fn every_sound_decodes_is_audible_and_neither_clips_nor_clicks() {
        for (sound, wav) in all() {
            let source = AudioSource { bytes: wav.into() };
            let levels: Vec<f32> = source.decoder().map(f32::abs).collect();
            let peak = levels.iter().copied().fold(0.0, f32::max);
            assert!((0.1..0.95).contains(&peak), "{sound:?} peaks at {peak}");
            assert!(levels[0] < 0.002, "{sound:?} starts with a click");
            assert!(levels[levels.len() - 1] < 0.002, "{sound:?} ends with one");
        }
    }
}
