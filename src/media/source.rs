//! Opening a recording or a clip and decoding one of its streams.
//!
//! FFmpeg gets the bytes and never a name, and may read only plain containers. A playlist that
//! poses as a deck's video therefore cannot make it open another file or a URL.

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ffmpeg_next::format::context::{Input, StreamIo};
use ffmpeg_next::format::stream::Disposition;
use ffmpeg_next::media::Type;
use ffmpeg_next::{Dictionary, Frame, Stream, codec, decoder, format};

use super::VideoReader;
use crate::error::{Fault, Result};
use crate::store::io_fault;
use crate::units::{Samples, Size};

const CONTAINERS: &str =
    "mov,matroska,avi,asf,flv,mpeg,mpegts,gif,wav,mp3,aac,flac,ogg,amr,aiff,caf";
/// 8K, which no lesson needs.
const PIXEL_LIMIT: &str = "35389440";

/// Where a recording or a clip is.
#[derive(Debug, Clone)]
pub enum Source {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Source {
    pub(super) fn open(&self) -> Result<Input> {
        super::init();
        let stream = match self {
            Self::File(path) => {
                StreamIo::from_read_seek(File::open(path).map_err(|error| io_fault(path, &error))?)
            }
            Self::Bytes(bytes) => StreamIo::from_read_seek(Cursor::new(bytes.clone())),
        }?;
        let options = [("format_whitelist", CONTAINERS), ("protocol_whitelist", "none")];
        format::input_from_stream(stream, None, Some(Dictionary::from_iter(options)))
            .map_err(|_| self.fault("不是能识别的音频或视频，或者文件已损坏"))
    }

    pub fn probe(&self) -> Result<Probe> {
        let input = self.open()?;
        let length = Samples::from_millis(input.duration().max(0) as u64 / 1000);
        let video = match best(&input, Type::Video) {
            Some(_) => Some(VideoReader::new(self.clone())?.size()),
            None => None,
        };
        Ok(Probe { length, video, audio: best(&input, Type::Audio).is_some() })
    }

    /// The error for a source that cannot be used.
    pub fn fault(&self, cause: &str) -> anyhow::Error {
        let hint = "请用播放器确认它能播放，再另存为 MP4（视频）或 MP3、M4A、WAV（声音）";
        self.place(Fault::input("bad_media", cause).hint(hint))
    }

    pub fn too_long(&self, limit_in_minutes: u64) -> anyhow::Error {
        let message = format!("时长超过了 {limit_in_minutes} 分钟的上限");
        self.place(Fault::input("too_large", message).hint("请先剪短"))
    }

    fn place(&self, fault: Fault) -> anyhow::Error {
        match self {
            Self::File(path) => fault.file(path).into(),
            Self::Bytes(_) => fault.into(),
        }
    }
}

/// What a file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Probe {
    /// As the container states it, which may be rough, or zero where it does not.
    pub length: Samples,
    /// The size of the picture, stood upright.
    pub video: Option<Size>,
    pub audio: bool,
}

pub fn probe(path: &Path) -> Result<Probe> {
    Source::File(path.to_owned()).probe()
}

/// The album art of a song is not a video.
fn best(input: &Input, kind: Type) -> Option<Stream<'_>> {
    let stream = input.streams().best(kind)?;
    (!stream.disposition().contains(Disposition::ATTACHED_PIC)).then_some(stream)
}

/// One stream of a source, with its decoder.
pub(super) struct Track {
    pub source: Source,
    input: Input,
    index: usize,
    decoder: decoder::Opened,
    drained: bool,
}

impl Track {
    pub fn open(source: Source, kind: Type) -> Result<Self> {
        let input = source.open()?;
        let noun = if kind == Type::Audio { "声音" } else { "画面" };
        let stream =
            best(&input, kind).ok_or_else(|| source.fault(&format!("文件里没有{noun}")))?;
        let unsupported = || source.fault(&format!("不支持这种{noun}编码"));
        let codec = decoder::find(stream.parameters().id()).ok_or_else(unsupported)?;
        let mut decoder = codec::Context::from_parameters(stream.parameters())?.decoder();
        decoder.set_packet_time_base(stream.time_base());
        let options = Dictionary::from_iter([("max_pixels", PIXEL_LIMIT), ("threads", "1")]);
        let decoder = decoder.open_as_with(codec, options).map_err(|_| unsupported())?;
        let index = stream.index();
        Ok(Self { source, input, index, decoder, drained: false })
    }

    pub fn stream(&self) -> Stream<'_> {
        self.input.stream(self.index).expect("the index came from this input")
    }

    /// When a frame is due, in seconds from the start of the file, which all its streams share.
    pub fn seconds(&self, frame: &Frame) -> Option<f64> {
        let seconds = |stream: &Stream, ticks: i64| ticks as f64 * f64::from(stream.time_base());
        let start = [Type::Video, Type::Audio]
            .into_iter()
            .filter_map(|kind| best(&self.input, kind))
            .filter(|stream| stream.start_time() != ffmpeg_next::ffi::AV_NOPTS_VALUE)
            .map(|stream| seconds(&stream, stream.start_time()))
            .reduce(f64::min);
        Some(seconds(&self.stream(), frame.timestamp()?) - start.unwrap_or(0.0))
    }

    /// Decodes the next frame, or returns false at the end. A damaged packet is passed over, as a
    /// player would.
    pub fn read(&mut self, frame: &mut Frame) -> bool {
        loop {
            if self.decoder.receive_frame(frame).is_ok() {
                return true;
            }
            if self.drained {
                return false;
            }
            let index = self.index;
            let _ = match self.input.packets().find(|(stream, _)| stream.index() == index) {
                Some((_, packet)) => self.decoder.send_packet(&packet),
                None => {
                    self.drained = true;
                    self.decoder.send_eof()
                }
            };
        }
    }
}
