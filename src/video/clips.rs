//! Videos and GIFs that play in their places on a slide.

use std::ops::Range;

use image::RgbaImage;

use super::sound::BLOCK;
use super::{padded, paint};
use crate::canvas::Stage;
use crate::deck::Clip;
use crate::error::{Fault, Result, Warning};
use crate::media::{self, AudioReader, Source, VideoReader};
use crate::units::{Area, FRAME_RATE, Frames, Rect, Samples, Size};

/// A slide's sound and segment are held in memory whole.
const MINUTE_LIMIT: u64 = 15;

/// A clip, and when it plays.
#[derive(Debug, Clone)]
pub struct Playing {
    pub(super) source: Source,
    pub(super) area: Area,
    pub(super) when: When,
}

#[derive(Debug, Clone)]
pub(super) enum When {
    /// Again and again, once the slide has taken so many steps.
    FromStep(usize),
    Once(Range<Frames>),
}

/// Lines a slide's videos up after its narration, and appends their sound to `samples`. A clip that
/// cannot be played keeps the still picture that the slide has for it, and gives a warning.
pub fn schedule_clips(
    samples: &mut Vec<f32>,
    clips: Vec<(Clip, Vec<u8>)>,
) -> (Vec<Playing>, Vec<Warning>) {
    let (mut playing, mut warnings) = (Vec::new(), Vec::new());
    for (clip, bytes) in clips {
        let source = Source::Bytes(bytes.into());
        let when = match clip.looping {
            true => VideoReader::new(source.clone()).map(|_| Some(When::FromStep(clip.step))),
            false => append(samples, &source),
        };
        match when {
            Ok(when) => playing.extend(when.map(|when| Playing { source, area: clip.area, when })),
            Err(error) => {
                let (name, cause) = (&clip.part, Fault::of(&error).message);
                let message =
                    format!("{name} 没有播放，只显示了封面：{cause}。可转成 MP4 后重新插入");
                warnings.push(Warning::new("clip_not_played", message));
            }
        }
    }
    (playing, warnings)
}

/// `None` for a clip that is only sound.
fn append(samples: &mut Vec<f32>, source: &Source) -> Result<Option<When>> {
    let Footage { size, length, mut sound } = Footage::read(source)?;
    // Each is levelled alone, or a loud video would leave the narration quiet.
    media::level(samples)?;
    media::level(&mut sound)?;
    let start = padded(Samples(samples.len() as u64));
    samples.resize(start.samples().0 as usize, 0.0);
    samples.extend(sound);
    samples.resize((start + length + BLOCK).samples().0 as usize, 0.0);
    Ok(size.map(|_| When::Once(start..start + length)))
}

/// What has to be known of a video before it is played.
pub(super) struct Footage {
    pub size: Option<Size>,
    pub length: Frames,
    /// Exactly as long as `length`, and silent if the video is.
    pub sound: Vec<f32>,
}

impl Footage {
    pub fn read(source: &Source) -> Result<Self> {
        let limit = Frames(MINUTE_LIMIT * 60 * u64::from(FRAME_RATE));
        let probe = source.probe()?;
        let mut length = probe.length.nearest_frame();
        if length == Frames(0) {
            // Screen recorders often leave the length out.
            let mut reader = VideoReader::new(source.clone())?;
            reader.scale_to(Size { width: 16, height: 16 });
            while length <= limit && reader.next_frame()?.is_some() {
                length += Frames(1);
            }
        }
        if length > limit {
            return Err(source.too_long(MINUTE_LIMIT));
        }
        let mut sound = match probe.audio {
            true => AudioReader::mono(source.clone())?.read_all()?,
            false => Vec::new(),
        };
        sound.resize(length.samples().0 as usize, 0.0);
        Ok(Self { size: probe.video, length, sound })
    }
}

/// One clip as a layer of the picture.
pub(super) struct Player<'a> {
    pub clip: &'a Playing,
    pub place: Rect,
    /// Premultiplied; `None` while the slide's own still picture shows.
    pub picture: Option<RgbaImage>,
    reader: Option<VideoReader>,
}

impl<'a> Player<'a> {
    /// `None` for a clip that lies outside the slide.
    pub fn new(clip: &'a Playing, stage: &Stage) -> Option<Self> {
        Some(Self { clip, place: stage.locate(clip.area)?, picture: None, reader: None })
    }

    /// Moves on by one frame, and gives the part of the frame that changed.
    pub fn advance(&mut self, playing: bool) -> Result<Option<Rect>> {
        if !playing {
            self.reader = None;
            return Ok(self.picture.take().map(|_| self.place));
        }
        let ended = match &mut self.reader {
            Some(reader) => reader.next_frame()?.is_none(),
            None => true,
        };
        if ended && (self.reader.is_none() || matches!(self.clip.when, When::FromStep(_))) {
            let reader = self.reader.insert(VideoReader::new(self.clip.source.clone())?);
            reader.scale_to(self.place.size());
            reader.next_frame()?;
        }
        let Some(reader) = self.reader.as_ref().filter(|reader| !reader.is_repeat()) else {
            return Ok(None);
        };
        let mut new = reader.picture().clone();
        paint::premultiply(&mut new);
        let all = paint::whole(self.place.size());
        let changed = match &self.picture {
            Some(old) => paint::difference(old, all, &new),
            None => Some(all),
        };
        self.picture = Some(new);
        Ok(changed.map(|part| paint::within(self.place, part)))
    }
}
