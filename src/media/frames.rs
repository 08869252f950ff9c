//! The pictures of a video or a GIF, upright and at the one frame rate of every lesson.

use std::mem;
use std::path::Path;

use ffmpeg_next::format::Pixel;
use ffmpeg_next::media::Type;
use ffmpeg_next::packet::side_data;
use ffmpeg_next::software::scaling::{self, Flags};
use ffmpeg_next::{Stream, color, ffi, frame};
use image::RgbaImage;
use image::metadata::Orientation;

use super::source::{Source, Track};
use crate::error::Result;
use crate::units::{FRAME_RATE, Size};

const PERIOD: f64 = 1.0 / FRAME_RATE as f64;

/// Gives one picture for each frame of the lesson, repeating or dropping the source's own.
pub struct VideoReader {
    track: Track,
    orientation: Orientation,
    size: Size,
    target: Size,
    scaler: Option<Scaler>,
    scaled: frame::Video,
    picture: RgbaImage,
    /// The decoded frame that is not yet due, and its moment in seconds.
    ahead: Option<(frame::Video, f64)>,
    /// When the latest decoded frame stops being shown.
    end: f64,
    count: u64,
    repeat: bool,
}

impl VideoReader {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Source::File(path.to_owned()))
    }

    pub fn new(source: Source) -> Result<Self> {
        let track = Track::open(source, Type::Video)?;
        let none = Size { width: 0, height: 0 };
        let mut reader = Self {
            orientation: orientation(&track.stream()),
            track,
            size: none,
            target: none,
            scaler: None,
            scaled: frame::Video::empty(),
            picture: RgbaImage::default(),
            ahead: None,
            end: 0.0,
            count: 0,
            repeat: false,
        };
        reader.ahead = reader.decode();
        let Some((first, _)) = &reader.ahead else {
            return Err(reader.track.source.fault("文件里的画面是空的，或者已损坏"));
        };
        let pixel = Some(f64::from(first.aspect_ratio())).filter(|a| (0.25..=4.0).contains(a));
        let width = (f64::from(first.width()) * pixel.unwrap_or(1.0)).round().max(1.0) as u32;
        reader.size = reader.turned(Size { width, height: first.height() });
        reader.target = reader.size;
        Ok(reader)
    }

    /// The size at which a player would show it.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Stretches the pictures that follow to `size`.
    pub fn scale_to(&mut self, size: Size) {
        self.target = Size { width: size.width.max(1), height: size.height.max(1) };
        self.scaler = None;
    }

    /// The next frame's picture, with straight alpha, or `None` once the clip is over.
    pub fn next_frame(&mut self) -> Result<Option<&RgbaImage>> {
        // A little short of the middle of the frame, where 50 fps sources would fall on a tie.
        let now = (self.count as f64 + 0.45) * PERIOD;
        let mut due = None;
        while let Some((frame, _)) =
            self.ahead.take_if(|(_, moment)| *moment <= now || self.count == 0 && due.is_none())
        {
            due = Some(frame);
            self.ahead = self.decode();
        }
        let over = self.count > 0 && self.ahead.is_none() && now >= self.end;
        self.repeat = over || due.is_none();
        if over {
            return Ok(None);
        }
        if let Some(frame) = due {
            self.convert(&frame)?;
        }
        self.count += 1;
        Ok(Some(&self.picture))
    }

    /// Whether the latest picture is the very one that came before it.
    pub fn is_repeat(&self) -> bool {
        self.repeat
    }

    /// The latest picture, which stays after the end.
    pub fn picture(&self) -> &RgbaImage {
        &self.picture
    }

    fn decode(&mut self) -> Option<(frame::Video, f64)> {
        let mut frame = frame::Video::empty();
        if !self.track.read(&mut frame) {
            return None;
        }
        let moment = self.track.seconds(&frame).unwrap_or(self.end);
        let stream = self.track.stream();
        let stated = frame.packet().duration as f64 * f64::from(stream.time_base());
        let usual = 1.0 / f64::from(stream.avg_frame_rate());
        let length = [stated, usual].into_iter().find(|length| (1e-3..=60.0).contains(length));
        self.end = moment + length.unwrap_or(PERIOD);
        Some((frame, moment))
    }

    fn convert(&mut self, frame: &frame::Video) -> Result<()> {
        let size = self.turned(self.target);
        let scaler = match self.scaler.take().filter(|scaler| scaler.accepts(frame)) {
            Some(scaler) => scaler,
            None => {
                self.scaled = frame::Video::empty();
                Scaler::new(frame, size)
                    .map_err(|_| self.track.source.fault("不支持这种画面格式"))?
            }
        };
        self.scaler.insert(scaler).0.run(frame, &mut self.scaled)?;
        let mut bytes = mem::take(&mut self.picture).into_raw();
        bytes.clear();
        for row in self.scaled.data(0).chunks(self.scaled.stride(0)) {
            bytes.extend_from_slice(&row[..size.width as usize * 4]);
        }
        let picture = RgbaImage::from_raw(size.width, size.height, bytes);
        let mut picture = image::DynamicImage::from(picture.expect("a row was copied for each"));
        picture.apply_orientation(self.orientation);
        self.picture = picture.into_rgba8();
        Ok(())
    }

    fn turned(&self, size: Size) -> Size {
        match self.orientation {
            Orientation::Rotate90 | Orientation::Rotate270 => {
                Size { width: size.height, height: size.width }
            }
            _ => size,
        }
    }
}

