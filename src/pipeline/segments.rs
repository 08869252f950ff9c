//! Phase 3's long work: speaks and encodes the slides whose segments are not in the cache. A slide
//! is encoded while the next ones are being spoken.

use std::cell::RefCell;
use std::ops::Range;
use std::time::Instant;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::plan::{Film, PICTURE, SOUND, SPOKEN, Scene};
use crate::canvas;
use crate::error::{Fault, Result, Warning};
use crate::media;
use crate::progress::Progress;
use crate::script::{self, Cue, Script};
use crate::store::{Checkpoint, Key, State};
use crate::units::{Frames, Samples, SlideNumber};
use crate::video::{self, Shot};
use crate::voice::{self, Narration};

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

pub const EXTENT: &str = "extent";

pub fn make(job: &mut Job, film: &Film) -> Result<()> {
    let has = |kind, key: &Key| job.cache.get(kind, key).is_some();
    let checkpoint = |scene: &Scene| {
        let tts = has(SPOKEN, &scene.speech);
        let sound = has(EXTENT, &scene.sound) && has(SOUND, &scene.sound);
        (scene.page.number, Checkpoint { tts, video: tts && sound && has(PICTURE, &scene.picture) })
    };
    let checkpoints: Vec<_> = film.scenes.iter().map(checkpoint).collect();
    let waiting = (0..film.scenes.len()).filter(|index| !checkpoints[*index].1.video);
    let (recorded, synthesised): (Vec<_>, Vec<_>) =
        waiting.partition(|index| film.scenes[*index].recording.is_some());
    if recorded.is_empty() && synthesised.is_empty() {
        return Ok(());
    }

    let read = |index: &usize| film.read(film.scenes[*index].page.number, film.scenes[*index].text);
    let scripts = synthesised.iter().map(read).collect::<Result<Vec<_>>>()?;
    let unspoken = |(index, script): (&usize, &Script)| {
        !checkpoints[*index].1.tts && script.sentences().next().is_some()
    };
    if synthesised.iter().zip(&scripts).any(unspoken) {
        film.narrator.ready()?;
    }
    if let Some(presenter) = &film.presenter {
        presenter.check()?;
    }

    let total = recorded.iter().chain(&synthesised).map(|index| weight(&film.scenes[*index])).sum();
    let progress = Progress::start("正在配音并合成视频", total);
    let mut maker = Maker {
        job,
        film,
        checkpoints,
        progress,
        total,
        done: 0,
        began: Instant::now(),
        last: None,
    };
    maker.save_state()?;
    for index in recorded {
        let (script, file) = (read(&index)?, film.scenes[index].recording.as_ref());
        let narration =
            voice::from_recording(file.expect("only recorded slides are here"), &script);
        maker.slide(index, &script, narration)?;
    }
    film.narrator.narrate_all(&scripts.iter().collect::<Vec<_>>(), |nth, narration| {
        maker.slide(synthesised[nth], &scripts[nth], narration)
    })?;
    job.redone.sentences = film.narrator.spoken();
    Ok(())
}

/// A slide's share of the work, which is mostly speaking.
fn weight(scene: &Scene) -> u64 {
    scene.text.chars().count() as u64 + 10
}

struct Maker<'a, 'job> {
    job: &'a mut Job<'job>,
    film: &'a Film<'a>,
    checkpoints: Vec<(SlideNumber, Checkpoint)>,
    progress: Progress,
    total: u64,
    done: u64,
    began: Instant,
    /// The last picture of the scene just encoded, which the next one fades from.
    last: Option<(usize, RgbaImage)>,
}

impl Maker<'_, '_> {
    fn slide(&mut self, index: usize, script: &Script, narration: Result<Narration>) -> Result<()> {
        let scene = &self.film.scenes[index];
        narration
            .and_then(|narration| self.encode(index, script, narration))
            .map_err(|error| Fault::of(&error).slide(scene.page.number))?;
        self.checkpoints[index].1 = Checkpoint { tts: true, video: true };
        self.done += weight(scene);
        self.progress.advance(weight(scene));
        self.save_state()
    }

    fn save_state(&self) -> Result<()> {
        let (spent, rest) = (self.began.elapsed().as_millis() as u64, self.total - self.done);
        let left = (spent * rest).checked_div(self.done).map(|millis| millis.div_ceil(1000));
        let state =
            State { seconds_left: left, ..State::new(self.job.lesson, 2, &self.checkpoints) };
        state.save(self.job.lesson, &self.checkpoints)
    }

