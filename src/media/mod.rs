//! The only code that touches FFmpeg: decoding, resampling, H.264, AAC and MP4.

mod audio;
mod frames;
mod loudness;
mod source;

use std::sync::Once;

pub use audio::{AudioReader, decode_audio, decode_audio_bytes, resample};
pub use frames::VideoReader;
pub use loudness::{Meter, level, limit};
pub use source::{Probe, Source, probe};

/// FFmpeg would write to stderr, in English; its failures reach the user as errors instead.
fn init() {
    static INIT: Once = Once::new();
    INIT.call_once(|| {
        ffmpeg_next::log::set_level(ffmpeg_next::log::Level::Quiet);
        ffmpeg_next::init().expect("FFmpeg's set-up only fills a table of messages");
    });
}
