//! Finished work, filed under the hash of its inputs. Each entry carries a checksum, so one that
//! was truncated or altered counts as missing and is simply made again.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Key, write};
use crate::error::Result;

const CHECKSUM_LENGTH: usize = 64;

#[derive(Debug, Clone)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The folder for one kind of work, also for files that an outside program must reach by path.
    pub fn folder(&self, kind: &str) -> PathBuf {
        self.root.join(kind)
    }

    /// Whether an entry is there, without checking it; for showing progress.
    pub fn contains(&self, kind: &str, key: &Key) -> bool {
        self.path(kind, key).exists()
    }

    pub fn get(&self, kind: &str, key: &Key) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.path(kind, key)).ok()?;
        let stored = bytes.split_off(bytes.len().checked_sub(CHECKSUM_LENGTH)?);
        (stored == checksum(key, &bytes).as_str().as_bytes()).then_some(bytes)
    }

    pub fn put(&self, kind: &str, key: &Key, bytes: &[u8]) -> Result<()> {
        write(&self.path(kind, key), &[bytes, checksum(key, bytes).as_str().as_bytes()].concat())
    }

    pub fn get_json<T: DeserializeOwned>(&self, kind: &str, key: &Key) -> Option<T> {
        serde_json::from_slice(&self.get(kind, key)?).ok()
    }

    pub fn put_json(&self, kind: &str, key: &Key, value: &impl Serialize) -> Result<()> {
        self.put(kind, key, &serde_json::to_vec(value)?)
    }

    /// Half of the hash is plenty for a name, and keeps paths short for Windows.
    fn path(&self, kind: &str, key: &Key) -> PathBuf {
        self.folder(kind).join(key.as_str().chars().take(32).collect::<String>())
    }
}

fn checksum(key: &Key, bytes: &[u8]) -> Key {
    Key::of(&(key, Key::of_bytes(bytes)))
}
