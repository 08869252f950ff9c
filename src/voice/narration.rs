//! The speech of one whole slide.

use std::ops::Range;

use crate::script::Sound;
use crate::units::Samples;

/// A slide's sentences joined, with their pauses, a short lead-in and a closing pause.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Narration {
    /// Mono, at [`crate::units::SAMPLE_RATE`].
    pub samples: Vec<f32>,
    /// When each of [`crate::script::Script::words`] is said; punctuation takes no time.
    pub words: Vec<Range<Samples>>,
    /// When each sound is said, or nothing where the engine gives no timings.
    pub sounds: Vec<(Range<Samples>, Sound)>,
}
