//! Text in shapes and cells: inherited styles, then characters, then lines, then marks.

mod body;
mod bullets;
mod draw;
mod equations;
mod lines;
mod runs;
mod setting;
pub mod words;

pub use body::Body;
pub use setting::Setting;
