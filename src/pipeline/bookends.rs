//! The title card and the opening and closing clips, encoded once and cached like slides.

use std::path::PathBuf;

use super::job::Job;
use super::plan::{Film, PICTURE, SOUND};
use crate::error::Result;
use crate::store::Key;
use crate::video::{self, Chapter, Segment, Sound};

/// A chapter, with the keys of its sound and its picture.
pub type Part = (Chapter, Key, Key);

/// What comes before the slides, and what after. The AI label goes on whichever part is first.
pub fn bookends(job: &Job, film: &Film) -> Result<(Vec<Part>, Option<Part>)> {
    let preset = &film.preset;
    let cached = |title: &str, inputs: Key, make: &dyn Fn() -> Result<(Sound, Segment)>| {
        let key = Key::of(&(inputs, preset.sound_key(), preset.picture_key()));
        let sound = job.cache.get(SOUND, &key).filter(|_| job.cache.get(PICTURE, &key).is_some());
        let length = match sound {
            Some(bytes) => Sound::from_bytes(&bytes)?.length(),
            None => {
                let (sound, picture) = make()?;
                job.cache.put(SOUND, &key, &sound.to_bytes())?;
                job.cache.put(PICTURE, &key, &picture.to_bytes())?;
                sound.length()
            }
        };
        anyhow::Ok((Chapter { title: title.to_owned(), length }, key.clone(), key))
    };
    let clip = |title, file: &PathBuf, label| {
        cached(title, Key::of(&(Key::of_file(file)?, label)), &|| {
            video::bookend(file, label, preset)
        })
    };

    let mut before = Vec::new();
    if preset.title_seconds > 0 {
        let lines = [&job.settings.school, &job.settings.teacher];
        let lines: Vec<_> = lines.into_iter().flatten().map(String::as_str).collect();
        let (topic, label) = (&job.lesson.topic, film.ai_label);
        let inputs = Key::of(&(topic, &lines, label, preset.title_seconds));
        before.push(cached("课题", inputs, &|| video::title_card(topic, &lines, label, preset))?);
    }
    if let Some(file) = &job.settings.opening {
        before.push(clip("片头", file, film.ai_label && before.is_empty())?);
    }
    Ok((before, job.settings.closing.as_ref().map(|file| clip("片尾", file, false)).transpose()?))
}
