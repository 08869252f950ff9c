//! Each slide becomes a sound and a picture segment, and those are joined into the MP4.
//!
//! The two are made and cached apart, so a new theme encodes no sound again, and an edit to one
//! slide leaves all the others valid.

mod backdrop;
mod bookends;
mod captions;
mod clips;
mod compose;
mod join;
mod lettering;
mod music;
mod paint;
mod picture;
mod preset;
mod report;
mod scenery;
mod sound;

pub use backdrop::poster;
pub use bookends::{bookend, title_card};
pub use captions::{srt, vtt};
pub use clips::{Playing, schedule_clips};
pub use compose::{Composer, Shot};
pub use join::{Chapter, Film, join};
pub use picture::{Opening, Psnr, Segment, encode_picture, luma_psnr};
pub use preset::{Limits, Preset};
pub use report::{Measure, Report};
pub use sound::{Sound, encode_sound, padded};

/// Raised whenever the same inputs would give a different sound or segment.
pub const EDITION: u32 = 2;
