//! Sound from any file, at the one sample rate that the rest of the program uses.

use std::path::Path;

use ffmpeg_next::format::{Sample, sample};
use ffmpeg_next::media::Type;
use ffmpeg_next::software::resampling;
use ffmpeg_next::{ChannelLayout, Dictionary, frame};

use super::source::{Source, Track};
use crate::error::Result;
use crate::units::SAMPLE_RATE;

const PACKED: Sample = Sample::F32(sample::Type::Packed);
/// The longest recording that is held in memory whole.
const MINUTE_LIMIT: u64 = 30;
const RATES: std::ops::RangeInclusive<u32> = 4_000..=384_000;

/// A file's sound as mono at [`SAMPLE_RATE`].
pub fn decode_audio(path: &Path) -> Result<Vec<f32>> {
    AudioReader::mono(Source::File(path.to_owned()))?.read_all()
}

/// The same, for a file that is already in memory.
pub fn decode_audio_bytes(bytes: Vec<u8>) -> Result<Vec<f32>> {
    AudioReader::mono(Source::Bytes(bytes.into()))?.read_all()
}

/// Changes the sample rate of mono sound, keeping its length to the sample.
pub fn resample(samples: &[f32], from: u32, to: u32) -> Result<Vec<f32>> {
    if from == to || samples.is_empty() {
        return Ok(samples.to_vec());
    }
    super::init();
    let mut frame = frame::Audio::new(PACKED, samples.len(), ChannelLayout::MONO);
    frame.set_rate(from);
    frame.data_mut(0)[..size_of_val(samples)].copy_from_slice(bytemuck::cast_slice(samples));
    let mut resampler = Resampler::new(&frame, ChannelLayout::MONO, to)?;
    let mut output = Vec::new();
    resampler.run(Some(&frame), &mut output)?;
    resampler.run(None, &mut output)?;
    output.resize((samples.len() as u64 * u64::from(to) / u64::from(from)) as usize, 0.0);
    Ok(output)
}

/// A file's sound piece by piece, with the channels interleaved.
pub struct AudioReader {
    track: Track,
    layout: ChannelLayout,
    resampler: Option<Resampler>,
    started: bool,
}

impl AudioReader {
    pub fn mono(source: Source) -> Result<Self> {
        Self::new(source, ChannelLayout::MONO)
    }

    pub fn stereo(source: Source) -> Result<Self> {
        Self::new(source, ChannelLayout::STEREO)
    }

    fn new(source: Source, layout: ChannelLayout) -> Result<Self> {
        let track = Track::open(source, Type::Audio)?;
        Ok(Self { track, layout, resampler: None, started: false })
    }

    /// Appends the next piece, or the last few samples and returns false.
    pub fn read(&mut self, output: &mut Vec<f32>) -> Result<bool> {
        let mut frame = frame::Audio::empty();
        let more = self.track.read(&mut frame);
        if more && frame.channel_layout().is_empty() {
            frame.set_channel_layout(ChannelLayout::default(frame.channels().into()));
        }
        if let Some(mut finished) = self.resampler.take_if(|old| !more || !old.accepts(&frame)) {
            finished.run(None, output)?;
        }
        if !more {
            return match self.started {
                true => Ok(false),
                false => Err(self.track.source.fault("文件里的声音是空的，或者已损坏")),
            };
        }
        if !std::mem::replace(&mut self.started, true) {
            // A camera may start its microphone after its picture; the gap keeps the lips in step.
            let late = self.track.seconds(&frame).unwrap_or(0.0).clamp(0.0, 10.0);
            let gap = (late * f64::from(SAMPLE_RATE)).round() as usize;
            output.resize(output.len() + gap * self.layout.channels() as usize, 0.0);
        }
        let resampler = match &mut self.resampler {
            Some(resampler) => resampler,
            None => self.resampler.insert(
                Resampler::new(&frame, self.layout, SAMPLE_RATE)
                    .map_err(|_| self.track.source.fault("不支持这种采样率或声道"))?,
            ),
        };
        resampler.run(Some(&frame), output)?;
        Ok(true)
    }

    pub fn read_all(mut self) -> Result<Vec<f32>> {
        let mut samples = Vec::new();
        while self.read(&mut samples)? {
            if samples.len() as u64 > MINUTE_LIMIT * 60 * u64::from(SAMPLE_RATE) {
                return Err(self.track.source.too_long(MINUTE_LIMIT));
            }
        }
        Ok(samples)
    }
}

struct Resampler(resampling::Context);

impl Resampler {
    fn new(like: &frame::Audio, layout: ChannelLayout, rate: u32) -> Result<Self> {
        anyhow::ensure!(RATES.contains(&like.rate()), "不支持 {} Hz 的采样率", like.rate());
        // Without this, two channels that are mixed into one can pass full scale.
        let options = Dictionary::from_iter([("rematrix_maxval", "1")]);
        let (format, from) = (like.format(), like.channel_layout());
        Ok(Self(resampling::Context::get_with(
            format,
            from,
            like.rate(),
            PACKED,
            layout,
            rate,
            options,
        )?))
    }

    fn accepts(&self, frame: &frame::Audio) -> bool {
        let input = self.0.input();
        (input.format, input.channel_layout, input.rate)
            == (frame.format(), frame.channel_layout(), frame.rate())
    }

    /// Converts a frame, or with none gives up what the filter still holds.
    fn run(&mut self, frame: Option<&frame::Audio>, output: &mut Vec<f32>) -> Result<()> {
        const FILTER_ROOM: u64 = 4096;
        let (from, to) = (*self.0.input(), *self.0.output());
        let count = frame.map_or(0, frame::Audio::samples) as u64;
        let room = count * u64::from(to.rate) / u64::from(from.rate) + FILTER_ROOM;
        let mut converted = frame::Audio::new(PACKED, room as usize, to.channel_layout);
        match frame {
            Some(frame) => self.0.run(frame, &mut converted)?,
            None => self.0.flush(&mut converted)?,
        };
        let bytes = converted.samples() * to.channel_layout.channels() as usize * size_of::<f32>();
        let samples: &[f32] = bytemuck::cast_slice(&converted.data(0)[..bytes]);
        output.extend(samples.iter().map(|&sample| if sample.is_finite() { sample } else { 0.0 }));
        Ok(())
    }
}
