//! What the page shows, read afresh from the lesson's files.

use serde_json::{Value, json};

use super::Site;
use crate::config::{self, Layer};
use crate::error::{Fault, Result};
use crate::pipeline::scripts::{Entry, Scripts};
use crate::pipeline::{self, Mode};
use crate::script::{self, Language, Lexicon};
use crate::store::{Lesson, State, json};
use crate::{deck, outline, presenter, voice};

/// A lesson's scripts, with what is needed to read them as the video will.
pub struct Reader {
    pub entries: Vec<Entry>,
    pub language: Language,
    lexicon: Lexicon,
}

impl Reader {
    pub fn open(lesson: &Lesson) -> Result<Self> {
        let file = lesson.scripts();
        let entries = if file.exists() { Scripts::read(&file)?.slides } else { Vec::new() };
        let language = script::language(
            &entries.iter().map(|entry| entry.script.as_str()).collect::<String>(),
        );
        Ok(Self { entries, language, lexicon: Lexicon::load(&config::lexicon_file())? })
    }

    pub fn read(&self, entry: &Entry) -> Result<script::Script> {
        script::read(&entry.script, self.language, &self.lexicon)
    }
}

pub fn lesson(site: &Site) -> Result<Value> {
    let lesson = &site.lesson;
    let status = pipeline::status(lesson)?;
    let settings = pipeline::settings(lesson, &Layer::default())?;
    let reader = Reader::open(lesson)?;
    let slide = |entry: &Entry| {
        let read = reader.read(entry);
        let problem = read.as_ref().err().map(Fault::of);
        let read = read.unwrap_or_default();
        json!({
            "slide": entry.slide,
            "title": entry.title,
            "script": entry.script,
            "seconds": script::estimate(&read, settings.pace()).seconds(),
            "sentences": read.sentences().map(script::Sentence::written).collect::<Vec<_>>(),
            "uncertain": read.uncertain.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "read_aloud": status.summary.read_aloud.contains(&entry.slide),
            "problem": problem,
        })
    };
    let choice = |name: &str, about: &str| json!({ "name": name, "about": about });
    let made = pipeline::last_made(lesson);
    let own_deck = made.contains_key("ppt") && !made.contains_key("outline");
    let has_outline = !own_deck && lesson.outline().exists();
    let report = made.get("report").filter(|_| made.contains_key("video"));
    let report = report.and_then(|report| json::read::<Value>(report).ok());
    Ok(json!({
        "topic": lesson.topic,
        "stage": status.phase,
        "outline": has_outline.then(|| outline::read(&lesson.outline())).transpose()?,
        "slides": reader.entries.iter().map(slide).collect::<Vec<_>>(),
        "warnings": status.summary.warnings,
        "video": report.map(|report| json!({ "file": made["video"], "slides": report["slides"] })),
        "chosen": {
            "theme": settings.theme,
            "voice": settings.voice,
            "avatar": settings.avatar,
            "presenter": status.mode == Mode::Pro,
        },
        "themes": deck::write::themes().iter().map(|theme| choice(&theme.name, &theme.about)).collect::<Vec<_>>(),
        "voices": voice::list().iter().map(|voice| choice(&voice.name, &voice.description)).collect::<Vec<_>>(),
        "avatars": presenter::list()?,
    }))
}

pub fn progress(site: &Site) -> Value {
    let work = site.work.lock().map(|work| work.clone()).unwrap_or_default();
    let running = work.running || site.lesson.is_held();
    json!({ "running": running, "error": work.fault, "state": State::peek(&site.lesson) })
}
