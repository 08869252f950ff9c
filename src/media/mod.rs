//! The only code that touches FFmpeg: decoding, resampling, H.264, AAC and MP4.

pub mod aac;
mod audio;
mod bits;
mod frames;
pub mod h264;
mod loudness;
pub mod mp4;
mod packets;
mod source;
mod yuv;

use std::sync::Once;

use ffmpeg_next::Codec;

pub use audio::{AudioReader, decode_audio, decode_audio_bytes, resample};
pub use frames::VideoReader;
pub use loudness::{Meter, level, limit};
pub use packets::Packets;
pub use source::{Probe, Source, probe};
pub use yuv::Yuv;

use crate::error::{Exit, Fault, Result};

/// Whether the FFmpeg that the program runs on can write a lesson.
pub fn check() -> Result<()> {
    encoder("libx264").and(encoder("aac")).map(drop)
}

fn encoder(name: &str) -> Result<Codec> {
    init();
    ffmpeg_next::encoder::find_by_name(name).ok_or_else(|| {
        Fault::new(Exit::Failure, "no_encoder", format!("这台电脑的 FFmpeg 库缺少 {name} 编码器"))
            .hint("请安装带 libx264 的 FFmpeg，或改用自带 FFmpeg 的发行版 zhike")
            .into()
    })
}

/// FFmpeg would write to stderr, in English; its failures reach the user as errors instead.
fn init() {
    static INIT: Once = Once::new();
    INIT.call_once(|| {
        ffmpeg_next::log::set_level(ffmpeg_next::log::Level::Quiet);
        ffmpeg_next::init().expect("FFmpeg's set-up only fills a table of messages");
    });
}
