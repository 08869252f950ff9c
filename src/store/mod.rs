//! Everything that is kept on disk, and the only ways in which files are read and written.

mod cache;
mod files;
pub mod json;
mod key;
mod lesson;
mod state;

pub use cache::Cache;
pub use files::{Pending, decode_text, holds, io_fault, read, read_text, write, write_if_changed};
pub use key::Key;
pub use lesson::{Lesson, Lock, file_name};
pub use state::{Checkpoint, State};
