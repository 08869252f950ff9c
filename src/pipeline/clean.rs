//! Frees a lesson's cache. Everything in it can be made again, and nothing else is touched.

use std::fs;
use std::path::Path;

use crate::error::Result;
use crate::store::{Lesson, io_fault};

/// Returns the number of bytes freed.
pub fn clean(lesson: &Lesson) -> Result<u64> {
    let _lock = super::hold(lesson)?;
    let folder = lesson.cache_folder();
    let size = size(&folder);
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(|error| io_fault(&folder, &error))?;
    }
    Ok(size)
}

fn size(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let sizes = entries.map(|entry| match entry.metadata() {
        Ok(file) if file.is_dir() => size(&entry.path()),
        file => file.map_or(0, |file| file.len()),
    });
    sizes.sum()
}
