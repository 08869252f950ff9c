//! One slide's sound: levelled, padded and encoded so that slides join without drift or click.

use anyhow::ensure;

use super::Preset;
use crate::error::Result;
use crate::media::{self, Packets, aac};
use crate::units::{Frames, Samples};

/// The shortest time that is both whole video frames and whole AAC packets.
pub const BLOCK: Frames = Frames(8);
pub const BLOCK_PACKETS: usize = BLOCK.samples().0 as usize / aac::PACKET;
/// A little over two seconds: less cannot be read, and the AI label must stay that long.
const SHORTEST: Frames = Frames(7 * BLOCK.0);
/// Sound that is cut off at either end, as a recording may be, fades over this many samples.
const EDGE: usize = 480;

/// How long a slide with this much sound is.
pub fn padded(length: Samples) -> Frames {
    Frames(length.0.div_ceil(BLOCK.samples().0) * BLOCK.0).max(SHORTEST)
}

/// Mono AAC; it becomes stereo as it is joined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sound(pub(super) Packets);

impl Sound {
    pub fn length(&self) -> Frames {
        Frames((self.0.count() / BLOCK_PACKETS) as u64 * BLOCK.0)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.as_bytes().to_vec()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Packets::from_bytes(bytes).map(Self)
    }
}

/// Encodes mono samples at −16 LUFS, [`padded`] with silence.
pub fn encode_sound(mut samples: Vec<f32>, preset: &Preset) -> Result<Sound> {
    let length = padded(Samples(samples.len() as u64)).samples().0 as usize;
    for sample in &mut samples {
        *sample = if sample.is_finite() { *sample } else { 0.0 };
    }
    fade_in(&mut samples);
    for (index, sample) in samples.iter_mut().rev().take(EDGE).enumerate() {
        *sample *= index as f32 / EDGE as f32;
    }
    samples.resize(length, 0.0);
    media::level(&mut samples)?;

    let mut packets = Packets::default();
    let mut encoder = aac::Encoder::new(1, preset.audio_kbps / 2)?;
    encoder.push(&[&samples], &mut packets)?;
    encoder.finish(&mut packets)?;
    ensure!(packets.count() * aac::PACKET == length, "AAC 编码器给出的长度不对");
    Ok(Sound(packets))
}

/// The first packet overlaps one that is dropped, so it has to be silent.
pub fn fade_in(samples: &mut [f32]) {
    for (index, sample) in samples.iter_mut().take(aac::PACKET + EDGE).enumerate() {
        *sample *= index.saturating_sub(aac::PACKET) as f32 / EDGE as f32;
    }
}
