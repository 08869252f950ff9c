//! Phase 2: an outline becomes a PPTX, and any deck becomes pictures, text and reveal steps.

mod faults;
mod folder;
mod legacy;
mod limits;
mod open;
mod page;
mod paint;
mod pdf;
mod pptx;
mod prose;
mod speakable;
pub mod write;

pub use legacy::libreoffice;
pub use open::{Deck, Drawing, View};
pub use page::*;
pub use paint::bitmap::png;
#[cfg(feature = "fuzz")]
pub use pptx::timing_properties;

/// Part of every [`Page::look`]. Raised when slides come to be drawn differently, so that pictures
/// from an older version are not reused.
const EDITION: u32 = 2;
