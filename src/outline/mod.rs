//! Phase 1: a topic or documents become an [`Outline`].

mod model;

pub use model::*;
