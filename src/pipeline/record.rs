//! `lesson.json`: how a lesson was asked for, and what was last generated for it. An editable file
//! that differs from what is recorded here has been edited.

use std::fs;

use serde::{Deserialize, Serialize};

use super::scripts::Origin;
use super::stamp::Stamp;
use super::{Mode, Source};
use crate::config::{Layer, Settings};
use crate::deck::write::Fingerprint;
use crate::error::{Fault, Result};
use crate::outline::{Outline, Slide};
use crate::store::{self, Key, Lesson, json};
use crate::units::SlideNumber;
use crate::{script, video, voice};

/// The format of a lesson's folder.
pub const VERSION: u32 = 1;
const SPARE: &str = "record";

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub topic: String,
    pub mode: Mode,
    pub options: Layer,
    pub source: Source,
    pub outline: Option<MadeOutline>,
    pub deck: Option<MadeDeck>,
    /// The deck's slides as last seen, then absent ones whose edited scripts await their return.
    pub slides: Vec<KnownSlide>,
    pub recordings: Vec<Recording>,
    /// One for each finished phase.
    pub done: Vec<Stamp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MadeOutline {
    pub from: OutlineSource,
    pub minutes: Option<f64>,
    pub inputs: Key,
    pub outline: Outline,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OutlineSource {
    File,
    Documents,
    Topic,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MadeDeck {
    pub inputs: Key,
    /// Of the PPTX as generated, before any edit was merged into it.
    pub file: Key,
    pub fingerprint: Fingerprint,
    pub slides: Vec<(u32, Slide)>,
    /// How many slides have been added since the first version.
    pub added: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KnownSlide {
    /// Never changes; scripts and recordings are bound to it.
    pub id: String,
    /// The id that the deck last gave it, which some programs change on saving.
    pub page: String,
    pub number: Option<SlideNumber>,
    pub look: Key,
    pub text: String,
    /// The script that the slide itself gave, whatever `scripts.json` says now.
    pub script: String,
    pub source: Origin,
    pub edited: Option<String>,
    /// The slide's text changed under an edited script, and no video has been made since.
    pub reread: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub name: String,
    pub content: Key,
    pub slide: String,
}

impl Record {
    /// A missing record is a new one. A damaged one is replaced by the spare in the cache.
    pub fn load(lesson: &Lesson) -> Result<Self> {
        let Ok(bytes) = fs::read(lesson.record()) else { return Ok(Self::new(lesson)) };
        let value: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Fault::newer_format(lesson.record()).into());
        }
        let record = serde_json::from_value(value)
            .ok()
            .or_else(|| lesson.cache().get_json(SPARE, &Key::of(&SPARE)))
            .unwrap_or_else(|| Self::new(lesson));
        let rival = Lesson { topic: record.topic.clone(), root: lesson.root.clone() };
        if record.topic != lesson.topic
            && rival.name().to_lowercase() == lesson.name().to_lowercase()
        {
            let message = format!("这个文件夹已经属于另一节课“{}”", record.topic);
            let fault = Fault::input("topic_taken", message).file(&lesson.root);
            return Err(fault.hint("要继续那节课，请照原样写它的主题；否则请换一个主题").into());
        }
        Ok(record)
    }

    fn new(lesson: &Lesson) -> Self {
        let (mode, options, source, outline, deck, slides, recordings, done) = Default::default();
        let topic = lesson.topic.clone();
        Self {
            version: VERSION,
            topic,
            mode,
            options,
            source,
            outline,
            deck,
            slides,
            recordings,
            done,
        }
    }

    pub fn save(&self, lesson: &Lesson) -> Result<()> {
        let bytes = json::to_bytes(self)?;
        if store::holds(&lesson.record(), &bytes) {
            return Ok(());
        }
        store::write(&lesson.record(), &bytes)?;
        lesson.cache().put(SPARE, &Key::of(&SPARE), &bytes)
    }

    /// Everything but files that decides what a run makes.
    pub fn request_key(&self, settings: &Settings) -> Key {
        let editions = (env!("CARGO_PKG_VERSION"), script::EDITION, voice::EDITION, video::EDITION);
        Key::of(&(editions, &self.topic, self.mode, &self.source, settings.identity()))
    }

    /// How many phases are finished with nothing changed since.
    pub fn fresh_phases(&self, lesson: &Lesson, settings: &Settings) -> usize {
        let request = self.request_key(settings);
        self.done.iter().take_while(|stamp| stamp.holds(lesson, &request)).count()
    }
}
