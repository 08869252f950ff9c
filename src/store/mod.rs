//! Everything that is kept on disk, and the only ways in which files are read and written.

mod cache;
mod files;
pub mod json;
mod key;

pub use cache::Cache;
pub use files::{Pending, decode_text, io_fault, read, read_text, write};
pub use key::Key;
