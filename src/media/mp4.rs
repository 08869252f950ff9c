//! Writing finished packets into an MP4, and reading it back.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use ffmpeg_next::format::context::Output;
use ffmpeg_next::{Dictionary, Packet, Rescale, codec, format, packet};

use super::{Source, aac, h264};
use crate::error::{Fault, Result};
use crate::store::io_fault;
use crate::units::{FRAME_RATE, Frames, SAMPLE_RATE, Samples, Size};

const VIDEO: usize = 0;
const AUDIO: usize = 1;
/// Ticks of a frame. Some editors misread a track whose clock is as coarse as its frames.
const FRAME_TICKS: i64 = 512;
/// FFmpeg would cut a longer one itself, in the middle of a character.
const CHAPTER_TITLE_BYTES: usize = 255;
const FRAME: (i32, i32) = (1, FRAME_RATE as i32);
const SAMPLE: (i32, i32) = (1, SAMPLE_RATE as i32);

/// Packets go into the file in the order in which they are given.
pub struct Writer {
    path: PathBuf,
    output: Output,
    header: Vec<u8>,
    counts: [i64; 2],
}

impl Writer {
    pub fn create(
        path: &Path,
        video: h264::Format,
        audio_kbps: u32,
        tags: &[(&str, &str)],
        chapters: &[(Range<Frames>, &str)],
    ) -> Result<Self> {
        let fault = |error| write_fault(path, error);
        let name = path.to_str().ok_or_else(|| {
            let fault = Fault::input("bad_path", "路径里有无法识别的字符").file(path);
            fault.hint("请用 --output 换一个文件夹")
        })?;
        // The encoders are opened only for their description of each stream.
        let (video, audio) =
            (h264::Encoder::new(video, h264::Motion::Still)?, aac::Encoder::new(2, audio_kbps)?);
        // Without its protocol, a name with a colon would pass for a URL.
        let mut output = format::output_as(&format!("file:{name}"), "mp4").map_err(fault)?;
        let mut stream = output.add_stream_with(video.context())?;
        stream.set_time_base((1, FRAME_RATE as i32 * FRAME_TICKS as i32));
        stream.set_avg_frame_rate((FRAME_RATE as i32, 1));
        output.add_stream_with(audio.context())?.set_time_base(SAMPLE);
        // C strings end at a NUL.
        let text = |text: &str| text.replace(char::is_control, " ");
        output
            .set_metadata(tags.iter().map(|&(key, value)| (key.to_owned(), text(value))).collect());
        for (id, (span, title)) in (0..).zip(chapters) {
            let title = &title[..title.floor_char_boundary(CHAPTER_TITLE_BYTES)];
            output.add_chapter(id, FRAME, span.start.0 as i64, span.end.0 as i64, text(title))?;
        }
        let options = [("movflags", "faststart+use_metadata_tags"), ("fflags", "bitexact")];
        output.write_header_with(Dictionary::from_iter(options)).map_err(fault)?;
        Ok(Self { path: path.to_owned(), output, header: video.header().to_vec(), counts: [0; 2] })
    }

    /// The header that every video frame must have been made for.
    pub fn video_header(&self) -> &[u8] {
        &self.header
    }

    pub fn video(&mut self, frame: &[u8]) -> Result<()> {
        self.write(VIDEO, frame, FRAME_TICKS, h264::is_key(frame))
    }

    pub fn audio(&mut self, packet: &[u8]) -> Result<()> {
        self.write(AUDIO, packet, aac::PACKET as i64, true)
    }

    pub fn finish(mut self) -> Result<()> {
        self.output.write_trailer().map_err(|error| write_fault(&self.path, error))
    }

    fn write(&mut self, stream: usize, bytes: &[u8], ticks: i64, key: bool) -> Result<()> {
        let mut packet = Packet::copy(bytes);
        let moment = Some(self.counts[stream] * ticks);
        self.counts[stream] += 1;
        packet.set_stream(stream);
        packet.set_pts(moment);
        packet.set_dts(moment);
        packet.set_duration(ticks);
        packet.set_flags(if key { packet::Flags::KEY } else { packet::Flags::empty() });
        packet.write(&mut self.output).map(drop).map_err(|error| write_fault(&self.path, error))
    }
}

/// A full disk is worded as it is for any other file.
fn write_fault(path: &Path, error: ffmpeg_next::Error) -> anyhow::Error {
    use ffmpeg_next::error::{EACCES, ENOSPC, EROFS};
    // These are the C library's numbers, which on Windows are not the system's.
    let kind = match error {
        ffmpeg_next::Error::Other { errno: ENOSPC } => io::ErrorKind::StorageFull,
        ffmpeg_next::Error::Other { errno: EACCES | EROFS } => io::ErrorKind::PermissionDenied,
        _ => io::ErrorKind::Other,
    };
    io_fault(path, &io::Error::new(kind, error)).into()
}

/// What a finished file really holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Contents {
    pub size: Size,
    pub frames: Frames,
    pub samples: Samples,
    pub chapters: usize,
    pub video_bytes: u64,
    pub audio_bytes: u64,
    pub file_bytes: u64,
}

/// Reads every packet. Fails unless the file is H.264 and AAC, each whole and without a gap.
pub fn inspect(path: &Path) -> Result<Contents> {
    let mut input = Source::File(path.to_owned()).open()?;
    let codecs: Vec<_> = input.streams().map(|stream| stream.parameters().id()).collect();
    ensure!(codecs.starts_with(&[codec::Id::H264, codec::Id::AAC]), "不是 H.264 加 AAC");
    let picture = input.stream(VIDEO).context("没有画面")?.parameters();
    let picture = codec::Context::from_parameters(picture)?.decoder().video()?;
    let size = Size { width: picture.width(), height: picture.height() };
    let (mut counts, mut bytes) = ([0; 2], [0; 2]);
    for (stream, packet) in input.packets() {
        let (index, unit, step) = match stream.index() {
            VIDEO => (VIDEO, FRAME, 1),
            AUDIO => (AUDIO, SAMPLE, aac::PACKET as i64),
            _ => continue,
        };
        let moment = packet.pts().map(|ticks| ticks.rescale(stream.time_base(), unit));
        if packet.is_corrupt() || moment != Some(counts[index]) {
            bail!("第 {} 个数据包不完整或时间不对", counts[index] / step + 1);
        }
        counts[index] += step;
        bytes[index] += packet.size() as u64;
    }
    Ok(Contents {
        size,
        frames: Frames(counts[VIDEO] as u64),
        samples: Samples(counts[AUDIO] as u64),
        chapters: input.nb_chapters() as usize,
        video_bytes: bytes[VIDEO],
        audio_bytes: bytes[AUDIO],
        file_bytes: input.io_size().unwrap_or(0) as u64,
    })
}
