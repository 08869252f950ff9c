//! H.264 that costs only what changes.
//!
//! libx264 is given just the pictures that differ. Each repeat in between is a slice of a few
//! bytes, written here, that skips every macroblock, and x264's own slices are renumbered around
//! those. The result is an ordinary stream at a constant rate.

mod syntax;

use anyhow::{Context, ensure};
use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Dictionary, Packet, codec, color, decoder, encoder, frame, picture};

#[cfg(feature = "fuzz")]
pub use self::syntax::check_stream;
use self::syntax::{IDR, Layout, PPS, SLICE, SPS, START, units};
pub use self::syntax::{filler, is_key};
use super::Yuv;
use crate::error::Result;
use crate::units::{FRAME_RATE, Size};

/// One reference picture, no reordering, no weights and CAVLC make a skip slice trivial to write.
/// One thread keeps the bytes the same on every run, and gives each picture back at once.
const OPTIONS: &str = "bframes=0:ref=1:scenecut=0:weightp=0:cabac=0:keyint=infinite:stitchable=1\
    :threads=1:sliced-threads=0:psy=0:aq-mode=0";

/// What decides a stream's header. Streams with equal formats can be joined end to end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub size: Size,
    /// Lower is finer.
    pub quantizer: u8,
}

impl Format {
    /// The lowest usual level that holds this size, and the most kilobits a second that it allows.
    pub fn level(self) -> (&'static str, u32) {
        match self.size.width.div_ceil(16).saturating_mul(self.size.height.div_ceil(16)) {
            ..=3600 => ("3.1", 14_000),
            3601..=8192 => ("4.0", 20_000),
            _ => ("5.1", 240_000),
        }
    }
}

/// How much moves in the pictures. It changes no header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// Things only appear and fade, so a fine search for motion would find none.
    Still,
    Slight,
    /// x264 reckons the cap by the pictures that it is given.
    Footage {
        cap_kbps: u32,
    },
}

pub struct Encoder {
    x264: encoder::Video,
    header: Vec<u8>,
    layout: Layout,
    /// Frames since the last key frame.
    number: u32,
    given: i64,
}

impl Encoder {
    pub fn new(format: Format, motion: Motion) -> Result<Self> {
        let codec = super::encoder("libx264")?;
        let mut x264 = codec::Context::new_with_codec(codec).encoder().video()?;
        x264.set_width(format.size.width);
        x264.set_height(format.size.height);
        x264.set_format(Pixel::YUV420P);
        x264.set_aspect_ratio((1, 1));
        x264.set_time_base((1, FRAME_RATE as i32));
        x264.set_frame_rate(Some((FRAME_RATE as i32, 1)));
        x264.set_colorspace(color::Space::BT709);
        x264.set_color_primaries(color::Primaries::BT709);
        x264.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
        x264.set_color_range(color::Range::MPEG);
        x264.set_flags(codec::Flags::GLOBAL_HEADER);
        let (quantizer, level) = (format.quantizer, format.level().0);
        let rate = match motion {
            Motion::Footage { cap_kbps: cap } => {
                format!("crf={quantizer}:qcomp=1:vbv-maxrate={cap}:vbv-bufsize={cap}")
            }
            Motion::Slight => format!("qp={quantizer}"),
            Motion::Still => format!("qp={quantizer}:subme=0"),
        };
        let x264 = x264.open_with(Dictionary::from_iter([
            ("preset", "superfast"),
            ("tune", "zerolatency"),
            ("forced-idr", "1"),
            ("x264-params", &format!("{OPTIONS}:level={level}:{rate}")),
        ]))?;
        // SAFETY: the wrapper does not expose `extradata`. With a global header, an open encoder
        // owns that many bytes there.
        let header = unsafe {
            let context = &*x264.as_ptr();
            ensure!(!context.extradata.is_null(), "x264 没有给出码流头");
            std::slice::from_raw_parts(context.extradata, context.extradata_size as usize).to_vec()
        };
        let find = |kind| units(&header).find(|unit| syntax::kind(unit) == kind);
        let layout = find(SPS).zip(find(PPS)).and_then(|(sps, pps)| Layout::read(sps, pps));
        let layout = layout.context("x264 的码流头不是预期的格式")?;
        Ok(Self { x264, header, layout, number: 0, given: 0 })
    }

    /// The SPS and the PPS.
    pub fn header(&self) -> &[u8] {
        &self.header
    }

    pub(super) fn context(&self) -> &codec::Context {
        &self.x264
    }

    /// The next frame, showing a new picture. The first is always a key frame.
    pub fn encode(&mut self, picture: &mut Yuv, key: bool) -> Result<Vec<u8>> {
        picture.0.set_kind(if key { picture::Type::I } else { picture::Type::None });
        picture.0.set_pts(Some(self.given));
        self.given += 1;
        self.x264.send_frame(&picture.0)?;
        let mut packet = Packet::empty();
        self.x264.receive_packet(&mut packet)?;
        self.number = if packet.is_key() { 0 } else { self.number + 1 };
        let mut bytes = Vec::with_capacity(packet.size());
        for unit in units(packet.data().unwrap_or_default()) {
            match syntax::kind(unit) {
                IDR => bytes.extend([&START, unit].concat()),
                SLICE => {
                    let slice = self.layout.renumber(unit, self.number);
                    bytes.extend(START);
                    bytes.extend(slice.context("x264 的片头不是预期的格式")?);
                }
                // x264's note of its version and options would recur on every slide.
                _ => {}
            }
        }
        Ok(bytes)
    }

    /// The next frame, showing the same picture again.
    pub fn repeat(&mut self) -> Vec<u8> {
        self.number += 1;
        [&START[..], &self.layout.skip(self.number)].concat()
    }
}

/// Reads what [`Encoder`] wrote, to measure it.
pub struct Decoder {
    decoder: decoder::Video,
    header: Vec<u8>,
    picture: Yuv,
}

impl Decoder {
    pub fn new(header: &[u8]) -> Result<Self> {
        super::init();
        let codec = decoder::find(codec::Id::H264).context("FFmpeg 缺少 H.264 解码器")?;
        let decoder = codec::Context::new_with_codec(codec).decoder().video()?;
        Ok(Self { decoder, header: header.to_vec(), picture: Yuv(frame::Video::empty()) })
    }

    pub fn decode(&mut self, frame: &[u8]) -> Result<&Yuv> {
        let header = std::mem::take(&mut self.header);
        self.decoder.send_packet(&Packet::copy(&[&header, frame].concat()))?;
        self.decoder.receive_frame(&mut self.picture.0)?;
        Ok(&self.picture)
    }
}
