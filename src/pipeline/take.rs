//! One slide's speech becomes its timings, its sound and its picture, each in the cache.

use std::cell::RefCell;
use std::ops::Range;
use std::thread;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::Redone;
use super::plan::{EXTENT, Film, PICTURE, SOUND, SPOKEN, Scene};
use crate::canvas::{self, Stage};
use crate::deck::Clip;
use crate::error::{Result, Warning, contain};
use crate::media;
use crate::presenter::Performance;
use crate::script::{self, Cue, Script};
use crate::store::Cache;
use crate::units::{Frames, Samples};
use crate::video::{self, Opening, Playing, Shot};
use crate::voice::Narration;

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

impl<'a> Camera<'a> {
    pub fn new(film: &'a Film<'a>, cache: Cache) -> Self {
        Self { film, cache, last: None }
    }

    /// Makes whatever the cache lacks of the scene at `index`. After an edit a teacher is waiting
    /// for just this slide, so its opening is encoded before `speak` is waited for, and its sound
    /// beside the rest of its picture.
    pub fn take(
        &mut self,
        index: usize,
        script: &Script,
        speak: impl FnOnce() -> Result<Narration>,
        redone: &mut Redone,
    ) -> Result<()> {
        let (film, cache) = (self.film, self.cache.clone());
        let (scene, preset) = (&film.scenes[index], &film.preset);
        let unfilmed = cache.get(PICTURE, &scene.picture).is_none();
        let before = if unfilmed { self.before(index)? } else { None };
        let last = RefCell::new(None);
        let pictures = |clicks| {
            let picture = self.draw(scene, clicks)?;
            if film.reveal && clicks == scene.page.steps.len() {
                last.replace(Some((index, picture.clone())));
            }
            Ok(picture)
        };
        let untimed = || Shot {
            fade_from: before.as_ref().map(|(picture, stage)| (picture, *stage)),
            label: scene.labelled,
            ..Shot::still(Frames(0), &pictures)
        };
        let still = unfilmed && !scene.presented && scene.page.clips.is_empty();
        let opening = still.then(|| Opening::new(untimed(), &scene.stage, preset)).transpose()?;

        let narration = speak()?;
        let spoken = Spoken::of(script, &narration.words)?;
        if cache.get(SPOKEN, &scene.speech).is_none() {
            cache.put_json(SPOKEN, &scene.speech, &spoken)?;
        }
        let (samples, clips, extent) = self.soundtrack(scene, &narration)?;
        let steps = match film.reveal {
            true => script::place_steps(script, &scene.page.steps, &narration.words),
            false => Vec::new(),
        };
        let picture = || {
            let mut performance = self.performance(scene, &narration)?;
            let (length, cues, presenter) = (extent.length, &spoken.cues, performance.as_mut());
            let shot = Shot { length, cues, steps: &steps, clips: &clips, presenter, ..untimed() };
            match opening {
                Some(opening) => opening.finish(shot),
                None => video::encode_picture(shot, &scene.stage, preset),
            }
        };
        let (sound, picture) = thread::scope(|scope| {
            let sound = || contain(|| video::encode_sound(samples, preset));
            let sound = cache.get(SOUND, &scene.sound).is_none().then(|| scope.spawn(sound));
            let picture = unfilmed.then(picture);
            (sound.map(|sound| sound.join().expect("its panics are contained")), picture)
        });

        if let Some(sound) = sound {
            cache.put(SOUND, &scene.sound, &sound?.to_bytes())?;
            redone.sounds += 1;
        }
        cache.put_json(EXTENT, &scene.sound, &extent)?;
        if let Some(picture) = picture {
            cache.put(PICTURE, &scene.picture, &picture?.to_bytes())?;
            redone.slides += 1;
        }
        self.last = last.into_inner();
        Ok(())
    }

    fn draw(&self, scene: &Scene, clicks: usize) -> Result<RgbaImage> {
        let view = self.film.view(clicks);
        Ok(self.film.deck.draw(scene.page, view, scene.stage.slide.size())?.image)
    }

    /// What the scene fades from.
    fn before(&mut self, index: usize) -> Result<Option<(RgbaImage, &'a Stage)>> {
        let Some(index) = index.checked_sub(1).filter(|_| self.film.reveal) else {
            return Ok(None);
        };
        let scene = &self.film.scenes[index];
        let picture = match self.last.take() {
            Some((last, picture)) if last == index => picture,
            _ => self.draw(scene, scene.page.steps.len())?,
        };
        Ok(Some((picture, &scene.stage)))
    }

    /// The narration, then the sound of the slide's videos.
    fn soundtrack(
        &self,
        scene: &Scene,
        narration: &Narration,
    ) -> Result<(Vec<f32>, Vec<Playing>, Extent)> {
        let clips = scene.page.clips.iter().map(|clip| {
            let step = if self.film.reveal { clip.step } else { 0 };
            Ok((Clip { step, ..clip.clone() }, self.film.deck.clip(clip)?))
        });
        let padded = |samples: &[f32]| video::padded(Samples(samples.len() as u64));
        // With room for its padding, so that megabytes of sound are not moved again.
        let mut samples = Vec::with_capacity(padded(&narration.samples).samples().0 as usize);
        samples.extend_from_slice(&narration.samples);
        let (clips, warnings) = video::schedule_clips(&mut samples, clips.collect::<Result<_>>()?);
        let extent = Extent { length: padded(&samples), warnings };
        Ok((samples, clips, extent))
    }

    fn performance(&self, scene: &Scene, narration: &Narration) -> Result<Option<Performance>> {
        let presenter = self.film.presenter.as_ref().filter(|_| scene.presented);
        let Some((presenter, place)) = presenter.zip(scene.stage.presenter) else {
            return Ok(None);
        };
        Ok(Some(match &scene.recording {
            Some(file) if media::probe(file)?.video.is_some() => {
                presenter.replay(file, place.size(), self.film.shape)?
            }
            _ => presenter.perform(narration, place.size(), self.film.shape)?,
        }))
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
