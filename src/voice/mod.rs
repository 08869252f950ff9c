//! Sentences become samples with timings: from the built-in voice, a speech service or a recording.

mod align;
mod catalogue;
mod clip;
mod envelope;
mod kokoro;
mod narration;
mod narrator;
mod own;
mod pace;
mod recording;
mod service;
mod stretch;
mod wav;

pub use catalogue::{Voice, built_in, list};
pub(crate) use envelope::{Envelope, STEP};
pub use kokoro::{ModelState, model_state, phonemes, raw_speech};
pub use narration::Narration;
pub use narrator::Narrator;
pub use own::{add, stored};
pub use recording::from_recording;
pub use wav::wav;

/// Raised whenever the same script would sound different, so that cached speech is made again.
pub const EDITION: u32 = 1;
