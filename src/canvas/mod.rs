//! Fonts, text measurement, and where slide, subtitles and presenter sit in the picture.

mod stage;

pub use stage::{Placement, Shape, Stage, fit};
