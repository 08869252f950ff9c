//! One slide's speech becomes its timings, its sound and its picture, each in the cache.

use std::cell::RefCell;
use std::ops::Range;
use std::thread;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::Redone;
use super::plan::{EXTENT, Film, PICTURE, SOUND, SPOKEN, Scene};
use crate::deck::Clip;
use crate::error::{Result, Warning, contain};
use crate::script::{self, Cue, Script};
use crate::store::Cache;
use crate::units::{Frames, Samples};
use crate::video::{self, Playing, Segment, Shot};
use crate::voice::Narration;
use crate::{canvas, media};

/// When a slide's words are said, from the slide's start.
#[derive(Serialize, Deserialize)]
pub struct Spoken {
    pub cues: Vec<Cue>,
    pub sentences: Vec<(Samples, String)>,
    pub uncertain: serde_json::Value,
    pub warnings: Vec<Warning>,
}

/// What is known of a slide's sound without loading it.
#[derive(Serialize, Deserialize)]
pub struct Extent {
    pub length: Frames,
    pub warnings: Vec<Warning>,
}

pub struct Camera<'a> {
    film: &'a Film<'a>,
    cache: Cache,
    /// The last picture of the scene just encoded, which the next one fades from.
    last: Option<(usize, RgbaImage)>,
}

/// What happens during a slide.
struct Action<'a> {
    narration: &'a Narration,
    length: Frames,
    cues: &'a [Cue],
    steps: &'a [Samples],
    clips: &'a [Playing],
}

impl<'a> Camera<'a> {
    pub fn new(film: &'a Film<'a>, cache: Cache) -> Self {
        Self { film, cache, last: None }
    }

    /// Makes whatever the cache lacks of the scene at `index`.
    pub fn take(
        &mut self,
        index: usize,
        script: &Script,
        narration: &Narration,
        redone: &mut Redone,
    ) -> Result<()> {
        let (film, cache) = (self.film, self.cache.clone());
        let scene = &film.scenes[index];
        let spoken = Spoken::of(script, &narration.words)?;
        if cache.get(SPOKEN, &scene.speech).is_none() {
            cache.put_json(SPOKEN, &scene.speech, &spoken)?;
        }

        let clips = scene.page.clips.iter().map(|clip| {
            let step = if film.reveal { clip.step } else { 0 };
            Ok((Clip { step, ..clip.clone() }, film.deck.clip(clip)?))
        });
        // With room for its padding, so that megabytes of sound are not moved again.
        let room = video::padded(Samples(narration.samples.len() as u64)).samples();
        let mut samples = Vec::with_capacity(room.0 as usize);
        samples.extend_from_slice(&narration.samples);
        let (clips, warnings) = video::schedule_clips(&mut samples, clips.collect::<Result<_>>()?);
        let length = video::padded(Samples(samples.len() as u64));
        let steps = match film.reveal {
            true => script::place_steps(script, &scene.page.steps, &narration.words),
            false => Vec::new(),
        };
        let action = Action { narration, length, cues: &spoken.cues, steps: &steps, clips: &clips };

        // After an edit, a teacher is waiting for just this slide.
        let (sound, picture) = thread::scope(|scope| {
            let encode = || contain(|| video::encode_sound(samples, &film.preset));
            let sound = cache.get(SOUND, &scene.sound).is_none().then(|| scope.spawn(encode));
            let missing = cache.get(PICTURE, &scene.picture).is_none();
            let picture = missing.then(|| self.picture(index, &action));
            (sound.map(|sound| sound.join().expect("its panics are contained")), picture)
        });
        if let Some(sound) = sound {
            cache.put(SOUND, &scene.sound, &sound?.to_bytes())?;
            redone.sounds += 1;
        }
        cache.put_json(EXTENT, &scene.sound, &Extent { length, warnings })?;
        if let Some(picture) = picture {
            cache.put(PICTURE, &scene.picture, &picture?.to_bytes())?;
            redone.slides += 1;
        }
        Ok(())
    }

    fn picture(&mut self, index: usize, action: &Action) -> Result<Segment> {
        let (film, scene) = (self.film, &self.film.scenes[index]);
        let mut performance = match (&film.presenter, scene.stage.presenter) {
            (Some(presenter), Some(place)) if scene.presented => Some(match &scene.recording {
                Some(file) if media::probe(file)?.video.is_some() => {
                    presenter.replay(file, place.size(), film.shape)?
                }
                _ => presenter.perform(action.narration, place.size(), film.shape)?,
            }),
            _ => None,
        };
        let draw = |scene: &Scene, clicks| {
            let drawing = film.deck.draw(scene.page, film.view(clicks), scene.stage.slide.size());
            drawing.map(|drawing| drawing.image)
        };
        let before =
            index.checked_sub(1).filter(|_| film.reveal).map(|before| &film.scenes[before]);
        let faded = match (before, self.last.take()) {
            (Some(_), Some((last, picture))) if last + 1 == index => Some(picture),
            (Some(before), _) => Some(draw(before, before.page.steps.len())?),
            (None, _) => None,
        };
        let last = RefCell::new(None);
        let pictures = |clicks| {
            let picture = draw(scene, clicks)?;
            if film.reveal && clicks == action.steps.len() {
                last.replace(Some((index, picture.clone())));
            }
            Ok(picture)
        };
        let shot = Shot {
            length: action.length,
            cues: action.cues,
            steps: action.steps,
            pictures: &pictures,
            fade_from: faded.as_ref().zip(before.map(|before| &before.stage)),
            clips: action.clips,
            presenter: performance.as_mut(),
            label: scene.labelled,
        };
        let segment = video::encode_picture(shot, &scene.stage, &film.preset)?;
        self.last = last.into_inner();
        Ok(segment)
    }
}

impl Spoken {
    fn of(script: &Script, words: &[Range<Samples>]) -> Result<Self> {
        let cues = script::cues(script, words);
        let mut first = 0;
        let start = |sentence: &script::Sentence| {
            let start = words.get(first).map(|word| word.start).unwrap_or_default();
            first += sentence.words.len();
            (start, sentence.written())
        };
        Ok(Self {
            sentences: script.sentences().map(start).collect(),
            uncertain: serde_json::to_value(&script.uncertain)?,
            warnings: missing_glyphs(&cues),
            cues,
        })
    }
}

/// Characters that subtitles would show as nothing.
fn missing_glyphs(cues: &[Cue]) -> Vec<Warning> {
    let text: String = cues.iter().map(|cue| cue.text.as_str()).collect();
    let warning =
        |c| Warning::new("missing_glyph", format!("没有字体能显示字幕里的“{c}”，请换一种写法"));
    canvas::missing_glyphs(&text).into_iter().map(warning).collect()
}
