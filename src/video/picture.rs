//! One slide's picture as a segment of H.264 that depends on no other.

use anyhow::ensure;

use super::sound::BLOCK;
use super::{Composer, Preset, Shot};
use crate::canvas::Stage;
use crate::error::Result;
use crate::media::Packets;
use crate::media::h264::{self, Motion};
use crate::units::{FRAME_RATE, Frames};

/// Ten seconds between key frames. They fall only on even frames and segments end on
/// odd ones, so two never meet, which would need them numbered differently.
const KEY_INTERVAL: u64 = 10 * FRAME_RATE as u64;

/// The stream's header, then a packet for each frame.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Segment(Packets);

impl Segment {
    pub fn length(&self) -> Frames {
        Frames(self.0.count() as u64) - Frames(1)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.as_bytes().to_vec()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Packets::from_bytes(bytes).map(Self)
    }

    pub(super) fn header(&self) -> &[u8] {
        self.0.iter().next().unwrap_or_default()
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().skip(1)
    }
}

pub fn encode_picture(shot: Shot<'_>, stage: &Stage, preset: &Preset) -> Result<Segment> {
    let length = shot.length;
    let mut reel = Reel::new(shot, stage, preset)?;
    reel.roll_to(length)?;
    Ok(reel.segment)
}

/// The fade with which a still shot opens. It is half of the work, and as a rule it is over before
/// the first word, so it can be encoded while the speech is still being made.
pub struct Opening<'a> {
    reel: Reel<'a>,
    stage: &'a Stage,
}

impl<'a> Opening<'a> {
    /// `untimed` has no cues, steps, clips or presenter.
    pub fn new(untimed: Shot<'a>, stage: &'a Stage, preset: &'a Preset) -> Result<Self> {
        let mut reel = Reel::new(untimed, stage, preset)?;
        reel.roll_to(reel.composer.settled() + Frames(1))?;
        Ok(Self { reel, stage })
    }

    /// What [`encode_picture`] gives for `shot`, which is the same one with its cues and steps.
    pub fn finish(self, shot: Shot<'a>) -> Result<Segment> {
        let Self { mut reel, stage } = self;
        if !reel.composer.retime(&shot) {
            let preset = reel.preset;
            drop(reel);
            return encode_picture(shot, stage, preset);
        }
        reel.roll_to(shot.length)?;
        Ok(reel.segment)
    }
}

/// A segment in the making.
struct Reel<'a> {
    composer: Composer<'a>,
    preset: &'a Preset,
    encoder: h264::Encoder,
    usual: Motion,
    capped: bool,
    segment: Segment,
}

impl<'a> Reel<'a> {
    fn new(shot: Shot<'a>, stage: &Stage, preset: &'a Preset) -> Result<Self> {
        ensure!(stage.frame == preset.size(), "画面布局与预设的尺寸不一致");
        let still = shot.presenter.is_none() && shot.clips.is_empty();
        let usual = if still { Motion::Still } else { Motion::Slight };
        let composer = Composer::new(shot, stage)?;
        let (encoder, mut packets) =
            (h264::Encoder::new(preset.format(), usual)?, Packets::default());
        packets.push(encoder.header());
        Ok(Self { composer, preset, encoder, usual, capped: false, segment: Segment(packets) })
    }

    fn roll_to(&mut self, length: Frames) -> Result<()> {
        for frame in self.segment.length().0..length.0 {
            let changed = self.composer.advance()?;
            // Only footage can outgrow a bit rate. A cap on a still slide would blur it for nothing.
            let switch = frame % BLOCK.0 == 0 && self.composer.shows_footage() != self.capped;
            if switch {
                self.capped = !self.capped;
                let footage = Motion::Footage { cap_kbps: self.preset.footage_kbps() };
                let motion = if self.capped { footage } else { self.usual };
                self.encoder = h264::Encoder::new(self.preset.format(), motion)?;
            }
            // A fade that was coded as differences would leave a faint ghost of the slide before.
            let key =
                switch || frame % KEY_INTERVAL == 0 || Frames(frame) == self.composer.settled();
            self.segment.0.push(&match key || changed {
                true => self.encoder.encode(&mut self.composer.yuv, key)?,
                false => self.encoder.repeat(),
            });
        }
        Ok(())
    }
}

/// Peak signal-to-noise ratios in decibels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Psnr {
    /// Of the mean error over all frames.
    pub average: f64,
    /// Of the worst frame.
    pub worst: f64,
}

/// Decodes `segment`, and compares the brightness of each frame with the shot as it is composed.
pub fn luma_psnr(shot: Shot<'_>, stage: &Stage, segment: &Segment) -> Result<Psnr> {
    let mut composer = Composer::new(shot, stage)?;
    let mut decoder = h264::Decoder::new(segment.header())?;
    let (mut error, mut sum, mut worst) = (0.0, 0.0, 0f64);
    for frame in segment.frames() {
        let (changed, decoded) = (composer.advance()?, decoder.decode(frame)?);
        if changed || h264::is_key(frame) {
            error = decoded.luma_error(&composer.yuv);
        }
        sum += error;
        worst = worst.max(error);
    }
    let decibels = |error: f64| 10.0 * (255.0 * 255.0 / error).log10();
    Ok(Psnr { average: decibels(sum / segment.length().0 as f64), worst: decibels(worst) })
}
