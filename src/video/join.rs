//! Joining the slides into the MP4 by copying their packets, one slide in memory at a time.

use std::path::Path;

use anyhow::ensure;

use super::music::Mixer;
use super::sound::{BLOCK, BLOCK_PACKETS};
use super::{Preset, Report, Segment, Sound};
use crate::error::{Exit, Fault, Result};
use crate::media::{Packets, aac, h264, mp4};
use crate::units::{Frames, Samples};

/// One part of the film: a slide, the title card, or an opening or closing clip.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chapter {
    pub title: String,
    pub length: Frames,
}

#[derive(Debug, Clone, Copy)]
pub struct Film<'a> {
    pub title: &'a str,
    pub chapters: &'a [Chapter],
    /// The identifier for the AI label in the metadata, or `None` for no label.
    pub aigc: Option<&'a str>,
    pub music: Option<&'a Path>,
}

/// Writes the film to `path`, then reads it back and checks it. `load` is asked for each chapter
/// once, in order.
pub fn join(
    path: &Path,
    film: &Film,
    preset: &Preset,
    mut load: impl FnMut(usize) -> Result<(Sound, Segment)>,
) -> Result<Report> {
    ensure!(!film.chapters.is_empty(), "没有可以合成的页面");
    let mut length = Frames(0);
    let mut chapters = Vec::new();
    for chapter in film.chapters {
        chapters.push((length..length + chapter.length, chapter.title.as_str()));
        length += chapter.length;
    }
    let mixer = film.music.map(|music| Mixer::new(music, length, preset.audio_kbps));
    let mut mixer = mixer.transpose()?;
    let record = film.aigc.map(crate::label::record);
    let mut tags = vec![("title", film.title)];
    tags.extend(record.as_deref().map(|record| ("AIGC", record)));
    let mut file = mp4::Writer::create(path, preset.format(), preset.audio_kbps, &tags, &chapters)?;
    let video_kbps = preset.floor_kbps(length);
    // Pauses leave the sound a little under its rate, which a rule about rates would not accept.
    let audio_kbps = if video_kbps > 0 { preset.audio_kbps } else { 0 };
    let mut video = Floor::new(video_kbps, Frames(1).samples(), h264::filler);
    let mut audio = Floor::new(audio_kbps, Samples(aac::PACKET as u64), aac::filler);

    for (index, chapter) in film.chapters.iter().enumerate() {
        let (sound, segment) = load(index)?;
        let part = index + 1;
        ensure!(
            [sound.length(), segment.length()] == [chapter.length; 2],
            "第 {part} 段的长度不对"
        );
        ensure!(segment.header() == file.video_header(), "第 {part} 段的编码参数与其余的不同");
        let stereo = match &mut mixer {
            Some(mixer) => mixer.mix(&sound)?,
            None => doubled(&sound)?,
        };
        // Picture and sound take turns by the block, so a player never seeks between them.
        let mut stereo = stereo.iter().map(|packet| audio.fill(packet));
        for (count, frame) in (1..).zip(segment.frames()) {
            file.video(&video.fill(frame))?;
            if count % BLOCK.0 == 0 {
                stereo.by_ref().take(BLOCK_PACKETS).try_for_each(|packet| file.audio(&packet))?;
            }
        }
        stereo.try_for_each(|packet| file.audio(&packet))?;
    }
    file.finish()?;

    let contents = read_back(path, film, preset, length).map_err(|error| {
        let message = format!("写出的视频没有通过校验：{}", Fault::of(&error).message);
        Fault::new(Exit::Failure, "bad_video", message)
            .hint("请检查磁盘是否已满或有故障，再运行同一条命令；已完成的部分都还在")
    })?;
    Ok(Report::new(&contents, preset))
}

fn doubled(sound: &Sound) -> Result<Packets> {
    let mut stereo = Packets::default();
    for packet in sound.0.iter() {
        stereo.push(&aac::to_stereo(packet)?);
    }
    Ok(stereo)
}

fn read_back(path: &Path, film: &Film, preset: &Preset, length: Frames) -> Result<mp4::Contents> {
    let found = mp4::inspect(path)?;
    ensure!(found.size == preset.size(), "画面尺寸不对");
    ensure!(found.frames == length, "应有 {} 帧，实有 {} 帧", length.0, found.frames.0);
    ensure!(found.samples == length.samples(), "声音与画面不一样长");
    ensure!(found.chapters == film.chapters.len(), "章节数不对");
    Ok(found)
}

/// Keeps a stream's bit rate up to what an upload rule demands, with filler data.
struct Floor {
    bytes_a_packet: f64,
    /// What the packets so far fall short by; after a large one, the next ones need no filler.
    owed: f64,
    filler: fn(&mut Vec<u8>, usize),
}

impl Floor {
    fn new(kbps: u32, packet: Samples, filler: fn(&mut Vec<u8>, usize)) -> Self {
        Self { bytes_a_packet: f64::from(kbps * 125) * packet.seconds(), owed: 0.0, filler }
    }

    fn fill(&mut self, packet: &[u8]) -> Vec<u8> {
        let mut packet = packet.to_vec();
        self.owed += self.bytes_a_packet;
        let missing = self.owed - packet.len() as f64;
        (self.filler)(&mut packet, missing.max(0.0) as usize);
        self.owed -= packet.len() as f64;
        packet
    }
}
