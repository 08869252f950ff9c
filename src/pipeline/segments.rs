//! Phase 3's long work: speaks and encodes the slides whose segments are not in the cache. A slide
//! is encoded while the next ones are being spoken.

use std::time::Instant;

use super::job::Job;
use super::plan::{EXTENT, Film, PICTURE, SOUND, SPOKEN, Scene};
use super::take::Camera;
use crate::error::{Fault, Result, contain};
use crate::progress::Progress;
use crate::script::Script;
use crate::store::{Checkpoint, Key, State};
use crate::units::SlideNumber;
use crate::voice::{self, Narration};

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
        camera: Camera::new(film, job.cache.clone()),
        job,
        film,
        checkpoints,
        progress,
        total,
        done: 0,
        began: Instant::now(),
    };
    maker.save_state()?;
    // Speech comes first, so that a service that is down is found before any long work.
    film.narrator.narrate_all(&scripts.iter().collect::<Vec<_>>(), |narrations| {
        synthesised.iter().zip(&scripts).try_for_each(|(index, script)| {
            maker.slide(*index, script, || narrations.next().expect("one for each script"))
        })
    })?;
    for index in recorded {
        let (script, file) = (read(&index)?, film.scenes[index].recording.as_ref());
        let file = file.expect("only recorded slides are here");
        maker.slide(index, &script, || voice::from_recording(file, &script))?;
    }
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
    camera: Camera<'a>,
}

impl Maker<'_, '_> {
    fn slide(
        &mut self,
        index: usize,
        script: &Script,
        speak: impl FnOnce() -> Result<Narration>,
    ) -> Result<()> {
        let scene = &self.film.scenes[index];
        contain(|| self.camera.take(index, script, speak, &mut self.job.redone))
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
}
