//! A slide's script becomes sentences, their spoken form, and subtitle cues.

mod model;

pub use model::*;
