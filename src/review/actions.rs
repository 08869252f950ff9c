//! What the page can do. Everything goes through the files and the pipeline that the commands use.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;

use super::view::Reader;
use super::{Site, Work};
use crate::config::{self, Layer};
use crate::error::{Fault, Result, contain};
use crate::outline::Slide;
use crate::pipeline::{self, Mode, Phase, Request};
use crate::script::{Lexicon, Part, Script};
use crate::units::SlideNumber;
use crate::voice::{self, Narrator};

/// The settings that the page may change.
const CHOICES: [&str; 3] = ["theme", "voice", "avatar"];

#[derive(Deserialize)]
pub struct Edit<T> {
    slide: SlideNumber,
    before: T,
    after: T,
}

pub fn script(site: &Arc<Site>, edit: Edit<String>) -> Result<()> {
    pipeline::edit_script(&site.lesson, edit.slide, &edit.before, &edit.after)
}

pub fn outline(site: &Arc<Site>, edit: Edit<Slide>) -> Result<()> {
    pipeline::edit_outline(&site.lesson, edit.slide, &edit.before, edit.after)
}

#[derive(Deserialize)]
pub struct Reading {
    word: String,
    reading: String,
}

pub fn reading(_: &Arc<Site>, Reading { word, reading }: Reading) -> Result<()> {
    Lexicon::add(&config::lexicon_file(), word.trim(), reading.trim())
}

#[derive(Deserialize)]
pub struct Listen {
    slide: SlideNumber,
    sentence: usize,
    voice: Option<String>,
}

/// The sentence goes into the lesson's cache, so the video will not speak it again.
pub fn say(site: &Arc<Site>, listen: Listen) -> Result<impl IntoResponse + use<>> {
    let reader = Reader::open(&site.lesson)?;
    let entry = reader.entries.iter().find(|entry| entry.slide == listen.slide);
    let read = reader.read(entry.context("没有这一页，请刷新页面")?)?;
    let sentence = read.sentences().nth(listen.sentence).context("没有这一句，请刷新页面")?;
    let mut flags = Layer::default();
    listen.voice.iter().try_for_each(|voice| flags.set("voice", voice))?;
    let voice = pipeline::voice(&site.lesson, &flags, reader.language)?;
    let narrator = Narrator::new(&voice, reader.language, site.lesson.cache())?;
    let narration = narrator
        .narrate(&Script { parts: vec![Part::Sentence(sentence.clone())], ..Script::default() })?;
    Ok(([(header::CONTENT_TYPE, "audio/wav")], voice::wav(&narration.samples)))
}

#[derive(Deserialize)]
pub struct Make {
    until: Phase,
    presenter: bool,
    /// An empty choice goes back to the default.
    choices: BTreeMap<String, String>,
    /// The file that wins a conflict.
    keep: Option<String>,
}

pub fn make(site: &Arc<Site>, make: Make) -> Result<()> {
    let lesson = &site.lesson;
    let mut request = Request::resume(lesson.clone(), make.until);
    for (name, value) in make.choices.iter().filter(|(name, _)| CHOICES.contains(&name.as_str())) {
        match value.as_str() {
            "" => request.unset.push(name.clone()),
            value => request.flags.set(name, value)?,
        }
    }
    request.mode = match (make.presenter, pipeline::status(lesson)?.mode) {
        (true, _) => Some(Mode::Pro),
        (false, Mode::Pro) => Some(Mode::Lite),
        (false, _) => None,
    };
    request.keep = make.keep.into_iter().map(PathBuf::from).collect();
    let lock = pipeline::hold(lesson)?;
    let set =
        |site: &Site, work| site.work.lock().map(|mut present| *present = work).unwrap_or_default();
    set(site, Work { running: true, fault: None });
    let site = site.clone();
    std::thread::spawn(move || {
        let result = contain(|| pipeline::run_held(&request, &lock));
        drop(lock);
        set(&site, Work { running: false, fault: result.err().map(|error| Fault::of(&error)) });
    });
    Ok(())
}
