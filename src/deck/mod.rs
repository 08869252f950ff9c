//! Phase 2: an outline becomes a PPTX, and any deck becomes pictures, text and reveal steps.

mod page;
pub mod write;

pub use page::*;
