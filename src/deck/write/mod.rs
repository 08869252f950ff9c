//! An outline becomes a native, editable PPTX.
//!
//! [`paginate`] settles what goes on which slide, `layouts` arranges each slide as a plain value,
//! and `ooxml` writes those values onto a master: a theme's, or the school's own. [`merge`] carries
//! a newly written deck into one that the teacher has edited.

mod breaks;
mod divide;
mod handout;
mod icons;
mod layouts;
mod master;
mod measure;
mod merge;
mod ooxml;
mod paginate;
mod palette;
mod picture;
mod scene;
mod settle;
mod theme;

use std::path::PathBuf;

use serde::Serialize;

pub use handout::{HandoutPage, handout};
pub use merge::{Conflict, Fingerprint, Side, merge};
pub use ooxml::pptx;
pub use paginate::paginate;
pub use theme::{Theme, themes};

/// Everything besides the outline that decides how a deck looks.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Look {
    /// A name or alias from [`themes`]; empty for the first.
    pub theme: String,
    /// A deck whose master is used in place of the theme's.
    pub template: Option<PathBuf>,
    pub logo: Option<PathBuf>,
    pub teacher: String,
    pub school: String,
    /// Whether to leave the presenter's corner free.
    pub presenter: bool,
    pub ai_label: bool,
    /// The folder that `image` paths are relative to, and cannot leave.
    pub pictures: PathBuf,
}
