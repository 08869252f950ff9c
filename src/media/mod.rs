//! The only code that touches FFmpeg: decoding, resampling, H.264, AAC and MP4.
