//! From a family's name and a character to an outline. A family that is installed is used as it
//! is; any other gets an embedded stand-in with the same widths, so that lines break alike.

mod font;
mod installed;
mod substitute;
mod symbols;
mod typeface;

pub use font::chinese_font_file;
pub use installed::Fonts;
pub use symbols::SymbolFont;
pub use typeface::{Glyph, Typeface, is_invisible};