/// A phone stores its pictures as the sensor saw them, with a matrix that stands them up.
fn orientation(stream: &Stream) -> Orientation {
    let matrix = stream.side_data().find(|data| data.kind() == side_data::Type::DisplayMatrix);
    let Some(bytes) = matrix.as_ref().and_then(|matrix| matrix.data().get(..8)) else {
        return Orientation::NoTransforms;
    };
    let [cosine, sine]: [i32; 2] = bytemuck::pod_read_unaligned(bytes);
    match (sine.unsigned_abs() > cosine.unsigned_abs(), sine > 0, cosine < 0) {
        (true, true, _) => Orientation::Rotate90,
        (true, false, _) => Orientation::Rotate270,
        (false, _, true) => Orientation::Rotate180,
        (false, _, false) => Orientation::NoTransforms,
    }
}

struct Scaler(scaling::Context);

// SAFETY: a scaling context belongs to no thread, and only its owner can reach it.
unsafe impl Send for Scaler {}

impl Scaler {
    fn new(like: &frame::Video, size: Size) -> Result<Self> {
        let (format, width, height) = (like.format(), like.width(), like.height());
        let flags = Flags::BICUBIC;
        let mut context = scaling::Context::get(
            format,
            width,
            height,
            Pixel::RGBA,
            size.width,
            size.height,
            flags,
        )?;
        let matrix = match like.color_space() {
            color::Space::BT709 => ffi::SWS_CS_ITU709,
            color::Space::BT2020NCL | color::Space::BT2020CL => ffi::SWS_CS_BT2020,
            // Players take untagged high definition for BT.709.
            color::Space::Unspecified if width.min(height) >= 720 => ffi::SWS_CS_ITU709,
            _ => ffi::SWS_CS_ITU601,
        };
        let full = (like.color_range() == color::Range::JPEG).into();
        // SAFETY: the wrapper has no way to choose the matrix. The context is live, and the table
        // is one of FFmpeg's constants.
        unsafe {
            let (context, table) = (context.as_mut_ptr(), ffi::sws_getCoefficients(matrix));
            ffi::sws_setColorspaceDetails(context, table, full, table, 1, 0, 1 << 16, 1 << 16);
        }
        Ok(Self(context))
    }

    fn accepts(&self, frame: &frame::Video) -> bool {
        let input = self.0.input();
        (input.format, input.width, input.height) == (frame.format(), frame.width(), frame.height())
    }
}
