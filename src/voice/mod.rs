//! Sentences become samples with timings.

mod narration;

pub use narration::Narration;
