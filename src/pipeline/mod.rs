//! The three phases, and the merging of edits between them. No other module knows their order.
//!
//! `lite`, `basic` and `pro` are one pipeline: they differ only in where the deck comes from and
//! whether there is a presenter. Every step is cheap when its inputs are unchanged, so a run
//! always goes through all of them, and resuming is nothing more than running again.

mod align;
mod bookends;
mod casting;
mod check;
mod clean;
mod deck;
mod deliver;
mod edit;
mod frames;
mod job;
mod outline;
mod outline_merge;
mod plan;
mod preflight;
mod record;
mod recordings;
mod report;
pub mod scripts;
mod segments;
mod slides;
mod stamp;
mod status;
mod take;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use check::{Check, check, check_chat};
pub use clean::clean;
pub use edit::{edit_outline, edit_script};
pub use report::{Outcome, Redone, Summary};
pub use status::{Status, last_made, lessons, status};

use crate::config::{Layer, Settings, VoiceSettings};
use crate::error::Result;
use crate::outline::Outline;
use crate::script::Language;
use crate::store::{Lesson, Lock, State};
use job::Job;
use record::Record;
use slides::Slides;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Lite,
    Basic,
    Pro,
}

impl Mode {
    pub fn command(self) -> &'static str {
        match self {
            Self::Lite => "lite",
            Self::Basic => "basic",
            Self::Pro => "pro",
        }
    }
}

/// The phases, by what each one makes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Outline = 1,
    Slides = 2,
    Video = 3,
}

/// What a lesson is made from, besides its topic.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub outline: Option<PathBuf>,
    pub documents: Vec<PathBuf>,
    pub deck: Option<PathBuf>,
}

/// One run. Whatever is left empty comes from what the lesson has saved.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub lesson: Lesson,
    pub mode: Option<Mode>,
    pub source: Source,
    pub flags: Layer,
    /// Saved options to forget.
    pub unset: Vec<String>,
    pub until: Phase,
    /// The files that win where two edits conflict.
    pub keep: Vec<PathBuf>,
}

impl Request {
    /// Goes on with the lesson as it is saved.
    pub fn resume(lesson: Lesson, until: Phase) -> Self {
        let (source, flags, unset, keep) = Default::default();
        Self { lesson, mode: None, source, flags, unset, until, keep }
    }
}

pub fn run(request: &Request) -> Result<Outcome> {
    run_held(request, &hold(&request.lesson)?)
}

/// Takes a lesson. One that is not ours to touch is refused before even the lock is made.
pub fn hold(lesson: &Lesson) -> Result<Lock> {
    Record::load(lesson)?;
    lesson.lock()
}

pub fn run_held(request: &Request, _: &Lock) -> Result<Outcome> {
    let lesson = &request.lesson;
    let mut job = Job::start(request)?;
    if job.record.fresh_phases(lesson, &job.settings) >= request.until as usize {
        status::survey(lesson)?.save(lesson)?;
    } else if let Err(error) = work(&mut job, request.until) {
        // The first failure is the one to report, even if it also stops this.
        let _ = status::survey(lesson).and_then(|survey| survey.save(lesson));
        return Err(error);
    }
    Ok(Outcome::new(&job, request.until))
}

/// What phase 1 leaves.
enum Start {
    Outline(Outline),
    Deck(Box<Slides>),
}

fn work(job: &mut Job, until: Phase) -> Result<()> {
    let (lesson, narrator) = (job.lesson, preflight::preflight(job)?);
    // The model loads beside other work as soon as something is likely to be spoken.
    let warm_up = |likely: bool| {
        if likely && until == Phase::Video && recordings::files(lesson).is_empty() {
            narrator.warm_up();
        }
    };
    warm_up(job.record.done.iter().any(|stamp| stamp.saw_other(lesson, &lesson.scripts())));
    job.record.done.clear();
    if !job.lesson.record().exists() {
        // From here on, `--resume` knows what was asked.
        job.save()?;
    }
    State::new(job.lesson, 0, &[]).save(job.lesson, &[])?;
    // The teacher's deck stands in for the outline.
    let start = match job.record.source.deck.clone() {
        Some(file) => Start::Deck(Box::new(Slides::open(job, &file)?)),
        None => Start::Outline(outline::settle(job)?),
    };
    if job.finish(Phase::Outline, until)? {
        return Ok(());
    }

    warm_up(narrator.is_unused());
    let slides = match start {
        Start::Deck(slides) => *slides,
        Start::Outline(outline) => {
            deck::settle(job, &outline)?;
            Slides::open(job, &job.lesson.deck())?
        }
    };
    frames::draw(job, &slides.deck)?;
    let recordings = recordings::settle(job, &slides)?;
    let scripts = scripts::settle(job, &slides, &recordings)?;
    if job.finish(Phase::Slides, until)? {
        return Ok(());
    }

    let film = plan::Film::new(job, &slides, &scripts, &recordings)?;
    segments::make(job, &film)?;
    deliver::deliver(job, &film)?;
    job.record.slides.iter_mut().for_each(|slide| slide.reread = false);
    job.finish(Phase::Video, until).map(drop)
}

/// The settings that a lesson's next run would have.
pub fn settings(lesson: &Lesson, flags: &Layer) -> Result<Settings> {
    Settings::resolve(flags, &Record::load(lesson)?.options)
}

/// The voice that a lesson's next run would speak with.
pub fn voice(lesson: &Lesson, flags: &Layer, language: Language) -> Result<VoiceSettings> {
    let mode = Record::load(lesson)?.mode;
    Ok(casting::performers(&settings(lesson, flags)?, mode, language)?.0)
}
