//! Background music that loops for the whole lesson and ducks under the voice.
//!
//! Music leaves no silence to join in, so this is one continuous track, encoded as the slides pass.

use std::path::Path;

use super::sound::{Sound, fade_in};
use crate::error::Result;
use crate::media::{self, AudioReader, Meter, Packets, Source, aac};
use crate::units::{Frames, SAMPLE_RATE};

/// The music's level beside the voice's: −20 dB while it speaks, −9 dB when it has stopped.
const DUCKED: f32 = 0.1;
const OPEN: f32 = 0.35;
/// A packet whose mean square passes this (−45 dB) has speech in it.
const SPEECH: f32 = 3e-5;
/// In seconds. The hold spans the pause between sentences, so that the music does not pump.
const ATTACK: f32 = 0.4;
const HOLD: f32 = 0.7;
const RELEASE: f32 = 1.2;
const FADE_IN: f32 = 0.5;
const FADE_OUT: f32 = 2.5;

pub struct Mixer {
    source: Source,
    reader: AudioReader,
    /// Decoded, interleaved and not yet used.
    music: Vec<f32>,
    gain: f32,
    encoder: aac::Encoder,
    position: usize,
    length: usize,
}

impl Mixer {
    pub fn new(music: &Path, length: Frames, kbps: u32) -> Result<Self> {
        let (source, length) = (Source::File(music.to_owned()), length.samples().0 as usize);
        // Only as much as will be heard is measured.
        let (mut reader, mut meter) = (AudioReader::stereo(source.clone())?, Meter::new(2)?);
        let (mut piece, mut measured) = (Vec::new(), 0);
        while measured < length && reader.read(&mut piece)? {
            meter.add(&piece)?;
            measured += piece.len() / 2;
            piece.clear();
        }
        if measured < SAMPLE_RATE as usize {
            return Err(source.fault("背景音乐不足 1 秒"));
        }
        Ok(Self {
            reader: AudioReader::stereo(source.clone())?,
            source,
            music: Vec::new(),
            gain: meter.gain()?,
            encoder: aac::Encoder::new(2, kbps)?,
            position: 0,
            length,
        })
    }

    /// Stereo packets for the next slide. They lag a little, and the last slide's make that up.
    pub fn mix(&mut self, sound: &Sound) -> Result<Packets> {
        let mut left = aac::decode(&sound.0)?;
        let mut right = left.clone();
        let levels = levels(&left);
        let packets = left.chunks_mut(aac::PACKET).zip(right.chunks_mut(aac::PACKET));
        let first = self.position == 0;
        for ((left, right), ends) in packets.zip(levels.windows(2)) {
            while self.music.len() < 2 * aac::PACKET {
                if !self.reader.read(&mut self.music)? {
                    self.reader = AudioReader::stereo(self.source.clone())?;
                }
            }
            let from = ends[0] * self.envelope();
            self.position += aac::PACKET;
            let slope = (ends[1] * self.envelope() - from) / aac::PACKET as f32;
            let music = self.music.as_chunks::<2>().0;
            for (index, ((left, right), music)) in left.iter_mut().zip(right).zip(music).enumerate()
            {
                let level = from + slope * index as f32;
                *left += music[0] * level;
                *right += music[1] * level;
            }
            self.music.drain(..2 * aac::PACKET);
        }
        for channel in [&mut left, &mut right] {
            media::limit(channel);
            if first {
                fade_in(channel);
            }
        }
        let mut packets = Packets::default();
        self.encoder.push(&[&left, &right], &mut packets)?;
        if self.position >= self.length {
            self.encoder.finish(&mut packets)?;
        }
        Ok(packets)
    }

    fn envelope(&self) -> f32 {
        let seconds = |samples: usize| samples as f32 / SAMPLE_RATE as f32;
        let left = self.length.saturating_sub(self.position);
        self.gain * (seconds(self.position) / FADE_IN).min(seconds(left) / FADE_OUT).min(1.0)
    }
}

/// The music's level at the start of each packet and at the end of the last. It is down at both
/// ends of a slide, since the next may start to speak at once.
fn levels(voice: &[f32]) -> Vec<f32> {
    let seconds = aac::PACKET as f32 / SAMPLE_RATE as f32;
    let mut quiet = 0.0;
    let mut levels = vec![0.0];
    for packet in voice.chunks(aac::PACKET) {
        let power = packet.iter().map(|sample| sample * sample).sum::<f32>() / aac::PACKET as f32;
        quiet = if power > SPEECH { 0.0 } else { quiet + seconds };
        levels.push(((quiet - HOLD) / RELEASE).clamp(0.0, 1.0));
    }
    let mut most = 0f32;
    for level in levels.iter_mut().rev() {
        most = most.min(*level);
        *level = DUCKED * (OPEN / DUCKED).powf(most);
        most += seconds / ATTACK;
    }
    levels
}
