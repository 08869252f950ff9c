//! Proof that a finished phase is still right: the hash of every file that it read or wrote.
//! Checking it loads no model and draws nothing, so `status` and an idle run are instant.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Summary;
use crate::store::{Key, Lesson};

/// A larger file is known by its size and time, so that `status`, or refusing it, stays quick.
const HASHED_LIMIT: u64 = 512 << 20;

/// Paths inside the lesson are relative to it, so that its folder can be moved.
pub type Hashes = BTreeMap<String, Option<Key>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Stamp {
    pub request: Key,
    pub files: Hashes,
    pub summary: Summary,
}

impl Stamp {
    pub fn holds(&self, lesson: &Lesson, request: &Key) -> bool {
        self.request == *request
            && self.files.iter().all(|(name, key)| content(&locate(lesson, name)) == *key)
    }

    /// Whether `path` is one of its files, and has changed.
    pub fn saw_other(&self, lesson: &Lesson, path: &Path) -> bool {
        self.files.get(&stored_name(lesson, path)).is_some_and(|key| *key != content(path))
    }
}

/// A path as a lesson stores it: with `/` inside the lesson, whatever the system.
pub fn stored_name(lesson: &Lesson, path: &Path) -> String {
    match path.strip_prefix(&lesson.root) {
        Ok(inside) => {
            inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        }
        Err(_) => path.to_string_lossy().into_owned(),
    }
}

pub fn locate(lesson: &Lesson, name: &str) -> PathBuf {
    lesson.root.join(Path::new(name).components().collect::<PathBuf>())
}

/// The hash of a file or of the files in a folder; nothing if it is missing or an empty folder.
pub fn content(path: &Path) -> Option<Key> {
    let file = fs::metadata(path).ok()?;
    if file.len() > HASHED_LIMIT {
        return Some(Key::of(&(file.len(), file.modified().ok())));
    }
    if file.is_file() {
        return Key::of_file(path).ok();
    }
    let files = fs::read_dir(path).ok()?.flatten().filter(|entry| entry.path().is_file());
    let files: BTreeMap<_, _> = files
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), content(&entry.path())))
        .collect();
    (!files.is_empty()).then(|| Key::of(&files))
}
