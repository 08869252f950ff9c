//! The speech of one sentence: trimmed, faded and levelled, as the cache holds it.

use std::ops::Range;

use super::envelope::STEP;
use super::wav::{from_pcm, to_pcm};
use crate::error::Result;
use crate::media::Meter;
use crate::units::SAMPLE_RATE;

/// What is kept of the silence before and after speech, so that no breathy edge is cut.
const HEAD: usize = 3 * STEP;
const TAIL: usize = 6 * STEP;
/// The silence that two clips bring to their join.
pub const MARGINS: usize = HEAD + TAIL;
/// 4 dB under the video's loudness, which leaves room for the peaks.
const HEADROOM: f32 = 0.63;

#[derive(Debug, Default, PartialEq)]
pub struct Clip {
    pub samples: Vec<f32>,
    /// The samples of each of the sentence's sounds.
    pub sounds: Vec<Range<usize>>,
}

impl Clip {
    /// Drops the silence around the samples that are `heard`.
    pub fn trim(&mut self, heard: Range<usize>) {
        self.keep(heard.start.saturating_sub(HEAD)..heard.end + TAIL);
    }

    /// Drops all but `range`, and fades its ends so that no join clicks.
    pub fn keep(&mut self, range: Range<usize>) {
        self.samples.truncate(range.end);
        self.samples.drain(..range.start);
        fade(self.samples.iter_mut());
        fade(self.samples.iter_mut().rev());
        let length = self.samples.len();
        self.retime(|at| at.saturating_sub(range.start).min(length));
    }

    /// Puts `length` samples of silence at `at`, which is to lie in a silence between two sounds.
    pub fn insert_silence(&mut self, at: usize, length: usize, next_sound: usize) {
        fade(self.samples[..at].iter_mut().rev());
        fade(self.samples[at..].iter_mut());
        self.samples.splice(at..at, std::iter::repeat_n(0.0, length));
        for (index, sound) in self.sounds.iter_mut().enumerate() {
            *sound = match index < next_sound {
                true => sound.start.min(at)..sound.end.min(at),
                false => sound.start.max(at) + length..sound.end.max(at) + length,
            };
        }
    }

    /// Adds `next` so that about `pause` samples of silence lie between the two.
    pub fn append(&mut self, mut next: Self, pause: usize) {
        let start = self.samples.len() + pause.saturating_sub(MARGINS);
        next.retime(|at| at + start);
        self.samples.resize(start, 0.0);
        self.samples.append(&mut next.samples);
        self.sounds.append(&mut next.sounds);
    }

    /// Gives every sentence the same loudness.
    pub fn level(&mut self) -> Result<()> {
        let mut meter = Meter::new(1)?;
        // The meter needs 400 ms, which is more than one syllable has.
        for _ in 0..(SAMPLE_RATE as usize).div_ceil(self.samples.len().max(STEP)) {
            meter.add(&self.samples)?;
        }
        let peak = self.samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let gain = (meter.gain()? * HEADROOM).min(0.99 / peak);
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        Ok(())
    }

    fn retime(&mut self, moved: impl Fn(usize) -> usize) {
        for sound in &mut self.sounds {
            *sound = moved(sound.start)..moved(sound.end);
        }
    }

    /// A line of JSON with the timings, then 16-bit samples.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok([serde_json::to_vec(&self.sounds)?, vec![b'\n'], to_pcm(&self.samples)].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (sounds, samples) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')? + 1);
        Some(Self { samples: from_pcm(samples), sounds: serde_json::from_slice(sounds).ok()? })
    }
}

fn fade<'a>(from_the_edge: impl Iterator<Item = &'a mut f32>) {
    for (index, sample) in from_the_edge.take(STEP).enumerate() {
        *sample *= index as f32 / STEP as f32;
    }
}
