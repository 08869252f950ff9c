//! Fonts, text measurement, and where slide, subtitles and presenter sit in the picture.

pub mod fonts;
mod stage;
mod text;
mod words;

pub use stage::{Placement, Shape, Stage, fit};
pub use text::{Face, draw_text, missing_glyphs, text_width};
pub use words::JIEBA;