    fn encode(&mut self, index: usize, script: &Script, narration: Narration) -> Result<()> {
        let (film, cache) = (self.film, self.job.cache.clone());
        let scene = &film.scenes[index];
        let cues = script::cues(script, &narration.words);
        if !self.checkpoints[index].1.tts {
            let uncertain = serde_json::to_value(&script.uncertain)?;
            let sentences = sentence_starts(script, &narration.words);
            cache.put_json(
                SPOKEN,
                &scene.speech,
                &Spoken {
                    cues: cues.clone(),
                    sentences,
                    uncertain,
                    warnings: missing_glyphs(&cues),
                },
            )?;
        }

        let clips = scene.page.clips.iter().map(|clip| {
            let step = if film.reveal { clip.step } else { 0 };
            Ok((crate::deck::Clip { step, ..clip.clone() }, film.deck.clip(clip)?))
        });
        let mut samples = narration.samples.clone();
        let (clips, warnings) = video::schedule_clips(&mut samples, clips.collect::<Result<_>>()?);
        let length = video::padded(Samples(samples.len() as u64));
        if cache.get(SOUND, &scene.sound).is_none() {
            cache.put(
                SOUND,
                &scene.sound,
                &video::encode_sound(samples, &film.preset)?.to_bytes(),
            )?;
            self.job.redone.sounds += 1;
        }
        cache.put_json(EXTENT, &scene.sound, &Extent { length, warnings })?;
        if cache.get(PICTURE, &scene.picture).is_some() {
            return Ok(());
        }

        let mut performance = match (&film.presenter, scene.stage.presenter) {
            (Some(presenter), Some(place)) if scene.presented => Some(match &scene.recording {
                Some(file) if media::probe(file)?.video.is_some() => {
                    presenter.replay(file, place.size(), film.shape)?
                }
                _ => presenter.perform(&narration, place.size(), film.shape)?,
            }),
            _ => None,
        };
        let draw = |scene: &Scene, clicks| {
            film.deck
                .draw(scene.page, film.view(clicks), scene.stage.slide.size())
                .map(|drawing| drawing.image)
        };
        let before =
            index.checked_sub(1).filter(|_| film.reveal).map(|before| &film.scenes[before]);
        let faded = match (before, self.last.take()) {
            (Some(_), Some((last, picture))) if last + 1 == index => Some(picture),
            (Some(before), _) => Some(draw(before, before.page.steps.len())?),
            (None, _) => None,
        };
        let steps = if film.reveal {
            script::place_steps(script, &scene.page.steps, &narration.words)
        } else {
            Vec::new()
        };
        let last = RefCell::new(None);
        let pictures = |clicks| {
            let picture = draw(scene, clicks)?;
            if film.reveal && clicks == steps.len() {
                last.replace(Some((index, picture.clone())));
            }
            Ok(picture)
        };
        let shot = Shot {
            length,
            cues: &cues,
            steps: &steps,
            pictures: &pictures,
            fade_from: faded.as_ref().zip(before.map(|before| &before.stage)),
            clips: &clips,
            presenter: performance.as_mut(),
            label: scene.labelled,
        };
        cache.put(
            PICTURE,
            &scene.picture,
            &video::encode_picture(shot, &scene.stage, &film.preset)?.to_bytes(),
        )?;
        self.last = last.into_inner();
        self.job.redone.slides += 1;
        Ok(())
    }
}

fn sentence_starts(script: &Script, words: &[Range<Samples>]) -> Vec<(Samples, String)> {
    let mut first = 0;
    let start = |sentence: &script::Sentence| {
        let start = words.get(first).map(|word| word.start).unwrap_or_default();
        first += sentence.words.len();
        (start, sentence.written())
    };
    script.sentences().map(start).collect()
}

/// Characters that subtitles would show as nothing.
fn missing_glyphs(cues: &[Cue]) -> Vec<Warning> {
    let text: String = cues.iter().map(|cue| cue.text.as_str()).collect();
    let warning =
        |c| Warning::new("missing_glyph", format!("没有字体能显示字幕里的“{c}”，请换一种写法"));
    canvas::missing_glyphs(&text).into_iter().map(warning).collect()
}
