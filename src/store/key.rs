//! Content hashes, which alone decide what is redone.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::io_fault;
use crate::error::Result;

/// A SHA-256, in lower-case hex.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    /// The key of any value, typically a tuple of everything that a piece of work depends on.
    pub fn of(value: &impl Serialize) -> Self {
        let mut hasher = Hasher::default();
        serde_json::to_writer(&mut hasher, value).expect("keyed values have string map keys");
        hasher.key()
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Hasher(Sha256::new_with_prefix(bytes)).key()
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        let mut hasher = Hasher::default();
        File::open(path)
            .and_then(|file| {
                io::copy(&mut io::BufReader::with_capacity(1 << 16, file), &mut hasher)
            })
            .map_err(|error| io_fault(path, &error))?;
        Ok(hasher.key())
    }

    /// Enough of the hash to tell the files of one folder apart.
    pub fn short(&self) -> String {
        self.0.chars().take(8).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Default)]
struct Hasher(Sha256);

impl Hasher {
    fn key(self) -> Key {
        Key(hex::encode(self.0.finalize()))
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
