//! How much a deck may hold. Each limit is far above real use, and is checked before the work that
//! it bounds.

use std::fmt;

pub const SLIDES: usize = 2000;
pub const PARTS: usize = 50_000;
/// A PDF or a `.ppt`, which is held in memory whole.
pub const WHOLE_FILE_BYTES: u64 = 300 << 20;
/// All parts of a PPTX together, unpacked.
pub const UNPACKED_BYTES: u64 = 4 << 30;
pub const XML_PART_BYTES: u64 = 32 << 20;
/// All XML parts together.
pub const XML_BYTES: u64 = 256 << 20;
pub const XML_DEPTH: usize = 200;
pub const XML_ELEMENTS: usize = 500_000;
pub const PICTURE_BYTES: u64 = 128 << 20;
pub const PICTURE_PIXELS: u64 = 64_000_000;
pub const CLIP_BYTES: u64 = 1 << 30;
/// The remaining limits are for one slide.
pub const SHAPES: usize = 20_000;
pub const CHARACTERS: usize = 100_000;
pub const EFFECTS: usize = 1000;
/// Its pictures and shadows together, at the size at which they are shown, in frames' worth.
pub const BITMAP_FRAMES: u64 = 30;

/// Says which limit was passed, as opposed to damage.
#[derive(Debug)]
pub struct PastLimit(pub String);

impl PastLimit {
    pub fn check(what: &str, amount: usize, limit: usize) -> Result<(), Self> {
        if amount <= limit {
            Ok(())
        } else {
            Err(Self(format!("{what}超过了 {limit} 的上限")))
        }
    }

    pub fn check_bytes(what: &str, amount: u64, limit: u64) -> Result<(), Self> {
        let megabytes = limit >> 20;
        if amount <= limit {
            Ok(())
        } else {
            Err(Self(format!("{what}超过了 {megabytes} MB 的上限")))
        }
    }
}

impl fmt::Display for PastLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PastLimit {}
