//! Joins the cached segments into the MP4, and writes what goes beside it in `final/`.

use anyhow::Context;
use serde_json::json;

use super::bookends::{Part, bookends};
use super::job::Job;
use super::plan::{EXTENT, Film, PICTURE, SOUND, SPOKEN};
use super::report::{REPORT, save_interim};
use super::take::{Extent, Spoken};
use crate::deck;
use crate::deck::write::HandoutPage;
use crate::error::{Result, Warning};
use crate::script::{self, Cue};
use crate::store::{Cache, Key, json};
use crate::units::{Frames, Samples};
use crate::video::{self, Chapter, Segment, Sound};

const LOST: &str = "缓存在制作过程中被删除了，请再运行一次";

pub fn deliver(job: &mut Job, film: &Film) -> Result<()> {
    let (mut parts, closing) = bookends(job, film)?;
    let mut start = parts.iter().fold(Frames(0), |sum, (chapter, ..)| sum + chapter.length);
    let (mut cues, mut slides, mut uncertain) = (Vec::new(), Vec::new(), Vec::new());
    for scene in &film.scenes {
        let spoken: Spoken = job.cache.get_json(SPOKEN, &scene.speech).context(LOST)?;
        let extent: Extent = job.cache.get_json(EXTENT, &scene.sound).context(LOST)?;
        let (number, offset) = (scene.page.number, start.samples());
        job.warn(
            extent.warnings.into_iter().chain(spoken.warnings).map(|warning| warning.slide(number)),
        );
        let later = |cue: Cue| Cue { span: cue.span.start + offset..cue.span.end + offset, ..cue };
        cues.extend(spoken.cues.into_iter().map(later));
        let sentence =
            |(at, text): (Samples, _)| json!({ "start": seconds(at + offset), "text": text });
        slides.push(json!({
            "slide": number,
            "title": scene.page.title,
            "start": seconds(offset),
            "seconds": seconds(extent.length.samples()),
            "sentences": spoken.sentences.into_iter().map(sentence).collect::<Vec<_>>(),
        }));
        if spoken.uncertain.as_array().is_some_and(|readings| !readings.is_empty()) {
            uncertain.push(json!({ "slide": number, "readings": spoken.uncertain }));
        }
        let title = Some(scene.page.title.clone()).filter(|title| !title.is_empty());
        let chapter = Chapter {
            title: title.unwrap_or_else(|| format!("第{number}页")),
            length: extent.length,
        };
        start += extent.length;
        parts.push((chapter, scene.sound.clone(), scene.picture.clone()));
    }
    start += closing.as_ref().map_or(Frames(0), |(chapter, ..)| chapter.length);
    parts.extend(closing);
    let length = seconds(start.samples());
    job.summary.seconds = Some(length);
    job.warn(job.settings.minutes.and_then(|minutes| off_length(minutes, length)));

    let lesson = job.lesson;
    let suffix = if film.preset.name == "default" {
        String::new()
    } else {
        format!("-{}", film.preset.name)
    };
    let named = |extension: &str| format!("{}{suffix}.{extension}", lesson.name());
    let measured = join(job, film, parts, &named("mp4"))?;
    job.publish("srt", job.stage(&named("srt"))?.holding(video::srt(&cues).as_bytes())?)?;
    job.publish("vtt", job.stage(&named("vtt"))?.holding(video::vtt(&cues).as_bytes())?)?;
    job.publish("cover", job.stage("cover.png")?.holding(&poster(&job.cache, film)?)?)?;
    handout(job, film)?;
    save_interim(job)?;
    let report = json!({
        "topic": lesson.topic,
        "seconds": length,
        "preset": film.preset.name,
        "measured": measured,
        "warnings": job.summary.warnings,
        "read_aloud": job.summary.read_aloud,
        "uncertain_readings": uncertain,
        "slides": slides,
    });
    job.publish("report", job.stage(REPORT)?.holding(&json::to_bytes(&report)?)?)
}

fn seconds(samples: Samples) -> f64 {
    samples.millis() as f64 / 1000.0
}

fn off_length(minutes: f64, seconds: f64) -> Option<Warning> {
    let actual = seconds / 60.0;
    let message = format!(
        "视频长 {actual:.1} 分钟，与要求的 {minutes} 分钟相差超过一成；可以增删讲稿，或用 --speed 调整语速"
    );
    ((actual / minutes - 1.0).abs() > 0.1).then(|| Warning::new("length", message))
}

fn join(job: &mut Job, film: &Film, parts: Vec<Part>, name: &str) -> Result<video::Report> {
    let (chapters, keys): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|(chapter, sound, picture)| (chapter, (sound, picture))).unzip();
    let id = Key::of(&keys);
    let whole = video::Film {
        title: &job.lesson.topic,
        chapters: &chapters,
        aigc: film.ai_label.then(|| &id.as_str()[..32]),
        music: job.settings.music.as_deref(),
    };
    let pending = job.stage(name)?;
    let load = |index: usize| {
        let (sound, picture) = &keys[index];
        let sound = Sound::from_bytes(&job.cache.get(SOUND, sound).context(LOST)?)?;
        Ok((sound, Segment::from_bytes(&job.cache.get(PICTURE, picture).context(LOST)?)?))
    };
    let report = video::join(pending.path(), &whole, &film.preset, load)?;
    job.publish("video", pending)?;
    job.warn(report.warnings());
    Ok(report)
}

fn poster(cache: &Cache, film: &Film) -> Result<Vec<u8>> {
    let first = film.scenes.first().context("课件里没有可以放映的页面")?;
    let key = Key::of(&(&first.page.look, &first.stage));
    if let Some(png) = cache.get("poster", &key) {
        return Ok(png);
    }
    let slide = film.deck.draw(first.page, deck::View::Whole, first.stage.slide.size())?;
    let png = deck::png(&video::poster(&slide.image, &first.stage))?;
    cache.put("poster", &key, &png)?;
    Ok(png)
}

fn handout(job: &mut Job, film: &Film) -> Result<()> {
    let lesson = job.lesson;
    let pages = film.scenes.iter().map(|scene| HandoutPage {
        number: scene.page.number,
        title: scene.page.title.clone(),
        script: script::plain(scene.text),
        picture: lesson.frame(scene.page.number),
    });
    let pending = job.stage(&format!("{}-讲稿.docx", lesson.name()))?;
    deck::write::handout(&lesson.topic, pages, pending.path())?;
    job.publish("handout", pending)
}
