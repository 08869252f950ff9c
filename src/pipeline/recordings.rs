//! `audio/slide_NN.*`: a teacher's own recordings, which follow their slides when slides move.
//!
//! A recording whose slide has moved is first renamed `waiting_<id>`, and from there to the
//! slide's new number. A crash at any point leaves names that say where each file belongs, and a
//! recording whose slide is hidden or gone simply stays waiting.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::job::Job;
use super::record::Recording;
use super::slides::Slides;
use crate::error::{Fault, Result, Warning};
use crate::store::{Key, Lesson, io_fault};
use crate::units::SlideNumber;

const WAITING: &str = "waiting_";

/// Each recorded slide's file and its hash.
pub type Recordings = BTreeMap<SlideNumber, (PathBuf, Key)>;

pub fn files(lesson: &Lesson) -> Vec<PathBuf> {
    let entries = fs::read_dir(lesson.recordings()).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    files
}

pub fn settle(job: &mut Job, slides: &Slides) -> Result<Recordings> {
    let folder = job.lesson.recordings();
    for known in std::mem::take(&mut job.record.recordings) {
        let path = folder.join(Path::new(&known.name).file_name().unwrap_or_default());
        let moved = slides.number_of(&known.slide) != number_in(&path);
        if moved && Key::of_file(&path).is_ok_and(|content| content == known.content) {
            rename(&path, &format!("{WAITING}{}", known.slide))?;
        } else if !moved {
            job.record.recordings.push(known);
        }
    }
    for path in files(job.lesson) {
        let number = stem(&path).strip_prefix(WAITING).and_then(|id| slides.number_of(id));
        let free =
            |number: &_| files(job.lesson).iter().all(|file| number_in(file) != Some(*number));
        if let Some(number) = number.filter(free) {
            job.save()?;
            rename(&path, &number.stem())?;
        }
    }

    job.watch(&folder);
    job.record.recordings.clear();
    let mut recordings = Recordings::new();
    for path in files(job.lesson) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let Some((number, id)) = number_in(&path).and_then(|n| Some((n, slides.id_of(n)?))) else {
            if !name.starts_with('.') && !["desktop.ini", "Thumbs.db"].contains(&name.as_str()) {
                let message =
                    format!("没有用到 audio/{name}：录音要按现有的页码命名，如 slide_03.m4a");
                job.warn([Warning::new("recording_unused", message)]);
            }
            continue;
        };
        let content = Key::of_file(&path)?;
        job.record.recordings.push(Recording {
            name,
            content: content.clone(),
            slide: id.to_owned(),
        });
        if let Some((other, _)) = recordings.insert(number, (path.clone(), content)) {
            let fault = Fault::input("two_recordings", format!("还有一份录音 {}", other.display()));
            return Err(fault.file(path).slide(number).hint("请只留下要用的那一份").into());
        }
    }
    Ok(recordings)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads `slide_03.m4a`, and also `Slide 3.M4A` and `slide_03.m4a.m4a`, as Explorer lets it be typed.
fn number_in(path: &Path) -> Option<SlideNumber> {
    let name = stem(path).to_lowercase();
    let digits = name.split('.').next()?.strip_prefix("slide")?.trim_matches(['_', '-', ' ']);
    digits.parse().ok().map(SlideNumber)
}

/// Changes the stem, and never onto another file.
fn rename(path: &Path, stem: &str) -> Result<()> {
    let safe = stem.replace(|c: char| !c.is_alphanumeric() && !"_+-".contains(c), "_");
    let target = path.with_file_name(safe).with_extension(path.extension().unwrap_or_default());
    if target.exists() {
        let fault =
            Fault::input("two_recordings", format!("这一页还有一份录音 {}", target.display()));
        return Err(fault.file(path).hint("请只留下要用的那一份").into());
    }
    Ok(fs::rename(path, target).map_err(|error| io_fault(path, &error))?)
}
